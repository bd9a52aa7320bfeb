// Fog that thickens with depth, from a little before the point that the camera orbits.

fn post_process(color: vec3f, pixel: vec2f) -> vec3f {
    let into_fog = max(depth_at(pixel) / camera.distance - 0.75, 0.0);
    return mix(vec3f(0.55, 0.6, 0.68), color, exp(-2.2 * into_fog));
}
