// A matcap: each surface takes the colour of the point on a picture of a ball that faces the same way.
#include "shadow.wgsl"

var ball: texture_2d<f32>; // file "copper.png"

fn shade(surface: Surface) -> vec3f {
    let copper = textureSample(ball, clamp_sampler, 0.5 + vec2f(0.49, -0.49) * surface.normal.xy).rgb;
    // The floor, whose gloss is 0, keeps its own colour.
    return mix(surface.albedo * (0.5 + 0.5 * sunlit(surface)), copper, surface.gloss);
}
