//! Following an edge from one of its points to its ends, or around its circle.

use glam::DVec3;

use super::{
    creases::{Crease, creases_at},
    offers::{Curve, Offer},
    patch::Segment,
    survey::{Among, Survey},
};
use crate::pick::Circle;

/// A circle's chords turn by less than this many radians: an octagon, or a square with chamfers, is no circle.
pub(super) const MOST_TURN: f64 = 42_f64.to_radians();
/// Any three points lie on a circle, and so do any four that are symmetrical.
const LEAST_POINTS: usize = 5;
/// Any smooth curve is close to a circle over fewer radians than this.
const LEAST_SWEEP: f64 = 40_f64.to_radians();
/// A chord is followed if it ends this near the circle so far, as a share of its length. That is far more than a fit
/// allows, so that an ellipse is followed until it is seen to be one.
const MOST_DRIFT: f64 = 0.02;
/// A crease runs along an offer if the sine of the angle between them is less than this.
const MOST_SINE: f64 = 0.01;

/// An edge in world space, however many pieces it is stored in.
#[derive(Clone, Copy, Debug)]
pub(crate) enum WholeEdge {
    /// Its ends.
    Straight([DVec3; 2]),
    /// The circle of a rim, or of an arc.
    Circular(Circle),
}

/// The edge that an offer is a part of at `point`. There is none if it is no edge, has no ends, or is an ellipse.
pub(super) fn whole_edge(survey: &Survey, offer: &Offer, point: DVec3) -> Option<WholeEdge> {
    let tracer = Tracer { survey, among: Among::Pair(offer.objects) };
    if let Curve::Ring(ring) = offer.curve {
        return ring.circle().filter(|_| !tracer.creases_at(point).is_empty()).map(WholeEdge::Circular);
    }
    let stops = tracer.straight(offer, point)?;
    let ends = [stops[0].point, stops[1].point];
    Some(tracer.circle_of(&stops).map_or(WholeEdge::Straight(ends), WholeEdge::Circular))
}

/// The ends of the straight edge that an offer is a part of at `point`, even if it is a chord of a circle.
pub(super) fn straight_edge(survey: &Survey, offer: &Offer, point: DVec3) -> Option<Segment> {
    let tracer = Tracer { survey, among: Among::Pair(offer.objects) };
    Some(tracer.straight(offer, point)?.map(|stop| stop.point))
}

/// Where a straight edge ends, with the edges that leave there.
#[derive(Clone)]
struct Stop {
    point: DVec3,
    creases: Vec<Crease>,
}

/// It sees only the objects that make the edge, so that another which touches it does not lengthen it.
struct Tracer<'a> {
    survey: &'a Survey<'a>,
    among: Among,
}

impl Tracer<'_> {
    fn creases_at(&self, point: DVec3) -> Vec<Crease> {
        creases_at(self.survey, point, self.among)
    }

    fn stop_at(&self, point: DVec3) -> Stop {
        Stop { point, creases: self.creases_at(point) }
    }

    fn straight(&self, offer: &Offer, point: DVec3) -> Option<[Stop; 2]> {
        let [start, end] = match offer.curve {
            Curve::Side(ends) | Curve::Meeting(ends) => ends,
            Curve::Mark(ends) => return Some(ends.map(|end| self.stop_at(end))),
            Curve::Endless(_) | Curve::Ring(_) => return None,
        };
        let way = (end - start).normalize();
        let sine = |crease: &Crease| crease.direction.cross(way).length();
        let here = self.stop_at(point);
        let along = here.creases.iter().copied().filter(|crease| sine(crease) < MOST_SINE);
        let crease = along.min_by(|a, b| sine(a).total_cmp(&sine(b)))?;
        Some([self.run(here.clone(), crease.reversed())?, self.run(here, crease)?])
    }

    /// Goes straight on for as long as an edge does. There is no answer once the survey is spent.
    fn run(&self, mut stop: Stop, mut heading: Crease) -> Option<Stop> {
        while !self.survey.is_spent() {
            let Some(&next) = stop.creases.iter().find(|crease| crease.continues(&heading)) else { return Some(stop) };
            if next.play < heading.play {
                heading = next;
            }
            stop = self.stop_at(next.end);
        }
        None
    }

    /// The circle that a straight edge is a chord of.
    fn circle_of(&self, [start, end]: &[Stop; 2]) -> Option<Circle> {
        self.circle_onwards(start, end).or_else(|| self.circle_onwards(end, start))
    }

    /// The same, if the circle goes on beyond the chord's `end`.
    fn circle_onwards(&self, start: &Stop, end: &Stop) -> Option<Circle> {
        self.next_stops(start.point, end).find_map(|third| {
            let mut points = vec![start.point, end.point, third.point];
            if !self.follow_arc(&mut points, third) {
                points.reverse();
                self.follow_arc(&mut points, start.clone());
            }
            // A cut ends an arc partway along a chord, which is off the circle.
            let circle = circle_through(&points).or_else(|| circle_through(&points[1..points.len() - 1]))?;
            (!self.survey.is_spent()).then_some(circle)
        })
    }

    /// The far ends of the straight edges that turn gently from the one between `from` and `stop`.
    fn next_stops(&self, from: DVec3, stop: &Stop) -> impl Iterator<Item = Stop> {
        let heading = (stop.point - from).normalize();
        let gentle = stop.creases.iter().filter(move |crease| crease.direction.dot(heading) > MOST_TURN.cos());
        gentle.filter_map(|&crease| self.run(self.stop_at(crease.end), crease))
    }

    /// Adds to three or more `points`, which end at `stop`, while the edge keeps to their circle. It returns whether it
    /// has come all the way round.
    fn follow_arc(&self, points: &mut Vec<DVec3>, mut stop: Stop) -> bool {
        while let Some(circle) = Circle::fit(&[points[0], points[points.len() / 2], stop.point]) {
            let drift = |next: &Stop| circle.distance(next.point) / next.point.distance(stop.point);
            let onwards = self.next_stops(points[points.len() - 2], &stop).filter(|next| drift(next) <= MOST_DRIFT);
            let Some(next) = onwards.min_by(|a, b| drift(a).total_cmp(&drift(b))) else { break };
            if next.point.distance(points[0]) <= MOST_DRIFT * next.point.distance(stop.point) {
                return true;
            }
            points.push(next.point);
            stop = next;
        }
        false
    }
}

fn circle_through(points: &[DVec3]) -> Option<Circle> {
    let circle = Circle::fit(points).filter(|_| points.len() >= LEAST_POINTS)?;
    let length: f64 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    (length >= LEAST_SWEEP * circle.radius).then_some(circle)
}
