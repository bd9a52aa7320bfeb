struct Gem {
    clip_from_object: mat4x4f,
    color: vec4f,
}

@group(0) @binding(0) var<uniform> gems: array<Gem, 3>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(@location(0) corner: vec3f, @builtin(vertex_index) index: u32, @builtin(instance_index) gem: u32) -> Varyings {
    let shade = 0.3 + 0.1 * f32(index / 3u);
    return Varyings(gems[gem].clip_from_object * vec4f(corner, 1.0), vec4f(gems[gem].color.rgb * shade, 1.0));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.color;
}
