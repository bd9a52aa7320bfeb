//! A shape placed in the world, and the way of a ray into its space and of a normal back out.

use std::borrow::Cow;

use fearless_simd::Simd;
use glam::{DAffine3, DMat3, DVec3};

use super::{
    Error, Ray, Shape,
    bounds::{Bounds, MAX_REACH},
    bvh::Watcher,
    hit::Contact,
    mask::Cover,
    mesh::Mesh,
    shape::Kind,
    solid,
};

/// Columns that span less than this share of the volume of their lengths are coplanar but for rounding.
const COPLANAR: f64 = 64.0 * f64::EPSILON;

/// The corners of each face of a box, as [`Bounds::corners`] numbers them, in the order that hits number the faces.
const BOX_FACES: [[usize; 4]; 6] = [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];

#[derive(Clone)]
pub(crate) struct Object {
    position: DVec3,
    form: Form,
}

#[derive(Clone)]
enum Form {
    /// A sphere that is only moved, by its radius. Scenes of particles need nothing more.
    Ball(f64),
    Placed(Box<Placed>, Linear),
}

/// The inverse is not stored: working it out is cheaper than fetching it.
#[derive(Clone)]
struct Placed {
    linear: DMat3,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Linear {
    Identity,
    Regular,
    /// Of rank 2, so that it presses a mesh into a plane.
    Flattening,
}

impl Object {
    pub fn new(shape: Shape, world_from_object: DAffine3) -> Result<Self, Error> {
        let DAffine3 { matrix3: linear, translation: position } = world_from_object;
        let kind = match shape.0 {
            _ if linear == DMat3::IDENTITY => Linear::Identity,
            _ if has_inverse(&linear) => Linear::Regular,
            Kind::Mesh(_) if spans_plane(&linear) => Linear::Flattening,
            _ => return Err(Error::Singular("transform")),
        };
        let form = match shape.0 {
            Kind::Sphere { radius } if kind == Linear::Identity => Form::Ball(radius),
            _ => Form::Placed(Box::new(Placed { linear, shape }), kind),
        };
        let object = Self { position, form };
        if object.loose_bounds().reach() > MAX_REACH { Err(Error::TooLarge("object")) } else { Ok(object) }
    }

    pub fn shape(&self) -> Cow<'_, Shape> {
        match &self.form {
            &Form::Ball(radius) => Cow::Owned(Shape(Kind::Sphere { radius })),
            Form::Placed(placed, _) => Cow::Borrowed(&placed.shape),
        }
    }

    pub fn world_from_object(&self) -> DAffine3 {
        let matrix3 = if let Form::Placed(placed, _) = &self.form { placed.linear } else { DMat3::IDENTITY };
        DAffine3 { matrix3, translation: self.position }
    }

    pub fn is_plane(&self) -> bool {
        matches!(self.shape().0, Kind::Plane)
    }

    /// Holds the object, and is tight but for a turned mesh. Empty for a plane.
    pub fn loose_bounds(&self) -> Bounds {
        let world_from_object = self.world_from_object();
        match &self.shape().0 {
            Kind::Sphere { radius } => {
                let rows = [0, 1, 2].map(|axis| world_from_object.matrix3.row(axis).length());
                Bounds::around(self.position, DVec3::from(rows) * radius)
            }
            &Kind::Cuboid { half } => Bounds::around(DVec3::ZERO, half).transformed(&world_from_object),
            Kind::Plane => Bounds::EMPTY,
            Kind::Mesh(mesh) => {
                let world_from_stored = world_from_object * DAffine3::from_translation(mesh.offset);
                let pieces = mesh.tree.top().map(|piece| Bounds::from(piece).transformed(&world_from_stored));
                pieces.fold(Bounds::EMPTY, Bounds::union)
            }
        }
    }

    /// The point of its own space that its vertices are stored relative to.
    pub fn pivot(&self) -> DVec3 {
        self.shape().as_mesh().map_or(DVec3::ZERO, |mesh| mesh.offset)
    }

    /// Gives `each` the number and the corners of the flat faces, except for groups of them whose bounds `wanted`
    /// refuses. Both are in the object's own space.
    pub fn faces_within(&self, mut wanted: impl FnMut(Bounds) -> bool, mut each: impl FnMut(u32, &[DVec3])) {
        match &self.shape().0 {
            &Kind::Cuboid { half } => {
                let corners = Bounds::around(DVec3::ZERO, half).corners();
                (0..).zip(BOX_FACES).for_each(|(number, face)| each(number, &face.map(|corner| corners[corner])));
            }
            Kind::Mesh(mesh) => {
                let mut enter = |(), aabb| wanted(Bounds::from(aabb).moved(mesh.offset)).then_some(());
                mesh.tree.descend((), &mut enter, &mut |(), block| {
                    let triangles = mesh.blocks[block].numbers.into_iter().filter(|&number| number != u32::MAX);
                    triangles.for_each(|triangle| each(triangle, &mesh.corners(triangle as usize)));
                });
            }
            Kind::Sphere { .. } | Kind::Plane => {}
        }
    }

