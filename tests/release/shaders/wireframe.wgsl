// The edges of triangles, over the dimmed scene.
#include "object.wgsl"

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex(@location(0) corner: vec3f, instance: Instance) -> Varyings {
    let position = to_view(instance, corner);
    return Varyings(camera.clip_from_view * vec4f(position, 1.0), position);
}

@fragment
fn scene(in: Varyings) -> PixelAtDepth {
    if is_cut(in.position) {
        discard;
    }
    // A little nearer than the surface, so that it does not hide its own edges.
    return PixelAtDepth(vec4f(0.9, 0.93, 1.0, 1.0), vec2u(), buffer_depth(-0.997 * in.position.z));
}
