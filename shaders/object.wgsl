// What the shaders of meshes, spheres and floors share: their instance, and what they write.
#include "common.wgsl"
#include "lighting.wgsl"

struct Instance {
    @location(4) x: vec4f,       // x, y and z are the rows of view_from_object, after `from_cell_to_view`
    @location(5) y: vec4f,
    @location(6) z: vec4f,
    @location(7) id: u32,        // the object's index plus 1
    @location(8) color: vec4f,   // in sRGB; alpha is 0 if the object has no colour of its own
    @location(9) extra: f32,     // for a sphere, |eye|² - 1 in the space where it is the unit sphere
}

struct Pixel {
    @location(0) color: vec4f,   // in sRGB, times alpha
    @location(1) id: vec2u,      // the id, and the bits of the depth
}

// For surfaces that the fragment shader finds itself.
struct PixelAtDepth {
    @location(0) color: vec4f,
    @location(1) id: vec2u,
    @builtin(frag_depth) depth: f32,
}

// Whether a post-process follows, which takes linear light in place of sRGB. raypick sets it for each pipeline.
override keeps_linear_light: bool = false;

@group(1) @binding(2) var ids: texture_2d<u32>;

fn to_view(instance: Instance, position: vec3f) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(instance.x, instance.y, instance.z);
}

// The inverse transpose of the instance's matrix, times its determinant.
fn cofactors(x: vec3f, y: vec3f, z: vec3f) -> mat3x3f {
    return transpose(mat3x3f(cross(y, z), cross(z, x), cross(x, y)));
}

fn unit(vector: vec3f) -> vec3f {
    return normalize(vector / max(max(abs(vector.x), abs(vector.y)), abs(vector.z)));
}

// With room for rounding, so that a face in the plane is kept whole. Picks allow the same.
fn is_cut(position: vec3f) -> bool {
    let reach = length(position) * length(camera.section.xyz) + abs(camera.section.w);
    return dot(camera.section, vec4f(position, 1.0)) < -4e-6 * reach;
}

// 1 at the near plane and 0 at the far one.
fn buffer_depth(depth: f32) -> f32 {
    let clip = camera.clip_from_view * vec4f(0.0, 0.0, -depth, 1.0);
    return clip.z / clip.w;
}

fn pixel(surface: Surface, alpha: f32, id: u32, depth: f32) -> Pixel {
    let light = shade(surface);
    // The target's half floats hold no more than this.
    var color = select(srgb_from_linear(light), clamp(light, vec3f(0.0), vec3f(65504.0)), keeps_linear_light);
    if camera.show == SHOW_NORMALS {
        color = camera.world_from_view * surface.normal * 0.5 + 0.5;
    } else if camera.show == SHOW_WIREFRAME {
        color *= 0.45;
    }
    return Pixel(vec4f(color, 1.0) * alpha, vec2u(id, bitcast<u32>(depth)));
}

fn at_depth(written: Pixel) -> PixelAtDepth {
    return PixelAtDepth(written.color, written.id, buffer_depth(bitcast<f32>(written.id.y)));
}

// For the outline: red marks the object, and green where it is in sight.
fn silhouette(place: vec2f, id: u32) -> vec4f {
    return vec4f(1.0, f32(textureLoad(ids, vec2i(place), 0).x == id), 0.0, 0.0);
}
