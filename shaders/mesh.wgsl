// Instanced triangles: boxes, models and faceted spheres.
#include "fragment_state.wgsl"
#include "guard_band.wgsl"
#include "instance_cell.wgsl"
#include "maps.wgsl"
#include "object.wgsl"
#include "surface.wgsl"

// Whether the material is opaque and has no texture, which leaves less to compile. raypick sets it for each pipeline.
override has_plain_material: bool = false;
// Whether it is one of glTF's, with metal, roughness and maps.
override has_physical_material: bool = false;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,   // zero where the face's own is to be used
    @location(2) uv: vec2f,
    @location(3) color: vec4f,    // in sRGB
    @location(10) second_uv: vec2f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec3f,
    // 1 less the alpha, since zero is interpolated exactly and 1 is not.
    @location(4) clearness: f32,
    @location(5) @interpolate(flat) id: u32,
    @location(6) from_pivot: vec3f,
    @location(7) second_uv: vec2f,
}

@vertex
fn vertex(in: Vertex, stored: Instance) -> Varyings {
    let instance = from_cell_to_view(stored);
    let position = to_view(instance, in.position);
    let most = max(max(abs(instance.x.xyz), abs(instance.y.xyz)), abs(instance.z.xyz));
    let size = max(max(most.x, most.y), most.z);
    let rows = cofactors(instance.x.xyz / size, instance.y.xyz / size, instance.z.xyz / size);
    let is_mirrored = dot(transpose(rows)[0], instance.x.xyz) < 0.0;
    let normal = rows * in.normal * select(1.0, -1.0, is_mirrored);
    let base = mix(material.color.rgb, linear_from_srgb(instance.color.rgb), instance.color.a);
    let color = base * linear_from_srgb(in.color.rgb);
    let clip = into_guard_band(camera.clip_from_view * vec4f(position, 1.0));
    return Varyings(clip, position, normal, in.uv, color, 1.0 - in.color.a, instance.id, in.position, in.second_uv);
}

// Whether this driver needs `moved_onto_ray`. On others it could only do harm, since their slivers give it noise.
override misplaces_faces_behind_eye: bool = false;

// Some rasterisers interpolate a triangle that reaches behind the eye as if its pixels lay elsewhere. What they give
// still lies in the triangle's plane, so this slides it along that plane until it is on the pixel's own ray.
fn moved_onto_ray(in: Varyings) -> Varyings {
    let ray = ray_through(in.clip.xy);
    let sideways = mat3x2f(vec2f(1.0, 0.0), vec2f(0.0, 1.0), ray.direction.xy) * (1.0 / in.position.z);
    let position_steps = mat2x3f(dpdx(in.position), dpdy(in.position));
    let uv_steps = mat2x2f(dpdx(in.uv), dpdy(in.uv));
    let own_steps = mat2x3f(dpdx(in.from_pivot), dpdy(in.from_pivot));
    let clearness_steps = vec2f(dpdx(in.clearness), dpdy(in.clearness));

    let miss = sideways * (in.position - ray.origin);
    let change = sideways * position_steps;
    let pixels = vec2f(determinant(mat2x2f(change[1], miss)), determinant(mat2x2f(miss, change[0]))) / determinant(change);
    // What snapping accounts for is left alone, since the plane of a tiny face is a poor guide beyond it.
    let pixel_size = 2.0 * abs(vec2f(camera.direction_from_ndc[0].x, camera.direction_from_ndc[1].y)) / camera.size;
    let is_astray = any(abs(miss) > 0.055 * pixel_size) && length(pixels) < 1e6;
    if !(misplaces_faces_behind_eye && is_astray && camera.perspective != 0u) {
        return in;
    }
    var moved = in;
    moved.position += position_steps * pixels;
    moved.from_pivot += own_steps * pixels;
    moved.uv += uv_steps * pixels;
    moved.clearness += dot(clearness_steps, pixels);
    return moved;
}

fn is_drawn(in: Varyings) -> bool {
    return !is_cut(in.position) && (has_plain_material || is_there(in.uv, 1.0 - in.clearness));
}

fn paint(in: Varyings) -> Pixel {
    let is_textured = !has_plain_material && material.textured != 0u;
    var texel = vec4f(1.0);
    if is_textured {
        texel = textureSample(base_texture, base_sampler, in.uv);
    }
    let color = vec4f(in.color, material.color.a * (1.0 - in.clearness)) * texel;
    let to_eye = -normalize(ray_through(in.clip.xy).direction);
    let across = cross(unit(dpdx(in.position)), unit(dpdy(in.position)));
    let face = select(to_eye, normalize(across) * sign(dot(across, to_eye)), dot(across, across) > 0.0);
    let side = select(1.0, -1.0, dot(in.normal, face) < 0.0);
    var normal = select(face, unit(in.normal) * side, dot(in.normal, face) != 0.0);
    var cover = 1.0;
    if has_physical_material {
        let uvs = vec4f(in.uv, in.second_uv);
        normal = mapped_normal(uvs, in.position, normal, side);
        surface_finish = mapped_finish(uvs, color.rgb, dot(normal, to_eye));
        cover = surface_finish.cover;
    }
    if !is_drawn(in) {
        discard;
    }
    // Not from `in.clip.w`, which Direct3D gives as w where the others give 1 / w.
    let depth = -in.position.z;
    let is_blended = !has_plain_material && material.alpha == ALPHA_BLEND;
    let alpha = select(1.0, color.a, is_blended) * cover;
    let values = SurfaceMaterial(in.color, color.a, texel, is_textured, is_blended);
    raypick_note_surface(in.clip.xy, in.id, in.position, RaypickSurface(coating.pivot + in.from_pivot, in.uv, values));
    return pixel(Surface(in.position, normal, to_eye, color.rgb, 1.0), alpha, in.id, depth);
}

@fragment
fn scene(in: Varyings) -> Pixel {
    return paint(in);
}

// Takes the place of `scene` wherever the rasteriser's own depth will not do: on SwiftShader for objects that may
// reach behind the eye, and on OpenGL, whose clip depth runs from -1 to 1, which rounds a reversed depth away.
@fragment
fn scene_at_depth(in: Varyings) -> PixelAtDepth {
    return at_depth(paint(moved_onto_ray(in)));
}

@fragment
fn mask(in: Varyings) -> @location(0) vec4f {
    if !is_drawn(moved_onto_ray(in)) {
        discard;
    }
    return silhouette(in.clip.xy, in.id);
}

@fragment
fn shadow(in: Varyings) {
    if !is_drawn(in) || material.alpha == ALPHA_BLEND {
        discard;
    }
}
