//! Mistakes that keep the rays, and change what the values mean: a scale, and the near and far planes.

use super::{
    hypothesis::Hypothesis,
    sample::{Sample, SampledPixel},
};
use crate::verify::{
    dump::{DepthKind, Encoding, cosine},
    finding::{Detail, Finding},
    interval::Interval,
    numbers::{median, rounded, simplest},
    tolerance,
};

/// With fewer pixels that show a surface on both sides, a median means little.
const LEAST_PAIRS: usize = 16;
/// A scale is stated with the fewest digits that stay within half the tolerance.
const SCALE_ACCURACY: f64 = tolerance::RELATIVE / 2.0;
/// A buffer's values follow the near plane closely and the far one hardly at all, so the fit is that accurate.
const NEAR_ACCURACY: f64 = tolerance::RELATIVE;
const FAR_ACCURACY: f64 = 2e-3;
/// A fitted far plane that is this many times as far as the typical surface cannot be told from none.
const ENDLESS_RATIO: f64 = 1e5;
/// A prime, so that the search for the nearest and the furthest depth does not fall into columns.
const DEPTH_STRIDE: usize = 61;
/// That search misses the very extremes, so the plane is put this share further out.
const PLANE_MARGIN: f64 = 1e-3;
/// An object counts as wholly gone if it has at most one in so many of the right pixels.
const GONE_RARITY: usize = 50;

/// A pixel that has a surface both in the image and in the picks.
struct Pair {
    value: f64,
    distance: f64,
    /// Along the view's axis.
    depth: f64,
}

pub(super) fn hypotheses<'a>(base: &Hypothesis<'a>, sample: &Sample) -> Vec<Hypothesis<'a>> {
    let pairs: Vec<Pair> = sample.pixels().filter_map(|pixel| pair_at(base, pixel.index)).collect();
    if pairs.len() < LEAST_PAIRS {
        return Vec::new();
    }
    let rescaled = match base.encoding.kind {
        DepthKind::Distance => rescaled(base, pairs.iter().map(|pair| pair.distance / pair.value)),
        DepthKind::ViewZ => rescaled(base, pairs.iter().map(|pair| pair.depth / pair.value)),
        _ => return Vec::from_iter(with_buffer_planes(base, &pairs)),
    };
    let mut hypotheses = with_unstated_plane(base, sample);
    if let Some(rescaled) = rescaled {
        hypotheses.extend(with_unstated_plane(&rescaled, sample));
        hypotheses.push(rescaled);
    }
    hypotheses
}

fn pair_at(base: &Hypothesis, index: usize) -> Option<Pair> {
    let value = base.dump.image.surface_value(index)? * base.encoding.scale;
    let observed = base.observe(index);
    let distance = observed.hit?.t;
    Some(Pair { value, distance, depth: distance * cosine(&base.view, &observed.ray) })
}

/// The values are in other units. Each ratio is of a pick's distance to the image's.
fn rescaled<'a>(base: &Hypothesis<'a>, ratios: impl Iterator<Item = f64>) -> Option<Hypothesis<'a>> {
    let factor = simplest(median(ratios)?, SCALE_ACCURACY);
    let scale = rounded(base.encoding.scale * factor, 8);
    let times = simplest(factor.recip(), SCALE_ACCURACY);
    let message = format!(
        "The depths are {times} times the scene's, as in other units: multiply the stored values by {scale} (--depth-scale)."
    );
    let finding = Finding::new("scale", message).with("factor", Detail::Number(factor));
    let hypothesis = Hypothesis { encoding: Encoding { scale, ..base.encoding }, ..base.clone() };
    (factor > 0.0 && factor != 1.0).then(|| hypothesis.supposing(finding))
}

