// What an entry point notes about its fragment, before it calls `shade`, `ring` or `post_process`. The functions of
// inputs.wgsl read it back. The names are long so that they meet none of yours.

struct SurfaceMaterial {
    color: vec3f,        // that of the object, its material and its vertices, before the texture
    alpha: f32,          // with the texture's
    texel: vec4f,        // white where there is no texture
    is_textured: bool,
    is_blended: bool,
}

struct RaypickSurface {
    object_position: vec3f,
    uv: vec2f,
    material: SurfaceMaterial,
}

struct RaypickOutline {
    distance: f32,
    direction: vec2f,
    is_hidden: bool,
}

struct RaypickMarks {
    heights: vec2f,    // the two ends of the ramp that colours a cloud, along `camera.up` from the eye
    point_size: f32,   // in pixels
    line_width: f32,
    coloring: u32,
    stride: u32,       // one in so many points is drawn
}

struct RaypickFrame {
    eye: vec3f,               // in the world
    inspected_range: vec2f,   // the values that `inspect` shows as black and as white
    @align(16) marks: RaypickMarks,
}

@group(0) @binding(5) var<uniform> raypick_frame: RaypickFrame;

var<private> raypick_pixel: vec2f;
var<private> raypick_id: u32;
var<private> raypick_position: vec3f;
var<private> raypick_surface: RaypickSurface;
var<private> raypick_outline: RaypickOutline;

fn raypick_note_surface(pixel: vec2f, id: u32, position: vec3f, surface: RaypickSurface) {
    raypick_pixel = pixel;
    raypick_id = id;
    raypick_position = position;
    raypick_surface = surface;
}

fn raypick_plain_material(color: vec3f) -> SurfaceMaterial {
    return SurfaceMaterial(color, 1.0, vec4f(1.0), false, false);
}
