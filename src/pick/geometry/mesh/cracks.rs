//! Whether a mesh stands for a solid. CAD programs cut each face of a part into triangles by itself, and so leave
//! hairline cracks between faces.

use super::{closed::Edge, store::Mesh};
use crate::pick::{
    Bounds,
    bvh::{Bvh, Item, Leaves},
    polygon::nearest_on_segment,
};

/// The widest crack, as a share of the mesh's diagonal. Two ways of cutting one curve into chords differ by about the
/// chords' sag, for which a thousandth of the part is a usual setting.
const WIDEST_CRACK: f64 = 2e-3;

impl Mesh {
    /// Whether it is closed, or open only along cracks. Later calls cost nothing.
    pub(crate) fn is_solid_body(&self) -> bool {
        // The work is done outside the lock, since a thread that waits for it may take up a task that asks again.
        let is_solid = self.solid.get().copied().unwrap_or_else(|| self.is_closed() || self.is_only_cracked());
        *self.solid.get_or_init(|| is_solid)
    }

    /// Whether each open edge is too short to matter, or has another beside it that runs the other way.
    fn is_only_cracked(&self) -> bool {
        let diagonals = self.islands().iter().map(|island| 2.0 * island.bounds().half().length());
        let width = WIDEST_CRACK * diagonals.fold(0.0, f64::max);
        let open = self.open_edges(&self.welded_vertices(), 0..self.triangles.len());
        let item = |(&edge, number): (&Edge, u32)| Item::new(number, Bounds::of(edge).into());
        let (tree, _) = Bvh::build(&mut Vec::from_iter(open.iter().zip(0..).map(item)), Leaves::Items);

        let has_other_side = |&[start, end]: &Edge| {
            let middle = start.midpoint(end);
            let is_near = |bounds: Bounds| bounds.moved(-middle).gap_from_origin().length() <= width;
            let mut is_found = false;
            tree.descend((), &mut |(), aabb| is_near(aabb.into()).then_some(()), &mut |(), other| {
                let [from, to] = open[other].map(|point| point - middle);
                let runs_back = (to - from).dot(end - start) < 0.0;
                is_found |= runs_back && nearest_on_segment(from, to).length() <= width;
            });
            is_found
        };
        open.iter().all(|edge| edge[0].distance(edge[1]) <= width || has_other_side(edge))
    }
}
