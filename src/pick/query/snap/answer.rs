//! What the cursor snaps to.

use glam::DVec3;

use crate::pick::{Hit, ObjectId, Primitive};

/// What a [`Snap`] lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapKind {
    /// A corner, where edges meet, bend or end. Or a vertex of a line, or a point of a cloud.
    Vertex,
    /// An edge, where a surface bends, ends, is cut by the section or meets another object. Or a line.
    Edge,
    /// The surface under the cursor.
    Surface,
    /// The middle of a whole straight edge, or of a segment of a line.
    Midpoint,
    /// The centre of a circular edge.
    Centre,
}

impl SnapKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Edge => "edge",
            Self::Surface => "surface",
            Self::Midpoint => "midpoint",
            Self::Centre => "centre",
        }
    }
}

/// A point that the cursor snapped to: see [`Query::snap`](crate::Query::snap).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    kind: SnapKind,
    object: ObjectId,
    pub(crate) point: DVec3,
}

impl Snap {
    pub(super) fn new(kind: SnapKind, object: ObjectId, point: DVec3) -> Self {
        // Adding zero turns -0 into 0.
        Self { kind, object, point: point + 0.0 }
    }

    /// What is under the cursor. A point or a line counts as a surface unless its own kind is among `kinds`.
    pub(super) fn at(hit: Hit, kinds: &[SnapKind]) -> Self {
        let kind = match hit.primitive() {
            Primitive::Line if kinds.contains(&SnapKind::Edge) => SnapKind::Edge,
            Primitive::Point if kinds.contains(&SnapKind::Vertex) => SnapKind::Vertex,
            _ => SnapKind::Surface,
        };
        Self::new(kind, hit.object, hit.point)
    }

    /// What the point lies on.
    pub fn kind(&self) -> SnapKind {
        self.kind
    }

    /// The object that it belongs to. Where objects meet, it is one of them.
    pub fn object(&self) -> ObjectId {
        self.object
    }

    /// The point, in world space.
    pub fn point(&self) -> [f64; 3] {
        self.point.into()
    }
}
