// Points and lines. A triangle or two lie loosely around each, and the fragment shader decides which pixels it covers, by
// the rule that picks use. So the rasteriser's snapping plays no part.
#include "finish.wgsl"
#include "fragment_state.wgsl"
#include "instance_cell.wgsl"
#include "object.wgsl"

// Two texels for each point, and for each end of a segment. The first has the bits of the f32 nearest to its position, and
// then its colour. The second has the bits of what is left of the position, and then its traits.
@group(2) @binding(0) var mark_ends: texture_2d<u32>;

// The traits have the intensity in their lowest 16 bits, then the class in 8, and then these.
const HAS_COLOR = 1u << 24u;
const HAS_INTENSITY = 1u << 25u;
const HAS_CLASS = 1u << 26u;
const IS_THERE = 1u << 27u;

const BY_AUTO = 0u;
const BY_HEIGHT = 2u;
const BY_INTENSITY = 3u;
const BY_CLASS = 4u;

// `pixel_space.rs` has these two, and says why. All are in pixels.
const TIE_BREAK = 1.0 / 512.0;
const END_ON = 1.0 / 64.0;
// The triangles reach this much further than the mark.
const ROOM_FOR_SNAPPING = 0.125;

// raypick sets it for each pipeline.
override draws_lines: bool = false;

// Places on the screen are in pixels from its middle, to the right and up.
struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) places: vec4f,
    // The depths of the two ends, and then their w.
    @location(1) @interpolate(flat) depths: vec4f,
    @location(2) @interpolate(flat) start_color: vec3f,
    @location(3) @interpolate(flat) end_color: vec3f,
    @location(4) @interpolate(flat) id: u32,
    @location(5) @interpolate(flat) object_position: vec3f,
}

struct MarkEnd {
    is_there: bool,
    position: vec3f,
    color: vec3f,   // in sRGB
    object_position: vec3f,
}

// From blue through green and yellow to red.
fn height_color(share: f32) -> vec3f {
    let steps = saturate(4.0 * share - vec4f(0.0, 1.0, 2.0, 3.0));
    var color = mix(vec3f(0.27, 0.36, 0.85), vec3f(0.13, 0.72, 0.8), steps.x);
    color = mix(mix(color, vec3f(0.42, 0.82, 0.36), steps.y), vec3f(0.97, 0.85, 0.27), steps.z);
    return mix(color, vec3f(0.93, 0.33, 0.24), steps.w);
}

// The classes of LAS: none, ground, three heights of plants, buildings, noise and water. Any other gets a colour by chance.
fn class_color(number: u32) -> vec3f {
    var color = 0.3 + 0.65 * vec3f((vec3u(0xd1b54a33u, 0xabc98389u, 0x8cb92ba7u) * number) >> vec3u(24u)) / 255.0;
    color = select(color, vec3f(0.72), number <= 1u);
    color = select(color, vec3f(0.68, 0.5, 0.32), number == 2u);
    color = select(color, vec3f(0.62, 0.9, 0.42) - 0.18 * (f32(number) - 3.0), (number >= 3u) & (number <= 5u));
    color = select(color, vec3f(0.93, 0.45, 0.25), number == 6u);
    color = select(color, vec3f(0.95, 0.3, 0.85), number == 7u);
    return select(color, vec3f(0.25, 0.5, 0.95), number == 9u);
}

// A cloud that lacks what is asked for is coloured as if nothing were.
fn point_color(own: vec3f, traits: u32, position: vec3f) -> vec3f {
    let style = raypick_frame.marks;
    let by_intensity = (style.coloring == BY_INTENSITY) & ((traits & HAS_INTENSITY) != 0u);
    let by_class = (style.coloring == BY_CLASS) & ((traits & HAS_CLASS) != 0u);
    let falls_back = (style.coloring == BY_AUTO) | (style.coloring >= BY_INTENSITY);
    let by_height = (style.coloring == BY_HEIGHT) | (falls_back & ((traits & HAS_COLOR) == 0u));
    // A level cloud has only rounding for its heights, and takes the middle of the ramp.
    let range = max(style.heights.y - style.heights.x, 1e-4 * length(position));
    let height = 0.5 + (dot(position, camera.up) - 0.5 * (style.heights.x + style.heights.y)) / range;
    var color = select(own, height_color(height), by_height);
    color = select(color, vec3f(0.15 + 0.85 * f32(traits & 0xffffu) / 65535.0), by_intensity);
    return select(color, class_color((traits >> 16u) & 0xffu), by_class);
}

