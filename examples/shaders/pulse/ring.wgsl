// An outline that swells and shrinks once a second.
#include "common.wgsl"

struct Ring {
    color: vec4f,
    width: f32,
}

fn ring(selected: bool) -> Ring {
    let beat = 0.5 + 0.5 * cos(6.2832 * time);
    let color = select(params.hover_color, params.selected_color, selected);
    return Ring(vec4f(color, 0.6 + 0.4 * beat), params.outline_width * (1.0 + beat));
}
