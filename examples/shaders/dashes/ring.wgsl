// A dashed outline, which is thinner where something hides the object.
#include "common.wgsl"

struct Ring {
    color: vec4f,
    width: f32,
}

fn ring(selected: bool) -> Ring {
    let pixel = pixel_position() / camera.scale;
    // The dashes are counted along the axis that the outline follows more closely.
    let along = select(pixel.x, pixel.y, abs(outline_direction().x) > abs(outline_direction().y));
    let dash = step(fract(along / 14.0), 0.6);
    let color = select(params.hover_color, params.selected_color, selected);
    return Ring(vec4f(color, dash), params.outline_width * select(1.0, 0.6, is_hidden()));
}
