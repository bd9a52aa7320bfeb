// The factors and the maps of a glTF material, and the finish and the normal that they give a fragment.
#include "finish.wgsl"

// The rows of the matrix that lays a map on the vertices' coordinates.
struct MapPlacement {
    u: vec3f,
    is_there: u32,
    v: vec3f,
    uses_second_uvs: u32,
}

struct Coating {
    pivot: vec3f,   // the point of the model that its vertices are stored relative to
    is_unlit: u32,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    transmission: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    normal: MapPlacement,
    metal: MapPlacement,
    glow: MapPlacement,
    red: MapPlacement,   // the transmission if there is any, and otherwise the occlusion
}

@group(2) @binding(3) var<uniform> coating: Coating;
// A map that the material lacks is white.
@group(2) @binding(4) var normal_map: texture_2d<f32>;
@group(2) @binding(5) var normal_sampler: sampler;
@group(2) @binding(6) var metal_map: texture_2d<f32>;
@group(2) @binding(7) var metal_sampler: sampler;
@group(2) @binding(8) var glow_map: texture_2d<f32>;
@group(2) @binding(9) var glow_sampler: sampler;
@group(2) @binding(10) var red_map: texture_2d<f32>;
@group(2) @binding(11) var red_sampler: sampler;

// Clear glass still hides this much, so that it can be seen and clicked.
const LEAST_GLASS_COVER = 0.16;

// `uvs` has both sets of coordinates.
fn on_map(map: MapPlacement, uvs: vec4f) -> vec2f {
    let uv = vec3f(select(uvs.xy, uvs.zw, map.uses_second_uvs != 0u), 1.0);
    return vec2f(dot(map.u, uv), dot(map.v, uv));
}

// `facing` is the cosine between the normal and the way to the eye.
fn mapped_finish(uvs: vec4f, albedo: vec3f, facing: f32) -> Finish {
    let metal = textureSample(metal_map, metal_sampler, on_map(coating.metal, uvs));
    let glow = textureSample(glow_map, glow_sampler, on_map(coating.glow, uvs)).rgb;
    let red = textureSample(red_map, red_sampler, on_map(coating.red, uvs)).r;
    let metallic = coating.metallic * metal.b;
    let roughness = coating.roughness * metal.g;
    let occlusion = select(mix(1.0, red, coating.occlusion_strength), 1.0, coating.transmission > 0.0);

    // Glass cannot tint or blur what lies behind it. It hides the more of that, the more it would.
    let tint = 1.0 - min(min(albedo.r, albedo.g), albedo.b);
    let haze = max(max(0.4 * tint, 0.6 * roughness), pow(1.0 - saturate(facing), 3.0));
    let clearness = coating.transmission * red * (1.0 - metallic) * (1.0 - max(haze, LEAST_GLASS_COVER));
    let kind = select(FINISH_PHYSICAL, FINISH_UNLIT, coating.is_unlit != 0u);
    return Finish(kind, metallic, roughness, occlusion, coating.emissive * glow, 1.0 - clearness);
}

// The tangents come from how the map lies on the screen. `side` is -1 on the back of a surface, where relief is inside out.
fn mapped_normal(uvs: vec4f, position: vec3f, normal: vec3f, side: f32) -> vec3f {
    let uv = on_map(coating.normal, uvs);
    let texel = 2.0 * textureSample(normal_map, normal_sampler, uv).xyz - 1.0;
    let steps = mat2x3f(dpdx(position), dpdy(position)) * (1.0 / length(fwidth(position)));
    let across = dpdx(uv);
    let down = dpdy(uv);
    let turn = sign(across.x * down.y - across.y * down.x) / (length(across) + length(down));
    let along_u = steps * vec2f(down.y, -across.y) * turn;
    let along_v = steps * vec2f(-down.x, across.x) * turn;
    let tangent = along_u - normal * dot(normal, along_u);
    // A map's green points up the image, and v runs down it.
    let bitangent = normal * dot(normal, along_v) - along_v;
    if !(coating.normal.is_there != 0u && dot(tangent, tangent) * dot(bitangent, bitangent) > 0.0) {
        return normal;
    }
    let lean = texel.xy * coating.normal_scale * side;
    return normalize(normalize(tangent) * lean.x + normalize(bitangent) * lean.y + normal * max(texel.z, 1e-3));
}
