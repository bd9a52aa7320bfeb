// The ring around a silhouette. The distance to the silhouette is found in two steps, along rows and then along
// columns. The stencil test keeps the second step off the object itself.
#include "screen.wgsl"
#include "ring.wgsl"

// No ring is wider than this, in pixels.
const WIDEST = 96.0;

fn reach(selected: bool) -> f32 {
    return clamp(ring(selected).width * camera.scale, 0.0, WIDEST);
}

// How far along this row the silhouette is (red), and its part that is in sight (green): 1 less a 255th a pixel.
@fragment
fn rows(in: Screen) -> @location(0) vec4f {
    let steps = ceil(reach(in.mark == MARK_SELECTED));
    var nearest = vec2f(255.0);
    for (var x = -steps; x <= steps; x += 1.0) {
        let marked = source_at(in.place.xy + vec2f(x, 0.0)).rg > vec2f(0.5);
        nearest = min(nearest, select(vec2f(255.0), vec2f(abs(x)), marked));
    }
    return vec4f(1.0 - nearest / 255.0, 0.0, 0.0);
}

@fragment
fn columns(in: Screen) -> @location(0) vec4f {
    let width = reach(in.mark == MARK_SELECTED);
    var nearest = vec2f(65536.0);
    for (var y = -ceil(width); y <= ceil(width); y += 1.0) {
        let x = round((1.0 - source_at(in.place.xy + vec2f(0.0, y)).rg) * 255.0);
        nearest = min(nearest, x * x + y * y);
    }
    let cover = saturate(width + 1.0 - sqrt(nearest));
    let color = ring(in.mark == MARK_SELECTED).color;
    return vec4f(srgb_from_linear(color.rgb), 1.0) * color.a * max(cover.r * params.hidden_opacity, cover.g);
}
