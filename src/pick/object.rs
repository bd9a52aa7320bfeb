//! A shape placed in the world: the way of a ray into its space, and of a normal back out.

use std::borrow::Cow;

use fearless_simd::Simd;
use glam::{DAffine3, DMat3, DVec3};

use super::{
    Cull, Error, Ray,
    bounds::{Bounds, MAX_REACH},
    bundle::{Bundle, Distances},
    bvh::{Bits, Item, Watcher, prefetch},
    geometry::{Content, Crossing, Geometry, Group, Kind, Mesh, Piece, Shape, Sphere},
    matrix::{cofactors, has_inverse, spans_plane},
};

#[derive(Clone)]
pub(crate) struct Object {
    position: DVec3,
    form: Form,
}

#[derive(Clone)]
enum Form {
    /// A sphere that is only moved. Scenes of particles need nothing more, and fetch nothing more from memory.
    Particle(Sphere),
    Placed(Box<Placed>, Linear),
}

/// The inverse is not stored: working it out is cheaper than fetching it.
#[derive(Clone)]
struct Placed {
    linear: DMat3,
    shape: Shape,
}

/// What the linear part of a transform does.
#[derive(Clone, Copy, PartialEq)]
enum Linear {
    Identity,
    Regular,
    /// It has rank 2, and presses a mesh into a plane.
    Flattening,
}

impl Object {
    pub fn new(shape: Shape, world_from_object: DAffine3) -> Result<Self, Error> {
        let linear = world_from_object.matrix3;
        let effect = if linear == DMat3::IDENTITY {
            Linear::Identity
        } else if has_inverse(&linear) {
            Linear::Regular
        } else if (shape.as_mesh().is_some() || shape.as_marks().is_some()) && spans_plane(&linear) {
            Linear::Flattening
        } else {
            return Err(Error::Singular("transform"));
        };
        let form = match shape.0 {
            Kind::Sphere(sphere) if effect == Linear::Identity => Form::Particle(sphere),
            _ => Form::Placed(Box::new(Placed { linear, shape }), effect),
        };
        let object = Self { position: world_from_object.translation, form };
        check_reach(object.loose_bounds())?;
        Ok(object)
    }

    /// Moves the `count` vertices of a mesh, or changes nothing if they are refused.
    pub(super) fn set_vertices(&mut self, count: usize, vertex: &impl Fn(usize) -> DVec3) -> Result<(), Error> {
        let world_from_object = self.world_from_object();
        let Form::Placed(placed, _) = &mut self.form else { return Err(Error::NotAMesh) };
        let bounds = placed.shape.as_mesh().ok_or(Error::NotAMesh)?.check_vertices(count, vertex)?;
        check_reach(bounds.transformed(&world_from_object))?;
        placed.shape.mesh_to_edit().ok_or(Error::NotAMesh)?.set_vertices(vertex, bounds);
        Ok(())
    }

