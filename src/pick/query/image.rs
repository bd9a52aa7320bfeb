//! A pick through every pixel, cast in tiles on all threads.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch};
use glam::{DVec2, USizeVec2};
use rayon::prelude::*;

use super::options::Query;
use crate::pick::{
    Object, ObjectId, Ray, View,
    bvh::{Bits, Packet, RAYS, Rays},
};

/// The side of a tile in pixels. Its rays make one packet.
const TILE: usize = RAYS.isqrt();
/// Fewer rays than this go into a mesh faster one by one than as a packet.
const LEAST_PACKET: u32 = 8;

/// The pick through the centre of every pixel of a view: see [`Query::image`].
#[derive(Clone, Debug)]
pub struct PickImage {
    pub(crate) distances: Vec<f64>,
    /// The index of the object, at each pixel whose distance is finite.
    objects: Vec<u32>,
}

impl PickImage {
    /// Each pixel's `t`, top row first, with infinity for a miss.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// The [index](ObjectId::index) of each pixel's object, top row first. [`Scene::id_at`](crate::Scene::id_at) gives
    /// its id.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = Option<usize>> {
        (0..self.objects.len()).map(|pixel| self.object_at(pixel))
    }

    /// The same for one pixel.
    #[inline]
    pub(crate) fn object_at(&self, pixel: usize) -> Option<usize> {
        self.distances[pixel].is_finite().then(|| self.objects[pixel] as usize)
    }
}

/// One row of tiles, and where its picks go.
struct Band<'a> {
    /// Its top left pixel in the view.
    corner: USizeVec2,
    width: usize,
    distances: &'a mut [f64],
    objects: &'a mut [u32],
}

/// The nearest object so far of each ray of a tile. Its distance is the ray's `far`.
struct Winners([Option<ObjectId>; RAYS]);

impl Winners {
    /// Takes a hit within the range of the ray at `index`, unless it ties with an earlier object's.
    #[inline(always)]
    fn offer(&mut self, rays: &mut [Ray], index: usize, id: ObjectId, t: f64) {
        if t < rays[index].far || self.0[index].is_none_or(|winner| id < winner) {
            rays[index].far = t;
            self.0[index] = Some(id);
        }
    }
}

impl Query<'_> {
    /// [`Query::pick`] through the centre of every pixel, with the same answers, several times faster.
    pub fn image(&self, view: &View) -> PickImage {
        self.image_of_area(view, USizeVec2::ZERO, view.extent().as_usizevec2())
    }

    /// The nearest hits of any rays, as if they were the pixels of an image.
    pub(crate) fn image_of_rays(&self, count: usize, ray_at: impl Fn(usize) -> Ray + Sync) -> PickImage {
        let hits = (0..count).into_par_iter().with_min_len(RAYS).map(|index| self.nearest(&ray_at(index)));
        let (distances, objects) =
            hits.map(|hit| hit.map_or((f64::INFINITY, 0), |hit| (hit.t, hit.object.slot))).unzip();
        PickImage { distances, objects }
    }

    /// The same for a rectangle of pixels, which must not be empty.
    pub(super) fn image_of_area(&self, view: &View, corner: USizeVec2, size: USizeVec2) -> PickImage {
        // A packet's rays are cut once for all objects, which will not do where the section spares one.
        if self.scene.endless().any(|index| self.scene.spares(index)) {
            let pixel_at = |at: usize| (corner + USizeVec2::new(at % size.x, at / size.x)).as_uvec2();
            return self.image_of_rays(size.x * size.y, |at| view.ray_through(DVec2::from(pixel_at(at)) + 0.5));
        }
        let mut image = PickImage { distances: vec![0.0; size.x * size.y], objects: vec![0; size.x * size.y] };
        let bands = image.distances.par_chunks_mut(size.x * TILE).zip(image.objects.par_chunks_mut(size.x * TILE));
        bands.with_max_len(1).enumerate().for_each(|(number, (distances, objects))| {
            let band = Band { corner: corner + USizeVec2::Y * number * TILE, width: size.x, distances, objects };
            dispatch!(self.scene.level, simd => self.pick_band(simd, view, band));
        });
        image
    }

    #[inline(always)]
    fn pick_band<S: Simd>(&self, simd: S, view: &View, band: Band) {
        let height = band.distances.len() / band.width;
        let mut rays = Rays::new();
        for first in (0..band.width).step_by(TILE) {
            let columns = first..band.width.min(first + TILE);
            rays.clear();
            for y in 0..height {
                for x in columns.clone() {
                    let pixel = (band.corner + USizeVec2::new(x, y)).as_uvec2();
                    rays.push(self.scene.sectioned(view.ray_through(DVec2::from(pixel) + 0.5)));
                }
            }
            let winners = self.cast_tile(simd, &mut rays);
            let mut results = rays.iter().zip(&winners.0);
            for y in 0..height {
                for (x, (ray, winner)) in columns.clone().zip(&mut results) {
                    band.distances[y * band.width + x] = winner.map_or(f64::INFINITY, |_| ray.far);
                    band.objects[y * band.width + x] = winner.map_or(0, |id| id.slot);
                }
            }
        }
    }

    #[inline(always)]
    fn cast_tile<S: Simd>(&self, simd: S, rays: &mut [Ray]) -> Winners {
        let mut winners = Winners([None; RAYS]);
        let Some(packet) = Packet::new(rays, &self.scene.tree) else {
            for index in 0..rays.len() {
                if let Some(hit) = self.nearest(&rays[index]) {
                    winners.offer(rays, index, hit.object, hit.t);
                }
            }
            return winners;
        };
        for (id, object) in self.endless() {
            for index in 0..rays.len() {
                if let Some(crossing) = object.first_crossing_if_endless(simd, &rays[index], self.cull) {
                    winners.offer(rays, index, id, crossing.t);
                }
            }
        }
        packet.walk(
            simd,
            &self.scene.slots,
            rays,
            #[inline(always)]
            |index, entering, rays| {
                let Some((id, object)) = self.accepted(index) else { return };
                if self.cast_together(simd, id, object, entering, rays, &mut winners) {
                    return;
                }
                for index in Bits(entering) {
                    if let Some(crossing) = object.first_crossing(simd, &rays[index], self.cull, &mut ()) {
                        winners.offer(rays, index, id, crossing.t);
                    }
                }
            },
        );
        winners
    }

    /// Casts the rays whose bits are set in `entering` as one packet, if the object is a mesh that gains from that.
    /// Otherwise it returns false.
    #[inline(always)]
    fn cast_together<S: Simd>(
        &self,
        simd: S,
        id: ObjectId,
        object: &Object,
        entering: u64,
        rays: &mut [Ray],
        winners: &mut Winners,
    ) -> bool {
        let Some(mesh) = object.regular_mesh().filter(|_| entering.count_ones() >= LEAST_PACKET) else { return false };
        // This is a function of its own, so that its large arrays stay off the stack of the walk.
        simd.vectorize(
            #[inline(always)]
            || {
                if !mesh.suits_packets(&object.local_ray(&rays[0]), &object.local_ray(&rays[1])) {
                    return false;
                }
                let mut indices = ArrayVec::<usize, RAYS>::new();
                let mut local_rays = Rays::new();
                for index in Bits(entering) {
                    indices.push(index);
                    local_rays.push(object.local_ray(&rays[index]));
                }
                mesh.cast_packet(simd, &mut local_rays, self.cull, |place, t| {
                    winners.offer(rays, indices[place], id, t)
                })
            },
        )
    }
}
