//! Neighbouring rays that go down a tree together. One wide probe around them all takes the ordinary
//! traversal, and only at a leaf is each ray tested against the box, eight at a time.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, f32x8, prelude::*};

use super::{
    probe::{Probe, Slabs},
    tree::{Bvh, WIDTH},
    walk::Bits,
};
use crate::pick::Ray;

pub(crate) const RAYS: usize = 64;
pub(crate) type Rays = ArrayVec<Ray, RAYS>;

pub(crate) struct Packet<'a> {
    tree: &'a Bvh,
    beam: Probe,
}

/// The probes of the single rays.
struct Probes {
    /// By axis.
    slabs: [Slabs<[f32; RAYS]>; 3],
    far: [f32; RAYS],
}

impl Probes {
    #[inline(always)]
    fn new(rays: &[Ray], packet: &Packet) -> Self {
        let zero = [0.0; RAYS];
        let slabs = [Slabs { enter_scale: zero, enter_shift: zero, leave_scale: zero, leave_shift: zero }; 3];
        let mut probes = Self { slabs, far: [f32::NEG_INFINITY; RAYS] };
        for (index, ray) in rays.iter().enumerate().take(RAYS) {
            let own = Probe::scaled(ray, packet.tree.reach(), packet.beam.start, packet.beam.unit).slabs;
            for (axis, slabs) in probes.slabs.iter_mut().enumerate() {
                slabs.enter_scale[index] = own.enter_scale[axis];
                slabs.enter_shift[index] = own.enter_shift[axis];
                slabs.leave_scale[index] = own.leave_scale[axis];
                slabs.leave_shift[index] = own.leave_shift[axis];
            }
            probes.far[index] = packet.beam.distance(ray.far);
        }
        probes
    }
}

impl<'a> Packet<'a> {
    /// `None` if the rays do not all head into one octant.
    #[inline(always)]
    pub fn new(rays: &[Ray], tree: &'a Bvh) -> Option<Self> {
        let start = rays.iter().fold(0.0, |start, ray| if ray.near < start { ray.near } else { start });
        let unit = rays.first()?.direction.abs().max_element();
        Some(Self { tree, beam: Probe::around(rays, tree.reach(), start, unit)? })
    }

    /// Gives `visit` each leaf with the rays that enter its box, as bits. It may shorten those rays.
    #[inline(always)]
    pub fn walk<S: Simd, T>(
        &self,
        simd: S,
        leaves: &[T],
        rays: &mut [Ray],
        mut visit: impl FnMut(usize, u64, &mut [Ray]),
    ) {
        let beam = self.beam;
        let mut probes = None;
        let mut far = furthest(rays);
        let mut furthest_ray = 0;
        self.tree.walk(
            simd,
            &beam,
            far,
            leaves,
            &mut (),
            #[inline(always)]
            |leaf, ()| {
                // Many packets reach no leaf, and never need these.
                let probes = probes.get_or_insert_with(
                    #[inline(always)]
                    || Probes::new(rays, self),
                );
                let mut entering = 0;
                for first in (0..RAYS).step_by(WIDTH) {
                    let mut span = [f32x8::splat(simd, beam.near), eight(simd, &probes.far, first)];
                    for (axis, slabs) in probes.slabs.iter().enumerate() {
                        let [enter, leave] = beam.rows(axis);
                        let slabs = Slabs {
                            enter_scale: eight(simd, &slabs.enter_scale, first),
                            enter_shift: eight(simd, &slabs.enter_shift, first),
                            leave_scale: eight(simd, &slabs.leave_scale, first),
                            leave_shift: eight(simd, &slabs.leave_shift, first),
                        };
                        let planes = [f32x8::splat(simd, leaf.plane(enter)), f32x8::splat(simd, leaf.plane(leave))];
                        span = slabs.narrow(planes, span);
                    }
                    entering |= span[0].simd_le(span[1]).to_bitmask() << first;
                }
                if entering != 0 {
                    visit(leaf.number, entering, rays);
                    Bits(entering).for_each(|index| probes.far[index] = beam.distance(rays[index].far));
                    // The beam's reach can change only when the ray that sets it has been shortened.
                    if rays[furthest_ray].far < far {
                        far = furthest(rays);
                        furthest_ray = rays.iter().position(|ray| ray.far == far).unwrap_or(0);
                    }
                }
                far
            },
        );
    }
}

#[inline(always)]
fn eight<S: Simd>(simd: S, values: &[f32; RAYS], first: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &values[first..first + WIDTH])
}

#[inline(always)]
fn furthest(rays: &[Ray]) -> f64 {
    rays.iter().fold(f64::NEG_INFINITY, |far, ray| if ray.far > far { ray.far } else { far })
}