    /// How its mask, if it has one, covers a convex region of a face. The outline is in barycentrics.
    pub fn cover(&self, face: u32, outline: impl Iterator<Item = [f64; 3]>) -> Cover {
        match self.shape().as_mesh().and_then(|mesh| mesh.mask.as_ref()) {
            Some(mask) => mask.cover(face as usize, &Vec::from_iter(outline)),
            None => Cover::Solid,
        }
    }

    /// The first hit within the ray's range.
    #[inline(always)]
    pub(super) fn cast<S: Simd>(&self, simd: S, ray: &Ray, watcher: &mut impl Watcher) -> Option<Contact> {
        let (placed, kind) = match &self.form {
            &Form::Ball(radius) => return solid::sphere(&Ray { origin: ray.origin - self.position, ..*ray }, radius),
            Form::Placed(placed, kind) => (placed, *kind),
        };
        let mut flat_t = None;
        let local = match &placed.shape.0 {
            Kind::Mesh(mesh) if kind == Linear::Flattening => {
                let (t, local) = self.through_flattened(&placed.linear, mesh, ray)?;
                flat_t = Some(t);
                local
            }
            _ => self.local_ray(ray),
        };
        match &placed.shape.0 {
            &Kind::Sphere { radius } => solid::sphere(&local, radius),
            &Kind::Cuboid { half } => solid::cuboid(&local, half),
            Kind::Plane => solid::plane(&local),
            Kind::Mesh(mesh) => {
                watcher.space(|| self.world_from_object() * DAffine3::from_translation(mesh.offset));
                let contact = mesh.cast(simd, &local, watcher);
                watcher.space(|| DAffine3::IDENTITY);
                contact.map(|contact| Contact { t: flat_t.unwrap_or(contact.t), ..contact })
            }
        }
    }

    /// The mesh, if rays can be taken into its space by [`Self::local_ray`].
    #[inline(always)]
    pub(super) fn regular_mesh(&self) -> Option<&Mesh> {
        match &self.form {
            Form::Placed(placed, Linear::Identity | Linear::Regular) => placed.shape.as_mesh().map(|mesh| &**mesh),
            _ => None,
        }
    }

    /// The position is subtracted first, so that nothing is lost far from the world's origin. The division
    /// comes last, so that a ray exactly on a scaled face stays exactly on it.
    #[inline(always)]
    pub(crate) fn local_ray(&self, ray: &Ray) -> Ray {
        let origin = ray.origin - self.position;
        match &self.form {
            Form::Placed(placed, Linear::Regular | Linear::Flattening) => {
                let cofactors = cofactors(&placed.linear);
                let determinant = cofactors.x_axis.dot(placed.linear.x_axis);
                let origin = cofactors.transpose_mul_vec3(origin) / determinant;
                Ray { origin, direction: cofactors.transpose_mul_vec3(ray.direction) / determinant, ..*ray }
            }
            _ => Ray { origin, ..*ray },
        }
    }

    /// Where `ray` meets the plane that a mesh is pressed into, and the line of the mesh's own space that
    /// is pressed onto that point.
    #[cold]
    fn through_flattened(&self, linear: &DMat3, mesh: &Mesh, ray: &Ray) -> Option<(f64, Ray)> {
        let cofactors = cofactors(linear);
        let lost = DVec3::from([0, 1, 2].map(|axis| cofactors.col(axis).length())).max_position();
        let normal = cofactors.col(lost).normalize();
        let origin = ray.origin - self.position;
        let t = -origin.dot(normal) / ray.direction.dot(normal);
        let mut restored = *linear;
        *restored.col_mut(lost) = normal;
        let mut point = restored.inverse() * (origin + ray.direction * t);
        point[lost] = 0.0;
        let direction = cofactors.transpose_mul_vec3(normal).normalize();
        let lead = 2.0 * f64::from(mesh.tree.reach()) - (mesh.offset - point).dot(direction);
        let line = Ray { origin: point - direction * lead, direction, near: 0.0, far: f64::INFINITY, solid: false };
        (ray.spans(t) && t.is_finite()).then_some((t, line))
    }

    /// Cofactors carry a normal as the inverse transpose does, and exist for a flattened mesh too.
    #[inline(always)]
    pub(super) fn world_normal(&self, normal: DVec3) -> DVec3 {
        match &self.form {
            Form::Placed(placed, Linear::Regular | Linear::Flattening) => cofactors(&placed.linear) * normal,
            _ => normal,
        }
    }
}

#[inline(always)]
fn cofactors(m: &DMat3) -> DMat3 {
    DMat3::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis))
}

pub(super) fn has_inverse(m: &DMat3) -> bool {
    let determinant = m.determinant();
    determinant.is_normal() && determinant.abs() > COPLANAR * m.x_axis.length() * m.y_axis.length() * m.z_axis.length()
}

fn spans_plane(m: &DMat3) -> bool {
    let pairs = [(m.x_axis, m.y_axis), (m.y_axis, m.z_axis), (m.z_axis, m.x_axis)];
    pairs.iter().any(|(a, b)| a.cross(*b).length() > COPLANAR * a.length() * b.length())
}
