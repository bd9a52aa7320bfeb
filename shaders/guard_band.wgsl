// A rasteriser clips triangles to its viewport in f32, which can leave a vast one some pixels short of the border.
// So a shader that includes this file is drawn through a viewport that reaches past the picture on every side, and
// must pass each position that its vertex stage returns through `into_guard_band`.
#include "common.wgsl"

// The side of the largest viewport that the device allows.
override largest_viewport: f32;

fn into_guard_band(clip: vec4f) -> vec4f {
    // In pixels. `guard_band.rs` is its twin.
    let band = clamp(floor((largest_viewport - camera.size) / 2.0), vec2f(0.0), vec2f(256.0));
    return vec4f(clip.xy * (camera.size / (camera.size + 2.0 * band)), clip.zw);
}
