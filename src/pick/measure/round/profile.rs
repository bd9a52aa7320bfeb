//! A band of triangles as seen along an axis, and the arc in it.

use std::{collections::VecDeque, ops::Range};

use glam::DVec3;

use super::surface::{Facet, MOST_TURN};
use crate::pick::Circle;

/// Vertices nearer than this share of the hit triangle's width lie behind each other.
const SAME_STATION: f64 = 0.02;
/// Any three points lie on a circle, so an arc starts with one more.
const SEED: usize = 4;
/// The hit facet may be this many times as wide as is usual in its arc. A wider one is a flat on a shaft.
const WIDEST_FACET: f64 = 2.1;
/// Any symmetric four points lie on a circle, so the three steps between them must be equal to this share.
const EVEN_STEPS: f64 = 2e-3;

/// Any curve is nearly round over a short way. So the rougher the fit, the longer an arc must be.
struct Standard {
    /// How far a vertex may be off the circle besides its rounding, as a share of the radius.
    deviation: f64,
    least_angle: f64,
    least_steps: usize,
}

const STANDARDS: [Standard; 2] = [
    Standard { deviation: 2e-6, least_angle: 20_f64.to_radians(), least_steps: 3 },
    // This is for text files with few digits.
    Standard { deviation: 2e-4, least_angle: 85_f64.to_radians(), least_steps: 5 },
];

/// Its points lie in the plane through the hit, which is the origin.
pub(super) struct Profile {
    /// In order along the band. Each holds the vertices that lie behind each other.
    stations: Vec<Vec<DVec3>>,
    /// The stations of the triangle that was hit.
    start: Range<usize>,
    rounding: f64,
}

impl Profile {
    pub fn new(start: &Facet, walks: &[Vec<Facet>; 2], axis: DVec3, rounding: f64) -> Self {
        let flattened = |facet: &Facet| facet.corners.map(|corner| corner.reject_from_normalized(axis));
        let [a, b, c] = flattened(start);
        let same = SAME_STATION * a.distance(b).max(b.distance(c)).max(c.distance(a));
        let mut stations: VecDeque<Vec<DVec3>> = VecDeque::new();
        let mut add = |facets: &[Facet], push: fn(&mut VecDeque<Vec<DVec3>>, Vec<DVec3>)| {
            let before = stations.len();
            for point in facets.iter().flat_map(flattened) {
                match stations.iter_mut().find(|station| station[0].distance_squared(point) <= same * same) {
                    Some(station) if station.contains(&point) => {}
                    Some(station) => station.push(point),
                    None => push(&mut stations, vec![point]),
                }
            }
            stations.len() - before
        };
        let own = add(&[*start], VecDeque::push_back);
        let before = add(&walks[0], VecDeque::push_front);
        add(&walks[1], VecDeque::push_back);
        Self { stations: stations.into(), start: before..before + own, rounding }
    }

    pub fn may_be_round(&self) -> bool {
        self.seeds().any(|seed| Circle::fit_within(&self.stations[seed].concat(), self.rounding).is_some())
    }

    /// That of an arc which includes the triangle that was hit.
    pub fn circle(&self) -> Option<Circle> {
        STANDARDS.iter().find_map(|standard| {
            self.seeds().find_map(|seed| {
                let (arc, circle) = self.grow(seed, standard)?;
                self.is_convincing(arc, &circle, standard).then_some(circle)
            })
        })
    }

    /// The hit may be on the first or the last facet of an arc, so each way to include it is tried.
    fn seeds(&self) -> impl Iterator<Item = Range<usize>> {
        let firsts = self.start.end.saturating_sub(SEED)..=self.start.start;
        firsts.map(|first| first..first + SEED).filter(|seed| seed.end <= self.stations.len())
    }

    /// Widens an arc on both sides for as long as it stays round.
    fn grow(&self, mut arc: Range<usize>, standard: &Standard) -> Option<(Range<usize>, Circle)> {
        let mut circle = self.fit(arc.clone(), standard)?;
        let mut stride = 1;
        while stride > 0 {
            let earlier = arc.start.checked_sub(stride).map(|start| start..arc.end);
            let later = Some(arc.start..arc.end + stride).filter(|later| later.end <= self.stations.len());
            match earlier.into_iter().chain(later).find_map(|wider| Some((wider.clone(), self.fit(wider, standard)?))) {
                Some(wider) => {
                    (arc, circle) = wider;
                    stride *= 2;
                }
                None => stride /= 2,
            }
        }
        Some((arc, circle))
    }

    fn fit(&self, arc: Range<usize>, standard: &Standard) -> Option<Circle> {
        let points = self.stations[arc].concat();
        let circle = Circle::fit_within(&points, self.rounding)?;
        let tolerance = standard.deviation * circle.radius + self.rounding;
        points.iter().all(|point| (point.distance(circle.centre) - circle.radius).abs() <= tolerance).then_some(circle)
    }

    /// Whether the facets around the hit are a tessellated arc, and not faces whose corners happen to lie on a circle.
    fn is_convincing(&self, arc: Range<usize>, circle: &Circle, standard: &Standard) -> bool {
        let angle_of = |station: &Vec<DVec3>| {
            let outwards = station[0] - circle.centre;
            outwards.cross(circle.centre).dot(circle.axis).atan2(-outwards.dot(circle.centre))
        };
        let sorted_angles = |range: Range<usize>| {
            let mut angles: Vec<f64> = self.stations[range].iter().map(angle_of).collect();
            angles.sort_by(f64::total_cmp);
            angles
        };
        let own = sorted_angles(self.start.clone());
        let [first, .., last] = own[..] else { return false };
        let angles = sorted_angles(arc);
        let mut runs = angles.chunk_by(|a, b| b - a <= MOST_TURN);
        let Some(run) = runs.find(|run| run.contains(&first) && run.contains(&last)) else { return false };

        let mut steps: Vec<f64> = run.windows(2).map(|pair| pair[1] - pair[0]).collect();
        steps.sort_by(f64::total_cmp);
        if steps.len() < standard.least_steps || steps.iter().sum::<f64>() < standard.least_angle {
            return false;
        }
        let usual = steps[steps.len() / 2];
        let is_even = steps.iter().all(|step| (step / usual - 1.0).abs() <= EVEN_STEPS);
        let is_flat = own.len() == 2 && last - first > WIDEST_FACET * usual;
        !is_flat && (is_even || steps.len() >= SEED)
    }
}
