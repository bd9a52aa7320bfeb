// Exact spheres. The back faces of a mesh around the unit sphere are drawn, and each fragment finds the surface.
#include "fragment_state.wgsl"
#include "guard_band.wgsl"
#include "instance_cell.wgsl"
#include "object.wgsl"

// Whether the inside of a sphere is culled. raypick sets it for each pipeline.
override culls_back: bool = false;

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

// Whether a sphere is over a thousand times as high as an orthographic view. It has no branch, since lavapipe compiles
// a vertex stage again for each cell if that branches on a uniform.
fn dwarfs_picture(instance: Instance) -> bool {
    let radius = max(length(instance.x.xyz), length(instance.y.xyz));
    return (camera.perspective == 0u) & (radius > 1000.0 * length(camera.origin_from_ndc[1]));
}

@vertex
fn vertex(@location(0) corner: vec3f, stored: Instance) -> Varyings {
    let instance = from_cell_to_view(stored);
    var clip = into_guard_band(camera.clip_from_view * vec4f(to_view(instance, corner), 1.0));
    // The planes of a view may cut the mesh where they do not cut the sphere, so it is kept between them.
    clip.z = 0.5 * clip.w;
    // The mesh of a sphere that dwarfs the picture is too large to be clipped well, so it covers the screen instead.
    clip = select(clip, vec4f(4.0 * corner.xy, 0.5, 1.0), dwarfs_picture(instance));
    let size = dot(abs(instance.x.xyz), vec3f(1.0));
    let rows = cofactors(instance.x.xyz / size, instance.y.xyz / size, instance.z.xyz / size);
    let inverse = rows * (1.0 / dot(transpose(rows)[0], instance.x.xyz));
    let color = vec4f(linear_from_srgb(instance.color.rgb), instance.extra);
    return Varyings(
        clip, vec4f(inverse[0], instance.x.w), vec4f(inverse[1], instance.y.w), vec4f(inverse[2], instance.z.w),
        color, instance.id,
    );
}

struct Wall {
    is_drawn: bool,
    normal: vec3f,
    depth: f32,   // negative behind the eye, where an orthographic near plane may lie
}

// The first wall on a ray that is not cut away.
fn first_wall(in: Varyings, ray: Ray) -> Wall {
    // In the sphere's space the ray runs along `along`, by `speed` for each unit of depth.
    let inverse = mat3x3f(in.x.xyz, in.y.xyz, in.z.xyz);
    let centre = vec3f(in.x.w, in.y.w, in.z.w);
    let way = ray.direction * inverse;
    let along = unit(way);
    let speed = dot(way, along);

    // Measured from the point of closest approach, which keeps its precision when the sphere is small and far.
    let start = (ray.origin - ray.direction * centre.z - centre) * inverse;
    let closest = start - along * dot(start, along);
    let middle = -centre.z - dot(start, along) / speed;
    var room = 1.0 - dot(closest, closest);
    var depths = middle + vec2f(-1.0, 1.0) * sqrt(max(room, 0.0)) / speed;

    // That cancels where the eye is close to a large sphere. The product of the roots, which starts in f64, does not.
    if in.color.a < 1.0 {
        let origin = ray.origin * inverse;
        let product = in.color.a + dot(origin, origin - 2.0 * (centre * inverse));
        let approach = dot(centre * inverse - origin, along);
        room = approach * approach - product;
        let far_root = approach + select(-1.0, 1.0, approach >= 0.0) * sqrt(max(room, 0.0));
        let roots = vec2f(product / far_root, far_root) / speed;
        depths = select(roots.yx, roots, approach >= 0.0);
    }
    let half = sqrt(max(room, 0.0));
    let leaving = !shows(ray, depths.x);
    let depth = select(depths.x, depths.y, leaving);
    let normal = unit(inverse * select(closest - along * half, -closest - along * half, leaving));
    return Wall(room >= 0.0 && shows(ray, depth) && !(leaving && culls_back), normal, depth);
}

// The same as a normal and a depth, or a negative depth for none. It knows nothing behind the eye.
fn wall(in: Varyings, ray: Ray) -> vec4f {
    let first = first_wall(in, ray);
    return vec4f(first.normal, select(-1.0, first.depth, first.is_drawn));
}

fn shows(ray: Ray, depth: f32) -> bool {
    let is_ahead = depth >= 0.0 || (camera.perspective == 0u && buffer_depth(0.0) < 1.0);
    return is_ahead && abs(buffer_depth(depth) - 0.5) <= 0.5 && !is_cut(ray.origin + ray.direction * depth);
}

@fragment
fn scene(in: Varyings) -> PixelAtDepth {
    let ray = ray_through(in.clip.xy);
    let hit = first_wall(in, ray);
    if !hit.is_drawn {
        discard;
    }
    let position = ray.origin + ray.direction * hit.depth;
    let own = (position - vec3f(in.x.w, in.y.w, in.z.w)) * mat3x3f(in.x.xyz, in.y.xyz, in.z.xyz);
    let uv = vec2f(0.5 + atan2(own.x, own.z) / 6.2831853, acos(clamp(own.y, -1.0, 1.0)) / 3.1415927);
    raypick_note_surface(in.clip.xy, in.id, position, RaypickSurface(own, uv, raypick_plain_material(in.color.rgb)));
    let surface = Surface(position, hit.normal, -normalize(ray.direction), in.color.rgb, 1.0);
    return at_depth(pixel(surface, 1.0, in.id, hit.depth));
}

@fragment
fn mask(in: Varyings) -> @location(0) vec4f {
    if !first_wall(in, ray_through(in.clip.xy)).is_drawn {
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
