//! The sieve for all that is drawn within some pixels of one: a thin frustum, tested plane by plane in f64.

use fearless_simd::Simd;
use glam::{DAffine3, DMat4, DVec3, DVec4};

use super::{lanes::WIDTH, stack::Sifted, tree::Node, walk::Sieve};

/// A bound on what f64 loses of a height over a plane, as a share of its largest term.
const ROUNDING: f64 = 1e-14;

pub(crate) struct Beam {
    /// The four sides and the near plane. Each keeps its positive side.
    planes: [DVec4; 5],
    /// Minus the distance from the near plane.
    nearness: DVec4,
    near: f64,
}

impl Beam {
    /// `pixel_from_local` leads from the space of a tree to [that of a pixel](crate::View::pixel_from_offset). The
    /// beam reaches `pixels` to each side, and starts at the distance `near`. No box is further out than `reach`.
    pub fn new(pixel_from_local: DAffine3, is_perspective: bool, pixels: f64, near: f64, reach: f32) -> Self {
        let [x, y, z] = [0, 1, 2].map(|row| DMat4::from(pixel_from_local).row(row));
        let half_width = if is_perspective { z } else { DVec4::W } * pixels;
        let from_near = z - DVec4::W * near;
        let largest_terms = DVec3::splat(reach.into()).extend(1.0);
        let padded = |plane: DVec4| plane + DVec4::W * ROUNDING * plane.abs().dot(largest_terms);
        let planes = [half_width - x, half_width + x, half_width - y, half_width + y, from_near];
        Self { planes: planes.map(padded), nearness: padded(-from_near), near }
    }
}

/// The greatest height over a plane of each child's box. The compiler vectorises it.
#[inline(always)]
fn greatest_heights(node: &Node, plane: DVec4) -> [f64; WIDTH] {
    let mut heights = [plane.w; WIDTH];
    for axis in 0..3 {
        let upper_side = &node.bounds[usize::from(plane[axis] > 0.0)][axis];
        for (height, &coordinate) in heights.iter_mut().zip(upper_side) {
            *height += plane[axis] * f64::from(coordinate);
        }
    }
    heights
}

impl Sieve for Beam {
    #[inline(always)]
    fn distance(&self, t: f64) -> f32 {
        (t - self.near) as f32
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, _: S, node: &Node, far: f32) -> Sifted {
        let mut least = [f64::INFINITY; WIDTH];
        for plane in self.planes {
            for (least, height) in least.iter_mut().zip(greatest_heights(node, plane)) {
                *least = if height < *least { height } else { *least };
            }
        }
        let mut sifted = Sifted { lanes: 0, distances: [0.0; WIDTH] };
        for (lane, nearness) in greatest_heights(node, self.nearness).into_iter().enumerate() {
            sifted.distances[lane] = if nearness < 0.0 { -nearness as f32 } else { 0.0 };
            sifted.lanes |= u64::from((least[lane] >= 0.0) & (sifted.distances[lane] <= far)) << lane;
        }
        sifted
    }
}
