// A post-process: ink where the object or the normal changes, a warm tone curve, and darker corners.

fn is_edge(pixel: vec2f, step: vec2f) -> bool {
    let bends = id_at(pixel) != 0u && dot(normal_at(pixel - step), normal_at(pixel + step)) < 0.8;
    return bends || id_at(pixel - step) != id_at(pixel + step);
}

fn post_process(color: vec3f, pixel: vec2f) -> vec3f {
    let is_inked = is_edge(pixel, vec2f(camera.scale, 0.0)) || is_edge(pixel, vec2f(0.0, camera.scale));
    let toned = 1.0 - exp(-vec3f(3.2, 2.6, 1.7) * color);
    let from_centre = pixel / camera.size - 0.5;
    return select(toned * (1.0 - 1.4 * dot(from_centre, from_centre)), vec3f(0.0), is_inked);
}
