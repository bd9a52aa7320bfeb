// How the outline looks. inputs.wgsl has pixel_position(), outline_distance(), object_id(), is_hidden() and others.
#include "common.wgsl"

struct Ring {
    color: vec4f,
    width: f32,   // in pixels, before the window's scale factor
}

fn ring(selected: bool) -> Ring {
    return Ring(vec4f(select(params.hover_color, params.selected_color, selected), 1.0), params.outline_width);
}
