//! A near or a far plane that shows only in what it cuts off.

use super::{
    hypothesis::Hypothesis,
    sample::{Sample, SampledPixel},
};
use crate::verify::{
    dump::{StatedCamera, cosine},
    finding::{Detail, Finding},
    interval::Interval,
    numbers::rounded,
};

/// A prime, so that the search for the nearest and the furthest depth does not fall into columns.
const DEPTH_STRIDE: usize = 61;
/// That search misses the very extremes, so the plane is put this share further out.
const PLANE_MARGIN: f64 = 1e-3;
/// An object counts as wholly gone if it has at most one in so many of the right pixels.
const GONE_RARITY: usize = 50;

/// The renderer had a near or a far plane that the camera does not state, and drew nothing past it.
pub(super) fn with_unstated_plane<'a>(base: &Hypothesis<'a>, sample: &Sample) -> Vec<Hypothesis<'a>> {
    if base.encoding.kind.is_buffer() || lacks_one_whole_object(base, sample) {
        return Vec::new();
    }
    let depth_at = |index: usize| {
        let ray = base.optics.ray(index);
        base.drawn(index, &ray).distance() * cosine(&base.optics.view, &ray)
    };
    let depths = (0..base.dump.image.len()).step_by(DEPTH_STRIDE).map(depth_at);
    let drawn = Interval::of(depths.filter(|depth| depth.is_finite()));
    let kept = drawn.widened_by_share(PLANE_MARGIN);
    let [near, far] = base.optics.view.planes();

    let with_plane = |planes: [f64; 2], name: &'static str, side: &str, depth: f64| {
        let depth = rounded(depth, 3);
        let message = format!(
            "Nothing is drawn {side} a depth of about {depth}: give the camera the renderer's {name} plane (--{name})."
        );
        let finding = Finding::new("planes", message).with(name, Detail::Number(depth));
        let [near, far] = planes.map(Some);
        Some(base.through(StatedCamera { near, far, ..base.camera.clone() })?.supposing(finding))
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
