// One sample of the refined picture: the scene's colour, darkened in hollows and along creases. raypick shifts the
// camera a little for each sample, and takes their mean. A sample's `mark` is its number.
// `light_clouds` is the eye-dome lighting, which gives clouds their relief in every frame.
#include "screen.wgsl"

// These are the parameters of the same names, or 0, 0 and 1 where `Params` lacks them.
struct Relief {
    occlusion: f32,
    creases: f32,
    eye_dome: f32,
}

@group(0) @binding(4) var<uniform> relief: Relief;

// Each sample looks at this many places around its pixel, within this share of the picture's height.
const TAPS = 8;
const REACH = 0.06;
// What rises less than this over a surface, as the sine of an angle, is taken for its own roundness.
const LEAST_RISE = 0.12;
const GOLDEN_ANGLE = 2.39996;
// The cosines of the angles between which a fold becomes a crease: 25 and 40 degrees.
const SOFT_FOLD = 0.906;
const SHARP_FOLD = 0.766;

// What a pixel shows.
struct Spot {
    position: vec3f,
    id: u32,
}

fn spot_at(place: vec2f) -> Spot {
    let pixel = clamp(floor(place), vec2f(0.0), camera.size - 1.0);
    let id = textureLoad(ids, vec2i(pixel), 0).xy;
    let ray = ray_through(pixel + 0.5);
    return Spot(ray.origin + ray.direction * bitcast<f32>(id.y), id.x);
}

// In world units.
fn pixel_size_at(spot: Spot) -> f32 {
    let height = camera.origin_from_ndc[1] - camera.direction_from_ndc[1] * spot.position.z;
    return 2.0 * abs(height.y) / camera.size.y;
}

// The steps along one axis of the screen: from the pixel before to this one, and from this one to the next.
struct Steps {
    before: vec3f,
    after: vec3f,
    is_between_objects: bool,
}

// They are in pixels at the spot's own depth, so that a scene of any size gives numbers near 1.
fn steps_along(axis: vec2f, place: vec2f, own: Spot, pixel_size: f32) -> Steps {
    let before = spot_at(place - axis);
    let after = spot_at(place + axis);
    let is_between_objects = before.id != own.id || after.id != own.id;
    return Steps((own.position - before.position) / pixel_size, (after.position - own.position) / pixel_size, is_between_objects);
}

// The shorter step, since the longer may have left the surface. Past the picture's border a step has no length.
fn tangent(steps: Steps) -> vec3f {
    let lengths = vec2f(dot(steps.before, steps.before), dot(steps.after, steps.after));
    let takes_after = lengths.x == 0.0 || (lengths.y < lengths.x && lengths.y > 0.0);
    return select(steps.before, steps.after, takes_after);
}

fn crease(steps: Steps) -> f32 {
    let lengths = length(steps.before) * length(steps.after);
    let straightness = select(1.0, dot(steps.before, steps.after) / lengths, lengths > 0.0);
    return select(1.0 - smoothstep(SHARP_FOLD, SOFT_FOLD, straightness), 1.0, steps.is_between_objects);
}

// How much of the sky over a spot is hidden by what lies near it, from 0 to 1.
fn occlusion(place: vec2f, own: Spot, normal: vec3f, pixel_size: f32, sample: f32) -> f32 {
    let reach = REACH * camera.size.y;
    // Interleaved gradient noise, which leaves no pattern between neighbours, moved on for each sample.
    let noise = fract(52.9829189 * fract(dot(place, vec2f(0.06711056, 0.00583715))));
    let shares = fract(noise + sample * vec2f(0.7548777, 0.5698403));
    var sum = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        let angle = 6.2831853 * shares.x + GOLDEN_ANGLE * f32(tap);
        // Most taps lie close by, where small hollows are.
        let outwards = (f32(tap) + shares.y) / f32(TAPS);
        let other = spot_at(place + vec2f(cos(angle), sin(angle)) * (1.5 + reach * outwards * outwards));
        let way = (other.position - own.position) / pixel_size;
        let distance = length(way);
        let rise = dot(way, normal) / distance - LEAST_RISE;
        // What stands far in front of the spot hides it from the eye, but not from the sky.
        let nearness = saturate(2.0 - distance / reach);
        sum += select(0.0, rise * nearness, other.id != 0u && rise > 0.0 && nearness > 0.0);
    }
    return saturate(2.0 * sum / f32(TAPS));
}

@fragment
fn refine(in: Screen) -> @location(0) vec4f {
    let place = in.place.xy;
    let color = source_at(place);
    let own = spot_at(place);
    let pixel_size = pixel_size_at(own);
    let line_width = max(round(camera.scale), 1.0);
    let across = steps_along(vec2f(line_width, 0.0), place, own, pixel_size);
    let down = steps_along(vec2f(0.0, line_width), place, own, pixel_size);
    let facing = normalize(cross(tangent(down), tangent(across)));
    let normal = facing * -sign(dot(facing, ray_through(place).direction));

    let in_hollows = 1.0 - relief.occlusion * occlusion(place, own, normal, pixel_size, f32(in.mark));
    let on_creases = 1.0 - relief.creases * max(crease(across), crease(down));
    let has_relief = own.id != 0u && camera.show == SHOW_SHADED;
    return vec4f(color.rgb * select(1.0, in_hollows * on_creases, has_relief), color.a);
}

// A neighbour darkens a point by how steeply it rises towards the eye, up to this slope.
const STEEPEST_RISE = 10.0;

// It runs while only clouds have been drawn, and their colour is multiplied by what it returns.
@fragment
fn light_clouds(in: Screen) -> @location(0) vec4f {
    let own = spot_at(in.place.xy);
    if own.id == 0u || camera.show != SHOW_SHADED {
        discard;
    }
    let reach = max(1.5 * camera.scale, 1.0);
    var rise = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        let angle = 6.2831853 * f32(tap) / f32(TAPS);
        let other = spot_at(in.place.xy + vec2f(cos(angle), sin(angle)) * reach);
        let slope = (other.position.z - own.position.z) / (reach * pixel_size_at(own));
        rise += select(0.0, clamp(slope, 0.0, STEEPEST_RISE), other.id != 0u);
    }
    return vec4f(vec3f(exp(-0.16 * relief.eye_dome * rise / f32(TAPS))), 1.0);
}
