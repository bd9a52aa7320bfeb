//! How a mesh answers the questions of [`Geometry`].

use fearless_simd::{Level, Simd, dispatch};
use glam::{DAffine3, DVec3, Vec2};

use super::{block::Block, cast::MeshCast, island::Island, store::Mesh, triangle::Shear};
use crate::pick::{
    Bounds, Cull, Ray,
    bundle::{Bundle, Distances, Layout},
    bvh::{Bits, Child, Nearness, Probe, Sieve, Surroundings, Watcher},
    geometry::{
        interface::{Content, Cover, Crossing, Face, Geometry, Group, Piece},
        sphere::Sphere,
    },
};

/// Sixteen half-ulps, where at most ten are lost.
const PIVOT_ROUNDING: f64 = 8.0 * f64::EPSILON;

impl Geometry for Mesh {
    /// It is tight unless the mesh is turned.
    fn bounds(&self, world_from_shape: &DAffine3) -> Bounds {
        self.islands().iter().map(|island| island.placed_boxes(world_from_shape)).fold(Bounds::EMPTY, Bounds::union)
    }

    fn snug_bounds(&self, world_from_shape: &DAffine3) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for island in self.islands().iter().filter(|island| !island.blocks.is_empty()) {
            let (ball, world_from_ball) = island.ball(world_from_shape);
            bounds = bounds.union(island.placed_boxes(world_from_shape).intersection(ball.bounds(&world_from_ball)));
        }
        bounds
    }

    fn reach_from(&self, world_from_shape: &DAffine3, point: DVec3) -> f64 {
        let balls = self.islands().iter().map(|island| island.ball(world_from_shape));
        balls.map(|(ball, world_from_ball)| ball.reach_from(&world_from_ball, point)).fold(0.0, f64::max)
    }

    /// It is a function of its own, so that all who cast share one copy of its code.
    #[inline(never)]
    fn first_crossing<S: Simd>(&self, simd: S, ray: &Ray, cull: Cull, watcher: &mut impl Watcher) -> Option<Crossing> {
        simd.vectorize(
            #[inline(always)]
            || {
                let ray = ray.read_singly();
                let mut best: Option<Crossing> = None;
                for island in self.islands() {
                    let ray = Ray { far: best.map_or(ray.far, |best| best.t), ..ray };
                    if let Some(cast) = &mut MeshCast::new(self, island, &ray) {
                        cast.best = best;
                        cast.finish(simd, cull, watcher);
                        best = cast.best;
                    }
                }
                best
            },
        )
    }

    #[inline(never)]
    fn first_distances<S: Simd>(&self, simd: S, rays: &mut Bundle, chosen: u64, cull: Cull, distances: &mut Distances) {
        simd.vectorize(
            #[inline(always)]
            || {
                distances.fill(f64::NAN);
                if let Some(island) = self.island_for_packet(rays, chosen, Layout::Tile) {
                    let found = |index: usize, crossing: Crossing| distances[index] = crossing.t;
                    return self.cast_together(simd, island, rays, chosen, cull, found);
                }
                for index in Bits(chosen) {
                    if let Some(crossing) = self.first_crossing(simd, &rays.ray(index), cull, &mut ()) {
                        distances[index] = crossing.t;
                    }
                }
            },
        );
    }

    /// A ray through an edge or a vertex crosses just one of the triangles that meet there.
    fn crossings(&self, ray: &Ray, each: &mut dyn FnMut(Crossing)) {
        for island in self.islands() {
            let ray = island.stored_ray(ray);
            let shear = Shear::new(&ray, island.tree.reach());
            let probe = Probe::new(&ray, island.tree.reach());
            let mut visit = |block: &Block| {
                let owned = block.lanes().filter(|&lane| shear.owns(block, lane));
                let crossings = owned.filter_map(|lane| shear.confirm(block, lane));
                crossings.filter(|crossing| ray.spans(crossing.t) && self.is_solid(crossing)).for_each(&mut *each);
                ray.far
            };
            dispatch!(Level::new(), simd => {
                island.tree.walk(simd, &probe, ray.far, &island.blocks, &mut (), |leaf, ()| visit(&island.blocks[leaf]));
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
                block.lanes().for_each(|lane| each(Content::Piece(island.piece(block, lane))));
            }
        }
    }

    #[inline(always)]
    fn pieces_near<S: Simd>(
        &self,
        simd: S,
        around: &Surroundings,
        mut radius: f64,
        each: &mut dyn FnMut(Piece) -> f64,
    ) {
        for island in self.islands() {
            let measured_from_local = island.world_from_stored(&around.measured_from_local);
            let nearness = Nearness::new(&Surroundings { measured_from_local, ..*around }, island.tree.reach());
            // A piece's corners include the pivot, so its distance is rounded in proportion to that.
            let rounding = PIVOT_ROUNDING * (measured_from_local.matrix3.abs() * island.pivot.abs()).element_sum();
            let limit = |radius: f64| nearness.distance(radius + rounding);
            island.tree.walk(
                simd,
                &nearness,
                radius + rounding,
                &island.blocks,
                &mut (),
                #[inline(always)]
                |leaf, ()| {
                    let block = &island.blocks[leaf];
                    let sifted = nearness.sift_hulls(simd, &block.hulls(simd, &nearness), limit(radius));
                    for lane in Bits(sifted.lanes & block.filled(simd)) {
                        if sifted.distances[lane] <= limit(radius) {
                            radius = each(island.piece(block, lane));
                        }
                    }
                    radius + rounding
                },
            );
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

impl Island {
    /// The pivot goes into the transform, so that nothing is rounded far from the origin.
    fn world_from_stored(&self, world_from_shape: &DAffine3) -> DAffine3 {
        DAffine3 { translation: world_from_shape.transform_point3(self.pivot), ..*world_from_shape }
    }

    /// Bounds that hold the boxes at the top of its tree.
    fn placed_boxes(&self, world_from_shape: &DAffine3) -> Bounds {
        let world_from_stored = self.world_from_stored(world_from_shape);
        self.tree
            .top()
            .map(|aabb| Bounds::from(aabb).transformed(&world_from_stored))
            .fold(Bounds::EMPTY, Bounds::union)
    }

    /// The ball that holds it, and that one's transform.
    fn ball(&self, world_from_shape: &DAffine3) -> (Sphere, DAffine3) {
        let translation = self.world_from_stored(world_from_shape).transform_point3(self.centre);
        (Sphere { radius: self.radius }, DAffine3 { translation, ..*world_from_shape })
    }

    fn piece(&self, block: &Block, lane: usize) -> Piece {
        let corners = (0..3).map(|corner| block.corner(corner, lane) + self.pivot).collect();
        Piece::Face(Face { number: block.numbers[lane], corners, pivot: self.pivot })
    }
}
