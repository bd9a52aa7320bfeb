// glTF's metal and roughness, lit by the sun and by a studio: a sky, a ground, and three soft lamps.
#include "common.wgsl"
#include "finish.wgsl"
#include "shadow.wgsl"

// What a surface that is no metal reflects, seen head on.
const DIELECTRIC_REFLECTANCE = 0.04;
// A smoother surface would mirror the sun as a point between the pixels.
const LEAST_ROUGHNESS = 0.08;

// A lamp that is `width` wide, as a variance in radians, keeps its power as `blur` spreads it.
fn studio_lamp(way: vec3f, towards: vec3f, width: f32, blur: f32) -> f32 {
    let spread = width + blur;
    let falloff = (1.0 - dot(way, normalize(towards))) / spread;
    // A sharp lamp has an edge, and a blurred one fades.
    return width / spread * exp(-mix(falloff * falloff * falloff, falloff, saturate(2.0 * blur / spread)));
}

// The light that comes from a direction, averaged over a lobe of that roughness. The studio turns with the sun.
fn studio(direction: vec3f, roughness: f32) -> vec3f {
    let right = cross(camera.light, camera.up);
    let ahead = cross(camera.up, right);
    let way = direction * mat3x3f(right / max(length(right), 1e-6), camera.up, ahead / max(length(ahead), 1e-6));
    let blur = 0.7 * roughness * roughness * roughness;
    let horizon = 0.02 + 1.3 * roughness * roughness;
    let sky = mix(vec3f(0.95, 0.96, 1.0), vec3f(0.42, 0.5, 0.66), saturate(way.y) * (1.0 - 0.6 * roughness));
    let ground = mix(vec3f(0.36, 0.34, 0.33), vec3f(0.16, 0.155, 0.16), saturate(-way.y) * (1.0 - 0.6 * roughness));
    let lamps = 5.0 * studio_lamp(way, vec3f(0.0, 0.75, 0.65), 0.035, blur)
        + 3.0 * studio_lamp(way, vec3f(-0.9, 0.35, -0.1), 0.04, blur)
        + 3.0 * studio_lamp(way, vec3f(0.6, 0.45, -0.65), 0.025, blur);
    return mix(ground, sky, smoothstep(-horizon, horizon, way.y)) + lamps;
}

// The GGX distribution with Smith's height-correlated visibility, as glTF specifies them, times pi.
fn microfacets(surface: Surface, halfway: vec3f, roughness: f32) -> f32 {
    let slope_squared = pow(roughness, 4.0);
    let to_light = saturate(dot(surface.normal, camera.light));
    let to_eye = saturate(dot(surface.normal, surface.to_eye));
    let to_halfway = dot(surface.normal, halfway);
    let spread = to_halfway * to_halfway * (slope_squared - 1.0) + 1.0;
    let masking = to_light * sqrt(mix(to_eye * to_eye, 1.0, slope_squared));
    let shadowing = to_eye * sqrt(mix(to_light * to_light, 1.0, slope_squared));
    return slope_squared / (spread * spread) * 0.5 / max(masking + shadowing, 1e-4);
}

// The Khronos PBR Neutral curve. It keeps base colours as they are, and bleaches only the highlights.
fn neutral_tones(light: vec3f) -> vec3f {
    let knee = 0.8 - DIELECTRIC_REFLECTANCE;
    let least = min(min(light.r, light.g), light.b);
    let toe = least - least * least / (4.0 * DIELECTRIC_REFLECTANCE);
    let color = light - select(DIELECTRIC_REFLECTANCE, toe, least < 2.0 * DIELECTRIC_REFLECTANCE);
    let peak = max(max(color.r, color.g), max(color.b, knee));
    let pressed = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3f(pressed), color * (pressed / peak), 1.0 / (0.15 * (peak - pressed) + 1.0));
}

// `sun` is the sun's light where it is not shadowed, and `ambient` the strength of the studio's.
fn physical_light(surface: Surface, sun: vec3f, ambient: f32) -> vec3f {
    let finish = surface_finish;
    if finish.kind == FINISH_UNLIT {
        return surface.albedo;
    }
    let roughness = max(finish.roughness, LEAST_ROUGHNESS);
    let reflectance = mix(vec3f(DIELECTRIC_REFLECTANCE), surface.albedo, finish.metallic);
    let halfway = normalize(camera.light + surface.to_eye);
    let direct = sun * saturate(dot(surface.normal, camera.light));
    let around = ambient * finish.occlusion;

    let grazing = pow(1.0 - saturate(dot(surface.normal, surface.to_eye)), 5.0);
    let mirrored = mix(reflectance, max(vec3f(1.0 - roughness), reflectance), grazing);
    let lobe = normalize(mix(reflect(-surface.to_eye, surface.normal), surface.normal, pow(roughness, 4.0)));
    let glint = mix(reflectance, vec3f(1.0), pow(1.0 - saturate(dot(halfway, surface.to_eye)), 5.0));
    let specular = direct * glint * microfacets(surface, halfway, roughness) + around * mirrored * studio(lobe, roughness);
    let diffuse = surface.albedo * (1.0 - finish.metallic) * (direct + around * studio(surface.normal, 1.0));
    // The result is multiplied by the cover, but glass mirrors and glows in full.
    return neutral_tones(diffuse * (1.0 - mirrored) + (specular + finish.emissive) / finish.cover);
}
