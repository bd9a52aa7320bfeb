//! How a mesh answers the questions of [`Geometry`], and casts neighbouring rays together.

use std::f64::consts::PI;

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch};
use glam::{DAffine3, Vec2};

use super::{
    island::Island,
    store::Mesh,
    triangle::{Block, Shear},
};
use crate::pick::{
    Bounds, Cull, Ray,
    bvh::{Bits, Child, Packet, Probe, RAYS, Rays, Watcher},
    geometry::interface::{Content, Cover, Crossing, Face, Geometry, Group, Piece},
    polygon::all_weights,
};

/// With more triangles than this to a ray, neighbouring rays share too few leaves to gain from a packet.
const MOST_TRIANGLES_PER_RAY: f64 = 12.0;

/// One ray's search of a mesh for its first crossing.
struct Search {
    shear: Shear,
    best: Option<Crossing>,
}

impl Geometry for Mesh {
    /// It is tight unless the mesh is turned.
    fn bounds(&self, world_from_shape: &DAffine3) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for island in self.islands() {
            // The pivot goes into the transform, so that the boxes are not rounded far from the origin.
            let world_from_stored = *world_from_shape * DAffine3::from_translation(island.pivot);
            let boxes = island.tree.top().map(|aabb| Bounds::from(aabb).transformed(&world_from_stored));
            bounds = boxes.fold(bounds, Bounds::union);
        }
        bounds
    }

    /// Of crossings at the same distance, the lowest triangle wins.
    #[inline(always)]
    fn first_crossing<S: Simd>(&self, simd: S, ray: &Ray, cull: Cull, watcher: &mut impl Watcher) -> Option<Crossing> {
        let mut best: Option<Crossing> = None;
        for island in self.islands() {
            let mut ray = Ray { far: best.map_or(ray.far, |best| best.t), ..island.stored_ray(ray) };
            let mut search = Search { shear: Shear::new(&ray, island.tree.reach()), best };
            watcher.pivot(island.pivot);
            island.tree.walk(
                simd,
                &Probe::new(&ray, island.tree.reach()),
                ray.far,
                &island.blocks,
                watcher,
                #[inline(always)]
                |leaf, watcher| {
                    let block = &island.blocks[leaf.number];
                    watcher.tests(|| block.triangles().count());
                    self.search_block(simd, block, cull, &mut ray, &mut search);
                    ray.far
                },
            );
            best = search.best;
        }
        best
    }

    /// A ray through an edge or a vertex crosses just one of the triangles that meet there.
    fn crossings(&self, ray: &Ray, each: &mut dyn FnMut(Crossing)) {
        for island in self.islands() {
            let ray = island.stored_ray(ray);
            let shear = Shear::new(&ray, island.tree.reach());
            let probe = Probe::new(&ray, island.tree.reach());
            let mut visit = |block: &Block| {
                let owned = (0..block.triangles().count()).filter(|&lane| shear.owns(block, lane));
                let crossings = owned.filter_map(|lane| shear.confirm(block, lane));
                crossings.filter(|crossing| ray.spans(crossing.t) && self.is_solid(crossing)).for_each(&mut *each);
                ray.far
            };
            dispatch!(Level::new(), simd => {
                island.tree.walk(simd, &probe, ray.far, &island.blocks, &mut (), |leaf, ()| visit(&island.blocks[leaf.number]));
            });
        }
    }

    fn open(&self, group: Option<Group>, each: &mut dyn FnMut(Content)) {
        let Some(Group { tree, branch }) = group else {
            return (0..self.islands().len())
                .for_each(|tree| self.open(Some(Group { tree, branch: Child::ROOT }), each));
        };
        let island = &self.islands()[tree];
        match branch {
            Child::Node(node) => {
                for (branch, aabb) in island.tree.children(node) {
                    each(Content::Group(Group { tree, branch }, Bounds::from(aabb).moved(island.pivot)));
                }
            }
            Child::Leaf(leaf) => {
                let block = &island.blocks[leaf];
                for (lane, number) in block.triangles().enumerate() {
                    let corners = (0..3).map(|corner| block.corner(corner, lane) + island.pivot).collect();
                    each(Content::Piece(Piece::Face(Face { number, corners, pivot: island.pivot })));
                }
            }
        }
    }

    fn is_single_sided(&self, face: u32) -> bool {
        self.is_marked_single_sided(face as usize)
    }

    fn has_holes(&self) -> bool {
        self.mask.is_some()
    }

    fn cover(&self, face: u32, outline: &[[f64; 3]]) -> Cover {
        self.mask.as_ref().map_or(Cover::Solid, |mask| mask.cover(face as usize, outline))
    }

    #[inline(always)]
    fn uv(&self, crossing: &Crossing) -> Option<[f64; 2]> {
        let [second, third] = crossing.weights.filter(|_| !self.uvs.is_empty())?;
        let vertices = self.triangles[crossing.face as usize];
        let [a, b, c] = vertices.map(|vertex| Vec2::from(self.uvs[vertex as usize]).as_dvec2());
        Some((a + (b - a) * second + (c - a) * third).into())
    }
}

