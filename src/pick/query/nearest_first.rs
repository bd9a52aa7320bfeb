//! The pieces of a scene's surfaces in the order of their distance from a place on the screen, so that a search can stop early.

use std::{cmp::Ordering, collections::BinaryHeap};

use glam::{DAffine3, DVec3};

use super::options::Query;
use crate::pick::{
    Bounds, Geometry, Object, ObjectId, Piece,
    bvh::Child,
    geometry::{Content, Group},
};

/// A bound on the relative error of a distance.
const ROUNDING: f64 = 1e-12;

/// A search of a large mesh comes upon about this many branches, and room for them is taken at once.
const USUAL_BRANCHES: usize = 1024;

/// How distances on the screen are measured.
pub(super) trait Measure {
    /// From a space that is placed in the world to one whose x and y are an offset on the screen, and whose z is a depth.
    fn measured_from(&self, world_from_local: DAffine3) -> DAffine3;

    /// The least distance in pixels of a point whose offset is at least `length`, and whose z is at most `most_z`.
    fn distance(&self, length: f64, most_z: f64) -> f64;

    /// Whether nothing within these bounds can matter, however near it is. They hold whole objects if there is no
    /// `object`, and otherwise some of its pieces, in its own space.
    fn excludes(&self, bounds: Bounds, object: Option<&Object>) -> bool;
}

/// No point of a box is nearer than the plane that touches it and is square to the way to its middle.
fn least_distance_of_box(measure: &impl Measure, bounds: Bounds, measured_from_local: &DAffine3) -> f64 {
    let middle = measured_from_local.transform_point3(bounds.centre());
    let spread_along = |way: DVec3| measured_from_local.matrix3.transpose_mul_vec3(way).abs().dot(bounds.half());
    let way = middle.with_z(0.0).normalize_or_zero();
    // That is rounded in proportion to the middle's distance, and must never come out too large.
    let length = way.dot(middle) * (1.0 - ROUNDING) - spread_along(way);
    measure.distance(length.max(0.0), middle.z + spread_along(DVec3::Z))
}

/// The same for a face or a mark.
fn least_distance_of_corners(measure: &impl Measure, corners: &[DVec3], measured_from_local: &DAffine3) -> f64 {
    let way = measured_from_local.transform_point3(corners[0]).with_z(0.0).normalize_or_zero();
    let corners = corners.iter().map(|&corner| measured_from_local.transform_point3(corner));
    let mut length = f64::INFINITY;
    let mut most_z = f64::NEG_INFINITY;
    for corner in corners {
        length = length.min(way.dot(corner) * (1.0 - ROUNDING));
        most_z = most_z.max(corner.z);
    }
    measure.distance(length.max(0.0), most_z)
}

/// A piece of an object, in the object's own space.
pub(super) struct PlacedPiece<'a> {
    pub id: ObjectId,
    pub object: &'a Object,
    pub piece: Piece,
}

/// Something with its distance. In a [`BinaryHeap`] the nearest comes out first, and of equals the least.
pub(super) struct ByDistance<T> {
    pub distance: f64,
    pub value: T,
}

pub(super) struct NearestFirst<'a> {
    query: &'a Query<'a>,
    /// Whatever lies further than this is dropped for good.
    pub radius: f64,
    /// Places in `branches`, which is apart so that the heap moves little memory.
    heap: BinaryHeap<ByDistance<usize>>,
    branches: Vec<Option<Branch<'a>>>,
}

enum Branch<'a> {
    /// A branch of the scene's tree, with its bounds in the world.
    Objects(Child, Bounds),
    /// Some of one object's pieces, with their bounds in its own space.
    Pieces {
        id: ObjectId,
        object: &'a Object,
        group: Group,
        bounds: Bounds,
    },
    Piece(PlacedPiece<'a>),
}

impl<'a> NearestFirst<'a> {
    pub fn new(query: &'a Query<'a>, measure: &impl Measure, radius: f64) -> Self {
        let mut search = Self {
            query,
            radius,
            heap: BinaryHeap::with_capacity(USUAL_BRANCHES),
            branches: Vec::with_capacity(USUAL_BRANCHES),
        };
        search.open_objects(measure, Child::ROOT);
        for (id, object) in query.endless() {
            search.open_pieces(measure, id, object, None);
        }
        search
    }

    /// The next piece that may lie within `limit`.
    pub fn next_within(&mut self, measure: &impl Measure, limit: f64) -> Option<PlacedPiece<'a>> {
        while self.heap.peek()?.distance <= limit {
            let place = self.heap.pop()?.value;
            match self.branches[place].take()? {
                Branch::Piece(piece) => return Some(piece),
                Branch::Objects(child, bounds) => {
                    if !measure.excludes(bounds, None) {
                        self.open_objects(measure, child);
                    }
                }
                Branch::Pieces { id, object, group, bounds } => {
                    if !measure.excludes(bounds, Some(object)) {
                        self.open_pieces(measure, id, object, Some(group));
                    }
                }
            }
        }
        None
    }

    fn open_objects(&mut self, measure: &impl Measure, child: Child) {
        match child {
            Child::Node(node) => {
                let measured_from_world = measure.measured_from(DAffine3::IDENTITY);
                for (child, aabb) in self.query.scene.tree.children(node) {
                    let bounds = Bounds::from(aabb);
                    let distance = least_distance_of_box(measure, bounds, &measured_from_world);
                    self.push(distance, Branch::Objects(child, bounds));
                }
            }
            Child::Leaf(index) => {
                if let Some((id, object)) = self.query.accepted(index) {
                    self.open_pieces(measure, id, object, None);
                }
            }
        }
    }

    fn open_pieces(&mut self, measure: &impl Measure, id: ObjectId, object: &'a Object, group: Option<Group>) {
        let measured_from_object = measure.measured_from(object.world_from_object());
        object.shape().0.open(group, &mut |content| match content {
            Content::Group(group, bounds) => {
                let distance = least_distance_of_box(measure, bounds, &measured_from_object);
                self.push(distance, Branch::Pieces { id, object, group, bounds });
            }
            Content::Piece(piece) => {
                let distance = match &piece {
                    Piece::Face(face) => least_distance_of_corners(measure, &face.corners, &measured_from_object),
                    Piece::Mark(mark) => least_distance_of_corners(measure, &mark.ends, &measured_from_object),
                    // Such a piece is a whole object, whose turn has already come.
                    Piece::Ball { .. } | Piece::Plane => 0.0,
                };
                self.push(distance, Branch::Piece(PlacedPiece { id, object, piece }));
            }
        });
    }

    fn push(&mut self, distance: f64, branch: Branch<'a>) {
        if distance <= self.radius {
            self.heap.push(ByDistance { distance, value: self.branches.len() });
            self.branches.push(Some(branch));
        }
    }
}

impl<T: Ord> Ord for ByDistance<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.distance.total_cmp(&self.distance).then_with(|| other.value.cmp(&self.value))
    }
}

impl<T: Ord> PartialOrd for ByDistance<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Ord> PartialEq for ByDistance<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T: Ord> Eq for ByDistance<T> {}
