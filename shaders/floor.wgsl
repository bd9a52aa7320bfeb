// Infinite planes with a grid. Each fragment of the whole screen finds the plane, so nothing is ever clipped.
// The instance's x is the plane's equation, and its y and z give a point's place on the grid, in cells.
#include "fragment_state.wgsl"
#include "object.wgsl"

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) plane: vec4f,
    @location(1) @interpolate(flat) u: vec4f,
    @location(2) @interpolate(flat) v: vec4f,
    @location(3) @interpolate(flat) color: vec3f,
    @location(4) @interpolate(flat) id: u32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, instance: Instance) -> Varyings {
    let color = mix(params.floor_color, linear_from_srgb(instance.color.rgb), instance.color.a);
    return Varyings(screen_corner(corner), instance.x, instance.y, instance.z, color, instance.id);
}

// Lines a pixel wide at whole numbers, which fade before they are dense enough to shimmer.
fn lines(place: vec2f, per_pixel: vec2f) -> f32 {
    let cover = saturate(0.5 + 0.5 * camera.scale - abs(fract(place + 0.5) - 0.5) / per_pixel);
    let faded = cover * (1.0 - smoothstep(vec2f(0.03), vec2f(0.25), per_pixel));
    return max(faded.x, faded.y);
}

@fragment
fn scene(in: Varyings) -> PixelAtDepth {
    let ray = ray_through(in.clip.xy);
    let slope = dot(in.plane.xyz, ray.direction);
    let depth = -dot(in.plane, vec4f(ray.origin, 1.0)) / slope;
    let position = ray.origin + ray.direction * depth;
    let place = vec4f(position, 1.0) * mat2x4f(in.u, in.v);
    let per_pixel = sqrt(dpdx(place) * dpdx(place) + dpdy(place) * dpdy(place));
    // An orthographic near plane may lie behind the eye.
    let is_ahead = depth > 0.0 || (camera.perspective == 0u && buffer_depth(0.0) < 1.0);
    if !(is_ahead && abs(depth) < 1e38 && abs(buffer_depth(depth) - 0.5) <= 0.5) || is_cut(position) {
        discard;
    }
    let grid = f32(params.grid) * max(0.4 * lines(place, per_pixel), 0.8 * lines(place / 10.0, per_pixel / 10.0));
    let color = mix(in.color, params.grid_color, grid);
    let away = abs(depth) / (camera.distance + abs(in.plane.w));
    let fade = min(1.0 / (1.0 + 0.08 * away * away * away), select(8.0 * buffer_depth(depth), 1.0, camera.perspective != 0u));
    let in_world = raypick_frame.eye + camera.world_from_view * position;
    let uv = in_world * (camera.world_from_view * mat2x3f(normalize(in.u.xyz), normalize(in.v.xyz)));
    raypick_note_surface(in.clip.xy, in.id, position, RaypickSurface(in_world, uv, raypick_plain_material(color)));
    let surface = Surface(position, in.plane.xyz * -sign(slope), -normalize(ray.direction), color, 0.0);
    return at_depth(pixel(surface, select(fade, 1.0, camera.show == SHOW_NORMALS), in.id, depth));
}
