// How a surface meets the light, beside its base colour. An entry point sets it before it calls `shade`.

// That of boxes, spheres, floors and models that are not glTF. The other fields are then zero.
const FINISH_PLAIN = 0u;
const FINISH_PHYSICAL = 1u;
// It shows just its base colour, as points and lines do.
const FINISH_UNLIT = 2u;

struct Finish {
    kind: u32,
    metallic: f32,
    roughness: f32,
    occlusion: f32,   // 1 where all of the environment reaches it
    emissive: vec3f,
    cover: f32,       // how much it hides of what lies behind; below 1 for glass
}

var<private> surface_finish: Finish;
