// Pictures of the depth, id and stencil buffers.
#include "screen.wgsl"

@fragment
fn buffers(in: Screen) -> @location(0) vec4f {
    let id = textureLoad(ids, vec2i(in.place.xy), 0).xy;
    var color = vec3f(0.0);
    if id.x != 0u && camera.show == SHOW_DEPTH {
        // White at the nearest object, and dark past the furthest.
        let share = (bitcast<f32>(id.y) - camera.depths.x) / (camera.depths.y - camera.depths.x);
        color = vec3f(0.08 + 0.92 * exp(-1.6 * max(share, 0.0)));
    } else if id.x != 0u && camera.show == SHOW_IDS {
        color = 0.15 + 0.85 * vec3f((vec3u(0xd1b54a33u, 0xabc98389u, 0x8cb92ba7u) * id.x) >> vec3u(24u)) / 255.0;
    } else if id.x != 0u && camera.show == SHOW_NORMALS {
        color = source_at(in.place.xy).rgb;
    }
    return vec4f(color, 1.0);
}

// Drawn once for each mark, and the stencil test lets it through where the buffer holds that value.
@fragment
fn stencil(in: Screen) -> @location(0) vec4f {
    return vec4f(vec3f(select(1.0, 0.5, in.mark == MARK_SELECTED)), 1.0);
}
