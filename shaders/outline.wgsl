// The ring around a silhouette. The distance to the silhouette is found in two steps, along rows and then along
// columns. The stencil test keeps `columns` off the objects, and keeps `rim` and `seams` on them.
#include "screen.wgsl"
#include "ring.wgsl"

// No ring is wider than this, in pixels.
const WIDEST = 96.0;
// The lines between objects are as wide as the ring, within these limits.
const NARROWEST_SEAM = 2.0;
const WIDEST_SEAM = 6.0;

fn reach(selected: bool) -> f32 {
    return clamp(ring(selected).width * camera.scale, 0.0, WIDEST);
}

// Reads the mask, whose red is how much of a pixel the silhouette covers, and whose green is 1 where it is in sight.
// Writes how far along this row the silhouette is (red) and its part that is in sight (green), each as 1 less a 255th a
// pixel, and the cover of that nearest pixel (blue).
@fragment
fn rows(in: Screen) -> @location(0) vec4f {
    let steps = ceil(reach(in.mark == MARK_SELECTED)) + 1.0;
    var nearest = vec2f(255.0);
    var cover = 0.0;
    for (var x = -steps; x <= steps; x += 1.0) {
        let mask = source_at(in.place.xy + vec2f(x, 0.0)).rg;
        if mask.r > 0.0 && abs(x) - mask.r < nearest.r - cover {
            nearest.r = abs(x);
            cover = mask.r;
        }
        nearest.g = min(nearest.g, select(255.0, abs(x), mask.g > 0.5));
    }
    return vec4f(1.0 - nearest / 255.0, cover, 0.0);
}

// What `rows` found for a pixel.
struct Row {
    to_silhouette: f32,
    to_sight: f32,
    cover: f32,
}

fn row_at(place: vec2f) -> Row {
    let found = source_at(place);
    let distances = round((1.0 - found.rg) * 255.0);
    return Row(distances.r, distances.g, found.b);
}

fn own_cover(place: vec2f) -> f32 {
    let row = row_at(place);
    return select(0.0, row.cover, row.to_silhouette == 0.0);
}

// `cover` is how much of the pixel the line takes, and `sight` is 0 where the object is hidden.
fn line_color(selected: bool, cover: f32, sight: f32) -> vec4f {
    let color = ring(selected).color;
    return vec4f(srgb_from_linear(color.rgb), 1.0) * color.a * cover * mix(params.hidden_opacity, 1.0, sight);
}

@fragment
fn columns(in: Screen) -> @location(0) vec4f {
    let width = reach(in.mark == MARK_SELECTED);
    let steps = ceil(width) + 1.0;
    // The silhouette's edge lies within a pixel, the nearer the more it covers of that.
    var to_edge = 255.0;
    var to_sight = 255.0;
    for (var y = -steps; y <= steps; y += 1.0) {
        let row = row_at(in.place.xy + vec2f(0.0, y));
        to_edge = min(to_edge, length(vec2f(row.to_silhouette, y)) - row.cover);
        to_sight = min(to_sight, length(vec2f(row.to_sight, y)));
    }
    let cover = saturate(saturate(width - to_edge) - own_cover(in.place.xy));
    return line_color(in.mark == MARK_SELECTED, cover, saturate(width + 2.0 - to_sight));
}

// The ring's inner edge: what the silhouette leaves of a pixel whose centre it covers.
@fragment
fn rim(in: Screen) -> @location(0) vec4f {
    let cover = min(1.0 - own_cover(in.place.xy), reach(in.mark == MARK_SELECTED));
    return line_color(in.mark == MARK_SELECTED, cover, f32(row_at(in.place.xy).to_sight == 0.0));
}

fn id_at(place: vec2f) -> u32 {
    return textureLoad(ids, vec2i(clamp(place, vec2f(0.0), camera.size - 1.0)), 0).x;
}

// The line where one outlined object gives way to another. The share of a pixel's surroundings that shows another
// falls smoothly from a half, on the edge, to nothing.
@fragment
fn seams(in: Screen) -> @location(0) vec4f {
    let width = reach(in.mark == MARK_SELECTED);
    let radius = clamp(width, NARROWEST_SEAM, WIDEST_SEAM);
    let steps = ceil(radius) - 1.0;
    let own = id_at(in.place.xy);
    var whole = 0.0;
    var others = 0.0;
    for (var y = -steps; y <= steps; y += 1.0) {
        for (var x = -steps; x <= steps; x += 1.0) {
            let place = in.place.xy + vec2f(x, y);
            let weight = max(radius - length(vec2f(x, y)), 0.0);
            whole += weight;
            others += select(0.0, weight, id_at(place) != own && row_at(place).to_sight == 0.0);
        }
    }
    let is_in_sight = row_at(in.place.xy).to_sight == 0.0;
    let cover = min(radius * others / whole, min(width, 1.0));
    return line_color(in.mark == MARK_SELECTED, select(0.0, cover, is_in_sight), 1.0);
}
