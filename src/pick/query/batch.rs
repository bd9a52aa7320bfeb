//! Many rays at once. A ray through a large scene spends most of its time waiting for memory, so several are kept in
//! flight. Each takes one step in turn and asks for what its next step needs, which arrives while the others take theirs.
//!
//! The steps are those of the single pick, so the answers are the same. Rays that lie side by side find their nodes in the
//! cache, and go [together](super::neighbours) instead.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

use super::{
    neighbours::are_neighbours,
    options::Query,
    search::{Found, Search, Wanted},
};
use crate::pick::{
    Hit, Object, ObjectId, Ray,
    bundle::RAYS,
    bvh::{Bits, Bvh, Child, Sieve, Stack, WorldProbe},
    geometry::MeshCast,
};

/// More gain nothing.
const FLIGHTS: usize = 16;
/// The rays of one thread's task. The flights thin out at the end of each.
const RAYS_PER_TASK: usize = 2048;
/// A scene with no more solids and triangles than this stays in the cache, and its rays have nothing to wait for.
const SMALL_SCENE: usize = 1024;
/// Among more objects, the beam around a row of neighbours would meet too many that none of its rays does.
const MOST_OBJECTS_FOR_BUNDLES: usize = 1024;

/// What a flight does next. Flights that do the same take their steps together, which the CPU can predict.
#[derive(Clone, Copy)]
enum Step {
    SceneNode,
    /// Looks at a leaf of the scene's tree, to ask for the object's transform.
    SceneLeaf,
    Object,
    MeshNode,
    MeshLeaf,
    LeaveMesh,
    Land,
}

/// For each kind of step, a bit for each flight that takes it next.
#[derive(Clone, Copy, Default, PartialEq)]
struct Plan(u128);

impl Plan {
    #[inline(always)]
    fn add(&mut self, flight: usize, step: Step) {
        self.0 |= 1 << (step as usize * FLIGHTS + flight);
    }

    #[inline(always)]
    fn flights_at(self, step: Step) -> Bits {
        Bits((self.0 >> (step as usize * FLIGHTS)) as u64 & ((1 << FLIGHTS) - 1))
    }
}

/// One ray on its way through the scene's tree.
struct Flight<'a> {
    /// That of its ray in the list.
    place: usize,
    search: Search<'a>,
    probe: WorldProbe,
    /// The number of the node or the leaf that its next step is at.
    at: usize,
    /// The mesh that it is in.
    visit: Option<(ObjectId, &'a Object, MeshCast<'a>)>,
}

#[derive(Default)]
struct Stacks {
    scene: Stack,
    mesh: Stack,
}

impl<'a> Query<'a> {
    /// The nearest hit of each ray, in order, on all threads. The answers are those of [`Query::nearest`], and in a
    /// large scene each thread finds them up to twice as fast. So it does among up to 1,024 objects for rays that each lie
    /// beside the one before, as a camera's do.
    pub fn nearest_many(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        let mut hits: Vec<Option<Hit>> = rays.par_iter().with_min_len(RAYS_PER_TASK).map(|_| None).collect();
        let is_small = rays.len() < FLIGHTS || self.has_small_scene();
        rays.par_chunks(RAYS_PER_TASK).zip(hits.par_chunks_mut(RAYS_PER_TASK)).for_each(|(rays, hits)| {
            let bundles = self.bundles_of_neighbours(rays);
            let are_most_neighbours = bundles.iter().flatten().count() > bundles.len() / 2;
            if is_small || are_most_neighbours {
                self.cast_in_order(rays, &bundles, hits);
            } else {
                dispatch!(self.scene.level, simd => self.fly(simd, rays, hits));
            }
        });
        hits
    }

    /// Each run of [`RAYS`], if it is to be cast together.
    fn bundles_of_neighbours<'r>(&self, rays: &'r [Ray]) -> Vec<Option<&'r [Ray; RAYS]>> {
        let bounds = (self.scene.len() <= MOST_OBJECTS_FOR_BUNDLES).then(|| self.scene.loose_bounds());
        let is_bundle = |run: &&[Ray; RAYS]| bounds.is_some_and(|bounds| are_neighbours(run, bounds));
        rays.chunks(RAYS).map(|run| run.try_into().ok().filter(is_bundle)).collect()
    }

    fn cast_in_order(&self, rays: &[Ray], bundles: &[Option<&[Ray; RAYS]>], hits: &mut [Option<Hit>]) {
        for ((run, bundle), hits) in rays.chunks(RAYS).zip(bundles).zip(hits.chunks_mut(RAYS)) {
            match bundle {
                Some(bundle) => dispatch!(self.scene.level, simd => self.cast_neighbours(simd, bundle, hits)),
                None => run.iter().zip(hits).for_each(|(ray, hit)| *hit = self.nearest(ray)),
            }
        }
    }

    fn has_small_scene(&self) -> bool {
        let indices = 0..self.scene.slots.len();
        let objects = indices.clone().filter_map(|index| self.scene.at(index));
        let sizes = objects.map(|(_, object)| object.regular_mesh().map_or(1, |mesh| mesh.triangles.len()));
        indices.len() <= SMALL_SCENE && sizes.sum::<usize>() <= SMALL_SCENE
    }

    #[inline(always)]
    fn fly<S: Simd>(&self, simd: S, rays: &[Ray], hits: &mut [Option<Hit>]) {
        let mut flights = ArrayVec::<Flight, FLIGHTS>::new();
        let mut stacks: [Stacks; FLIGHTS] = Default::default();
        let mut next = Plan::default();
        let mut waiting = 0..rays.len();
        for place in waiting.by_ref().take(FLIGHTS) {
            flights.push(Flight::new(simd, self, rays, place));
            next.add(place, flights[place].go_in_scene(self, self.scene.tree.start()));
        }
        while next != Plan::default() {
            let now = std::mem::take(&mut next);
            let due = |step: Step| now.flights_at(step);
            let mut plan = |number: usize, step: Step| next.add(number, step);
            for number in due(Step::SceneNode) {
                plan(number, flights[number].open_scene_node(simd, self, &mut stacks[number]));
            }
            for number in due(Step::SceneLeaf) {
                self.scene.at(flights[number].at).inspect(|(_, object)| object.prefetch());
                plan(number, Step::Object);
            }
            for number in due(Step::Object) {
                plan(number, flights[number].meet_object(simd, self, &mut stacks[number]));
            }
            for number in due(Step::MeshNode) {
                plan(number, flights[number].open_mesh_node(simd, &mut stacks[number]));
            }
            for number in due(Step::MeshLeaf) {
                plan(number, flights[number].test_mesh_leaf(simd, self, &mut stacks[number]));
            }
            for number in due(Step::LeaveMesh) {
                plan(number, flights[number].leave_mesh(self, &mut stacks[number]));
            }
            for number in due(Step::Land) {
                let flight = &mut flights[number];
                if let Some(found) = flight.search.nearest {
                    hits[flight.place] = Some(self.hit(found, &rays[flight.place]));
                }
                if let Some(place) = waiting.next() {
                    *flight = Flight::new(simd, self, rays, place);
                    plan(number, flight.go_in_scene(self, self.scene.tree.start()));
                }
            }
        }
    }
}

