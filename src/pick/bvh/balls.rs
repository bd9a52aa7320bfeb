//! A leaf of the scene's tree also has a ball about its box's centre. Most rays that cut only a corner of the box miss
//! that, and are spared fetching the object from memory.
//!
//! The test measures the centre c from the ray's line, through its origin o, in f32. Rounding c, o, their difference,
//! the direction and the cross product moves that by under 4.5 half-ulps of |c| + |o|, which is under eight of their
//! largest coordinates. The radius grows by [`PAD`] of each, and of itself for the squares.

use fearless_simd::{Simd, f32x8, prelude::*, u16x8};
use glam::Vec3;

use super::{
    lanes::{Vectors, WIDTH},
    probe::Probe,
    radius::{PAD, Radius},
    stack::Sifted,
    tree::{Bvh, Node},
    walk::Sieve,
};
use crate::pick::Ray;

/// A radius grows by at least this, so that its square is not subnormal.
const LEAST_PAD: f32 = 1e-18;

/// The line of a ray whose direction has length 1.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    origin: Vec3,
    direction: Vec3,
    pad: f32,
}

impl Line {
    #[inline(always)]
    pub fn new(ray: &Ray) -> Self {
        let origin = ray.origin.as_vec3();
        Self { origin, direction: ray.direction.as_vec3(), pad: origin.abs().max_element() * PAD + LEAST_PAD }
    }

    /// Whether it surely misses the ball of each of a node's children.
    #[inline(always)]
    pub fn misses_all_of<S: Simd>(&self, simd: S, tree: &Bvh, node: usize) -> bool {
        let node = &tree.nodes[node];
        node.used_lanes() & !self.missed_balls(simd, node) == 0
    }

    /// A bit for each ball that it surely misses. A NaN from an overflow misses none.
    #[inline(always)]
    fn missed_balls<S: Simd>(&self, simd: S, node: &Node) -> u64 {
        if node.radii == [Radius::ENDLESS.0; WIDTH] {
            return 0;
        }
        let [min, max] = &node.bounds;
        let centres = (Vectors::load(simd, min) + Vectors::load(simd, max)) * f32x8::splat(simd, 0.5);
        let across = (centres - Vectors::splat(simd, self.origin)).cross(Vectors::splat(simd, self.direction));
        let (low, high) = u16x8::load_array_ref(simd, &node.radii).widen();
        let radii: f32x8<S> = (low.combine(high) << 16).bitcast();
        let padded = radii + self.pad;
        across.dot(across).simd_gt(padded * padded).to_bitmask()
    }
}

/// A probe for a ray whose direction has length 1, which tests balls too.
#[derive(Clone, Copy)]
pub(crate) struct WorldProbe {
    boxes: Probe,
    line: Line,
}

impl WorldProbe {
    /// For a tree whose coordinates are within `reach`.
    #[inline(always)]
    pub fn new(ray: &Ray, reach: f32) -> Self {
        Self { boxes: Probe::with_unit(ray, reach, 1.0), line: Line::new(ray) }
    }
}

impl Sieve for WorldProbe {
    #[inline(always)]
    fn distance(&self, t: f64) -> f32 {
        self.boxes.distance(t)
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, node: &Node, far: f32) -> Sifted {
        let sifted = self.boxes.sift(simd, node, far);
        Sifted { lanes: sifted.lanes & !self.line.missed_balls(simd, node), ..sifted }
    }
}
