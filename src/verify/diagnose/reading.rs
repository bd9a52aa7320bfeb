//! The choice of how to read a depth image for the comparison itself.

use super::hypothesis::Hypothesis;
use crate::{
    pick::{PickImage, View},
    verify::{
        comparison::pick_at,
        dump::{DepthKind, Encoding, StatedDump, buffer_rounding},
        numbers::{median, scattered},
    },
};

/// How many pixels are searched for surfaces, and for the greatest value.
const SURVEY_SIZE: usize = 1 << 15;
/// How many of the surfaces decide the kind.
const DECIDING_PIXELS: usize = 512;
/// If this share of the pixels with the greatest value have a surface there, the value is a wall's.
const WALL_SHARE: f64 = 0.25;

/// The worst rounding is granted this many times the typical one. A face that is square to the view has one value, and
/// that lies so close to a step of the buffer only a few times in a hundred.
const WORST_OVER_TYPICAL: f64 = 64.0;

/// The stated kind, or else the one that fits best.
pub(in crate::verify) fn best_encoding(dump: &StatedDump, view: &View, picks: &PickImage) -> Encoding {
    let surfaces = scattered(dump.image.len(), SURVEY_SIZE).filter(|&index| dump.image.surface_value(index).is_some());
    let pixels: Vec<usize> = surfaces.take(DECIDING_PIXELS).collect();
    let is_allowed = |reading: &Hypothesis| match dump.kind {
        DepthKind::Auto => reading.is_readable(),
        stated => reading.encoding.kind == stated,
    };
    let readings = Hypothesis::plain_readings(dump, view).into_iter().filter(is_allowed);
    let best = readings.map(|reading| (reading.loss(&pixels), reading)).min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, reading) = best.expect("a stated kind and the linear kinds can always be read");
    let encoding = Encoding { buffer_share: shown_buffer_share(&reading, &pixels), ..reading.encoding };
    Encoding { has_far_value: encoding.has_far_value && greatest_is_far_value(dump, view, picks, encoding), ..encoding }
}

/// Values that are typically far more exact than a buffer could leave them did not come from it, and are not granted
/// its rounding. So distant planes excuse nothing in an exact image.
fn shown_buffer_share(reading: &Hypothesis, pixels: &[usize]) -> f64 {
    let share_at = |&index: &usize| {
        let observed = reading.observe(index);
        let distance = observed.hit?.t;
        Some((observed.drawn.distance() - distance).abs() / buffer_rounding(&reading.view, &observed.ray, distance))
    };
    let typical_share = median(pixels.iter().filter_map(share_at)).unwrap_or(0.0);
    reading.encoding.buffer_share.min(WORST_OVER_TYPICAL * typical_share)
}

/// The greatest value is a far value if some of its pixels pick nothing, and no wall stands there.
fn greatest_is_far_value(dump: &StatedDump, view: &View, picks: &PickImage, encoding: Encoding) -> bool {
    let image = dump.image;
    let holders = scattered(image.len(), SURVEY_SIZE).filter(|&index| image.value(index) == Some(image.greatest));
    let holders: Vec<usize> = holders.collect();
    let as_surface = Encoding { has_far_value: false, ..encoding };
    let is_wall = |index: usize| {
        let pick = pick_at(picks, index);
        pick.is_some() && as_surface.read(image, view, index, &view.ray_through(view.centre_of(index))).is(pick)
    };
    let walls = holders.iter().filter(|&&index| is_wall(index)).count();
    holders.iter().any(|&index| picks.object_at(index).is_none()) && (walls as f64) < WALL_SHARE * holders.len() as f64
}
