//! The edges that leave a point, as the faces that touch it show them.
//!
//! Every side of those faces, and every line in which two objects' faces meet, is a spoke from the point. A spoke is a
//! crease unless the faces a little way along it make one flat sheet.

use glam::DVec3;

use super::{
    patch::{LEAST_BEND, Patch, Segment},
    survey::{Among, Kept, Survey},
};
use crate::pick::{Bounds, polygon::nearest_on_segment};

/// An edge that turns by less than this many radians is straight. That allows for a file of few digits.
const LEAST_TURN: f64 = 5e-3;
/// A side gives spokes to a point within this many times its face's slack. That is more than the shortest spoke, so
/// that the side beyond one that is too short is found.
const TOUCHING_SLACKS: f64 = 2.0;
/// A spoke is judged at least this many slacks from the point, clear of the other edges there.
const PROBE_SLACKS: f64 = 5.0;
/// From there a step of this many to the side leaves a surface that ends, even if the probe is a slack within it.
const STEP_SLACKS: f64 = 2.5;
/// The faces within this many slacks of the point hold every such probe and step.
const GATHERED_SLACKS: f64 = 8.0;
/// No more faces are looked at around one point, since each is compared with each.
const MOST_PATCHES: usize = 600;
/// Comparing this many pairs of faces or spokes is about as much work as looking at one face.
const PAIRS_PER_WORK: usize = 4;
/// How far rounding may have moved the end of a line, as a share of the line's length.
const LINE_SLACK: f64 = 1e-6;

/// A straight stretch of an edge, from some point on.
#[derive(Clone, Copy)]
pub(super) struct Crease {
    /// It has length 1.
    pub direction: DVec3,
    /// How many radians rounding may have turned the direction by.
    pub play: f64,
    /// It reaches at least this far.
    pub end: DVec3,
    /// That of the faces which it comes from.
    slack: f64,
}

impl Crease {
    pub fn reversed(self) -> Self {
        Self { direction: -self.direction, ..self }
    }

    /// Whether an edge goes straight on from one into the other.
    pub fn continues(&self, other: &Self) -> bool {
        self.is_within(LEAST_TURN, other)
    }

    /// Whether the two lead the same way, to within some radians and their play.
    fn is_within(&self, angle: f64, other: &Self) -> bool {
        self.direction.dot(other.direction) > 0.0
            && self.direction.cross(other.direction).length() <= angle + self.play + other.play
    }
}

/// Whether edges meet, bend or end at a point.
pub(super) fn is_corner(survey: &Survey, point: DVec3) -> bool {
    match &creases_at(survey, point, Among::All)[..] {
        [] => false,
        [first, second] => !first.continues(&second.reversed()),
        _ => true,
    }
}

/// A point partway along an edge has two, which lead opposite ways.
pub(super) fn creases_at(survey: &Survey, point: DVec3, among: Among) -> Vec<Crease> {
    let mut patches = Vec::new();
    let mut creases = Vec::new();
    survey.pieces_at(Bounds::of([point]), 0.0, among, |placed| {
        let patch = match survey.kept(&placed) {
            Some(Kept::Patch(patch)) => Some(patch),
            Some(Kept::Ball(ball)) => ball.tangent_towards(point).and_then(|patch| patch.sectioned(survey.section)),
            Some(Kept::Mark(ends)) => {
                creases.extend(spokes_along(ends, point, LINE_SLACK * ends[0].distance(ends[1])));
                None
            }
            None => None,
        };
        let has_room = patches.len() < MOST_PATCHES;
        patches.extend(patch.filter(|patch| has_room && patch.touches(point, GATHERED_SLACKS * patch.slack)));
    });
    let spokes = distinct_spokes(&patches, point);
    survey.add_work(patches.len() * (patches.len() + spokes.len()) / PAIRS_PER_WORK + spokes.len());
    creases.extend(spokes.into_iter().filter(|spoke| is_crease(&patches, point, spoke)));
    creases
}

/// Of spokes that lead the same way the shortest is kept, since the faces along it stay the same to its end.
fn distinct_spokes(patches: &[Patch], point: DVec3) -> Vec<Crease> {
    let mut spokes = Vec::new();
    for (index, patch) in patches.iter().enumerate() {
        spokes.extend(patch.sides().flat_map(|side| spokes_along(side, point, patch.slack)));
        for other in patches[..index].iter().filter(|other| other.object != patch.object) {
            let meeting = patch.meeting(other).into_iter();
            spokes.extend(meeting.flat_map(|ends| spokes_along(ends, point, patch.slack.max(other.slack))));
        }
    }
    spokes.sort_by(|a, b| a.end.distance_squared(point).total_cmp(&b.end.distance_squared(point)));
    let mut distinct: Vec<Crease> = Vec::new();
    for spoke in spokes {
        match distinct.iter_mut().find(|shorter| shorter.is_within(LEAST_BEND, &spoke)) {
            Some(shorter) if spoke.play < shorter.play => *shorter = Crease { end: shorter.end, ..spoke },
            Some(_) => {}
            None => distinct.push(spoke),
        }
    }
    distinct
}

/// The ways from a point to the ends of a segment, if it lies on that.
fn spokes_along([start, end]: Segment, point: DVec3, slack: f64) -> impl Iterator<Item = Crease> {
    let [from, to] = [start - point, end - point];
    let is_on_it = nearest_on_segment(from, to).length() <= TOUCHING_SLACKS * slack;
    let (direction, length) = (end - start).normalize_and_length();
    let forwards = Crease { direction, play: slack / length, end, slack };
    let backwards = Crease { end: start, ..forwards.reversed() };
    let leads_away = move |spoke: &Crease| length > slack && spoke.direction.dot(spoke.end - point) > slack;
    [forwards, backwards].into_iter().filter(move |spoke| is_on_it && leads_away(spoke))
}

/// Whether the surface bends across a spoke from `point`, or some object's surface ends there.
fn is_crease(patches: &[Patch], point: DVec3, spoke: &Crease) -> bool {
    let least_distance = PROBE_SLACKS * spoke.slack;
    let is_short = point.distance(spoke.end) < 2.0 * least_distance;
    let probe = if is_short { point + spoke.direction * least_distance } else { point.midpoint(spoke.end) };
    let touching = || patches.iter().filter(|patch| patch.touches(probe, patch.slack));
    let Some(surest) = touching().min_by(|a, b| a.tilt.total_cmp(&b.tilt)) else { return false };
    let across = surest.normal.cross(spoke.direction);
    touching().any(|patch| !patch.is_parallel_to(surest))
        || touching().any(|patch| ends_at(patches, patch, probe, across))
}

/// Whether the surface that a patch belongs to lies to only one side of a point of it.
fn ends_at(patches: &[Patch], patch: &Patch, point: DVec3, across: DVec3) -> bool {
    let is_covered =
        |beside: DVec3| patches.iter().any(|other| other.object == patch.object && other.touches(beside, patch.slack));
    let step = across * STEP_SLACKS * patch.slack;
    is_covered(point + step) != is_covered(point - step)
}
