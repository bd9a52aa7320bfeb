// A mesh's material, and the rule by which a see-through surface is there or not. Picks follow the same rule.

struct Material {
    color: vec4f,
    wrap: vec2u,     // 0 repeats, 1 clamps and 2 mirrors
    alpha: u32,
    cutoff: f32,
    textured: u32,
    nearest: u32,
}

const ALPHA_OPAQUE = 0u;
const ALPHA_MASK = 1u;
const ALPHA_BLEND = 2u;

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_texture: texture_2d<f32>;
@group(2) @binding(2) var base_sampler: sampler;

fn texel_alpha(place: vec2f, size: vec2f) -> f32 {
    let repeated = place - size * floor((place + 0.5) / size);
    let mirrored = size - 0.5 - abs(place - 2.0 * size * floor((place + 0.5) / (2.0 * size)) + 0.5 - size);
    let wrapped = select(select(repeated, place, material.wrap == vec2u(1u)), mirrored, material.wrap == vec2u(2u));
    return textureLoad(base_texture, vec2i(clamp(wrapped, vec2f(0.0), size - 1.0)), 0).a;
}

// Filtered by hand at mip level 0: a sampler's weights are too coarse to agree with the picks.
fn texture_alpha(uv: vec2f) -> f32 {
    let size = vec2f(textureDimensions(base_texture));
    let place = select(uv * size - 0.5, floor(uv * size), material.nearest != 0u);
    let first = floor(place);
    let left = vec2f(texel_alpha(first, size), texel_alpha(first + vec2f(0.0, 1.0), size));
    let right = vec2f(texel_alpha(first + vec2f(1.0, 0.0), size), texel_alpha(first + 1.0, size));
    let rows = left + (right - left) * (place.x - first.x);
    return rows.x + (rows.y - rows.x) * (place.y - first.y);
}

fn is_there(uv: vec2f, vertex_alpha: f32) -> bool {
    if material.alpha == ALPHA_OPAQUE {
        return true;
    }
    let alpha = material.color.a * vertex_alpha * texture_alpha(uv);
    return select(alpha > 0.0, alpha >= material.cutoff, material.alpha == ALPHA_MASK);
}
