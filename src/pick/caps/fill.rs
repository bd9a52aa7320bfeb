//! Cuts what some loops enclose into triangles. A loop within another is a hole, and one within a hole is solid again.

use glam::DVec2;

use crate::pick::edges;

/// A loop lies within another if the middles of this many of its edges do. One would do, were it not for shells that
/// run into each other.
const PROBES: usize = 8;

/// One connected piece of a cross-section.
pub(super) struct Region {
    pub centre: DVec2,
    /// Relative to the centre. An f32 holds each exactly.
    pub points: Vec<DVec2>,
    /// Counter-clockwise.
    pub triangles: Vec<[u32; 3]>,
}

struct Ring {
    points: Vec<DVec2>,
    low: DVec2,
    high: DVec2,
    area: f64,
}

pub(super) fn regions(loops: Vec<Vec<DVec2>>) -> Vec<Region> {
    let mut rings: Vec<Ring> = loops.into_iter().map(Ring::new).filter(|ring| ring.area > 0.0).collect();
    rings.sort_by(|a, b| b.area.total_cmp(&a.area));

    // A ring that is itself a hole has no list.
    let mut holes_of: Vec<Option<Vec<&Ring>>> = Vec::new();
    for (place, ring) in rings.iter().enumerate() {
        let smallest_around = rings[..place].iter().rposition(|larger| larger.encloses(ring));
        if let Some(holes) = smallest_around.and_then(|around| holes_of[around].as_mut()) {
            holes.push(ring);
            holes_of.push(None);
        } else {
            holes_of.push(Some(Vec::new()));
        }
    }
    rings.iter().zip(holes_of).filter_map(|(outline, holes)| Some(Region::new(outline, &holes?))).collect()
}

impl Region {
    /// The points are rounded first, as a mesh stores them, so that no triangle is turned over later.
    fn new(outline: &Ring, holes: &[&Ring]) -> Self {
        let centre = outline.low.midpoint(outline.high);
        let stored = |&point: &DVec2| (point - centre).as_vec2().as_dvec2();
        let mut points: Vec<DVec2> = outline.points.iter().map(stored).collect();
        let mut hole_starts = Vec::new();
        for hole in holes {
            hole_starts.push(points.len() as u32);
            points.extend(hole.points.iter().map(stored));
        }
        let mut corners = Vec::new();
        earcut::Earcut::new().earcut(points.iter().map(DVec2::to_array), &hole_starts, &mut corners);

        let counter_clockwise = |&[a, b, c]: &[u32; 3]| {
            let [first, second, third] = [a, b, c].map(|corner| points[corner as usize]);
            let turn = (second - first).perp_dot(third - first);
            (turn != 0.0).then_some(if turn > 0.0 { [a, b, c] } else { [a, c, b] })
        };
        let triangles = corners.as_chunks().0.iter().filter_map(counter_clockwise).collect();
        Self { centre, points, triangles }
    }
}

impl Ring {
    fn new(points: Vec<DVec2>) -> Self {
        let twice_area: f64 = edges(&points).map(|(a, b)| (a - points[0]).perp_dot(b - points[0])).sum();
        Self {
            low: points.iter().copied().fold(DVec2::INFINITY, DVec2::min),
            high: points.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max),
            area: twice_area.abs() / 2.0,
            points,
        }
    }

    fn encloses(&self, other: &Self) -> bool {
        let holds_bounds = self.low.cmple(other.low).all() && other.high.cmple(self.high).all();
        let probes = || edges(&other.points).step_by(other.points.len().div_ceil(PROBES));
        holds_bounds && probes().all(|(a, b)| self.contains(a.midpoint(b)))
    }

    /// Whether an odd number of its edges pass to the right of `point`.
    fn contains(&self, point: DVec2) -> bool {
        let level = edges(&self.points).filter(|(a, b)| (a.y > point.y) != (b.y > point.y));
        let to_the_right = level.filter(|(a, b)| a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x) > point.x);
        to_the_right.count() % 2 == 1
    }
}
