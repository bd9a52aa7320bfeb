// Pen on paper: the darker a surface is, the wider the strokes, and then a second layer crosses them.
#include "shadow.wgsl"

fn strokes(along: vec2f, darkness: f32) -> f32 {
    let across = abs(fract(dot(pixel_position() / camera.scale, along) / 6.0) - 0.5) * 2.0;
    return saturate(4.0 * (0.7 * darkness - across));
}

fn shade(surface: Surface) -> vec3f {
    let darkness = 1.0 - max(dot(surface.normal, camera.light), 0.0) * sunlit(surface);
    let ink = max(strokes(vec2f(0.7, 0.7), darkness - 0.2), strokes(vec2f(0.7, -0.7), 1.5 * darkness - 0.9));
    return mix(mix(vec3f(0.9, 0.85, 0.75), surface.albedo, 0.35 * surface.gloss), vec3f(0.02, 0.02, 0.05), ink);
}
