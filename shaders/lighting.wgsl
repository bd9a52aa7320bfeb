// The colour of a lit surface. Meshes, spheres, points, lines and the floor all call `shade`.
// `Surface` is in shadow.wgsl, and inputs.wgsl has more: world_position(), surface_uv(), object_id() and others.
#include "common.wgsl"
#include "physical.wgsl"
#include "shadow.wgsl"

fn shade(surface: Surface) -> vec3f {
    let sun = params.light_color * params.light_strength * sunlit(surface);
    // glTF's materials, points and lines have a way of their own. Take this out to light them as all else is.
    if surface_finish.kind != FINISH_PLAIN {
        return physical_light(surface, sun, 2.8 * params.ambient);
    }
    let diffuse = sun * max(dot(surface.normal, camera.light), 0.0);
    let sky = mix(vec3f(0.45, 0.42, 0.4), vec3f(0.85, 0.92, 1.1), 0.5 + 0.5 * dot(surface.normal, camera.up));
    // A lamp at the eye keeps the form readable on the side that faces away from the sun.
    let lamp = 0.7 * dot(surface.normal, surface.to_eye);
    let highlight = pow(max(dot(surface.normal, normalize(camera.light + surface.to_eye)), 0.0), 48.0);
    return surface.albedo * (diffuse + params.ambient * (0.8 * sky + lamp)) + 0.2 * surface.gloss * highlight * diffuse;
}
