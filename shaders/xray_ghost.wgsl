// What an X-ray sees through: a faint film, which is denser where it is seen edge on.
#include "instance_cell.wgsl"
#include "object.wgsl"

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex(@location(0) corner: vec3f, stored: Instance) -> Varyings {
    let position = to_view(from_cell_to_view(stored), corner);
    return Varyings(camera.clip_from_view * vec4f(position, 1.0), position);
}

@fragment
fn scene(in: Varyings) -> PixelAtDepth {
    let normal = cross(unit(dpdx(in.position)), unit(dpdy(in.position)));
    if is_cut(in.position) || !(dot(normal, normal) > 0.0) {
        discard;
    }
    let slant = 1.0 - abs(dot(normalize(normal), normalize(ray_through(in.clip.xy).direction)));
    let alpha = 0.025 + 0.14 * slant * slant;
    return PixelAtDepth(vec4f(0.72, 0.8, 0.92, 1.0) * alpha, vec2u(), buffer_depth(-in.position.z));
}
