// A surface to be lit, and whether the sun reaches it.
#include "common.wgsl"

struct Surface {
    position: vec3f,
    normal: vec3f,   // facing the eye
    to_eye: vec3f,
    albedo: vec3f,
    gloss: f32,      // 0 for the floor, else 1
}

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

// From 0 in shadow to 1 in the sun.
fn sunlit(surface: Surface) -> f32 {
    // Lifted off the surface, so that it does not shadow itself.
    let lifted = surface.position + (2.5 * surface.normal + camera.light) * camera.shadow_texel;
    let clip = camera.shadow_from_view * vec4f(lifted, 1.0);
    let uv = clip.xy * vec2f(0.5, -0.5) + 0.5;
    let texel = 1.0 / f32(textureDimensions(shadow_map).x);
    let depth = max(clip.z, 1e-6);
    let light = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(0.9, 0.4) * texel, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-0.4, 0.9) * texel, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-0.9, -0.4) * texel, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(0.4, -0.9) * texel, depth);
    return select(light / 4.0, 1.0, camera.shadow_texel == 0.0 || any(abs(clip.xy) > vec2f(1.0)));
}
