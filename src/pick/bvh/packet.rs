//! Neighbouring rays that go down a tree together. One wide probe around them all is tested against the nodes, and
//! only at a leaf is each ray tested against the box, eight at a time.
//!
//! There the distance to a plane is `(plane - origin) * slowness`. The planes move outwards by the beam's pad, and the
//! distances by [`WIDEN`] of themselves, which covers the same errors as in [`Probe`].

use std::ops::Range;

use fearless_simd::{Simd, f32x8, f64x8, prelude::*};
use glam::{BVec3A, Vec3A};

use super::{
    lanes::{Bits, WIDTH},
    probe::{Beam, FURTHEST, LEAST_SLOPE, Probe, Scale, WIDEN},
    stack::Stack,
    tree::{Bvh, Child},
};
use crate::pick::{
    bounds::Aabb,
    bundle::{Bundle, RAYS, ROW, rows_of},
};

/// Some rows of a bundle's rays, in f32.
struct Packet {
    rows: Range<usize>,
    scale: Scale,
    /// Both are indexed by axis and ray.
    origins: [[f32; RAYS]; 3],
    slownesses: [[f32; RAYS]; 3],
    /// For each axis, a bit for each ray that goes down along it.
    falling: [u64; 3],
    /// It holds all the rays, whatever their octants.
    beam: Beam,
}

impl Bvh {
    /// Gives `visit` each leaf with those of the `chosen` rays that enter its box, as bits. It may shorten them.
    #[inline(always)]
    pub fn walk_together<S: Simd, T>(
        &self,
        simd: S,
        rays: &mut Bundle,
        chosen: u64,
        leaves: &[T],
        mut visit: impl FnMut(usize, u64, &mut Bundle),
    ) {
        if self.nodes.is_empty() {
            return;
        }
        let mut packet = Packet::new(simd, rays, rows_of(chosen));
        let pad = packet.beam.pad(self.reach);
        let mut waiting = chosen;
        while waiting != 0 {
            let together = waiting & packet.turn_to_octant_of(waiting.trailing_zeros());
            waiting &= !together;

            let probe = Probe::of_beam(&packet.beam, packet.scale, self.reach);
            let mut fars = [f32::NEG_INFINITY; RAYS];
            for (index, far) in fars.iter_mut().enumerate() {
                if together >> index & 1 != 0 {
                    *far = packet.scale.distance(rays.far[index]);
                }
            }
            let mut far = furthest(simd, &fars);

            // A label is a node's number and a lane, which leads to the child's box too.
            let mut stack = Stack::default();
            let mut child = Child::ROOT;
            let mut aabb = Aabb::EMPTY;
            loop {
                let next = match child {
                    Child::Node(number) => {
                        let node = &self.nodes[number];
                        stack.advance(node.sifted(simd, &probe, far), far, |lane| {
                            self.prefetch(Child::unpacked(node.children[lane]), leaves);
                            (number * WIDTH + lane) as u32
                        })
                    }
                    Child::Leaf(leaf) => {
                        let entering = packet.entering(simd, Aabb { min: aabb.min - pad, max: aabb.max + pad }, &fars);
                        if entering != 0 {
                            visit(leaf, entering, rays);
                            Bits(entering).for_each(|index| fars[index] = packet.scale.distance(rays.far[index]));
                            far = furthest(simd, &fars);
                        }
                        stack.pop_within(far)
                    }
                };
                let Some(label) = next else { break };
                let entry = self.nodes[label as usize / WIDTH].entry(label as usize % WIDTH);
                child = Child::unpacked(entry.child);
                aabb = entry.aabb;
            }
        }
    }
}

impl Packet {
    #[inline(always)]
    fn new<S: Simd>(simd: S, rays: &Bundle, rows: Range<usize>) -> Self {
        let mut nears = f64x8::splat(simd, f64::INFINITY);
        let mut units = f64x8::splat(simd, f64::INFINITY);
        for row in rows.clone() {
            let [x, y, z] = &rays.directions;
            let speeds = exact_row(simd, x, row).abs().max(exact_row(simd, y, row).abs());
            units = units.min_precise(speeds.max(exact_row(simd, z, row).abs()));
            nears = nears.min(exact_row(simd, &rays.near, row));
        }
        let near = nears.reduce_min();
        let beam = Beam { origins: [Vec3A::ZERO; 2], slopes: [Vec3A::ZERO; 2], falling: BVec3A::FALSE, near };
        let scale = Scale { start: near.min(0.0), unit: units.reduce_min() };
        let mut packet =
            Self { rows, scale, origins: [[0.0; RAYS]; 3], slownesses: [[0.0; RAYS]; 3], falling: [0; 3], beam };
        for axis in 0..3 {
            packet.take_axis(simd, rays, axis);
        }
        packet
    }