/// Each step gives the next. A walk ends with its stack empty, so the stacks serve one ray after another.
impl<'a> Flight<'a> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, query: &Query<'a>, rays: &[Ray], place: usize) -> Self {
        let search = query.start_search(simd, &rays[place]);
        Self { place, search, probe: WorldProbe::new(&search.ray, query.scene.tree.reach()), at: 0, visit: None }
    }

    #[inline(always)]
    fn open_scene_node<S: Simd>(&mut self, simd: S, query: &Query, stacks: &mut Stacks) -> Step {
        let far = self.probe.distance(self.search.ray.far);
        self.go_in_scene(query, query.scene.tree.open(simd, self.at, &self.probe, far, &mut stacks.scene))
    }

    /// A mesh of one island is walked in steps. All else is tested at once.
    #[inline(always)]
    fn meet_object<S: Simd>(&mut self, simd: S, query: &Query<'a>, stacks: &mut Stacks) -> Step {
        let Some((id, object)) = query.accepted(self.at) else { return self.resume_scene(query, stacks) };
        if let Some(mesh) = object.regular_mesh()
            && let [island] = mesh.islands()
        {
            if let Some(cast) = MeshCast::new(mesh, island, &object.local_ray(&self.search.ray)) {
                let start = cast.start();
                self.visit = Some((id, object, cast));
                return self.go_in_mesh(start);
            }
        } else if let Some(crossing) = object.first_crossing(simd, &self.search.ray, query.cull, &mut ()) {
            self.search.take(Found { id, object, crossing }, Wanted::Nearest);
        }
        self.resume_scene(query, stacks)
    }

    #[inline(always)]
    fn open_mesh_node<S: Simd>(&mut self, simd: S, stacks: &mut Stacks) -> Step {
        let Some((_, _, cast)) = &self.visit else { return Step::LeaveMesh };
        self.go_in_mesh(cast.open(simd, self.at, &mut stacks.mesh))
    }

    #[inline(always)]
    fn test_mesh_leaf<S: Simd>(&mut self, simd: S, query: &Query, stacks: &mut Stacks) -> Step {
        let Some((_, _, cast)) = &mut self.visit else { return Step::LeaveMesh };
        let next = cast.test(simd, self.at, query.cull, &mut stacks.mesh);
        self.go_in_mesh(next)
    }

    #[inline(always)]
    fn leave_mesh(&mut self, query: &Query, stacks: &mut Stacks) -> Step {
        if let Some((id, object, MeshCast { best: Some(crossing), .. })) = self.visit {
            self.search.take(Found { id, object, crossing }, Wanted::Nearest);
        }
        self.resume_scene(query, stacks)
    }

    #[inline(always)]
    fn resume_scene(&mut self, query: &Query, stacks: &mut Stacks) -> Step {
        self.go_in_scene(query, Bvh::resume(&mut stacks.scene, self.probe.distance(self.search.ray.far)))
    }

    #[inline(always)]
    fn go_in_scene(&mut self, query: &Query, child: Option<Child>) -> Step {
        let Some(child) = child else { return Step::Land };
        query.scene.tree.prefetch(child, &query.scene.slots);
        self.go_to(child, Step::SceneNode, Step::SceneLeaf)
    }

    #[inline(always)]
    fn go_in_mesh(&mut self, child: Option<Child>) -> Step {
        let (Some(child), Some((_, _, cast))) = (child, &self.visit) else { return Step::LeaveMesh };
        cast.prefetch(child);
        self.go_to(child, Step::MeshNode, Step::MeshLeaf)
    }

    #[inline(always)]
    fn go_to(&mut self, child: Child, at_node: Step, at_leaf: Step) -> Step {
        let (Child::Node(number) | Child::Leaf(number)) = child;
        self.at = number;
        if matches!(child, Child::Node(_)) { at_node } else { at_leaf }
    }
}
