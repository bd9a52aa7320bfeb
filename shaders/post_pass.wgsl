// Runs `post_process`, and has what that can read. raypick joins it to post_process.wgsl.
#include "screen.wgsl"
#include "fragment_state.wgsl"

// As the view of normals draws them. The objects are drawn again for this, if `normal_at` is used.
@group(2) @binding(3) var encoded_normals: texture_2d<f32>;

// The depth where nothing is drawn.
const FAR_AWAY = 1e30;

fn texel_within_picture(pixel: vec2f) -> vec2i {
    return vec2i(clamp(pixel, vec2f(0.0), camera.size - 1.0));
}

// The scene over its background, in linear light.
fn color_at(pixel: vec2f) -> vec3f {
    let scene = source_at(pixel);
    let background = mix(params.background_top, params.background_bottom, saturate(pixel.y / camera.size.y));
    return scene.rgb + background * (1.0 - scene.a);
}

// The object's index plus 1, or 0 for none.
fn id_at(pixel: vec2f) -> u32 {
    return textureLoad(ids, texel_within_picture(pixel), 0).x;
}

// Along the view's axis, in world units.
fn depth_at(pixel: vec2f) -> f32 {
    let drawn = textureLoad(ids, texel_within_picture(pixel), 0);
    return select(FAR_AWAY, bitcast<f32>(drawn.y), drawn.x != 0u);
}

// In view space and facing the eye, or zero where nothing is drawn.
fn normal_at(pixel: vec2f) -> vec3f {
    let encoded = textureLoad(encoded_normals, texel_within_picture(pixel), 0);
    let in_world = normalize(2.0 * encoded.rgb - encoded.a);
    return select(vec3f(0.0), in_world * camera.world_from_view, encoded.a > 0.0);
}

@fragment
fn post_pass(in: Screen) -> @location(0) vec4f {
    let pixel = in.place.xy;
    let ray = ray_through(pixel);
    raypick_pixel = pixel;
    raypick_id = id_at(pixel);
    raypick_position = ray.origin + ray.direction * depth_at(pixel);
    return vec4f(srgb_from_linear(post_process(color_at(pixel), pixel)), 1.0);
}
