//! A pick through every pixel, cast in tiles on all threads.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch};
use glam::DVec2;
use rayon::prelude::*;

use super::{
    Object, ObjectId, Ray, Scene, View,
    bvh::Bits,
    mesh::Mesh,
    packet::{Packet, RAYS, Rays},
    triangle::Shear,
};

const TILE: usize = 8;
/// With more triangles than this to a ray, neighbouring rays share too few leaves to gain from a packet.
const DENSE: f64 = 12.0;

/// The pick through the centre of every pixel of a view: see [`Scene::pick_image`].
#[derive(Clone, Debug)]
pub struct PickImage {
    pub(crate) distances: Vec<f64>,
    /// An object's index plus 1, or 0 for a miss.
    pub(crate) objects: Vec<u32>,
}

impl PickImage {
    /// Each pixel's `t`, top row first, with infinity for a miss.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// The [index](ObjectId::index) of each pixel's object, top row first. [`Scene::id_at`] gives its id.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = Option<usize>> {
        (0..self.objects.len()).map(|pixel| self.object_at(pixel))
    }

    /// The same for one pixel.
    #[inline]
    pub(crate) fn object_at(&self, pixel: usize) -> Option<usize> {
        (self.objects[pixel] as usize).checked_sub(1)
    }
}

/// The best hit so far of each ray of a tile. Its `t` is the ray's `far`.
type Winners = [Option<ObjectId>; RAYS];

impl Scene {
    /// [`Scene::pick`] through the centre of every pixel, with the same answers, several times faster.
    pub fn pick_image(&self, view: &View) -> PickImage {
        self.pick_area(view, [0, 0], view.size.map(|side| side as usize))
    }

    /// The same for a rectangle of pixels, which must not be empty.
    pub(crate) fn pick_area(&self, view: &View, [left, top]: [usize; 2], [width, height]: [usize; 2]) -> PickImage {
        let mut image = PickImage { distances: vec![0.0; width * height], objects: vec![0; width * height] };
        let bands = image.distances.par_chunks_mut(width * TILE).zip(image.objects.par_chunks_mut(width * TILE));
        bands.with_max_len(1).enumerate().for_each(|(band, (distances, objects))| {
            let top = top + band * TILE;
            dispatch!(self.level, simd => self.pick_band(simd, view, [left, top], width, distances, objects));
        });
        image
    }

    /// One row of tiles.
    #[inline(always)]
    fn pick_band<S: Simd>(
        &self,
        simd: S,
        view: &View,
        [left, top]: [usize; 2],
        width: usize,
        distances: &mut [f64],
        objects: &mut [u32],
    ) {
        let (mut rays, height) = (Rays::new(), distances.len() / width);
        for first in (0..width).step_by(TILE) {
            let columns = first..width.min(first + TILE);
            rays.clear();
            for y in 0..height {
                for x in columns.clone() {
                    let centre = DVec2::new(f64::from((left + x) as u32), f64::from((top + y) as u32)) + 0.5;
                    rays.push(self.sectioned(view.ray_through(centre)));
                }
            }
            let winners = self.cast_tile(simd, &mut rays);
            let mut results = rays.iter().zip(&winners);
            for y in 0..height {
                for (x, (ray, winner)) in columns.clone().zip(&mut results) {
                    distances[y * width + x] = winner.map_or(f64::INFINITY, |_| ray.far);
                    objects[y * width + x] = winner.map_or(0, |id| id.index() as u32 + 1);
                }
            }
        }
    }

    #[inline(always)]
    fn cast_tile<S: Simd>(&self, simd: S, rays: &mut [Ray]) -> Winners {
        let mut winners = [None; RAYS];
        let Some(packet) = Packet::new(rays, &self.tree) else {
            for (ray, winner) in rays.iter_mut().zip(&mut winners) {
                if let Some(hit) = self.cast(ray) {
                    offer(hit.object, hit.t, ray, winner);
                }
            }
            return winners;
        };
        for (id, object) in self.planes.iter().filter_map(|&slot| self.at(slot as usize)) {
            for (ray, winner) in rays.iter_mut().zip(&mut winners) {
                if let Some(contact) = super::solid::plane(&object.local_ray(ray)) {
                    offer(id, contact.t, ray, winner);
                }
            }
        }
        packet.walk(
            simd,
            &self.slots,
            rays,
            #[inline(always)]
            |slot, entering, rays| {
                let Some((id, object)) = self.at(slot) else { return };
                if let Some(mesh) = object.regular_mesh()
                    && simd.vectorize(
                        #[inline(always)]
                        || cast_into_mesh(simd, (id, object, mesh), entering, rays, &mut winners),
                    )
                {
                    return;
                }
                for index in Bits(entering) {
                    if let Some(contact) = object.cast(simd, &rays[index], &mut ()) {
                        offer(id, contact.t, &mut rays[index], &mut winners[index]);
                    }
                }
            },
        );
        winners
    }
}

/// Takes a hit within the ray's range, unless it ties with an earlier object's.
#[inline(always)]
fn offer(id: ObjectId, t: f64, ray: &mut Ray, winner: &mut Option<ObjectId>) {
    if t < ray.far || winner.is_none_or(|winner| id < winner) {
        (ray.far, *winner) = (t, Some(id));
    }
}

/// Casts the `entering` rays into a mesh as a packet, or returns false where that would not pay.
#[inline(always)]
fn cast_into_mesh<S: Simd>(
    simd: S,
    (id, object, mesh): (ObjectId, &Object, &Mesh),
    entering: u64,
    rays: &mut [Ray],
    winners: &mut Winners,
) -> bool {
    let local = |index: usize| {
        let ray = object.local_ray(&rays[index]);
        Ray { origin: ray.origin - mesh.offset, ..ray }
    };
    if entering.count_ones() < 8 || triangles_per_ray(mesh, &local(0), &local(1)) > DENSE {
        return false;
    }
    let (mut locals, mut shears) = (Rays::new(), ArrayVec::<Shear, RAYS>::new());
    for index in Bits(entering) {
        locals.push(local(index));
    }
    let Some(packet) = Packet::new(&locals, &mesh.tree) else { return false };
    for ray in &locals {
        shears.push(Shear::new(ray, mesh.tree.reach()));
    }
    let mut best = [None; RAYS];
    packet.walk(
        simd,
        &mesh.blocks,
        &mut locals,
        #[inline(always)]
        |block, entering, locals| {
            for index in Bits(entering) {
                mesh.test(simd, &mesh.blocks[block], &shears[index], &mut locals[index], &mut best[index]);
            }
        },
    );
    for (index, contact) in Bits(entering).zip(&best) {
        if let Some(contact) = contact {
            offer(id, contact.t, &mut rays[index], &mut winners[index]);
        }
    }
    true
}

/// An estimate from the gap between two neighbouring rays, as if the mesh were a ball that fills its reach.
#[inline(always)]
fn triangles_per_ray(mesh: &Mesh, ray: &Ray, neighbour: &Ray) -> f64 {
    let t = -ray.origin.dot(ray.direction) / ray.direction.length_squared();
    let surface = 4.0 * std::f64::consts::PI * f64::from(mesh.tree.reach()).powi(2);
    mesh.triangles.len() as f64 * ray.at(t).distance_squared(neighbour.at(t)) / surface
}
