// The edges of triangles, over the dimmed scene.
#include "object.wgsl"

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex(@location(0) corner: vec3f, instance: Instance) -> Varyings {
    let position = to_view(instance, corner);
    var clip = camera.clip_from_view * vec4f(position, 1.0);
    // A little nearer than the surface, so that it does not hide its own edges.
    clip.z += select(0.002 * (1.0 - clip.z), 0.005 * clip.z, camera.perspective != 0u);
    return Varyings(clip, position);
}

@fragment
fn scene(in: Varyings) -> Pixel {
    if is_cut(in.position) {
        discard;
    }
    return Pixel(vec4f(0.9, 0.93, 1.0, 1.0), vec2u());
}
