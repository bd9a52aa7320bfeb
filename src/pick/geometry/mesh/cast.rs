//! The search of a mesh for a ray's first crossing: alone, a step at a time, or together with neighbouring rays.

use std::f64::consts::PI;

use arrayvec::ArrayVec;
use fearless_simd::Simd;

use super::{block::Block, island::Island, store::Mesh, triangle::Shear};
use crate::pick::{
    Cull, Ray,
    bundle::{Bundle, Layout, RAYS, span_of},
    bvh::{Bits, Bvh, Child, Probe, Sieve, Stack, Watcher},
    geometry::interface::{Crossing, Geometry},
    polygon::all_weights,
};

/// With more triangles than this to a ray, neighbouring rays share too few leaves to gain from a packet.
const MOST_TRIANGLES_PER_RAY: f64 = 12.0;
/// Fewer rays than this go into a mesh faster one by one than as a packet.
const LEAST_PACKET: u32 = 8;

/// One ray on its way through one island.
pub(crate) struct MeshCast<'a> {
    mesh: &'a Mesh,
    island: &'a Island,
    /// In the space that the vertices are stored in. It ends at the best crossing.
    ray: Ray,
    probe: Probe,
    shear: Shear,
    /// Of crossings at the same distance, it is that of the lowest triangle.
    pub best: Option<Crossing>,
}

impl<'a> MeshCast<'a> {
    /// `ray` is in the shape's space. There is none if it passes far from the island.
    #[inline(always)]
    pub fn new(mesh: &'a Mesh, island: &'a Island, ray: &Ray) -> Option<Self> {
        let ray = island.stored_ray(ray);
        if island.is_missed_by(&ray) {
            return None;
        }
        let reach = island.tree.reach();
        Some(Self { mesh, island, ray, probe: Probe::new(&ray, reach), shear: Shear::new(&ray, reach), best: None })
    }

    /// The whole search at once.
    #[inline(always)]
    pub(super) fn finish<S: Simd>(&mut self, simd: S, cull: Cull, watcher: &mut impl Watcher) {
        let Self { island, probe, .. } = *self;
        watcher.pivot(island.pivot);
        island.tree.walk(
            simd,
            &probe,
            self.ray.far,
            &island.blocks,
            watcher,
            #[inline(always)]
            |leaf, watcher| {
                watcher.tests(|| island.blocks[leaf].lanes().count());
                self.improve(simd, &island.blocks[leaf], cull);
                self.ray.far
            },
        );
    }

    /// What the steps visit first.
    #[inline(always)]
    pub fn start(&self) -> Option<Child> {
        self.island.tree.start()
    }

    #[inline(always)]
    pub fn prefetch(&self, child: Child) {
        self.island.tree.prefetch(child, &self.island.blocks);
    }

    /// The step at a node. It gives what to visit next.
    #[inline(always)]
    pub fn open<S: Simd>(&self, simd: S, node: usize, stack: &mut Stack) -> Option<Child> {
        self.island.tree.open(simd, node, &self.probe, self.probe.distance(self.ray.far), stack)
    }

    /// The step at a leaf.
    #[inline(always)]
    pub fn test<S: Simd>(&mut self, simd: S, leaf: usize, cull: Cull, stack: &mut Stack) -> Option<Child> {
        self.improve(simd, &self.island.blocks[leaf], cull);
        Bvh::resume(stack, self.probe.distance(self.ray.far))
    }

    #[inline(always)]
    fn improve<S: Simd>(&mut self, simd: S, block: &Block, cull: Cull) {
        for lane in Bits(self.shear.candidates(simd, block)) {
            if let Some(crossing) = self.shear.confirm(block, lane)
                && self.ray.spans(crossing.t)
                && self.best.as_ref().is_none_or(|best| crossing.is_before(best))
                && self.mesh.stops(&crossing, cull)
            {
                self.ray.far = if self.ray.takes_any_hit { f64::NEG_INFINITY } else { crossing.t };
                self.best = Some(crossing);
            }
        }
    }
}

impl Mesh {
    /// Its one island, if the `chosen` rays gain from going down that one's tree together. The triangles to a ray are
    /// estimated as if the mesh were a ball that fills its reach.
    #[inline(always)]
    pub fn island_for_packet(&self, rays: &Bundle, chosen: u64, layout: Layout) -> Option<&Island> {
        let [island] = self.islands() else { return None };
        let first = span_of(chosen).start;
        let ray = rays.ray(first);
        let t = (island.pivot - ray.origin).dot(ray.direction) / ray.direction.length_squared();
        let area_of_a_ray = ray.at(t).distance_squared(rays.ray(first + 1).at(t)) * layout.beam_area();
        let surface = 4.0 * PI * f64::from(island.tree.reach()).powi(2);
        let is_coherent = self.triangles.len() as f64 * area_of_a_ray <= MOST_TRIANGLES_PER_RAY * surface;
        (is_coherent && chosen.count_ones() >= LEAST_PACKET).then_some(island)
    }

    /// Tells `found` of crossings of the `chosen` rays, each no further than that ray's last. The rays are left changed.
    #[inline(always)]
    pub fn cast_together<S: Simd>(
        &self,
        simd: S,
        island: &Island,
        rays: &mut Bundle,
        chosen: u64,
        cull: Cull,
        mut found: impl FnMut(usize, Crossing),
    ) {
        for index in span_of(chosen) {
            rays.set(index, island.stored_ray(&rays.ray(index)));
        }
        // Many packets reach no leaf, and never need these.
        let mut shears = ArrayVec::<Shear, RAYS>::new();
        let span = span_of(chosen);
        island.tree.walk_together(
            simd,
            rays,
            chosen,
            &island.blocks,
            #[inline(always)]
            |leaf, entering, rays| {
                for index in span.start + shears.len()..span.end {
                    shears.push(Shear::new(&rays.ray(index), island.tree.reach()));
                }
                // All rays are screened before any is decided, so that no branch hangs on a screening.
                let block = &island.blocks[leaf];
                let mut candidates = [0; RAYS];
                let mut passing = 0;
                for index in Bits(entering) {
                    let lanes = shears[index - span.start].candidates(simd, block);
                    candidates[index] = lanes as u8;
                    passing |= u64::from(lanes != 0) << index;
                }
                for index in Bits(passing) {
                    for lane in Bits(candidates[index].into()) {
                        if let Some(crossing) = shears[index - span.start].confirm(block, lane)
                            && rays.ray(index).spans(crossing.t)
                            && self.stops(&crossing, cull)
                        {
                            rays.far[index] = crossing.t;
                            found(index, crossing);
                        }
                    }
                }
            },
        );
    }

    /// Whether a ray ends at a crossing, and passes through neither a culled back nor a hole.
    #[inline(always)]
    fn stops(&self, crossing: &Crossing, cull: Cull) -> bool {
        (!cull.drops_back(|| self.is_single_sided(crossing.face)) || crossing.is_front) && self.is_solid(crossing)
    }

    #[inline(always)]
    pub(super) fn is_solid(&self, crossing: &Crossing) -> bool {
        match (&self.mask, crossing.weights) {
            (Some(mask), Some(weights)) => mask.is_solid(crossing.face as usize, all_weights(weights)),
            _ => true,
        }
    }
}
