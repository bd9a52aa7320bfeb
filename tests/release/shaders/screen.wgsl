// What the passes over the whole screen share.
#include "common.wgsl"

// The scene's ids, each with the bits of its depth.
@group(1) @binding(2) var ids: texture_2d<u32>;
// What the pass before this one drew.
@group(1) @binding(3) var source: texture_2d<f32>;
@group(1) @binding(4) var smooth_sampler: sampler;

struct Screen {
    @builtin(position) place: vec4f,
    // The stencil value that the pass is drawn for.
    @location(0) @interpolate(flat) mark: u32,
}

const MARK_HOVERED = 1u;
const MARK_SELECTED = 2u;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Screen {
    return Screen(screen_corner(corner % 3u), corner / 3u);
}

fn source_at(place: vec2f) -> vec4f {
    return textureLoad(source, vec2i(clamp(place, vec2f(0.0), camera.size - 1.0)), 0);
}
