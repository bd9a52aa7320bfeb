//! Snapping the cursor to vertices and edges.

use std::{
    collections::{HashMap, HashSet},
    f64::consts::TAU,
};

use glam::{DVec2, DVec3};

use super::{
    cursor::{Cursor, Goal},
    nearest_first::PlacedPiece,
    options::Query,
};
use crate::pick::{
    Bounds, Geometry, Hit, Object, ObjectId, Piece, Primitive, Real, View, input,
    polygon::{PositionKey, edges, position_key, position_of},
};

/// Faces that bend by less than this many radians continue each other.
const LEAST_BEND: f64 = 1e-3;
/// How far storing a vertex as f32 may have moved it, as a share of its distance from its pivot.
const VERTEX_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
/// A point of an object with holes is drawn if one of this many rays around it, half a pixel away, hits the object.
const RAYS_AROUND: u32 = 16;

/// What a [`Snap`] lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapKind {
    /// A vertex of a mesh or of a line, a corner of a box, or a point of a cloud.
    Vertex,
    /// An edge at which the surface bends or ends, or a line.
    Edge,
    /// The surface under the cursor.
    Surface,
}

impl SnapKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Edge => "edge",
            Self::Surface => "surface",
        }
    }
}

/// A point that the cursor snapped to: see [`Query::snap`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    kind: SnapKind,
    object: ObjectId,
    pub(crate) point: DVec3,
}

impl Snap {
    fn at(hit: Hit) -> Self {
        let kind = match hit.primitive() {
            Primitive::Surface => SnapKind::Surface,
            Primitive::Line => SnapKind::Edge,
            Primitive::Point => SnapKind::Vertex,
        };
        Self { kind, object: hit.object, point: hit.point }
    }

    /// What the point lies on.
    pub fn kind(&self) -> SnapKind {
        self.kind
    }

    /// The object that it belongs to.
    pub fn object(&self) -> ObjectId {
        self.object
    }

    /// The point, in world space.
    pub fn point(&self) -> [f64; 3] {
        self.point.into()
    }
}

impl Query<'_> {
    /// The visible vertex that is drawn nearest to `pixel` within `radius` pixels, else the nearest point of
    /// such an edge, else the surface at `pixel`. A diagonal across a flat face is no edge.
    pub fn snap<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>, radius: f64) -> Option<Snap> {
        let pixel = input::pixel(pixel);
        let exact = self.pick(view, pixel);
        let under_cursor = exact.map(Snap::at);
        let is_on_point = under_cursor.is_some_and(|snap| snap.kind == SnapKind::Vertex);
        let Some(mut cursor) = Cursor::new(self, view, pixel, radius).filter(|_| !is_on_point) else {
            return under_cursor;
        };
        exact.inspect(|hit| cursor.note_occluder(hit));
        cursor.find(Vertices::default()).or_else(|| cursor.find(Edges::default())).or(under_cursor)
    }
}

/// A world-space point of an object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    object: ObjectId,
    position: PositionKey,
}

impl Point {
    /// The snap, if the point is drawn with nothing in front of it.
    fn if_seen(self, cursor: &mut Cursor, kind: SnapKind) -> Option<Snap> {
        let point = position_of(self.position);
        let has_holes = cursor.query.scene.object(self.object).ok()?.shape().0.has_holes();
        let is_seen = !cursor.is_hidden(point) && (!has_holes || self.is_drawn_nearby(cursor));
        is_seen.then_some(Snap { kind, object: self.object, point })
    }

    fn is_drawn_nearby(self, cursor: &Cursor) -> bool {
        let pixel = cursor.pixel(position_of(self.position));
        let around =
            (0..RAYS_AROUND).map(|step| DVec2::from_angle(TAU * f64::from(step) / f64::from(RAYS_AROUND)) / 2.0);
        around.filter_map(|way| cursor.query.pick(cursor.view, pixel + way)).any(|hit| hit.object == self.object)
    }
}

fn corners_of(piece: &Piece) -> &[DVec3] {
    match piece {
        Piece::Face(face) => &face.corners,
        Piece::Mark(mark) => &mark.ends,
        Piece::Ball { .. } | Piece::Plane => &[],
    }
}

