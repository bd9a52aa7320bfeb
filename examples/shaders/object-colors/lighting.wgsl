// A colour for each object, from its id. What is hovered or selected lights up.
#include "shadow.wgsl"

fn shade(surface: Surface) -> vec3f {
    // Steps of the golden ratio keep the hues of neighbouring ids far apart.
    let hue = f32(object_id() * 0x9e3779b9u) / 4294967296.0;
    let color = 0.45 + 0.4 * cos(6.2832 * (hue + vec3f(0.0, 0.33, 0.67)));
    let light = params.ambient + params.light_strength * max(dot(surface.normal, camera.light), 0.0) * sunlit(surface);
    let glow = 0.2 * f32(is_hovered() || is_selected());
    return mix(surface.albedo * light, color * light + glow, surface.gloss);
}
