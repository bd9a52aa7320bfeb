// Shows what `inspect` was given as colour. In this pass `ids` holds the bits of those values.
#include "screen.wgsl"
#include "fragment_state.wgsl"

// The bits are stored with these flipped, so that 0 stands for no value. `inspect.rs` has its twin.
const NO_VALUE = 0x7fc0deadu;
const EXPONENT = 0x7f800000u;
const STRIPE_WIDTH = 4.0;

@fragment
fn inspected(in: Screen) -> @location(0) vec4f {
    let stored = textureLoad(ids, vec2i(in.place.xy), 0);
    if stored.x == 0u {
        discard;
    }
    let bits = select(vec4u(), stored ^ vec4u(NO_VALUE), stored != vec4u());
    // By their bits, since a driver may take it that no float is NaN.
    let magnitudes = bits & vec4u(0x7fffffffu);
    let is_on_stripe = fract((in.place.x + in.place.y) / (2.0 * STRIPE_WIDTH * camera.scale)) < 0.5;
    if any(magnitudes > vec4u(EXPONENT)) {
        return select(vec4f(1.0), vec4f(1.0, 0.0, 1.0, 1.0), is_on_stripe);
    }
    if any(magnitudes == vec4u(EXPONENT)) {
        return select(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(0.0, 1.0, 1.0, 1.0), is_on_stripe);
    }
    let range = raypick_frame.inspected_range;
    let shares = saturate((bitcast<vec4f>(bits).rgb - range.x) / (range.y - range.x));
    let is_scalar = stored.y == 0u;
    return vec4f(select(select(vec3f(0.0), shares, stored.rgb != vec3u()), shares.rrr, is_scalar), 1.0);
}
