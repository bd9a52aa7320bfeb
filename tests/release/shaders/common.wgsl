// What every shader is given. Later releases only add to it.
// Positions and directions are in view space: world units from the eye, x right, y up and z towards the viewer.
#include "params.wgsl"

const INTERFACE_VERSION = 1;

struct Camera {
    clip_from_view: mat4x4f,
    shadow_from_view: mat4x4f,
    world_from_view: mat3x3f,    // for directions
    origin_from_ndc: mat3x3f,
    direction_from_ndc: mat3x3f,
    section: vec4f,              // what lies on its negative side is cut away
    up: vec3f,
    distance: f32,               // to the point that the camera orbits
    light: vec3f,                // towards the light
    shadow_texel: f32,           // in world units; 0 if there is no shadow map
    size: vec2f,                 // in pixels
    depths: vec2f,               // the nearest and furthest depth of the objects
    scale: f32,                  // the window's scale factor
    show: u32,
    perspective: u32,
}

const SHOW_SHADED = 0u;
const SHOW_DEPTH = 1u;
const SHOW_NORMALS = 2u;
const SHOW_IDS = 3u;
const SHOW_STENCIL = 4u;
const SHOW_WIREFRAME = 5u;

struct Pointer {
    hit: vec3f,      // the point under the cursor
    object: u32,     // the id of the object there, or 0
    cursor: vec2f,   // in pixels; negative when it is outside the view
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<uniform> params: Params;
@group(0) @binding(2) var<uniform> pointer: Pointer;
// In seconds. The window redraws continuously while a shader reads it.
@group(0) @binding(3) var<uniform> time: f32;

// Its direction's z is -1, so a distance along it is a depth.
struct Ray {
    origin: vec3f,
    direction: vec3f,
}

fn ray_through(pixel: vec2f) -> Ray {
    let ndc = vec3f((2.0 * pixel - camera.size) / camera.size * vec2f(1.0, -1.0), 1.0);
    return Ray(camera.origin_from_ndc * ndc, camera.direction_from_ndc * ndc);
}

// A corner of one triangle that covers the screen.
fn screen_corner(vertex: u32) -> vec4f {
    return vec4f(f32(vertex & 1u) * 4.0 - 1.0, f32(vertex & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

// Colours are worked out in linear light, and every target holds sRGB.
fn srgb_from_linear(color: vec3f) -> vec3f {
    let light = saturate(color);
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308));
}
