//! raypick, parry3d and obvhs behind one trait.

use std::{hint::black_box, time::Duration};

use glam::{Affine3A, Mat4, Vec3, Vec3A};
use obvhs::{BvhBuildParams, cwbvh::CwBvh, cwbvh::builder::build_cwbvh, ray::RayHit, rt_triangle::RtTriangle};
use parry3d::{bounding_volume::Aabb, partitioning::Bvh, query::RayCast, shape::TriMesh};
use raypick::{ObjectId, Ray, Scene, Shape};

use crate::{
    scenes::{Description, Mesh},
    solids::{Solids, placed},
};

pub trait Caster {
    /// The distance of the nearest hit, or infinity.
    fn cast(&self, origin: Vec3, direction: Vec3) -> f32;
}

pub struct Ours(pub Scene);

impl Ours {
    /// With the ids, balls first.
    pub fn new(description: &Description) -> (Self, Vec<ObjectId>) {
        let valid = "the scene is valid";
        let meshes: Vec<_> = description
            .meshes
            .iter()
            .map(|mesh| Shape::mesh(&mesh.positions, &mesh.triangles[..]).expect(valid))
            .collect();
        let balls = description
            .balls
            .iter()
            .map(|ball| (Shape::sphere(ball.w).expect(valid), Affine3A::from_translation(ball.truncate())));
        let boxes = description.boxes.iter().map(|&place| (Shape::cuboid([2.0; 3]).expect(valid), place));
        let instances = description.instances.iter().map(|&(mesh, place)| (meshes[mesh].clone(), place));
        let floor = description.has_floor.then(|| (Shape::plane(), Affine3A::IDENTITY));
        let objects = balls.chain(boxes).chain(instances).chain(floor);
        let mut scene = Scene::new();
        let ids =
            scene.insert_all(objects.map(|(shape, place)| (shape, Mat4::from(place).to_cols_array()))).expect(valid);
        (Self(scene), ids)
    }
}

impl Caster for Ours {
    fn cast(&self, origin: Vec3, direction: Vec3) -> f32 {
        let hit = self.0.cast(&Ray::new(origin, direction).expect("the ray is valid"));
        black_box(&hit).map_or(f32::INFINITY, |hit| hit.t() as f32)
    }
}

/// What the top level of a peer's scene numbers: the solids, and then the instances.
struct Objects<M> {
    solids: Solids,
    meshes: Vec<M>,
    /// Each with `mesh_from_world`.
    instances: Vec<(usize, Affine3A)>,
    has_floor: bool,
    is_lone_mesh: bool,
}

impl<M> Objects<M> {
    /// With the bounds of each.
    fn new(description: &Description, mesh: impl Fn(&Mesh) -> M) -> (Self, Vec<[Vec3; 2]>) {
        let solids = Solids::new(description);
        let around = |mesh: &Mesh| {
            [Vec3::min, Vec3::max]
                .map(|pick| mesh.positions.iter().copied().map(Vec3::from).reduce(pick).unwrap_or_default())
        };
        let own: Vec<_> = description.meshes.iter().map(around).collect();
        let instances = description.instances.iter();
        let bounds = (0..solids.len())
            .map(|index| solids.bounds(index))
            .chain(instances.clone().map(|(mesh, place)| placed(own[*mesh], place)))
            .collect();
        let (meshes, instances) = (
            description.meshes.iter().map(mesh).collect(),
            instances.map(|&(mesh, place)| (mesh, place.inverse())).collect(),
        );
        (
            Self {
                solids,
                meshes,
                instances,
                has_floor: description.has_floor,
                is_lone_mesh: description.lone_mesh().is_some(),
            },
            bounds,
        )
    }
}

/// A mesh that takes a ray of any length and a limit.
trait Limited {
    fn within(&self, origin: Vec3, direction: Vec3, far: f32) -> f32;
}

impl<M: Limited> Objects<M> {
    #[inline]
    fn cast(&self, index: usize, origin: Vec3, direction: Vec3, far: f32) -> f32 {
        let Some(instance) = index.checked_sub(self.solids.len()) else {
            return self.solids.cast(index, origin.into(), direction.into(), far).map_or(f32::INFINITY, |(t, _)| t);
        };
        let (mesh, mesh_from_world) = &self.instances[instance];
        self.meshes[*mesh].within(
            mesh_from_world.transform_point3(origin),
            mesh_from_world.transform_vector3(direction),
            far,
        )
    }
}

fn parry_ray(origin: Vec3, direction: Vec3) -> parry3d::query::Ray {
    parry3d::query::Ray::new(origin.to_array().into(), direction.to_array().into())
}

