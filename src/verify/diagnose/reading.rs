//! The choice of how to read a depth image for the comparison itself.

use super::hypothesis::Hypothesis;
use crate::{
    pick::{PickImage, View},
    verify::{
        comparison::pick_at,
        dump::{DepthKind, Encoding, StatedDump},
        numbers::scattered,
    },
};

/// How many pixels are searched for surfaces, and for the greatest value.
const SURVEY_SIZE: usize = 1 << 15;
/// How many of the surfaces decide the kind.
const DECIDING_PIXELS: usize = 512;
/// If this share of the pixels with the greatest value have a surface there, the value is a wall's.
const WALL_SHARE: f64 = 0.25;

/// The stated kind, or else the one that fits best.
pub(in crate::verify) fn best_encoding(dump: &StatedDump, view: &View, picks: &PickImage) -> Encoding {
    let surfaces = scattered(dump.image.len(), SURVEY_SIZE).filter(|&index| dump.image.surface_value(index).is_some());
    let pixels: Vec<usize> = surfaces.take(DECIDING_PIXELS).collect();
    let is_allowed = |reading: &Hypothesis| match dump.kind {
        DepthKind::Auto => reading.is_readable(),
        stated => reading.encoding.kind == stated,
    };
    let readings = Hypothesis::plain_readings(dump, view).into_iter().filter(is_allowed);
    let best = readings.map(|reading| (reading.loss(&pixels), reading.encoding)).min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, encoding) = best.expect("a stated kind and the linear kinds can always be read");
    Encoding { has_far_value: encoding.has_far_value && greatest_is_far_value(dump, view, picks, encoding), ..encoding }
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