/// The renderer had a near or a far plane that the camera does not state, and drew nothing past it.
fn with_unstated_plane<'a>(base: &Hypothesis<'a>, sample: &Sample) -> Vec<Hypothesis<'a>> {
    if lacks_one_whole_object(base, sample) {
        return Vec::new();
    }
    let depth_at = |index: usize| {
        let ray = base.ray(index);
        base.drawn(index, &ray).distance() * cosine(&base.view, &ray)
    };
    let depths = (0..base.dump.image.len()).step_by(DEPTH_STRIDE).map(depth_at);
    let drawn = Interval::of(depths.filter(|depth| depth.is_finite()));
    let kept = drawn.widened_by_share(PLANE_MARGIN);
    let [near, far] = base.view.planes();

    let with_plane = |planes: [f64; 2], name: &'static str, side: &str, depth: f64| {
        let depth = rounded(depth, 3);
        let message = format!(
            "Nothing is drawn {side} a depth of about {depth}: give the camera the renderer's {name} plane (--{name})."
        );
        let finding = Finding::new("planes", message).with(name, Detail::Number(depth));
        Some(Hypothesis { view: base.view.with_planes(planes).ok()?, ..base.clone() }.supposing(finding))
    };
    let with_near = with_plane([kept.near, far], "near", "nearer than", drawn.near);
    let with_far = with_plane([near, kept.far], "far", "beyond", drawn.far);
    with_near.into_iter().chain(with_far).collect()
}

/// Where just one whole object is gone, that is a simpler account than a plane.
fn lacks_one_whole_object(base: &Hypothesis, sample: &Sample) -> bool {
    let object_at = |pixel: &SampledPixel| base.observe(pixel.index).hit.map(|hit| hit.object);
    let suspect = sample.wrong.first().and_then(object_at);
    let count_on_suspect = |pixels: &[SampledPixel]| pixels.iter().filter(|pixel| object_at(pixel) == suspect).count();
    count_on_suspect(&sample.wrong) == sample.wrong.len()
        && count_on_suspect(&sample.right) * GONE_RARITY <= sample.right.len()
}

/// A buffer's value is a straight line in 1 / depth, or in depth if the view is orthographic. The planes are where
/// that line is 0 and 1. Medians fit it, so that edges and stray pixels do not bend it.
fn with_buffer_planes<'a>(base: &Hypothesis<'a>, pairs: &[Pair]) -> Option<Hypothesis<'a>> {
    let is_perspective = base.view.is_perspective();
    // This is its own inverse.
    let straightened = |depth: f64| if is_perspective { depth.recip() } else { depth };
    let mut points: Vec<_> = pairs.iter().map(|pair| glam::DVec2::new(straightened(pair.depth), pair.value)).collect();
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
    let upper_half = &points[points.len() / 2..];
    let slope = median(points.iter().zip(upper_half).map(|(a, b)| (b.y - a.y) / (b.x - a.x)))?;
    let intercept = median(points.iter().map(|point| point.y - slope * point.x))?;

    let kind = base.encoding.kind;
    let values_at_planes = if kind == DepthKind::Buffer { [0.0, 1.0] } else { [1.0, 0.0] };
    let [near, mut far] = values_at_planes.map(|value| straightened((value - intercept) / slope));
    if is_perspective && (far < 0.0 || far > ENDLESS_RATIO * straightened(upper_half[0].x)) {
        far = f64::INFINITY;
    }
    let makes_view = near < far && (near > 0.0 || !is_perspective);
    let view = base.view.with_planes([near, far]).ok().filter(|_| makes_view)?;

    let near = simplest(near, NEAR_ACCURACY);
    let far = simplest(far, FAR_ACCURACY);
    let message = format!(
        "The {kind} depths fit a near plane at {near} and a far one at {far}: give the camera those (--near, --far), \
         or if it has them, check its clip depth range."
    );
    let finding = Finding::new("planes", message).with("near", Detail::Number(near)).with("far", Detail::Number(far));
    Some(Hypothesis { view, ..base.clone() }.supposing(finding))
}
