//! The public ways to make points and lines, and to read them back.

use std::{borrow::Borrow, sync::Arc};

use glam::DVec3;

use super::{Kind, Shape, marks::Marks};
use crate::pick::{Error, Primitive, Real, input};

impl Shape {
    /// A cloud. Each point is a square of [some pixels](crate::Query::point_size), at its own depth.
    ///
    /// Picks through a [`View`](crate::View) hit it as it is drawn, and give the point's own coordinates. It has no size
    /// in the world, so no [`Ray`](crate::Ray) hits it, and it has no closest point.
    ///
    /// # Errors
    /// If a position is not finite.
    pub fn points<T: Real>(positions: &[impl Into<[T; 3]> + Copy]) -> Result<Self, Error> {
        Self::marks(positions.iter().copied().map(input::point).collect(), None)
    }

    /// Segments, each given by two indices into `positions`. Each is [some pixels](crate::Query::line_width) wide, with
    /// round ends. They are picked as [points](Shape::points) are, and a hit is the segment's point that is drawn nearest.
    ///
    /// # Errors
    /// If an index is out of range, or a vertex in use is not finite.
    pub fn lines<T: Real>(
        positions: &[impl Into<[T; 3]> + Copy],
        segments: impl IntoIterator<Item = impl Borrow<[u32; 2]>>,
    ) -> Result<Self, Error> {
        let segments = segments.into_iter().map(|segment| *segment.borrow()).collect();
        Self::marks(positions.iter().copied().map(input::point).collect(), Some(segments))
    }

    pub(crate) fn marks(positions: Vec<DVec3>, segments: Option<Vec<[u32; 2]>>) -> Result<Self, Error> {
        Ok(Self(Kind::Marks(Arc::new(Marks::new(positions, segments)?))))
    }

    /// Whether it is a surface, lines or points.
    pub fn primitive(&self) -> Primitive {
        self.as_marks().map_or(Primitive::Surface, |marks| marks.primitive())
    }

    /// The two indices into [`Shape::vertices`] of each segment of some lines, in order. Other shapes have none.
    pub fn segments(&self) -> &[[u32; 2]] {
        self.as_marks().and_then(|marks| marks.segments.as_deref()).unwrap_or_default()
    }

    /// How many triangles, segments or points it has.
    pub(crate) fn primitive_count(&self) -> usize {
        self.as_marks().map_or(self.indices().len(), |marks| marks.len())
    }

    #[inline(always)]
    pub(crate) fn as_marks(&self) -> Option<&Arc<Marks>> {
        if let Kind::Marks(marks) = &self.0 { Some(marks) } else { None }
    }
}
