//! Finds the clusters of a mesh that lie far apart, such as a survey and a marker at the origin. Stored as f32
//! relative to one point, the cluster that is far from that point would lose its detail.

use glam::DVec3;

use crate::pick::Bounds;

/// The longest side of a cluster's bounds is cut into this many slices.
const SLICES: usize = 256;
/// It is split only if its triangles reach into at most this many. Each part then gains five bits or more.
const MOST_FILLED_SLICES: usize = 8;
/// Every ray visits each cluster's tree, so splitting stops at about this many.
const MOST_CLUSTERS: usize = 32;

/// The numbers of the triangles of each cluster, or nothing if the mesh is one cluster. No two share a vertex.
pub(super) fn find(triangles: &[[u32; 3]], vertex: &dyn Fn(usize) -> DVec3, bounds: Bounds) -> Vec<Vec<u32>> {
    let corners = |triangle: u32| triangles[triangle as usize].map(|corner| vertex(corner as usize));
    let mut pending = split(0..triangles.len() as u32, &corners, bounds);
    let mut clusters = Vec::new();
    while let Some(cluster) = pending.pop() {
        let bounds = Bounds::of(cluster.iter().flat_map(|&triangle| corners(triangle)));
        let parts = split(cluster.iter().copied(), &corners, bounds);
        if parts.is_empty() || clusters.len() + pending.len() + parts.len() > MOST_CLUSTERS {
            clusters.push(cluster);
        } else {
            pending.extend(parts);
        }
    }
    clusters
}

/// The triangles of each run of filled slices, or nothing if they are not to be split.
fn split(
    triangles: impl Iterator<Item = u32> + Clone,
    corners: &dyn Fn(u32) -> [DVec3; 3],
    bounds: Bounds,
) -> Vec<Vec<u32>> {
    let size = bounds.max - bounds.min;
    let axis = size.max_position();
    let slice_of = |point: DVec3| (((point - bounds.min)[axis] / size[axis] * SLICES as f64) as usize).min(SLICES - 1);

    let mut is_filled = [false; SLICES];
    let mut filled = 0;
    for triangle in triangles.clone() {
        let [a, b, c] = corners(triangle).map(slice_of);
        for slice in &mut is_filled[a.min(b).min(c)..=a.max(b).max(c)] {
            filled += usize::from(!std::mem::replace(slice, true));
        }
        if filled > MOST_FILLED_SLICES {
            return Vec::new();
        }
    }
    let starts_run = |slice: usize| is_filled[slice] && (slice == 0 || !is_filled[slice - 1]);
    let run_starts: Vec<usize> = (0..SLICES).filter(|&slice| starts_run(slice)).collect();
    if run_starts.len() < 2 {
        return Vec::new();
    }
    let mut runs = vec![Vec::new(); run_starts.len()];
    for triangle in triangles {
        let slice = slice_of(corners(triangle)[0]);
        runs[run_starts.partition_point(|&start| start <= slice) - 1].push(triangle);
    }
    runs
}
