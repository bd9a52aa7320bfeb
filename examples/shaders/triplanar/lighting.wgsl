// A texture with no UVs: it is projected along each of the world's axes, and the normal weighs the three.
#include "shadow.wgsl"

var bricks: texture_2d<f32>; // file "bricks.png"

fn shade(surface: Surface) -> vec3f {
    // It repeats at a power of two that suits the view, so that it shows on a model of any size.
    let place = world_position() * 10.0 / exp2(round(log2(camera.distance)) + 1.0);
    let weights = pow(abs(camera.world_from_view * surface.normal), vec3f(6.0));
    let texel = weights.x * textureSample(bricks, wrap_sampler, place.zy)
        + weights.y * textureSample(bricks, wrap_sampler, place.xz)
        + weights.z * textureSample(bricks, wrap_sampler, place.xy);
    let light = params.ambient + max(dot(surface.normal, camera.light), 0.0) * sunlit(surface);
    return mix(surface.albedo, texel.rgb / texel.a, surface.gloss) * light;
}
