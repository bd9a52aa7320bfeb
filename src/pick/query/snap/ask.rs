//! The questions of snapping, and which kind of snap goes before which.

use glam::DVec2;

use super::{
    answer::{Snap, SnapKind},
    corners::nearest_corner,
    edges::{nearest_on_edge, nearest_whole_edge},
    middles::{nearest_centre, nearest_midpoint},
    whole::WholeEdge,
};
use crate::pick::{ObjectId, Query, Real, View, input, query::cursor::Cursor};

impl Query<'_> {
    /// The visible corner that is drawn nearest to `pixel` within `radius` pixels, else the nearest point of
    /// such an edge, else the surface at `pixel`.
    ///
    /// An edge is where a surface bends or ends, where the section cuts it, or where it meets another object's. What
    /// only divides a flat face or a straight edge is passed over.
    pub fn snap<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>, radius: f64) -> Option<Snap> {
        self.snap_to(view, pixel, radius, &[SnapKind::Vertex, SnapKind::Edge])
    }

    /// [`Query::snap`] to some `kinds` only. Whatever their order, a vertex goes first, then a centre, a midpoint and
    /// an edge. The surface at `pixel` is always the last resort.
    ///
    /// A centre is found with the cursor near it. Unless edges are asked for, it is also found from its rim.
    pub fn snap_to<T: Real>(
        &self,
        view: &View,
        pixel: impl Into<[T; 2]>,
        radius: f64,
        kinds: &[SnapKind],
    ) -> Option<Snap> {
        let pixel = input::pixel(pixel);
        let exact = self.pick(view, pixel);
        let under_cursor = exact.map(|hit| Snap::at(hit, kinds));
        let is_on_point = under_cursor.is_some_and(|snap| snap.kind() == SnapKind::Vertex);
        let Some(mut cursor) = Cursor::new(self, view, pixel, radius).filter(|_| !is_on_point) else {
            return under_cursor;
        };
        exact.inspect(|hit| cursor.note_occluder(hit));

        let mut search = |kind: SnapKind, nearest: fn(&mut Cursor) -> Option<Snap>| {
            if kinds.contains(&kind) { nearest(&mut cursor) } else { None }
        };
        let takes_rim = kinds.contains(&SnapKind::Centre) && !kinds.contains(&SnapKind::Edge);
        search(SnapKind::Vertex, nearest_corner)
            .or_else(|| search(SnapKind::Centre, nearest_centre))
            .or_else(|| search(SnapKind::Midpoint, nearest_midpoint))
            .or_else(|| search(SnapKind::Edge, nearest_on_edge))
            .or_else(|| if takes_rim { self.centre_from_rim(view, pixel, radius) } else { None })
            .or(under_cursor)
    }

    /// The whole of the visible edge that is drawn nearest to `pixel` within `radius` pixels.
    pub(crate) fn edge_near(&self, view: &View, pixel: DVec2, radius: f64) -> Option<(ObjectId, WholeEdge)> {
        nearest_whole_edge(&mut Cursor::new(self, view, pixel, radius)?)
    }

    fn centre_from_rim(&self, view: &View, pixel: DVec2, radius: f64) -> Option<Snap> {
        match self.edge_near(view, pixel, radius)? {
            (object, WholeEdge::Circular(circle)) => Some(Snap::new(SnapKind::Centre, object, circle.centre)),
            (_, WholeEdge::Straight(_)) => None,
        }
    }
}
