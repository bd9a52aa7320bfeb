//! Whether a mesh encloses a volume.

use glam::DVec3;

use super::store::Mesh;
use crate::pick::polygon::{edges, position_key};

pub(super) type Edge = [DVec3; 2];

impl Mesh {
    /// Whether its triangles run along every edge equally often in both directions. Vertices at one position count as
    /// one. It sorts all edges.
    ///
    /// Triangles with no area never open a mesh, but they may close it, as where one fills a T-junction.
    pub(crate) fn is_closed(&self) -> bool {
        let all = 0..self.triangles.len();
        let with_area = all.clone().filter(|&triangle| self.has_area(triangle));
        let count_with_area = with_area.clone().count();
        if count_with_area == 0 {
            return false;
        }
        let welded = self.welded_vertices();
        self.open_edges(&welded, with_area).is_empty()
            || (count_with_area < all.len() && self.open_edges(&welded, all).is_empty())
    }

    /// For each vertex, a number that it shares with just those at the same position.
    pub(super) fn welded_vertices(&self) -> Vec<u32> {
        let keyed = |vertex: usize| (position_key(self.vertex(vertex)), vertex as u32);
        let mut sorted: Vec<_> = (0..self.positions.len()).map(keyed).collect();
        sorted.sort_unstable();
        let mut welded = vec![0; sorted.len()];
        for group in sorted.chunk_by(|a, b| a.0 == b.0) {
            let (_, first) = group[0];
            for &(_, vertex) in group {
                welded[vertex as usize] = first;
            }
        }
        welded
    }

    /// The edges that some triangles run along more often in one direction, in that direction.
    pub(super) fn open_edges(&self, welded: &[u32], triangles: impl Iterator<Item = usize>) -> Vec<Edge> {
        let undirected = |&(from, to): &(u32, u32)| (from.min(to), from.max(to));
        let mut all = Vec::new();
        for triangle in triangles.map(|triangle| self.triangles[triangle]) {
            all.extend(edges(&triangle.map(|vertex| welded[vertex as usize])).filter(|(from, to)| from != to));
        }
        all.sort_unstable_by_key(|edge| (undirected(edge), *edge));

        let mut open = Vec::new();
        for uses in all.chunk_by(|a, b| undirected(a) == undirected(b)) {
            let rising = uses.iter().filter(|(from, to)| from < to).count();
            if 2 * rising != uses.len() {
                // They are sorted by direction, so the middle one is of the greater part.
                let (from, to) = uses[uses.len() / 2];
                open.push([self.vertex(from as usize), self.vertex(to as usize)]);
            }
        }
        open
    }
}
