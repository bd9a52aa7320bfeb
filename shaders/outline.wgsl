// The ring around a silhouette. The distance to the silhouette is found in two steps, along rows and then along
// columns. The stencil test keeps `outside_silhouette` off the objects, and `inside_silhouette` on them. Those steps
// know nothing of the look, so an edit to `ring` compiles only the first entry point and the last.
#include "screen.wgsl"
#include "fragment_state.wgsl"
#include "ring.wgsl"

// The ids of the outlined objects, as if there were no others. They are drawn only if `ring` asks for its object.
@group(2) @binding(2) var outlined_ids: texture_2d<u32>;
// What `measure_ring` found.
@group(2) @binding(3) var measured_width: texture_2d<f32>;

// No ring is wider than this, in pixels.
const WIDEST = 96.0;
// The lines between objects are as wide as the ring, within these limits.
const NARROWEST_SEAM = 2.0;
const WIDEST_SEAM = 6.0;
const WIDTH_TRIALS = 64u;
// `inside_silhouette` has this mark where there are several objects.
const MARK_SEAMS = 1u;

fn width_in_pixels(look: Ring) -> f32 {
    return clamp(look.width * camera.scale, 0.0, WIDEST);
}

// Draws one texel: the widest that the ring is for a spread of inputs. The silhouette is looked for that far off.
@fragment
fn measure_ring(in: Screen) -> @location(0) vec4f {
    var widest = 0.0;
    for (var trial = 0u; trial < WIDTH_TRIALS; trial++) {
        let shares = fract(f32(trial) * vec3f(0.8191725, 0.6710436, 0.5497005));
        raypick_pixel = shares.xy * camera.size;
        raypick_id = trial / 2u + 1u;
        let angle = 6.2831853 * shares.z;
        raypick_outline = RaypickOutline(0.0, vec2f(cos(angle), sin(angle)), trial % 2u == 1u);
        widest = max(widest, width_in_pixels(ring(in.mark == MARK_SELECTED)));
    }
    return vec4f(widest);
}

fn reach() -> f32 {
    return textureLoad(measured_width, vec2i(), 0).r;
}

// Reads the mask, whose red is how much of a pixel the silhouette covers, and whose green is 1 where it is in sight.
// Writes how far along this row the silhouette is (red) and its part that is in sight (green), each as 1 less a 255th a
// pixel, the cover of that nearest pixel (blue), and whether that lies to the right (alpha).
@fragment
fn rows(in: Screen) -> @location(0) vec4f {
    let steps = ceil(reach()) + 1.0;
    var nearest = vec2f(255.0);
    var cover = 0.0;
    var is_to_right = false;
    for (var x = -steps; x <= steps; x += 1.0) {
        let mask = source_at(in.place.xy + vec2f(x, 0.0)).rg;
        if mask.r > 0.0 && abs(x) - mask.r < nearest.r - cover {
            nearest.r = abs(x);
            cover = mask.r;
            is_to_right = x > 0.0;
        }
        nearest.g = min(nearest.g, select(255.0, abs(x), mask.g > 0.5));
    }
    return vec4f(1.0 - nearest / 255.0, cover, f32(is_to_right));
}

// What `rows` found for a pixel.
struct Row {
    to_silhouette: f32,   // negative if that lies to the left
    to_sight: f32,
    cover: f32,
}

fn row_at(place: vec2f) -> Row {
    let found = source_at(place);
    let distances = round((1.0 - found.rg) * 255.0);
    return Row(distances.r * (2.0 * found.a - 1.0), distances.g, found.b);
}

fn own_cover(place: vec2f) -> f32 {
    let row = row_at(place);
    return select(0.0, row.cover, row.to_silhouette == 0.0);
}

