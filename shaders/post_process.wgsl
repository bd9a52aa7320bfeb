// Once you edit this file, each pixel of the scene passes through it, before outlines are drawn.
// `color` is in linear light and may be over 1. What is returned is clipped to 0..1 and encoded as sRGB.
// Any pixel can be read with color_at, depth_at, normal_at and id_at: see post_pass.wgsl.

fn post_process(color: vec3f, pixel: vec2f) -> vec3f {
    return color;
}