// `anchor` is the point of the object's space that the instance is placed about. It lies near the eye, so what is near
// the eye is a small difference of two f32s, which is exact.
fn mark_end(number: u32, instance: Instance, anchor: vec3f) -> MarkEnd {
    let size = textureDimensions(mark_ends);
    let texel = vec2u(2u * number % size.x, 2u * number / size.x);
    let coarse = textureLoad(mark_ends, min(texel, size - 1u), 0);
    let fine = textureLoad(mark_ends, min(texel + vec2u(1u, 0u), size - 1u), 0);
    let object_position = bitcast<vec3f>(coarse.xyz);
    let position = to_view(instance, object_position - anchor) + bitcast<vec3f>(fine.xyz) * mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz);

    let bytes = vec3f((vec3u(coarse.w) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu));
    let own = mix(bytes / 255.0, instance.color.rgb, instance.color.a);
    let traits = fine.w | select(0u, HAS_COLOR, instance.color.a > 0.0);
    let color = select(point_color(own, traits, position), own, draws_lines);
    return MarkEnd((texel.y < size.y) & ((traits & IS_THERE) != 0u), position, color, object_position);
}

// How far a point lies within each plane that cuts marks: the near, the far and the section plane, and then four sides,
// which keep the numbers of a long segment small. Those lie `reach` pixels outside the picture.
fn heights_over_planes(position: vec3f, reach: f32) -> mat2x4f {
    let clip = camera.clip_from_view * vec4f(position, 1.0);
    let slack = 4e-6 * (-position.z * length(camera.section.xyz) + abs(camera.section.w));
    let side = clip.w * (1.0 + 2.0 * (reach + 1.0) / camera.size);
    let cuts = vec4f(clip.w - clip.z, clip.z, dot(camera.section, vec4f(position, 1.0)) + slack, 1.0);
    return mat2x4f(cuts, vec4f(side - clip.xy, side + clip.xy));
}

// The shares of the way from one point to another that are within four planes. The first is the greater if none is.
fn kept_shares(start: vec4f, end: vec4f) -> vec2f {
    let crossing = select(start / (start - end), select(vec4f(-1.0), vec4f(2.0), start < vec4f()), (start < vec4f()) == (end < vec4f()));
    let firsts = select(vec4f(0.0), crossing, start < vec4f());
    let lasts = select(vec4f(1.0), crossing, (end < vec4f()) & (start >= vec4f()));
    return vec2f(max(max(firsts.x, firsts.y), max(firsts.z, firsts.w)), min(min(lasts.x, lasts.y), min(lasts.z, lasts.w)));
}

fn half_size() -> f32 {
    return 0.5 * select(raypick_frame.marks.point_size, raypick_frame.marks.line_width, draws_lines);
}

