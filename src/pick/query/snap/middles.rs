//! The searches for midpoints and centres, which are found by following the edges around the cursor.

use glam::DVec3;

use super::{
    answer::{Snap, SnapKind},
    edges::{Effort, search_edges},
    offers::{Curve, Offer},
    patch::{LEAST_BEND, Segment},
    sight::is_seen,
    whole::{MOST_TURN, WholeEdge, straight_edge, whole_edge},
};
use crate::pick::{Circle, Primitive, polygon::nearest_on_segment, query::cursor::Cursor};

/// One point of an edge is enough to follow it from.
const FOR_MIDPOINTS: Effort = Effort { most_points: 1, ..Effort::FULL };
/// Most searches for a centre find none, so they give up sooner.
const FOR_CENTRES: Effort = Effort { most_points: 1, most_work: 60_000 };
/// Once a rim has its centre at the cursor, others are looked for up to this many times as far out.
const FURTHER_RIMS: f64 = 2.0;
/// A centre may lie this share of its radius beneath a face and be seen, since it is only fitted.
const CENTRE_DEPTH: f64 = 2e-3;
/// The same for a midpoint, as a share of its edge's length, since rounding leaves an edge not quite straight.
const MIDPOINT_DEPTH: f64 = 3e-4;
/// Of points whose distances from the cursor differ by fewer pixels, the one in front is taken.
const SAME_DISTANCE: f64 = 0.01;
/// The pieces of an edge have their turns close together, so only this many of the latest edges are remembered.
const EDGES_REMEMBERED: usize = 32;

pub(super) fn nearest_midpoint(cursor: &mut Cursor) -> Option<Snap> {
    let mut best = Best::default();
    let mut followed = Followed::default();
    search_edges(cursor, FOR_MIDPOINTS, |cursor, survey, offer, point| {
        // No midpoint is nearer than its edge.
        if best.0.is_some_and(|best| distance_of(cursor, point) > distance_of(cursor, best.point) + SAME_DISTANCE) {
            return Some(());
        }
        if followed.holds(offer) {
            return None;
        }
        let ends = straight_edge(survey, offer, point)?;
        followed.0.push(WholeEdge::Straight(ends));
        let snap = Snap::new(SnapKind::Midpoint, offer.objects[0], ends[0].midpoint(ends[1]));
        let raised = towards_eye(cursor, snap.point, MIDPOINT_DEPTH * ends[0].distance(ends[1]));
        if best.is_beaten_by(cursor, snap.point) && is_seen(cursor, snap.object(), raised) {
            best.0 = Some(snap);
        }
        None
    });
    best.0
}

/// A rim may be drawn anywhere, so this follows the visible edges of the whole viewport, nearest first.
pub(super) fn nearest_centre(cursor: &mut Cursor) -> Option<Snap> {
    let scene = cursor.query.scene;
    let is_cloud = |id| scene.object(id).is_ok_and(|object| object.shape().primitive() == Primitive::Point);
    let without_clouds = cursor.query.clone().filter(move |id| !is_cloud(id));
    let mut viewport = Cursor::new(&without_clouds, cursor.view, cursor.centre, cursor.view.extent().length())?;
    let mut best = Best::default();
    let mut followed = Followed::default();
    let mut reach = f64::INFINITY;
    search_edges(&mut viewport, FOR_CENTRES, |viewport, survey, offer, point| {
        let to_rim = distance_of(viewport, point);
        if to_rim > reach {
            return Some(());
        }
        if followed.holds(offer) || !is_seen(viewport, offer.objects[0], point) {
            return None;
        }
        let edge = whole_edge(survey, offer, point)?;
        followed.0.push(edge);
        if let WholeEdge::Circular(circle) = edge
            && best.is_beaten_by(cursor, circle.centre)
            && is_centre_seen(cursor, &circle)
        {
            best.0 = Some(Snap::new(SnapKind::Centre, offer.objects[0], circle.centre));
            reach = reach.min(FURTHER_RIMS * to_rim + cursor.radius);
        }
        None
    });
    best.0
}

fn is_centre_seen(cursor: &mut Cursor, circle: &Circle) -> bool {
    !cursor.is_hidden(towards_eye(cursor, circle.centre, CENTRE_DEPTH * circle.radius))
}

fn towards_eye(cursor: &Cursor, point: DVec3, distance: f64) -> DVec3 {
    point - cursor.view.ray_through(cursor.pixel(point)).direction * distance
}

/// In pixels.
fn distance_of(cursor: &Cursor, point: DVec3) -> f64 {
    cursor.pixel(point).distance(cursor.centre)
}

/// The nearest snap so far.
#[derive(Default)]
struct Best(Option<Snap>);

impl Best {
    /// Whether a point is drawn within the cursor's disc, and nearer.
    fn is_beaten_by(&self, cursor: &Cursor, point: DVec3) -> bool {
        let distance = distance_of(cursor, point);
        let beats = |best: Snap| {
            let lead = distance_of(cursor, best.point) - distance;
            let is_in_front = cursor.view.forward().dot(point - best.point) < 0.0;
            if lead.abs() <= SAME_DISTANCE { is_in_front } else { lead > 0.0 }
        };
        cursor.uncut_region.contains(point) && distance <= cursor.radius && self.0.is_none_or(beats)
    }
}

/// The edges that have been followed, so that their other pieces need not be.
#[derive(Default)]
struct Followed(Vec<WholeEdge>);

impl Followed {
    fn holds(&self, offer: &Offer) -> bool {
        let (Curve::Side(ends) | Curve::Meeting(ends) | Curve::Mark(ends)) = offer.curve else { return false };
        let holds_point = |edge: &WholeEdge, point: DVec3| match edge {
            WholeEdge::Straight(whole) => is_on_segment(*whole, point, LEAST_BEND * ends[0].distance(ends[1])),
            WholeEdge::Circular(circle) => is_on_chord(circle, point),
        };
        self.0.iter().rev().take(EDGES_REMEMBERED).any(|edge| ends.iter().all(|&end| holds_point(edge, end)))
    }
}

fn is_on_segment(segment: Segment, point: DVec3, gap: f64) -> bool {
    let [from, to] = segment.map(|end| end - point);
    nearest_on_segment(from, to).length() <= gap
}

fn is_on_chord(circle: &Circle, point: DVec3) -> bool {
    let is_in_plane = circle.axis.dot(point - circle.centre).abs() <= LEAST_BEND * circle.radius;
    let deepest_chord = circle.radius * (1.0 - (MOST_TURN / 2.0).cos());
    is_in_plane && circle.distance(point) <= deepest_chord
}
