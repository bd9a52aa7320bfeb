//! Finds the cylinder that a hit lies on. It guesses axes, and looks along each for a round profile.

use glam::DVec3;

use super::{
    profile::Profile,
    surface::{Facet, MOST_TURN, Surface, angle_between},
};
use crate::pick::Circle;

/// So many triangles to either side tell whether a guess is worth following.
const SHORT_WALK: usize = 8;
/// So many to either side cover a quarter turn of a cylinder with 256 sides, even from the end of an arc.
const LONG_WALK: usize = 136;
/// The edges of this many triangles around the hit are tried as the axis.
const GUESSING_PATCH: usize = 12;
/// Directions that differ by less than this angle are one guess.
const SAME_AXIS: f64 = 1e-6;
/// An edge that turns by less than a 720th of a circle runs straight on.
const STRAIGHT: f64 = 0.5_f64.to_radians();
/// Edges whose lengths differ by less than this share are steps of one even subdivision.
const SAME_LENGTH: f64 = 2e-3;

/// Its circle through the hit, relative to the hit.
pub(super) fn find(surface: &mut Surface) -> Option<Circle> {
    let mut tried: Vec<DVec3> = Vec::new();
    for axis in guesses(surface) {
        if tried.iter().any(|other| other.cross(axis).length() < SAME_AXIS) {
            continue;
        }
        tried.push(axis);
        if profile(surface, axis, SHORT_WALK).may_be_round()
            && let Some(circle) = profile(surface, axis, LONG_WALK).circle()
        {
            return (!is_bent(surface, axis)).then_some(Circle { axis, ..circle });
        }
    }
    None
}

/// Mostly an edge of the triangle runs along the axis. Where the vertices of two rims do not line up, each rim still
/// lies square to it. Around a cut-out, an edge nearby may run along it.
fn guesses(surface: &mut Surface) -> Vec<DVec3> {
    let mut guesses = Vec::from([0, 1, 2].map(|edge| surface.start.edge(edge)));
    guesses.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    let longest = guesses[0];
    let patch = surface.patch(GUESSING_PATCH);
    guesses.extend(patch.iter().flat_map(|facet| [0, 1, 2].map(|edge| facet.edge(edge))));

    let middle = surface.start.corners.iter().sum::<DVec3>() / 3.0;
    let band = walks(surface, longest, 2 * SHORT_WALK).concat();
    let corners = band.iter().flat_map(|facet| facet.corners);
    let (upper, lower): (Vec<_>, Vec<_>) = corners.partition(|&corner| longest.dot(corner - middle) > 0.0);
    let rims = [upper, lower].into_iter().filter_map(|rim| Circle::fit_within(&rim, surface.rounding));
    guesses.extend(rims.map(|rim| rim.axis));
    guesses.into_iter().filter_map(DVec3::try_normalize).collect()
}

fn profile(surface: &mut Surface, axis: DVec3, most: usize) -> Profile {
    let walks = walks(surface, axis, most);
    Profile::new(&surface.start, &walks, axis, surface.rounding)
}

/// The triangles to either side of the start, in the order in which a plane across the axis cuts them.
fn walks(surface: &mut Surface, axis: DVec3, most: usize) -> [Vec<Facet>; 2] {
    let start = surface.start;
    let middle = start.corners.iter().sum::<DVec3>() / 3.0;
    let cut_edges = |facet: Facet| {
        let is_above = facet.corners.map(|corner| axis.dot(corner - middle) > 0.0);
        (0..3).filter(move |&edge| is_above[edge] != is_above[(edge + 1) % 3])
    };
    let mut walks = [Vec::new(), Vec::new()];
    let mut seen = vec![start.number];
    let mut ends = [Some(start); 2];
    for _ in 0..most {
        for (walk, end) in walks.iter_mut().zip(&mut ends) {
            *end = end.and_then(|facet| {
                cut_edges(facet).filter_map(|edge| surface.across(&facet, edge)).find(|it| !seen.contains(&it.number))
            });
            seen.extend(end.map(|facet| facet.number));
            walk.extend(*end);
        }
    }
    walks
}

/// One band of a torus or a sphere is a piece of a cylinder too. There the edge along the axis is one of a row of
/// equal ones, each turned a little from the last.
fn is_bent(surface: &mut Surface, axis: DVec3) -> bool {
    let start = surface.start;
    let slant = |edge: usize| start.edge(edge).normalize().cross(axis).length();
    let edge = (0..3).min_by(|&a, &b| slant(a).total_cmp(&slant(b))).unwrap_or(0);
    let along = start.edge(edge);
    [(edge, -along), ((edge + 1) % 3, along)].into_iter().any(|(corner, outwards)| {
        let corners = surface.sharing(&start, &[corner]).into_iter().flat_map(|facet| facet.corners);
        let onwards = corners.map(|other| other - start.corners[corner]).filter(|it| it.length() > surface.rounding);
        let turns = onwards.map(|onward| (angle_between(outwards, onward), onward.length()));
        turns.min_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|(turn, length)| {
            (STRAIGHT..=MOST_TURN).contains(&turn) && (length / along.length() - 1.0).abs() < SAME_LENGTH
        })
    })
}
