//! The watertight ray-triangle test of Woop, Benthin and Wald: shear space so that the ray runs along an
//! axis, and look at which side of each edge the origin falls on. It runs twice: over eight triangles in
//! f32 to discard clear misses, then over the survivors in f64 to decide.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::DVec3;

use super::block::Block;
use crate::pick::{Ray, bvh::WIDTH, geometry::interface::Crossing};

/// A ray in the frame where it runs along the third axis.
#[derive(Clone, Copy)]
pub(super) struct Shear {
    /// The shape's axes in the order of this frame. The last is the one that the ray runs most along.
    axes: [usize; 3],
    origin: [f64; 3],
    /// How far the ray moves along the first two axes, for each unit along the third.
    slopes: [f64; 2],
    /// How far it moves along the third for each unit of `t`.
    speed: f64,
    /// Where it meets the plane of the first two axes, and its slopes, in f32.
    rounded_shift: [f32; 2],
    rounded_slopes: [f32; 2],
    /// A bound on the error of a coordinate that was sheared in f32.
    error: f32,
}

impl Shear {
    /// `reach` bounds the coordinates of all the triangles to be tested.
    #[inline(always)]
    pub fn new(ray: &Ray, reach: f32) -> Self {
        let along = ray.direction.abs().max_position();
        let axes = [[1, 2, 0], [2, 0, 1], [0, 1, 2]][along];
        let from = ray.origin.to_array();
        let towards = ray.direction.to_array();
        let origin = [from[axes[0]], from[axes[1]], from[axes[2]]];
        let speed = towards[along];
        let slopes = [towards[axes[0]] / speed, towards[axes[1]] / speed];
        let shift = [origin[0] - slopes[0] * origin[2], origin[1] - slopes[1] * origin[2]];
        // `x - slope * z - shift` rounds five times, and no term is above twice the reach on a ray that can
        // hit. That is under 12 half-ulps of the reach. The f64 test has its own error, which grows with
        // the distance.
        let error = 8.0 * f32::EPSILON * reach + (ray.origin.abs().max_element() * 16.0 * f64::EPSILON) as f32;
        let rounded_shift = [shift[0] as f32, shift[1] as f32];
        let rounded_slopes = [slopes[0] as f32, slopes[1] as f32];
        Self { axes, origin, slopes, speed, rounded_shift, rounded_slopes, error }
    }

    /// A bit for each triangle of `block` that [`Self::confirm`] might accept.
    ///
    /// An edge function is a difference of two products of coordinates, each wrong by at most `error`. So it
    /// is wrong by at most `error * (4 * size + 2 * error)`, where `size` bounds the coordinates; a fifth
    /// `size` covers its own rounding. A NaN from an overflow fails every comparison, and so is kept.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, block: &Block) -> u64 {
        let (ax, ay) = self.flatten(simd, &block.corners[0]);
        let (bx, by) = self.flatten(simd, &block.corners[1]);
        let (cx, cy) = self.flatten(simd, &block.corners[2]);
        let size = ax.abs().max(ay.abs()).max(bx.abs().max(by.abs())).max(cx.abs().max(cy.abs()));
        let slack = size * (5.0 * self.error) + (2.0 * self.error * self.error + f32::MIN_POSITIVE);
        let (u, v, w) = (cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
        let left = u.simd_gt(slack) | v.simd_gt(slack) | w.simd_gt(slack);
        let right = u.simd_lt(-slack) | v.simd_lt(-slack) | w.simd_lt(-slack);
        block.filled(simd) & !(left & right).to_bitmask()
    }

    #[inline(always)]
    fn flatten<S: Simd>(&self, simd: S, rows: &[[f32; WIDTH]; 3]) -> (f32x8<S>, f32x8<S>) {
        let [shift_x, shift_y] = self.rounded_shift;
        let [slope_x, slope_y] = self.rounded_slopes;
        let x = f32x8::load_array_ref(simd, &rows[self.axes[0]]);
        let y = f32x8::load_array_ref(simd, &rows[self.axes[1]]);
        let z = f32x8::load_array_ref(simd, &rows[self.axes[2]]);
        (x - z.mul_add(slope_x, shift_x), y - z.mul_add(slope_y, shift_y))
    }

    /// Where the ray's line meets one triangle of `block`. Edges and corners count.
    #[inline(always)]
    pub fn confirm(&self, block: &Block, lane: usize) -> Option<Crossing> {
        let (a, b, c) = (self.place(block, 0, lane), self.place(block, 1, lane), self.place(block, 2, lane));
        let (u, v, w) = (side(c, b), side(a, c), side(b, a));
        let sum = u + v + w;
        if ((u < 0.0) | (v < 0.0) | (w < 0.0)) & ((u > 0.0) | (v > 0.0) | (w > 0.0)) || sum == 0.0 {
            return None;
        }
        let (v, w) = (v / sum, w / sum);
        // From the first corner, so that a face square to the ray gives its distance exactly.
        let t = (a.z + v * (b.z - a.z) + w * (c.z - a.z)) / self.speed;
        let first = block.corner(0, lane);
        let normal = (block.corner(1, lane) - first).cross(block.corner(2, lane) - first);
        let is_front = (sum > 0.0) == (self.speed > 0.0);
        Some(Crossing { t, face: block.numbers[lane], normal, is_front, weights: Some([v, w]) })
    }

    /// Whether the ray's line passes through a triangle once it is moved aside by too little to measure. Of the
    /// triangles that meet at an edge or a vertex on the line, that leaves one for each time that it crosses them.
    pub fn owns(&self, block: &Block, lane: usize) -> bool {
        let [a, b, c] = [0, 1, 2].map(|corner| self.place(block, corner, lane));
        let [u, v, w] = [side_once_moved(c, b), side_once_moved(a, c), side_once_moved(b, a)];
        u.min(v).min(w) > 0.0 || u.max(v).max(w) < 0.0
    }

    #[inline(always)]
    fn place(&self, block: &Block, corner: usize, lane: usize) -> DVec3 {
        let along = |i: usize| f64::from(block.corners[corner][self.axes[i]][lane]) - self.origin[i];
        let z = along(2);
        DVec3::new(along(0) - self.slopes[0] * z, along(1) - self.slopes[1] * z, z)
    }
}

/// Which side of an edge the ray passes, with an exact sign, so the two triangles at an edge never both reject a ray.
/// Where the two products nearly cancel, their rounding errors count too. Without those, the weights on a triangle that
/// is seen edge on would be noise, and its hit would lie off it.
#[inline(always)]
fn side(from: DVec3, to: DVec3) -> f64 {
    /// A greater difference is right to ten digits as it is.
    const CANCELLING: f64 = 1e-6;
    let (left, right) = (from.x * to.y, from.y * to.x);
    let difference = left - right;
    if difference.abs() > CANCELLING * (left + right).abs() {
        return difference;
    }
    difference + (from.x.mul_add(to.y, -left) - from.y.mul_add(to.x, -right))
}

/// [`side`] for a ray that is moved by a tiny step along x, and a far tinier one along y. It is zero only for an edge
/// that is seen end on.
fn side_once_moved(from: DVec3, to: DVec3) -> f64 {
    [side(from, to), from.y - to.y, to.x - from.x].into_iter().find(|&term| term != 0.0).unwrap_or(0.0)
}
