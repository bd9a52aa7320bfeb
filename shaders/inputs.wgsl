// More inputs for `shade`, `ring` and `post_process`. There is no need to include this file: raypick joins it to code
// that uses one of its names.
#include "common.wgsl"
#include "fragment_state.wgsl"

@group(0) @binding(6) var<uniform> raypick_hovered: u32;
// A bit for each object, row by row.
@group(0) @binding(7) var raypick_selection: texture_2d<u32>;

// For textures of your own. Both filter smoothly, between mip levels too.
@group(0) @binding(8) var wrap_sampler: sampler;
@group(0) @binding(9) var clamp_sampler: sampler;

// From the picture's top left corner. Pixels have their centres at halves.
fn pixel_position() -> vec2f {
    return raypick_pixel;
}

// The object's index plus 1, or 0 for none.
fn object_id() -> u32 {
    return raypick_id;
}

fn is_hovered() -> bool {
    return raypick_id != 0u && raypick_id == raypick_hovered;
}

fn is_selected() -> bool {
    let size = textureDimensions(raypick_selection);
    let word = raypick_id / 32u;
    let texel = vec2u(word % size.x, word / size.x);
    let bits = textureLoad(raypick_selection, min(texel, size - 1u), 0).x;
    return texel.y < size.y && ((bits >> (raypick_id % 32u)) & 1u) != 0u;
}

// Not for `ring`. It is an f32, so it grows coarse far from the world's origin.
fn world_position() -> vec3f {
    return raypick_frame.eye + camera.world_from_view * raypick_position;
}

// Only for `shade`. A model has its file's coordinates, a box or a sphere reaches from -1 to 1, and a floor has the world's.
fn object_position() -> vec3f {
    return raypick_surface.object_position;
}

// Only for `shade`. A box has 0 to 1 on each face, a sphere its longitude and latitude, and a floor world units.
fn surface_uv() -> vec2f {
    return raypick_surface.uv;
}

// Only for `shade`.
fn surface_material() -> SurfaceMaterial {
    return raypick_surface.material;
}

// Only for `ring`. From the silhouette, in the units of the ring's width.
fn outline_distance() -> f32 {
    return raypick_outline.distance;
}

// Only for `ring`. A unit vector on the screen, away from the silhouette.
fn outline_direction() -> vec2f {
    return raypick_outline.direction;
}

// Only for `ring`. Whether something hides this part of the object.
fn is_hidden() -> bool {
    return raypick_outline.is_hidden;
}