impl Mesh {
    /// Whether rays as far apart as these two neighbours gain from going down the tree together. The triangles to a
    /// ray are estimated as if the mesh were a ball that fills its reach.
    #[inline(always)]
    pub(in crate::pick) fn suits_packets(&self, ray: &Ray, neighbour: &Ray) -> bool {
        let [island] = self.islands() else { return false };
        let t = (island.pivot - ray.origin).dot(ray.direction) / ray.direction.length_squared();
        let surface = 4.0 * PI * f64::from(island.tree.reach()).powi(2);
        self.triangles.len() as f64 * ray.at(t).distance_squared(neighbour.at(t)) <= MOST_TRIANGLES_PER_RAY * surface
    }

    /// Gives `each` the place in `rays` and the `t` of every ray that hits, for a mesh that suits packets. It returns
    /// false, having cast none, if the rays diverge too much. Their origins are left changed.
    #[inline(always)]
    pub(in crate::pick) fn cast_packet<S: Simd>(
        &self,
        simd: S,
        rays: &mut Rays,
        cull: Cull,
        mut each: impl FnMut(usize, f64),
    ) -> bool {
        let island = &self.islands()[0];
        for ray in rays.iter_mut() {
            ray.origin -= island.pivot;
        }
        let Some(packet) = Packet::new(rays, &island.tree) else { return false };
        let mut searches = ArrayVec::<Search, RAYS>::new();
        for ray in rays.iter() {
            searches.push(Search { shear: Shear::new(ray, island.tree.reach()), best: None });
        }
        packet.walk(
            simd,
            &island.blocks,
            rays,
            #[inline(always)]
            |leaf, entering, rays| {
                for index in Bits(entering) {
                    self.search_block(simd, &island.blocks[leaf], cull, &mut rays[index], &mut searches[index]);
                }
            },
        );
        for (index, search) in searches.iter().enumerate() {
            if let Some(crossing) = &search.best {
                each(index, crossing.t);
            }
        }
        true
    }

    /// Improves the search's best crossing with the triangles of `block`, and shortens `ray` to it.
    #[inline(always)]
    fn search_block<S: Simd>(&self, simd: S, block: &Block, cull: Cull, ray: &mut Ray, search: &mut Search) {
        for lane in Bits(search.shear.candidates(simd, block)) {
            if let Some(crossing) = search.shear.confirm(block, lane)
                && ray.spans(crossing.t)
                && search.best.as_ref().is_none_or(|best| (crossing.t, crossing.face) < (best.t, best.face))
                && (!cull.drops_back(|| self.is_single_sided(crossing.face)) || crossing.is_front)
                && self.is_solid(&crossing)
            {
                ray.far = crossing.t;
                search.best = Some(crossing);
            }
        }
    }

    #[inline(always)]
    fn is_solid(&self, crossing: &Crossing) -> bool {
        match (&self.mask, crossing.weights) {
            (Some(mask), Some(weights)) => mask.is_solid(crossing.face as usize, all_weights(weights)),
            _ => true,
        }
    }
}

impl Island {
    /// A ray of the shape's space in the space that the vertices are stored in.
    #[inline(always)]
    fn stored_ray(&self, ray: &Ray) -> Ray {
        Ray { origin: ray.origin - self.pivot, ..*ray }
    }
}
