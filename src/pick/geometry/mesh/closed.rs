//! Whether a mesh encloses a volume.

use super::store::Mesh;
use crate::pick::polygon::{edges, position_key};

impl Mesh {
    /// Whether its triangles run along every edge equally often in both directions. Vertices at one position count as
    /// one. The first call sorts all edges, and later ones cost nothing.
    ///
    /// Triangles with no area never open a mesh, but they may close it, as where one fills a T-junction.
    pub(crate) fn is_closed(&self) -> bool {
        *self.closed.get_or_init(|| {
            let all = 0..self.triangles.len();
            let with_area = all.clone().filter(|&triangle| self.has_area(triangle));
            let count_with_area = with_area.clone().count();
            if count_with_area == 0 {
                return false;
            }
            let welded = self.welded_vertices();
            self.edges_cancel(&welded, with_area) || (count_with_area < all.len() && self.edges_cancel(&welded, all))
        })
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

    fn edges_cancel(&self, welded: &[u32], triangles: impl Iterator<Item = usize>) -> bool {
        let mut rising = Vec::new();
        let mut falling = Vec::new();
        for triangle in triangles {
            let corners = self.triangles[triangle].map(|vertex| welded[vertex as usize]);
            for (from, to) in edges(&corners) {
                if from < to {
                    rising.push((from, to));
                } else if to < from {
                    falling.push((to, from));
                }
            }
        }
        rising.sort_unstable();
        falling.sort_unstable();
        rising == falling
    }
}
