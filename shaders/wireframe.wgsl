// The edges of triangles, over the dimmed scene.
#include "instance_cell.wgsl"
#include "object.wgsl"

// Whether the fronts of the triangles are wound clockwise on the screen. raypick sets it for each pipeline.
override is_mirrored: bool = false;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) is_culled: u32,
}

@vertex
fn vertex(@location(0) corner: vec3f, stored: Instance) -> Varyings {
    let instance = from_cell_to_view(stored);
    let position = to_view(instance, corner);
    return Varyings(camera.clip_from_view * vec4f(position, 1.0), position, 0u);
}

// Takes the place of `vertex` where back faces are culled. The rasteriser culls no lines, so each end of an edge
// comes with the normal of its triangle.
@vertex
fn vertex_culled(@location(0) corner: vec3f, @location(1) face_normal: vec3f, stored: Instance) -> Varyings {
    let instance = from_cell_to_view(stored);
    let position = to_view(instance, corner);
    let most = max(max(abs(instance.x.xyz), abs(instance.y.xyz)), abs(instance.z.xyz));
    let size = max(max(most.x, most.y), most.z);
    // It points to the side from which the corners run counter-clockwise in view space.
    let normal = cofactors(instance.x.xyz / size, instance.y.xyz / size, instance.z.xyz / size) * face_normal;
    let to_eye = select(-camera.direction_from_ndc[2], -position, camera.perspective != 0u);
    let lens_mirrors = determinant(mat2x2f(camera.clip_from_view[0].xy, camera.clip_from_view[1].xy)) < 0.0;
    let is_clockwise = (dot(normal, to_eye) < 0.0) != lens_mirrors;
    return Varyings(camera.clip_from_view * vec4f(position, 1.0), position, u32(is_clockwise != is_mirrored));
}

@fragment
fn scene(in: Varyings) -> PixelAtDepth {
    if in.is_culled != 0u || is_cut(in.position) {
        discard;
    }
    // A little nearer than the surface, so that it does not hide its own edges.
    return PixelAtDepth(vec4f(0.9, 0.93, 1.0, 1.0), vec2u(), buffer_depth(-0.997 * in.position.z));
}
