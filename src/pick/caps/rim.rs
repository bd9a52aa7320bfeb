//! The loops in which the plane z = 0 meets a closed surface. What lies at negative z is kept.

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use crate::pick::edges;

/// A point in a form that can be sorted and hashed.
type PointKey = [u64; 2];

/// The part of a rim that lies in one face.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Segment {
    start: DVec2,
    end: DVec2,
}

impl Segment {
    /// Where the plane cuts a convex face. A corner within `tolerance` of the plane counts as cut away, so no corner
    /// lies in it, and the rim is that of the solid just inside the kept side.
    pub fn across(corners: &[DVec3], tolerance: f64) -> Option<Self> {
        let is_kept = |corner: DVec3| corner.z < -tolerance;
        let leaving = edges(corners).find(|&(from, to)| is_kept(from) && !is_kept(to))?;
        let returning = edges(corners).find(|&(from, to)| !is_kept(from) && is_kept(to))?;
        let segment = Self { start: cut_of_edge(leaving.0, leaving.1), end: cut_of_edge(returning.1, returning.0) };
        (segment.start != segment.end).then_some(segment)
    }
}

/// The two faces of an edge give its ends in the same order, and so get the very same point.
fn cut_of_edge(kept: DVec3, cut_away: DVec3) -> DVec2 {
    if cut_away.z <= 0.0 {
        return cut_away.truncate();
    }
    (cut_away + (kept - cut_away) * (cut_away.z / (cut_away.z - kept.z))).truncate()
}

/// Adding zero turns -0 into 0.
fn key(point: DVec2) -> PointKey {
    (point + 0.0).to_array().map(f64::to_bits)
}

/// Joins segments end to start. No loop passes a point twice.
pub(super) fn loops(segments: Vec<Segment>) -> Vec<Vec<DVec2>> {
    let mut unused = Unused::new(segments);
    let mut loops = Vec::new();
    let mut path = Path::default();
    for first in 0..unused.segments.len() {
        let mut next = unused.take(first);
        while let Some(Segment { start, end }) = next {
            path.push(start);
            loops.extend(path.close_at(end));
            let Some(&origin) = path.points.first() else { break };
            next = unused.take_from(end).or_else(|| unused.take_across_gap(end, origin));
            if next.is_none() {
                path.push(end);
                loops.extend(path.close_at(origin));
            }
        }
    }
    loops
}

/// The points that have been passed, and belong to no loop yet.
#[derive(Default)]
struct Path {
    points: Vec<DVec2>,
    places: HashMap<PointKey, usize>,
}

impl Path {
    fn push(&mut self, point: DVec2) {
        self.places.entry(key(point)).or_insert(self.points.len());
        self.points.push(point);
    }

    /// Takes off the loop that ends at `point`, if the path has been there.
    fn close_at(&mut self, point: DVec2) -> Option<Vec<DVec2>> {
        let closed = self.points.split_off(*self.places.get(&key(point))?);
        for &point in &closed {
            self.places.remove(&key(point));
        }
        Some(closed)
    }
}

/// The segments that no path has taken yet.
struct Unused {
    /// In the order of their starts.
    segments: Vec<Segment>,
    is_taken: Vec<bool>,
}

impl Unused {
    /// A face that is there twice counts once.
    fn new(mut segments: Vec<Segment>) -> Self {
        segments.sort_unstable_by_key(|segment| (key(segment.start), key(segment.end)));
        segments.dedup();
        Self { is_taken: vec![false; segments.len()], segments }
    }

    fn take(&mut self, place: usize) -> Option<Segment> {
        let was_taken = std::mem::replace(&mut self.is_taken[place], true);
        (!was_taken).then_some(self.segments[place])
    }

    fn take_from(&mut self, point: DVec2) -> Option<Segment> {
        let first = self.segments.partition_point(|segment| key(segment.start) < key(point));
        let count = self.segments[first..].iter().take_while(|segment| segment.start == point).count();
        (first..first + count).find_map(|place| self.take(place))
    }

    /// A triangle with no area gives no segment, and so leaves a gap as wide as rounding. This takes the segment that
    /// starts nearest to `point`, unless the path's `origin` is nearer.
    fn take_across_gap(&mut self, point: DVec2, origin: DVec2) -> Option<Segment> {
        let gap = |&place: &usize| self.segments[place].start.distance_squared(point);
        let places = (0..self.segments.len()).filter(|&place| !self.is_taken[place]);
        let nearest = places.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        if gap(&nearest) < origin.distance_squared(point) { self.take(nearest) } else { None }
    }
}
