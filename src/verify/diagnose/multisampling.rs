//! A multisampled renderer keeps the depth of its first sample, which lies off the pixel's centre. That is no mistake.

use glam::DVec2;

use super::hypothesis::Hypothesis;
use crate::verify::{
    comparison::Comparison,
    dump::StatedCamera,
    finding::{Detail, Finding},
};

/// The first of the standard four samples. It lies above or below the centre, as the target is stored.
const POSITIONS: [DVec2; 2] = [DVec2::new(-0.125, 0.375), DVec2::new(-0.125, -0.375)];
/// How many mismatches each position is tried on.
const TRIED_PIXELS: usize = 128;

/// `base` at each position, unless it is known where its renderer samples.
pub(super) fn variants<'a>(base: &Hypothesis<'a>) -> impl Iterator<Item = Hypothesis<'a>> {
    let at =
        |position: DVec2| base.through(StatedCamera { sample: Some(position * base.mirror), ..base.camera.clone() });
    POSITIONS.into_iter().filter(|_| base.camera.sample.is_none()).filter_map(at)
}

/// The variant that mends most of what `comparison` found wrong with `base`, if there is one.
pub(in crate::verify) fn likely<'a>(base: &Hypothesis<'a>, comparison: &Comparison) -> Option<Hypothesis<'a>> {
    let tried = comparison.some_mismatches(TRIED_PIXELS);
    let scored = variants(base).map(|variant| (variant.misfits(&tried), variant));
    scored
        .min_by_key(|(misfits, _)| *misfits)
        .filter(|(misfits, _)| 2 * misfits < tried.len())
        .map(|(_, variant)| variant)
}

/// There is one if `hypothesis` samples where the user has not said that it does.
pub(in crate::verify) fn note(hypothesis: &Hypothesis) -> Option<Finding> {
    let sample = hypothesis.camera.sample.filter(|_| hypothesis.dump.stated.camera.sample.is_none())?;
    let [x, y] = (sample * hypothesis.mirror).to_array();
    let message = format!(
        "The renderer is multisampled, and keeps the depth of its sample at ({x}, {y}) pixels from the centre. Each pick was \
         cast there."
    );
    Some(Finding::new("multisampling", message).with("offset", Detail::Pair([x, y])))
}
