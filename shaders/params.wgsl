// Every field here is a control in the window, a key in params.json and a name for --set. Add your own, such as:
//     glow: f32,     // default 0.2, range 0.01..100 log: a tooltip
//     fog: vec2f,    // default 2 9, range 0..20, labels start|end
//     style: u32,    // default ink, choices plain|ink|chalk
struct Params {
    // # Outline
    outline_width: f32,        // default 3, range 0..32: in pixels, times the window's scale factor
    hover_color: vec3f,        // default #ff8c1a
    selected_color: vec3f,     // default #3ce1ff
    hidden_opacity: f32,       // default 0.35, range 0..1: of the outline, where something hides the object

    // # Light
    light_direction: vec3f,    // default -0.5 0.8 0.45, range -1..1: towards the light, with y up
    light_color: vec3f,        // default #fff4e4
    light_strength: f32,       // default 0.8, range 0..3
    ambient: f32,              // default 0.3, range 0..1
    shadows: u32,              // default true
    eye_dome: f32,             // default 1, range 0..3: how dark the points of a cloud are that lie behind others

    // # Refinement
    refine_samples: u32,       // default 16, range 0..64: of each pixel, while nothing moves; 0 also turns off the next two
    occlusion: f32,            // default 0.7, range 0..1: how dark corners and hollows are
    creases: f32,              // default 0, range 0..1: how dark the lines along sharp edges are

    // # Floor and background
    grid: u32,                 // default true
    grid_color: vec3f,         // default #858fa3
    floor_color: vec3f,        // default #525a6b
    background_top: vec3f,     // default #1b202b
    background_bottom: vec3f,  // default #3a4252
}