    #[inline(always)]
    fn take_axis<S: Simd>(&mut self, simd: S, rays: &Bundle, axis: usize) {
        let none = [f32x8::splat(simd, f32::INFINITY), f32x8::splat(simd, f32::NEG_INFINITY)];
        let mut origin_range = none;
        let mut slope_range = none;
        for row in self.rows.clone() {
            let directions = exact_row(simd, &rays.directions[axis], row);
            let origins = rounded(exact_row(simd, &rays.origins[axis], row) + directions * self.scale.start);
            let origins = origins.min_precise(FURTHEST).max(-FURTHEST);
            let directions = rounded(directions * self.scale.unit.recip());
            let slopes = directions.abs().max_precise(LEAST_SLOPE);
            let is_falling = directions.simd_lt(0.0);

            origins.store_array(&mut self.origins[axis].as_chunks_mut().0[row]);
            is_falling.select(-slopes, slopes).recip().store_array(&mut self.slownesses[axis].as_chunks_mut().0[row]);
            self.falling[axis] |= is_falling.to_bitmask() << (row * ROW);
            origin_range = [origin_range[0].min(origins), origin_range[1].max(origins)];
            slope_range = [slope_range[0].min(slopes), slope_range[1].max(slopes)];
        }
        self.beam.origins[0][axis] = origin_range[0].reduce_min();
        self.beam.origins[1][axis] = origin_range[1].reduce_max();
        self.beam.slopes[0][axis] = slope_range[0].reduce_min();
        self.beam.slopes[1][axis] = slope_range[1].reduce_max();
    }

    /// Points the beam into the octant of the ray at `index`, and returns a bit for each ray that heads there.
    #[inline(always)]
    fn turn_to_octant_of(&mut self, index: u32) -> u64 {
        let is_falling = |rays: u64| rays >> index & 1 != 0;
        let [x, y, z] = self.falling;
        self.beam.falling = BVec3A::new(is_falling(x), is_falling(y), is_falling(z));
        let alike = |rays: u64| if is_falling(rays) { rays } else { !rays };
        alike(x) & alike(y) & alike(z)
    }

    /// A bit for each ray of the beam's octant that enters a box before its own of `fars`.
    #[inline(always)]
    fn entering<S: Simd>(&self, simd: S, aabb: Aabb, fars: &[f32; RAYS]) -> u64 {
        let first_planes = Vec3A::select(self.beam.falling, aabb.max, aabb.min).to_array();
        let last_planes = Vec3A::select(self.beam.falling, aabb.min, aabb.max).to_array();
        let mut entering = 0;
        for row in self.rows.clone() {
            let mut enter = f32x8::splat(simd, 0.0);
            let mut leave = f32x8::splat(simd, f32::INFINITY);
            for axis in 0..3 {
                let origins = row_of(simd, &self.origins[axis], row);
                let slownesses = row_of(simd, &self.slownesses[axis], row);
                enter = enter.max((first_planes[axis] - origins) * slownesses);
                leave = leave.min((last_planes[axis] - origins) * slownesses);
            }
            let leave = (leave * (1.0 + WIDEN)).min(row_of(simd, fars, row));
            entering |= (enter * (1.0 - WIDEN)).simd_le(leave).to_bitmask() << (row * ROW);
        }
        entering
    }
}

#[inline(always)]
fn row_of<S: Simd>(simd: S, values: &[f32; RAYS], row: usize) -> f32x8<S> {
    f32x8::load_array_ref(simd, &values.as_chunks().0[row])
}

#[inline(always)]
fn exact_row<S: Simd>(simd: S, values: &[f64; RAYS], row: usize) -> f64x8<S> {
    f64x8::load_array_ref(simd, &values.as_chunks().0[row])
}

#[inline(always)]
fn rounded<S: Simd>(values: f64x8<S>) -> f32x8<S> {
    let (low, high) = values.split();
    low.narrow(high)
}

#[inline(always)]
fn furthest<S: Simd>(simd: S, fars: &[f32; RAYS]) -> f32 {
    let mut furthest = row_of(simd, fars, 0);
    for row in 1..RAYS / ROW {
        furthest = furthest.max(row_of(simd, fars, row));
    }
    furthest.reduce_max()
}
