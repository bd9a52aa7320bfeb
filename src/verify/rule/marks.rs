//! The sheets of points and lines. Each mark is a sheet of its own.

use std::f64::consts::SQRT_2;

use glam::DVec3;

use super::{
    sheet::{Patch, Sheet},
    square::Square,
};
use crate::{
    pick::{Bounds, END_ON, Mark, Object, OnScreen, Piece, PixelSpace, Primitive},
    verify::{
        interval::Interval,
        tolerance::{HALF_SQUARE, RELATIVE, ROUNDING},
    },
};

/// The marks of an object that may cover some place of the square.
pub(super) fn sheets(square: &Square, object: &Object) -> Vec<Sheet> {
    let space = PixelSpace::new(square.query.scene, square.view, square.centre);
    let world_from_object = object.world_from_object();
    let pixel_from_object = space.pixel_from(world_from_object);
    let half = square.query.sizes.half(object.shape().primitive());
    let anchor = object.anchor_near(square.view.eye());
    let rounding = |bounds: Bounds| square.rounding_within(&world_from_object, bounds, anchor);

    let mut sheets = Vec::new();
    object.pieces_within(
        |bounds| square.may_be_drawn_within(half, bounds.transformed(&pixel_from_object), rounding(bounds)),
        |piece| {
            if let Piece::Mark(mark) = piece {
                let rounding = rounding(Bounds::of(mark.ends));
                sheets.extend(sheet(square, &space, &mark.transformed(&pixel_from_object), half, rounding));
            }
        },
    );
    sheets
}

/// `mark` is in the pixel's space, reaches `half` pixels to each side, and may be moved by `rounding` world units.
fn sheet(square: &Square, space: &PixelSpace, mark: &Mark, half: f64, rounding: f64) -> Option<Sheet> {
    let seen = space.on_screen(mark, &space.kept(RELATIVE, rounding))?;
    let nearest = seen.nearest_share();
    let offset = seen.ends[0].lerp(seen.ends[1], nearest);
    let margin = square.margin(rounding);
    // Its place on the screen is itself an f32.
    let on_screen = ROUNDING * square.view.extent().max_element();
    let slack = HALF_SQUARE + on_screen + margin.truncate().max_element() / space.divisor(seen.point_at(nearest));
    let (gap, slack) = match mark.primitive {
        Primitive::Point => (offset.abs().max_element(), slack),
        _ => (offset.length(), SQRT_2 * slack),
    };
    if gap > half + slack {
        return None;
    }

    // A short segment is turned by what moves its ends, and that moves its nearest point further.
    let uncut = stretch(&seen, nearest, slack * (1.0 + 2.0 * (half + slack) / seen.length()));
    let surely_kept = space.kept(-RELATIVE, -rounding);
    let is_cut = !uncut.iter().all(|&point| surely_kept.contains(point));
    let ends = if is_cut { stretch(&seen, nearest, half + slack) } else { uncut };
    let distances = Interval::of(ends.map(|point| point.z)).widened(margin.z);
    let patch = Patch { face: mark.number, distances, plane_distances: distances, is_cut };
    Some(Sheet::new(vec![patch], gap > half - slack))
}

/// The ends of the part of a mark that is drawn within some `pixels` of a share of its way.
fn stretch(seen: &OnScreen, share: f64, pixels: f64) -> [DVec3; 2] {
    let reach = pixels / seen.length().max(END_ON);
    [share - reach, share + reach].map(|share| seen.point_at(share.clamp(0.0, 1.0)))
}