    pub fn shape(&self) -> Cow<'_, Shape> {
        match &self.form {
            &Form::Particle(sphere) => Cow::Owned(Shape(Kind::Sphere(sphere))),
            Form::Placed(placed, _) => Cow::Borrowed(&placed.shape),
        }
    }

    pub fn world_from_object(&self) -> DAffine3 {
        let matrix3 = if let Form::Placed(placed, _) = &self.form { placed.linear } else { DMat3::IDENTITY };
        DAffine3 { matrix3, translation: self.position }
    }

    /// Whether no bounds can hold it, as with a plane.
    pub fn is_endless(&self) -> bool {
        self.shape().0.is_endless()
    }

    /// Bounds that hold it, found at once. They are empty if it is endless.
    pub fn loose_bounds(&self) -> Bounds {
        self.shape().0.bounds(&self.world_from_object())
    }

    /// As the scene's tree takes it. The box is empty if it is endless.
    pub(super) fn item(&self, number: u32) -> Item {
        let shape = self.shape();
        let world_from_object = self.world_from_object();
        let item = Item::new(number, shape.0.snug_bounds(&world_from_object).into());
        item.with_ball(|point| shape.0.reach_from(&world_from_object, point))
    }

    /// Asks memory for its transform and its shape.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        if let Form::Placed(placed, _) = &self.form {
            prefetch::<Placed>(&**placed);
        }
    }

    /// The least bounds that hold it. For a mesh that takes a look at every vertex, those of empty triangles too.
    pub fn tight_bounds(&self) -> Bounds {
        let shape = self.shape();
        let world_from_object = self.world_from_object();
        if let Some(marks) = shape.as_marks() {
            return Bounds::of(marks.ends().map(|end| world_from_object.transform_point3(end)));
        }
        let Some(mesh) = shape.as_mesh() else { return self.loose_bounds() };
        let vertices = mesh.triangles.as_flattened().iter().map(|&vertex| mesh.vertex(vertex as usize));
        Bounds::of(vertices.map(|vertex| world_from_object.transform_point3(vertex)))
    }

    /// The point of its own space that the vertices around `point` are stored relative to.
    pub fn pivot_near(&self, point: DVec3) -> DVec3 {
        let shape = self.shape();
        match shape.as_mesh().map_or(&[][..], |mesh| mesh.islands()) {
            [island] => island.pivot,
            islands => {
                let gap = |bounds: Bounds| bounds.moved(-point).gap_from_origin().length();
                let nearest = islands.iter().min_by(|a, b| gap(a.bounds()).total_cmp(&gap(b.bounds())));
                nearest.map_or(DVec3::ZERO, |island| island.pivot)
            }
        }
    }

    /// The point of its own space that a renderer measures its points and lines from, so that those near `eye` are
    /// rounded least. An f32 holds it exactly.
    pub fn anchor_near(&self, eye: DVec3) -> DVec3 {
        let bounds = self.shape().0.bounds(&DAffine3::IDENTITY);
        let eye = self.world_from_object().inverse().transform_point3(eye);
        let anchor = if eye.is_finite() { eye.max(bounds.min).min(bounds.max) } else { bounds.centre() };
        anchor.as_vec3().as_dvec3()
    }

    /// Its radius in its own space, if it is a ball.
    pub fn ball_radius(&self) -> Option<f64> {
        if let Kind::Sphere(sphere) = self.shape().0 { Some(sphere.radius) } else { None }
    }

    /// Gives `each` the pieces of its surface, except for groups of them whose bounds `wanted` refuses. Both are in
    /// the object's own space.
    pub fn pieces_within(&self, mut wanted: impl FnMut(Bounds) -> bool, mut each: impl FnMut(Piece)) {
        let shape = self.shape();
        let mut pending: Vec<Group> = Vec::new();
        let mut group = None;
        loop {
            shape.0.open(group, &mut |content| match content {
                Content::Piece(piece) => each(piece),
                Content::Group(group, bounds) => pending.extend(wanted(bounds).then_some(group)),
            });
            group = pending.pop();
            if group.is_none() {
                return;
            }
        }
    }

    /// The first crossing of a world-space ray that `cull` keeps.
    #[inline(always)]
    pub(super) fn first_crossing<S: Simd>(
        &self,
        simd: S,
        ray: &Ray,
        cull: Cull,
        watcher: &mut impl Watcher,
    ) -> Option<Crossing> {
        match &self.form {
            Form::Particle(sphere) => sphere.first_crossing(simd, &self.local_ray(ray), cull, watcher),
            Form::Placed(placed, Linear::Flattening) => self.first_flattened_crossing(simd, placed, *ray, cull),
            Form::Placed(placed, _) => {
                watcher.space(|| self.world_from_object());
                let crossing = placed.shape.0.first_crossing(simd, &self.local_ray(ray), cull, watcher);
                watcher.space(|| DAffine3::IDENTITY);
                crossing
            }
        }
    }

    /// The same for an object that is known to be endless.
    #[inline(always)]
    pub(super) fn first_crossing_if_endless<S: Simd>(&self, simd: S, ray: &Ray, cull: Cull) -> Option<Crossing> {
        let Form::Placed(placed, _) = &self.form else { return None };
        placed.shape.0.first_crossing_if_endless(simd, &self.local_ray(ray), cull)
    }

    /// [`Geometry::first_distances`] for world-space rays. `local_rays` is room to work in.
    #[inline(never)]
    pub(super) fn first_distances<S: Simd>(
        &self,
        simd: S,
        rays: &Bundle,
        local_rays: &mut Bundle,
        chosen: u64,
        cull: Cull,
        distances: &mut Distances,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                self.set_local_rays(rays, chosen, local_rays);
                match &self.form {
                    Form::Particle(sphere) => sphere.first_distances(simd, local_rays, chosen, cull, distances),
                    Form::Placed(placed, Linear::Flattening) => {
                        distances.fill(f64::NAN);
                        for index in Bits(chosen) {
                            let crossing = self.first_flattened_crossing(simd, placed, rays.ray(index), cull);
                            distances[index] = crossing.map_or(f64::NAN, |crossing| crossing.t);
                        }
                    }
                    Form::Placed(placed, _) => {
                        placed.shape.0.first_distances(simd, local_rays, chosen, cull, distances)
                    }
                }
            },
        );
    }

    #[cold]
    #[inline(never)]
    fn first_flattened_crossing<S: Simd>(&self, simd: S, placed: &Placed, ray: Ray, cull: Cull) -> Option<Crossing> {
        let Flattened { t, line } = self.through_flattened(placed, &ray)?;
        let mesh = placed.shape.as_mesh()?;
        Some(Crossing { t, ..mesh.first_crossing(simd, &line, cull, &mut ())? })
    }

    /// Every crossing of a world-space ray, front or back, in any order.
    pub fn crossings(&self, ray: &Ray) -> Vec<Crossing> {
        let mut crossings = Vec::new();
        match &self.form {
            Form::Placed(placed, Linear::Flattening) => {
                if let Some(Flattened { t, line }) = self.through_flattened(placed, ray) {
                    placed.shape.0.crossings(&line, &mut |crossing| crossings.push(Crossing { t, ..crossing }));
                }
            }
            _ => self.shape().0.crossings(&self.local_ray(ray), &mut |crossing| crossings.push(crossing)),
        }
        crossings
    }

    #[inline(always)]
    pub(super) fn uv(&self, crossing: &Crossing) -> Option<[f64; 2]> {
        if let Form::Placed(placed, _) = &self.form { placed.shape.0.uv(crossing) } else { None }
    }

    /// The mesh, if rays can be taken into its space by [`Self::local_ray`].
    #[inline(always)]
    pub(super) fn regular_mesh(&self) -> Option<&Mesh> {
        match &self.form {
            Form::Placed(placed, Linear::Identity | Linear::Regular) => placed.shape.as_mesh().map(|mesh| &**mesh),
            _ => None,
        }
    }

    /// A world-space ray in its own space.
    #[inline(always)]
    pub fn local_ray(&self, ray: &Ray) -> Ray {
        match self.inverse() {
            None => self.moved(ray),
            Some(inverse) => inverse.of(self.moved(ray)),
        }
    }

    /// The same for the span of the `chosen`.
    #[inline(always)]
    pub(super) fn set_local_rays(&self, rays: &Bundle, chosen: u64, local_rays: &mut Bundle) {
        match self.inverse() {
            None => local_rays.fill(chosen, |index| self.moved(&rays.ray(index))),
            Some(inverse) => local_rays.fill(chosen, |index| inverse.of(self.moved(&rays.ray(index)))),
        }
    }

    /// The position is subtracted first, so that nothing is lost far from the world's origin.
    #[inline(always)]
    fn moved(&self, ray: &Ray) -> Ray {
        Ray { origin: ray.origin - self.position, ..*ray }
    }

    /// There is none if it is only moved.
    #[inline(always)]
    fn inverse(&self) -> Option<Inverse> {
        let Form::Placed(placed, Linear::Regular | Linear::Flattening) = &self.form else { return None };
        let cofactors = cofactors(&placed.linear);
        Some(Inverse { cofactors, determinant: cofactors.x_axis.dot(placed.linear.x_axis) })
    }

    /// A normal in world space, of any length and either sign. Cofactors carry it as the inverse transpose does, and
    /// exist for a flattened mesh too.
    #[inline(always)]
    pub(super) fn world_normal(&self, normal: DVec3) -> DVec3 {
        match &self.form {
            Form::Placed(placed, Linear::Regular | Linear::Flattening) => cofactors(&placed.linear) * normal,
            _ => normal,
        }
    }

    /// Whether a world-space `direction` meets the front of a face whose own normal points to its front.
    pub fn meets_front(&self, normal: DVec3, direction: DVec3) -> bool {
        (self.world_normal(normal).dot(direction) < 0.0) != self.is_mirrored()
    }

    /// Whether its transform mirrors it. One that flattens it does not.
    pub fn is_mirrored(&self) -> bool {
        matches!(&self.form, Form::Placed(placed, Linear::Regular) if placed.linear.determinant() < 0.0)
    }

    /// Where a ray meets the plane that the transform presses a mesh into, if it does so within its range.
    fn through_flattened(&self, placed: &Placed, ray: &Ray) -> Option<Flattened> {
        // Each cofactor column is the cross product of two of the matrix's. The longest is the plane's best normal.
        let cofactors = cofactors(&placed.linear);
        let lost_axis = DVec3::from([0, 1, 2].map(|axis| cofactors.col(axis).length())).max_position();
        let plane_normal = cofactors.col(lost_axis).normalize();
        let origin = ray.origin - self.position;
        let t = -origin.dot(plane_normal) / ray.direction.dot(plane_normal);
        if !(ray.spans(t) && t.is_finite()) {
            return None;
        }

        // With the normal in place of the lost column the matrix has an inverse, which gives one point of the line.
        let mut restored = placed.linear;
        *restored.col_mut(lost_axis) = plane_normal;
        let mut point = restored.inverse() * (origin + ray.direction * t);
        point[lost_axis] = 0.0;

        // The line starts well before the mesh.
        let direction = collapsed_direction(&cofactors, plane_normal * ray.direction.dot(plane_normal).signum());
        let bounds = placed.shape.0.bounds(&DAffine3::IDENTITY);
        let start = point + direction * ((bounds.centre() - point).dot(direction) - 2.0 * bounds.half().length());
        let line =
            Ray { origin: start, direction, near: 0.0, far: f64::INFINITY, hits_insides: false, takes_any_hit: false };
        Some(Flattened { t, line })
    }
}

