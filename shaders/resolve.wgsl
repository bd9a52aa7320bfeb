// Lays the scene over the background, and smooths its edges unless it has been refined. Ids and depth are not touched.
#include "screen.wgsl"

// The pass has this mark when each pixel of its source is the mean of many places within it.
const MARK_REFINED = 1u;

fn brightness(color: vec4f) -> f32 {
    return dot(color, vec4f(0.35, 0.45, 0.2, 0.2));
}

fn between(place: vec2f) -> vec4f {
    return textureSampleLevel(source, smooth_sampler, place / camera.size, 0.0);
}

// Blurs along an edge, never across it. The edge's direction comes from the brightness at the pixel's corners.
fn smoothed(place: vec2f) -> vec4f {
    let own = source_at(place);
    let corners = vec4f(
        brightness(between(place + vec2f(-0.5, -0.5))), brightness(between(place + vec2f(0.5, -0.5))),
        brightness(between(place + vec2f(-0.5, 0.5))), brightness(between(place + vec2f(0.5, 0.5))),
    );
    let edge = vec2f(dot(corners, vec4f(-1.0, -1.0, 1.0, 1.0)), dot(corners, vec4f(1.0, -1.0, 1.0, -1.0)));
    let contrast = length(edge);
    let along = edge / max(contrast, 1e-6);
    // The nearer an edge is to an axis, the longer its steps are.
    let reach = along * min(0.4 / max(min(abs(along.x), abs(along.y)), 1e-3), 1.7);
    let blurred = between(place - reach) + between(place + reach) + between(place - 0.4 * along) + between(place + 0.4 * along);
    return mix(own, blurred / 4.0, smoothstep(0.02, 0.06, contrast));
}

@fragment
fn resolve(in: Screen) -> @location(0) vec4f {
    var scene = source_at(in.place.xy);
    if in.mark != MARK_REFINED {
        scene = smoothed(in.place.xy);
    }
    let background = mix(params.background_top, params.background_bottom, in.place.y / camera.size.y);
    return vec4f(scene.rgb + srgb_from_linear(background) * (1.0 - scene.a), 1.0);
}
