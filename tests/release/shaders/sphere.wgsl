// Exact spheres. The back faces of a mesh around the unit sphere are drawn, and each fragment finds the surface.
#include "object.wgsl"

struct Varyings {
    @builtin(position) clip: vec4f,
    // The rows of object_from_view, with the sphere's centre in their fourth components.
    @location(0) @interpolate(flat) x: vec4f,
    @location(1) @interpolate(flat) y: vec4f,
    @location(2) @interpolate(flat) z: vec4f,
    // The fourth component is |eye|² - 1 in the sphere's space, from f64.
    @location(3) @interpolate(flat) color: vec4f,
    @location(4) @interpolate(flat) id: u32,
}

@vertex
fn vertex(@location(0) corner: vec3f, instance: Instance) -> Varyings {
    var clip = camera.clip_from_view * vec4f(to_view(instance, corner), 1.0);
    // The far plane of an orthographic view may cut the mesh where it does not cut the sphere.
    clip.z = select(0.5, clip.z, camera.perspective != 0u);
    let size = dot(abs(instance.x.xyz), vec3f(1.0));
    let rows = cofactors(instance.x.xyz / size, instance.y.xyz / size, instance.z.xyz / size);
    let inverse = rows * (1.0 / dot(transpose(rows)[0], instance.x.xyz));
    let color = vec4f(linear_from_srgb(instance.color.rgb), instance.extra);
    return Varyings(
        clip, vec4f(inverse[0], instance.x.w), vec4f(inverse[1], instance.y.w), vec4f(inverse[2], instance.z.w),
        color, instance.id,
    );
}

// The normal and the depth of the first wall that is drawn, or a negative depth.
// It is measured from the point of closest approach, which keeps its precision when the sphere is small and far.
fn wall(in: Varyings, ray: Ray) -> vec4f {
    let inverse = mat3x3f(in.x.xyz, in.y.xyz, in.z.xyz);
    let centre = vec3f(in.x.w, in.y.w, in.z.w);
    let start = (ray.origin - ray.direction * centre.z - centre) * inverse;
    let way = ray.direction * inverse;
    let along = unit(way);
    let speed = dot(way, along);
    let closest = start - along * dot(start, along);
    let room = 1.0 - dot(closest, closest);
    let half = sqrt(max(room, 0.0));
    let middle = -centre.z - dot(start, along) / speed;
    var depths = middle + vec2f(-half, half) / speed;
    if camera.perspective != 0u {
        // The root nearer to the eye cancels where a large sphere is close. The product of the roots does not.
        let other = in.color.a / speed / (speed * select(depths.x, depths.y, middle > 0.0));
        depths = select(vec2f(depths.x, other), vec2f(other, depths.y), middle > 0.0);
    }
    let leaving = !shows(ray, depths.x);
    let depth = select(depths.x, depths.y, leaving);
    let normal = unit(inverse * select(closest - along * half, -closest - along * half, leaving));
    return vec4f(normal, select(-1.0, depth, room >= 0.0 && shows(ray, depth)));
}

fn shows(ray: Ray, depth: f32) -> bool {
    return depth >= 0.0 && abs(buffer_depth(depth) - 0.5) <= 0.5 && !is_cut(ray.origin + ray.direction * depth);
}

@fragment
fn scene(in: Varyings) -> PixelAtDepth {
    let ray = ray_through(in.clip.xy);
    let hit = wall(in, ray);
    if hit.w < 0.0 {
        discard;
    }
    let surface = Surface(ray.origin + ray.direction * hit.w, hit.xyz, -normalize(ray.direction), in.color.rgb, 1.0);
    return at_depth(pixel(surface, 1.0, in.id, hit.w));
}

@fragment
fn mask(in: Varyings) -> @location(0) vec4f {
    if wall(in, ray_through(in.clip.xy)).w < 0.0 {
        discard;
    }
    return silhouette(in.clip.xy, in.id);
}

@fragment
fn shadow(in: Varyings) -> @builtin(frag_depth) f32 {
    let hit = wall(in, ray_through(in.clip.xy));
    if hit.w < 0.0 {
        discard;
    }
    return buffer_depth(hit.w);
}