// A corner of the triangle around a point's square, or of the two around a segment.
fn loose_corner(corner: u32, places: vec4f) -> vec2f {
    let reach = half_size() + ROOM_FOR_SNAPPING;
    if !draws_lines {
        return places.xy + reach * screen_corner(corner % 3u).xy;
    }
    // Bits 0 and 1 choose the end and the side. The two triangles take 0, 1, 2 and 1, 2, 3.
    let bits = corner % 3u + corner / 3u % 2u;
    let way = places.zw - places.xy;
    let along = select(normalize(way), vec2f(1.0, 0.0), length(way) < END_ON);
    let end = select(places.xy - along * reach, places.zw + along * reach, (bits & 1u) != 0u);
    return end + vec2f(-along.y, along.x) * select(-reach, reach, bits >= 2u);
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) anchor: vec3f, stored: Instance) -> Varyings {
    let instance = from_cell_to_view(stored);
    // A thinned cloud takes one point by chance of each run, so that a regular scan shows no pattern.
    let stride = raypick_frame.marks.stride;
    let point = corner / 3u * stride + ((corner / 3u * 0x9e3779b9u) >> 8u) % stride;
    let start = mark_end(select(point, corner / 6u * 2u, draws_lines), instance, anchor);
    var end = start;
    if draws_lines {
        end = mark_end(corner / 6u * 2u + 1u, instance, anchor);
    }

    let start_heights = heights_over_planes(start.position, half_size());
    let end_heights = heights_over_planes(end.position, half_size());
    let within_cuts = kept_shares(start_heights[0], end_heights[0]);
    let within_sides = kept_shares(start_heights[1], end_heights[1]);
    let shares = vec2f(max(within_cuts.x, within_sides.x), min(within_cuts.y, within_sides.y));
    // Each end is found from its own side, so that one that is not cut stays just where it is.
    let first = start.position + (end.position - start.position) * shares.x;
    let last = end.position + (start.position - end.position) * (1.0 - shares.y);

    let first_clip = camera.clip_from_view * vec4f(first, 1.0);
    let last_clip = camera.clip_from_view * vec4f(last, 1.0);
    let places = vec4f(first_clip.xy / first_clip.w, last_clip.xy / last_clip.w) * 0.5 * camera.size.xyxy;
    let is_drawn = start.is_there & (shares.x <= shares.y) & (min(first_clip.w, last_clip.w) > 0.0);
    return Varyings(
        vec4f(select(vec2f(-2.0), 2.0 * loose_corner(corner, places) / camera.size, is_drawn), 0.5, 1.0),
        places,
        vec4f(-first.z, -last.z, first_clip.w, last_clip.w),
        mix(start.color, end.color, shares.x),
        mix(start.color, end.color, shares.y),
        instance.id,
        start.object_position,
    );
}

struct MarkCover {
    is_covered: bool,
    // Of the way in space between the two ends.
    share: f32,
}

fn mark_cover(in: Varyings) -> MarkCover {
    let pixel = (in.clip.xy - 0.5 * camera.size) * vec2f(1.0, -1.0);
    let start = in.places.xy - pixel;
    if !draws_lines {
        return MarkCover(all(abs(start + TIE_BREAK) <= vec2f(half_size())), 0.0);
    }
    let way = in.places.zw - in.places.xy;
    let nearest = select(saturate(-dot(start, way) / dot(way, way)), f32(in.depths.y < in.depths.x), length(way) < END_ON);
    let weights = vec2f(nearest, 1.0 - nearest) * in.depths.zw;
    return MarkCover(length(start + way * nearest + TIE_BREAK) <= half_size(), weights.x / (weights.x + weights.y));
}

@fragment
fn scene(in: Varyings) -> PixelAtDepth {
    let cover = mark_cover(in);
    if !cover.is_covered {
        discard;
    }
    let depth = in.depths.x * (1.0 - cover.share) + in.depths.y * cover.share;
    let ray = ray_through(in.clip.xy);
    let position = ray.origin + ray.direction * depth;
    let to_eye = -normalize(ray.direction);
    let color = linear_from_srgb(mix(in.start_color, in.end_color, cover.share));
    raypick_note_surface(in.clip.xy, in.id, position, RaypickSurface(in.object_position, vec2f(), raypick_plain_material(color)));
    surface_finish.kind = FINISH_UNLIT;
    return at_depth(pixel(Surface(position, to_eye, to_eye, color, 0.0), 1.0, in.id, depth));
}

@fragment
fn mask(in: Varyings) -> @location(0) vec4f {
    if !mark_cover(in).is_covered {
        discard;
    }
    return silhouette(in.clip.xy, in.id);
}