fn parry_box([low, high]: [Vec3; 2]) -> Aabb {
    Aabb::new(low.to_array().into(), high.to_array().into())
}

impl Limited for TriMesh {
    fn within(&self, origin: Vec3, direction: Vec3, far: f32) -> f32 {
        self.cast_local_ray_and_get_normal(&parry_ray(origin, direction), far, true)
            .map_or(f32::INFINITY, |hit| hit.time_of_impact)
    }
}

pub struct Parry(Objects<TriMesh>, Bvh);

impl Parry {
    pub fn new(description: &Description) -> Self {
        let mesh = |mesh: &Mesh| {
            TriMesh::new(mesh.positions.iter().map(|&at| at.into()).collect(), mesh.triangles.clone())
                .expect("the mesh is valid")
        };
        let (objects, bounds) = Objects::new(description, mesh);
        Self(objects, Bvh::from_leaves(Default::default(), &Vec::from_iter(bounds.into_iter().map(parry_box))))
    }

    /// Taken out and put in again: a leaf that is only updated stretches the boxes above it across the scene.
    pub fn move_ball(&mut self, index: usize, centre: Vec3) {
        self.0.solids.move_ball(index, centre);
        self.1.remove(index as u32);
        self.1.insert(parry_box(self.0.solids.bounds(index)), index as u32);
    }
}

impl Caster for Parry {
    fn cast(&self, origin: Vec3, direction: Vec3) -> f32 {
        if self.0.is_lone_mesh {
            return self.0.meshes[0].within(origin, direction, f32::MAX);
        }
        let floor = Description::floor(self.0.has_floor, origin.y, direction.y);
        let test =
            |index: u32, far: f32| Some(self.0.cast(index as usize, origin, direction, far)).filter(|t| t.is_finite());
        self.1.cast_ray(&parry_ray(origin, direction), floor.min(f32::MAX), test).map_or(floor, |(_, t)| t)
    }
}

fn cwbvh(bounds: impl Iterator<Item = [Vec3; 2]>) -> CwBvh {
    let boxes: Vec<_> = bounds.map(|[low, high]| obvhs::aabb::Aabb::new(low.into(), high.into())).collect();
    build_cwbvh(&boxes, BvhBuildParams::medium_build(), &mut Duration::default())
}

fn traverse(
    tree: &CwBvh,
    origin: Vec3,
    direction: Vec3,
    far: f32,
    test: impl FnMut(&obvhs::ray::Ray, usize) -> f32,
) -> f32 {
    let mut hit = RayHit::none();
    if tree.ray_traverse(obvhs::ray::Ray::new(origin.into(), direction.into(), 0.0, far), &mut hit, test) {
        hit.t
    } else {
        f32::INFINITY
    }
}

/// The triangles are in the tree's order.
struct ObvhsMesh(CwBvh, Vec<RtTriangle>);

impl Limited for ObvhsMesh {
    fn within(&self, origin: Vec3, direction: Vec3, far: f32) -> f32 {
        traverse(&self.0, origin, direction, far, |ray, index| self.1[index].intersect(ray))
    }
}

pub struct Obvhs(Objects<ObvhsMesh>, CwBvh);

impl Obvhs {
    pub fn new(description: &Description) -> Self {
        let (objects, bounds) = Objects::new(description, |mesh| {
            let corners =
                |triangle: usize| mesh.triangles[triangle].map(|corner| Vec3A::from(mesh.positions[corner as usize]));
            let tree = cwbvh(
                (0..mesh.triangles.len())
                    .map(corners)
                    .map(|[a, b, c]| [a.min(b).min(c).into(), a.max(b).max(c).into()]),
            );
            let triangles = tree
                .primitive_indices
                .iter()
                .map(|&index| corners(index as usize))
                .map(|[a, b, c]| RtTriangle::new(a, b, c))
                .collect();
            ObvhsMesh(tree, triangles)
        });
        Self(objects, cwbvh(bounds.into_iter()))
    }
}

impl Caster for Obvhs {
    fn cast(&self, origin: Vec3, direction: Vec3) -> f32 {
        if self.0.is_lone_mesh {
            return self.0.meshes[0].within(origin, direction, f32::MAX);
        }
        let floor = Description::floor(self.0.has_floor, origin.y, direction.y);
        let test = |ray: &obvhs::ray::Ray, index: usize| {
            self.0.cast(self.1.primitive_indices[index] as usize, origin, direction, ray.tmax)
        };
        traverse(&self.1, origin, direction, floor.min(f32::MAX), test).min(floor)
    }
}
