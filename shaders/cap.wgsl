// The hatched caps that close what the section cuts. The instance's `extra` is the hatching's direction, in radians.
// Each fragment finds the plane itself, so caps that overlap have the very same depth, and the first one drawn stays.
#include "fragment_state.wgsl"
#include "guard_band.wgsl"
#include "instance_cell.wgsl"
#include "object.wgsl"

// In pixels, before the window's scale factor.
const CAP_HATCH_SPACING = 8.0;
const CAP_HATCH_WIDTH = 1.0;
// A cap wins over the faces that lie in its plane, as it does in picks. For that it is drawn nearer by what rounding
// can move them: a share of its depth, and what that changes over a share of a pixel. Both are within what verify allows.
const CAP_LIFT = 1e-5;
const CAP_LIFT_PIXELS = 1.0 / 512.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) color: vec3f,
    @location(1) @interpolate(flat) across_hatching: vec2f,
    @location(2) @interpolate(flat) id: u32,
}

@vertex
fn vertex(@location(0) position: vec3f, stored: Instance) -> Varyings {
    let instance = from_cell_to_view(stored);
    let clip = into_guard_band(camera.clip_from_view * vec4f(to_view(instance, position), 1.0));
    let across_hatching = vec2f(sin(stored.extra), cos(stored.extra));
    return Varyings(clip, linear_from_srgb(instance.color.rgb), across_hatching, instance.id);
}

fn depth_of_section(place: vec2f) -> f32 {
    let ray = ray_through(place);
    return -dot(camera.section, vec4f(ray.origin, 1.0)) / dot(camera.section.xyz, ray.direction);
}

// Lines that are fixed to the screen. They are darker than the colour, unless that is too dark to show it.
fn hatched_cap(color: vec3f, place: vec2f, across: vec2f) -> vec3f {
    let spacing = CAP_HATCH_SPACING * camera.scale;
    let to_line = abs(fract(dot(place, across) / spacing) - 0.5) * spacing;
    let cover = saturate(0.5 + 0.5 * CAP_HATCH_WIDTH * camera.scale - to_line);
    let is_dark = max(max(color.r, color.g), color.b) < 0.06;
    return mix(color, select(0.15 * color, color + 0.2, is_dark), cover);
}

@fragment
fn scene(in: Varyings) -> PixelAtDepth {
    let ray = ray_through(in.clip.xy);
    let depth = depth_of_section(in.clip.xy);
    let beside = vec2f(depth_of_section(in.clip.xy + vec2f(1.0, 0.0)), depth_of_section(in.clip.xy + vec2f(0.0, 1.0)));
    let change = abs(beside - depth);
    let lifted = depth - CAP_LIFT * abs(depth) - CAP_LIFT_PIXELS * min(change.x + change.y, abs(depth));
    // The plane has no depth where it is seen edge on.
    if !(abs(buffer_depth(lifted) - 0.5) <= 0.5) {
        discard;
    }
    let position = ray.origin + ray.direction * depth;
    let color = hatched_cap(in.color, in.clip.xy, in.across_hatching);
    let in_world = raypick_frame.eye + camera.world_from_view * position;
    raypick_note_surface(in.clip.xy, in.id, position, RaypickSurface(in_world, vec2f(0.0), raypick_plain_material(color)));
    let normal = camera.section.xyz * -sign(dot(camera.section.xyz, ray.direction));
    return at_depth(pixel(Surface(position, normal, -normalize(ray.direction), color, 0.0), 1.0, in.id, lifted));
}
