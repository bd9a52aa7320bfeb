//! The loops in which the plane z = 0 meets a closed surface. What lies at negative z is kept.

use std::{collections::HashMap, iter::repeat_n};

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
pub(super) fn loops(mut segments: Vec<Segment>) -> Vec<Vec<DVec2>> {
    // A face that is there twice counts once.
    segments.sort_unstable_by_key(|segment| (key(segment.start), key(segment.end)));
    segments.dedup();
    segments.extend(bridges(&segments));

    let mut unused = Unused::new(segments);
    let mut loops = Vec::new();
    for first in 0..unused.segments.len() {
        let mut path = Path::default();
        let mut next = unused.take(first);
        while let Some(Segment { start, end }) = next {
            path.push(start);
            loops.extend(path.close_at(end));
            next = unused.take_from(end);
        }
    }
    loops
}

/// Segments across the gaps that cracks and triangles with no area leave. With them, as many start at each point as
/// end there. A loose end and a loose start are joined if each is the other's nearest.
fn bridges(segments: &[Segment]) -> Vec<Segment> {
    let (mut ends, mut starts) = loose_ends_and_starts(segments);
    let mut bridges = Vec::new();
    let mut end = 0;
    while !ends.is_empty() {
        let start = nearest(&starts, ends[end]);
        let rival = nearest(&ends, starts[start]);
        if starts[start].distance_squared(ends[rival]) < starts[start].distance_squared(ends[end]) {
            end = rival;
        } else {
            bridges.push(Segment { start: ends.swap_remove(end), end: starts.swap_remove(start) });
            end = 0;
        }
    }
    bridges
}

/// There are as many of the one as of the other.
fn loose_ends_and_starts(segments: &[Segment]) -> (Vec<DVec2>, Vec<DVec2>) {
    let mut changes = Vec::from_iter(segments.iter().flat_map(|segment| [(segment.start, -1), (segment.end, 1)]));
    changes.sort_unstable_by_key(|&(point, _)| key(point));
    let mut ends = Vec::new();
    let mut starts = Vec::new();
    for at_point in changes.chunk_by(|a, b| a.0 == b.0) {
        let surplus: isize = at_point.iter().map(|&(_, change)| change).sum();
        let loose = if surplus > 0 { &mut ends } else { &mut starts };
        loose.extend(repeat_n(at_point[0].0, surplus.unsigned_abs()));
    }
    (ends, starts)
}

/// The place in `points` of the one nearest to `target`.
fn nearest(points: &[DVec2], target: DVec2) -> usize {
    let gap = |&place: &usize| points[place].distance_squared(target);
    (0..points.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0)
}

/// The points that have been passed, and belong to no loop yet.
#[derive(Default)]
struct Path {
    points: Vec<DVec2>,
    places: HashMap<PointKey, usize>,
}

impl Path {
    fn push(&mut self, point: DVec2) {
        self.places.insert(key(point), self.points.len());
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
    fn new(mut segments: Vec<Segment>) -> Self {
        segments.sort_unstable_by_key(|segment| key(segment.start));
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
}
