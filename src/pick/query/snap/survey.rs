//! The surfaces of a scene around a place, in world space and as the section leaves them.

use std::cell::Cell;

use glam::{DVec3, DVec4};

use super::{
    patch::{LEAST_BEND, Patch, Segment},
    round::Ball,
};
use crate::pick::{
    Bounds, Convex, Object, ObjectId, Piece, Query, View,
    query::{cursor::Cursor, nearest_first::PlacedPiece},
};

/// A search gives up after this much work, which bounds its time where a fine mesh is drawn small. Looking at one face
/// counts as 1.
pub(super) const MOST_WORK: usize = 400_000;
/// A plane stands as a square that reaches this many times as far as the eye is from it and from the scene.
const PLANE_REACH: f64 = 100.0;
/// A face may touch what lies beyond its bounds by this share of their size: see [`Patch::slack`].
const BOUNDS_MARGIN: f64 = 10.0 * LEAST_BEND;

/// What the section keeps of a piece.
#[expect(clippy::large_enum_variant, reason = "nearly all are patches")]
pub(super) enum Kept {
    Patch(Patch),
    Ball(Ball),
    /// Its ends are the same if it is a point.
    Mark(Segment),
}

/// Which objects to look at.
#[derive(Clone, Copy)]
pub(super) enum Among {
    All,
    AllBut(ObjectId),
    /// They may be the same.
    Pair([ObjectId; 2]),
}

/// One search's way to the scene, and its count of work.
pub(super) struct Survey<'a> {
    pub query: &'a Query<'a>,
    pub view: &'a View,
    /// Its normal has length 1.
    pub section: Option<DVec4>,
    work: Cell<usize>,
}

impl<'a> Survey<'a> {
    pub fn new(cursor: &Cursor<'a>) -> Self {
        let section = cursor.query.scene.section.map(|plane| plane / plane.truncate().length());
        Self { query: cursor.query, view: cursor.view, section, work: Cell::new(0) }
    }

    pub fn add_work(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    pub fn work(&self) -> usize {
        self.work.get()
    }

    pub fn is_spent(&self) -> bool {
        self.work() > MOST_WORK
    }

    pub fn kept(&self, placed: &PlacedPiece) -> Option<Kept> {
        let world_from_object = placed.object.world_from_object();
        match &placed.piece {
            Piece::Face(face) => {
                Patch::of_face(placed.id, face, &world_from_object)?.sectioned(self.section).map(Kept::Patch)
            }
            Piece::Plane => {
                let section = self.section.filter(|_| !self.query.scene.spares(placed.id.index()));
                self.square_for_plane(placed)?.sectioned(section).map(Kept::Patch)
            }
            Piece::Ball { radius } => Some(Kept::Ball(Ball {
                object: placed.id,
                centre: world_from_object.translation,
                offset_from_unit: world_from_object.matrix3 * *radius,
            })),
            Piece::Mark(mark) => {
                let ends = mark.transformed(&world_from_object).ends;
                let side = Convex::new(DVec3::ZERO, self.query.scene.section);
                let is_whole = ends.iter().all(|&end| side.contains(end));
                if is_whole { Some(ends) } else { side.clip_segment(ends) }.map(Kept::Mark)
            }
        }
    }

    /// Gives `each` the pieces that may touch `place`, except for some whose bounds are smaller than `least_size`.
    /// Points and lines are given only for a pair of objects.
    pub fn pieces_at(&self, place: Bounds, least_size: f64, among: Among, mut each: impl FnMut(PlacedPiece<'a>)) {
        let is_wanted = |bounds: Bounds| {
            let size = size_of_bounds(bounds);
            let gap = (bounds.min - place.max).max(place.min - bounds.max).max_element();
            size >= least_size && gap <= BOUNDS_MARGIN * size
        };
        for (id, object) in self.objects(among, is_wanted) {
            let world_from_object = object.world_from_object();
            let is_group_wanted =
                |bounds: Bounds| !self.is_spent() && is_wanted(bounds.transformed(&world_from_object));
            let is_near = |corners: &[DVec3]| {
                is_wanted(Bounds::of(corners.iter().map(|&it| world_from_object.transform_point3(it))))
            };
            object.pieces_within(is_group_wanted, |piece| {
                self.add_work(1);
                let is_piece_wanted = match &piece {
                    Piece::Face(face) => is_near(&face.corners),
                    Piece::Mark(mark) => is_near(&mark.ends),
                    Piece::Ball { .. } | Piece::Plane => true,
                };
                if is_piece_wanted {
                    each(PlacedPiece { id, object, piece });
                }
            });
        }
    }

    fn objects(&self, among: Among, is_wanted: impl Fn(Bounds) -> bool) -> Vec<(ObjectId, &'a Object)> {
        let scene = self.query.scene;
        let left_out = match among {
            Among::Pair([first, second]) => {
                let ids = [first].into_iter().chain((second != first).then_some(second));
                return ids.filter_map(|id| scene.at(id.index())).collect();
            }
            Among::AllBut(id) => Some(id.index()),
            Among::All => None,
        };
        let indices = scene.objects_within(is_wanted).into_iter().filter(|&index| Some(index) != left_out);
        let accepted = indices.filter_map(|index| self.query.accepted(index));
        accepted.filter(|(_, object)| object.shape().as_marks().is_none()).collect()
    }

    fn square_for_plane(&self, placed: &PlacedPiece) -> Option<Patch> {
        let normal = placed.object.world_normal(DVec3::Y).try_normalize()?;
        let eye = self.view.eye();
        let height = normal.dot(eye - placed.object.world_from_object().translation);
        let others = self.query.scene.loose_bounds();
        let to_others = if others.is_empty() { 0.0 } else { others.moved(-eye).reach() };
        let distance = height.abs() + to_others + self.view.orthographic_height();
        Some(Patch::square(placed.id, eye - normal * height, normal, PLANE_REACH * distance))
    }
}

/// The length of the diagonal.
pub(super) fn size_of_bounds(bounds: Bounds) -> f64 {
    bounds.min.distance(bounds.max)
}
