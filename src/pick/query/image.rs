//! A pick through every pixel, cast in tiles on all threads.

use fearless_simd::{Simd, dispatch};
use glam::{DVec2, USizeVec2};
use rayon::prelude::*;

use super::options::Query;
use crate::pick::{
    Object, ObjectId, View,
    bundle::{ALL_RAYS, Bundle, Distances, RAYS, ROW, span_of},
};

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

/// Sets the x and the y in the view of each pixel of the tile that has this top left corner.
type TilePlaces<'a> = &'a (dyn Fn(USizeVec2, &mut [[f64; RAYS]; 2]) + Sync);

/// One row of tiles, and where its picks go.
struct Band<'a> {
    top: usize,
    width: usize,
    distances: &'a mut [f64],
    objects: &'a mut [u32],
}

/// What casting a tile works on.
struct Tile {
    rays: Bundle,
    /// The same in the space of the object at hand, and where they meet that.
    local_rays: Bundle,
    distances: Distances,
    winners: Winners,
}

/// The nearest hit so far of each ray, with the two parts of its object's id.
struct Winners {
    distances: Distances,
    serials: [u64; RAYS],
    slots: [u64; RAYS],
}

impl Winners {
    const NONE: Self = Self { distances: [f64::INFINITY; RAYS], serials: [u64::MAX; RAYS], slots: [0; RAYS] };

    /// Takes an object's hits where they are nearer, or as near and the object is earlier, and ends the rays there.
    #[inline(always)]
    fn offer(&mut self, id: ObjectId, distances: &Distances, chosen: u64, rays: &mut Bundle) {
        for index in span_of(chosen) {
            let t = distances[index];
            let best = self.distances[index];
            let wins = (t < best) | (t == best) & (id.serial < self.serials[index]);
            self.distances[index] = if wins { t } else { best };
            self.serials[index] = if wins { id.serial } else { self.serials[index] };
            self.slots[index] = if wins { id.slot.into() } else { self.slots[index] };
            rays.far[index] = if t < rays.far[index] { t } else { rays.far[index] };
        }
    }
}

