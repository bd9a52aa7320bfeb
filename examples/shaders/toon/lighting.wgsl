// Toon shading: three flat bands of light, and ink where a surface turns away.
#include "common.wgsl"
#include "shadow.wgsl"

fn shade(surface: Surface) -> vec3f {
    let light = max(dot(surface.normal, camera.light), 0.0) * step(0.5, sunlit(surface));
    let band = params.ambient + params.light_strength * round(2.0 * light) / 2.0;
    let ink = surface.gloss * step(dot(surface.normal, surface.to_eye), 0.25);
    return surface.albedo * band * (1.0 - 0.9 * ink);
}