// Writes the distances to the silhouette's edge (red) and to its part that is in sight (green), how much of this pixel
// it covers (blue), and the angle of the way there (alpha).
@fragment
fn outside_silhouette(in: Screen) -> @location(0) vec4f {
    let steps = ceil(reach()) + 1.0;
    // The silhouette's edge lies within a pixel, the nearer the more it covers of that.
    var to_edge = 255.0;
    var to_sight = 255.0;
    var way = vec2f(0.0);
    for (var y = -steps; y <= steps; y += 1.0) {
        let row = row_at(in.place.xy + vec2f(0.0, y));
        let distance = length(vec2f(row.to_silhouette, y)) - row.cover;
        way = select(way, vec2f(row.to_silhouette, y), distance < to_edge);
        to_edge = min(to_edge, distance);
        to_sight = min(to_sight, length(vec2f(row.to_sight, y)));
    }
    let angle = select(atan2(way.y, way.x), 0.0, all(way == vec2f(0.0)));
    return vec4f(select(255.0, to_edge, to_edge < steps), to_sight, own_cover(in.place.xy), angle);
}

fn id_at(place: vec2f) -> u32 {
    return textureLoad(ids, vec2i(clamp(place, vec2f(0.0), camera.size - 1.0)), 0).x;
}

// How much of a pixel the line takes where one outlined object gives way to another. The share of a pixel's
// surroundings that shows another falls smoothly from a half, on the edge, to nothing.
fn seam_cover(place: vec2f, has_seams: bool) -> f32 {
    let radius = clamp(reach(), NARROWEST_SEAM, WIDEST_SEAM);
    let steps = select(0.0, ceil(radius) - 1.0, has_seams);
    let own = id_at(place);
    var whole = 0.0;
    var others = 0.0;
    for (var y = -steps; y <= steps; y += 1.0) {
        for (var x = -steps; x <= steps; x += 1.0) {
            let other = place + vec2f(x, y);
            let weight = max(radius - length(vec2f(x, y)), 0.0);
            whole += weight;
            others += select(0.0, weight, id_at(other) != own && row_at(other).to_sight == 0.0);
        }
    }
    return min(radius * others / whole, 1.0);
}

// Writes the same as `outside_silhouette`. The ring has what the silhouette and the seams leave of a pixel.
@fragment
fn inside_silhouette(in: Screen) -> @location(0) vec4f {
    let is_in_sight = row_at(in.place.xy).to_sight == 0.0;
    let seam = select(0.0, seam_cover(in.place.xy, in.mark == MARK_SEAMS), is_in_sight);
    let cover = own_cover(in.place.xy) * (1.0 - seam);
    return vec4f(-cover, select(255.0, 0.0, is_in_sight), cover, 0.0);
}

// The object at the silhouette's edge. An edge may cover a pixel but not its centre, so the neighbours are asked too.
fn outlined_id_near(place: vec2f) -> u32 {
    var id = 0u;
    for (var number = 0; number < 9; number++) {
        let offset = (vec2i(number % 3, number / 3) + 1) % 3 - 1;
        let texel = clamp(vec2i(place) + offset, vec2i(), vec2i(camera.size) - 1);
        id = select(id, textureLoad(outlined_ids, texel, 0).x, id == 0u);
    }
    return id;
}

@fragment
fn paint_ring(in: Screen) -> @location(0) vec4f {
    let found = textureLoad(source, vec2i(in.place.xy), 0);
    let to_edge = found.r;
    let to_sight = found.g;
    let own_cover = found.b;
    let inwards = vec2f(cos(found.a), sin(found.a));
    raypick_pixel = in.place.xy;
    raypick_id = outlined_id_near(in.place.xy + inwards * select(0.0, to_edge + 1.0, to_edge >= 0.0));
    let from_centre = max(to_edge + 0.5, 0.0);
    raypick_outline = RaypickOutline(from_centre / camera.scale, -inwards, to_sight > max(to_edge, 0.0) + 2.5);

    let look = ring(in.mark == MARK_SELECTED);
    let width = width_in_pixels(look);
    let cover = saturate(saturate(width - to_edge) - own_cover);
    if cover == 0.0 {
        discard;
    }
    let opacity = mix(params.hidden_opacity, 1.0, saturate(width + 2.0 - to_sight));
    return vec4f(srgb_from_linear(look.color.rgb), 1.0) * look.color.a * cover * opacity;
}