/// The inverse of a linear transform. The division comes last, so that a ray exactly on a scaled face stays exactly on it.
#[derive(Clone, Copy)]
struct Inverse {
    cofactors: DMat3,
    determinant: f64,
}

impl Inverse {
    #[inline(always)]
    fn of(&self, ray: Ray) -> Ray {
        let origin = self.cofactors.transpose_mul_vec3(ray.origin) / self.determinant;
        Ray { origin, direction: self.cofactors.transpose_mul_vec3(ray.direction) / self.determinant, ..ray }
    }
}

/// Where a ray meets the plane that a mesh is pressed into.
#[derive(Clone, Copy)]
struct Flattened {
    t: f64,
    /// The line of the mesh's own space that is pressed onto that point.
    line: Ray,
}

/// The direction that a matrix of rank 2 takes to zero, from its cofactors: all their rows lie along it. Of its two signs,
/// it has the one that meets the fronts of the same faces as `world_direction` does.
fn collapsed_direction(cofactors: &DMat3, world_direction: DVec3) -> DVec3 {
    cofactors.transpose_mul_vec3(world_direction).normalize()
}

fn check_reach(bounds: Bounds) -> Result<(), Error> {
    if bounds.reach() > MAX_REACH { Err(Error::TooLarge("object")) } else { Ok(()) }
}