impl Query<'_> {
    /// [`Query::pick`] through the centre of every pixel, with the same answers, several times faster.
    pub fn image(&self, view: &View) -> PickImage {
        self.image_of(view, view.extent().as_usizevec2(), |pixel| pixel.as_uvec2().as_dvec2() + 0.5)
    }

    /// An image that is not empty, whose pixels are picks at any places of the view. Neighbours should lie together.
    pub(crate) fn image_of(
        &self,
        view: &View,
        size: USizeVec2,
        place_of: impl Fn(USizeVec2) -> DVec2 + Sync,
    ) -> PickImage {
        // At the image's edges, a tile's spare rays repeat the last pixel.
        let mut image = self.image_by_tiles(view, size, &|corner, [xs, ys]| {
            for (index, (x, y)) in xs.iter_mut().zip(ys).enumerate() {
                let pixel = (corner + USizeVec2::new(index % ROW, index / ROW)).min(size - 1);
                [*x, *y] = place_of(pixel).into();
            }
        });
        let place_at = |index: usize| place_of(USizeVec2::new(index % size.x, index / size.x));
        if self.caps.is_some() {
            self.add_caps(view, &mut image, &place_at);
        }
        if self.scene.has_marks() {
            self.add_marks(view, &mut image, &place_at);
        }
        image
    }

    /// Picks again, with a single ray, wherever that meets a cap.
    fn add_caps(&self, view: &View, image: &mut PickImage, place_of: &(dyn Fn(usize) -> DVec2 + Sync)) {
        let pixels = image.distances.par_iter_mut().zip(&mut image.objects).enumerate();
        pixels.for_each(|(index, (distance, object))| {
            let ray = view.ray_through(place_of(index));
            if let Some(hit) = self.first_cap(ray, &mut |_| true).and_then(|_| self.nearest(&ray)) {
                *distance = hit.t;
                *object = hit.object.slot;
            }
        });
    }

    /// Puts points and lines in front of the surfaces, pixel by pixel.
    fn add_marks(&self, view: &View, image: &mut PickImage, place_of: &(dyn Fn(usize) -> DVec2 + Sync)) {
        let pixels = image.distances.par_iter_mut().zip(&mut image.objects).enumerate();
        pixels.for_each(|(index, (distance, object))| {
            let surface = self.scene.id_at(*object as usize).filter(|_| distance.is_finite());
            if let Some(hit) = self.mark_before(view, place_of(index), surface.map(|id| (*distance, id))) {
                *distance = hit.t;
                *object = hit.object.slot;
            }
        });
    }

    fn image_by_tiles(&self, view: &View, size: USizeVec2, places: TilePlaces) -> PickImage {
        let mut image = PickImage { distances: vec![0.0; size.x * size.y], objects: vec![0; size.x * size.y] };
        let bands = image.distances.par_chunks_mut(size.x * ROW).zip(image.objects.par_chunks_mut(size.x * ROW));
        bands.with_max_len(1).enumerate().for_each(|(number, (distances, objects))| {
            let band = Band { top: number * ROW, width: size.x, distances, objects };
            dispatch!(self.scene.level, simd => self.pick_band(simd, view, places, band));
        });
        image
    }

    #[inline(always)]
    fn pick_band<S: Simd>(&self, simd: S, view: &View, find_places: TilePlaces, band: Band) {
        let mut tile =
            Tile { rays: Bundle::ZERO, local_rays: Bundle::ZERO, distances: [0.0; RAYS], winners: Winners::NONE };
        let mut places = [[0.0; RAYS]; 2];
        let view = view.clone();
        for left in (0..band.width).step_by(ROW) {
            find_places(USizeVec2::new(left, band.top), &mut places);
            tile.rays.fill(
                ALL_RAYS,
                #[inline(always)]
                |index| view.ray_through(DVec2::new(places[0][index], places[1][index])),
            );
            self.cast_tile(simd, &mut tile);

            let rows = band.distances.chunks_mut(band.width).zip(band.objects.chunks_mut(band.width));
            for (row, (distances, objects)) in rows.enumerate() {
                let won = tile.winners.distances[row * ROW..][..ROW].iter().zip(&tile.winners.slots[row * ROW..]);
                for ((distance, object), (t, &slot)) in distances[left..].iter_mut().zip(&mut objects[left..]).zip(won)
                {
                    // Adding zero turns -0 into 0.
                    *distance = t + 0.0;
                    *object = slot as u32;
                }
            }
        }
    }

    #[inline(always)]
    fn cast_tile<S: Simd>(&self, simd: S, tile: &mut Tile) {
        let Tile { rays, local_rays, distances, winners } = tile;
        *winners = Winners::NONE;
        let mut cast = |id: ObjectId, object: &Object, chosen: u64, rays: &mut Bundle| {
            object.first_distances(simd, rays, local_rays, chosen, self.cull, distances);
            winners.offer(id, distances, chosen, rays);
        };
        let is_spared = |&(id, _): &(ObjectId, &Object)| self.scene.spares(id.index());
        for (id, object) in self.endless().filter(is_spared) {
            cast(id, object, ALL_RAYS, rays);
        }
        if self.scene.section.is_some() {
            for index in 0..RAYS {
                rays.set(index, self.scene.sectioned(rays.ray(index)));
            }
        }
        for (id, object) in self.endless().filter(|it| !is_spared(it)) {
            cast(id, object, ALL_RAYS, rays);
        }
        self.scene.tree.walk_together(
            simd,
            rays,
            ALL_RAYS,
            &self.scene.slots,
            #[inline(always)]
            |index, entering, rays| {
                if let Some((id, object)) = self.accepted(index) {
                    cast(id, object, entering, rays);
                }
            },
        );
    }
}