#[derive(Default)]
struct Vertices {
    /// The faces around a vertex all offer it, and those offers come out one after the other.
    last_tried: Option<Point>,
}

impl<'a> Goal<'a> for Vertices {
    type Candidate = Point;
    type Answer = Snap;

    fn candidates(&mut self, cursor: &Cursor, placed: &PlacedPiece<'a>, add: &mut dyn FnMut(DVec2, Point)) {
        let world_from_object = placed.object.world_from_object();
        let corners = corners_of(&placed.piece).iter().map(|&corner| world_from_object.transform_point3(corner));
        for corner in corners.filter(|&corner| cursor.region.contains(corner)) {
            add(cursor.pixel(corner), Point { object: placed.id, position: position_key(corner) });
        }
    }

    fn test(&mut self, cursor: &mut Cursor, point: Point) -> Option<Snap> {
        let is_repeat = self.last_tried.replace(point) == Some(point);
        if is_repeat { None } else { point.if_seen(cursor, SnapKind::Vertex) }
    }
}

/// An edge by the positions of its ends in its object's own space, since files repeat vertices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Edge {
    object: ObjectId,
    ends: [PositionKey; 2],
}

#[derive(Default)]
struct Edges {
    offered: HashSet<Edge>,
    is_flat: HashMap<Edge, bool>,
}

impl<'a> Goal<'a> for Edges {
    type Candidate = (Point, Edge);
    type Answer = Snap;

    fn candidates(&mut self, cursor: &Cursor, placed: &PlacedPiece<'a>, add: &mut dyn FnMut(DVec2, (Point, Edge))) {
        let world_from_object = placed.object.world_from_object();
        for (start, end) in edges(corners_of(&placed.piece)).filter(|(start, end)| start != end) {
            let mut ends = [start, end].map(position_key);
            ends.sort_unstable();
            let edge = Edge { object: placed.id, ends };
            let in_world = ends.map(|end| world_from_object.transform_point3(position_of(end)));
            if let Some([start, end]) = cursor.region.clip_segment(in_world)
                && self.offered.insert(edge)
            {
                for point in cursor.points_along(start, end) {
                    add(cursor.pixel(point), (Point { object: placed.id, position: position_key(point) }, edge));
                }
            }
        }
    }

    fn test(&mut self, cursor: &mut Cursor, (point, edge): (Point, Edge)) -> Option<Snap> {
        let object = cursor.query.scene.object(edge.object).ok()?;
        let is_flat = *self.is_flat.entry(edge).or_insert_with(|| is_flat(object, edge.ends.map(position_of)));
        if is_flat { None } else { point.if_seen(cursor, SnapKind::Edge) }
    }
}

/// Whether the faces at an edge continue each other: they lie to both sides of it, and bend by less than
/// [`LEAST_BEND`] or than the rounding of their vertices could make them.
fn is_flat(object: &Object, [start, end]: [DVec3; 2]) -> bool {
    let linear = object.world_from_object().matrix3;
    // A wing runs in world space from the edge straight to the far corner of one of its faces.
    let mut wings = Vec::new();
    let mut rounding: f64 = 0.0;
    let holds_edge = |bounds: Bounds| bounds.contains(start) && bounds.contains(end);
    object.pieces_within(holds_edge, |piece| {
        let Piece::Face(face) = piece else { return };
        let Some(side) = edges(&face.corners).position(|side| side == (start, end) || side == (end, start)) else {
            return;
        };
        let tip = face.corners[(side + 2) % face.corners.len()];
        wings.push((linear * (tip - start)).reject_from(linear * (end - start)));
        let reach = Bounds::of(face.corners.iter().map(|&corner| corner - face.pivot)).reach();
        rounding = rounding.max(VERTEX_ROUNDING * (linear.abs() * DVec3::splat(reach)).max_element());
    });
    let Some(&first) = wings.first() else { return false };
    let is_in_line = |wing: &DVec3| {
        let sine_of_bend = first.normalize().cross(wing.normalize()).length();
        // Moving a wing's tip by `rounding` turns the wing by that over its length.
        let bend_from_rounding = rounding / first.length() + rounding / wing.length();
        sine_of_bend <= LEAST_BEND + bend_from_rounding
    };
    wings.iter().all(is_in_line) && wings.iter().any(|wing| wing.dot(first) < 0.0)
}
