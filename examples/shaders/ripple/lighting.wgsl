// Rings of light that run outwards from the point under the cursor.
#include "common.wgsl"
#include "shadow.wgsl"

fn shade(surface: Surface) -> vec3f {
    let light = params.ambient + params.light_strength * sunlit(surface) * max(dot(surface.normal, camera.light), 0.0);
    let away = distance(surface.position, pointer.hit) / camera.distance;
    let ripple = max(sin(220.0 * away - 8.0 * time), 0.0) * saturate(1.0 - 8.0 * away) * f32(pointer.object != 0u);
    return surface.albedo * light + 0.5 * ripple;
}
