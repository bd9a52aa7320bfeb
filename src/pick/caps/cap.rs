//! The caps of one object.

use std::{f64::consts::PI, sync::LazyLock};

use glam::{DAffine3, DMat3, DVec2, DVec3, DVec4};

use super::{
    fill::{self, Region},
    rim::{self, Segment},
};
use crate::pick::{Bounds, Face, Geometry, Object, ObjectId, Piece, Shape};

/// The faces of an object's caps are numbered from here, above all of its own.
const FIRST_FACE: u32 = 1 << 31;
/// A corner lies in the plane if it is off by less than this share of its object's size. A face that the plane is laid
/// on is flat only to a few roundings of f32.
const IN_PLANE: f64 = 4.0 * f32::EPSILON as f64;
/// The same as a share of its distance from the world's origin, where f64 rounds the plane.
const IN_PLANE_FAR_OFF: f64 = 8.0 * f64::EPSILON;
/// With this many sides, a ball's cap stands out from its rim by at most 2 × 10⁻⁵ of the rim's radius.
const DISC_SIDES: u32 = 512;

/// A polygon around the unit circle, so that no ray slips in between it and a ball's rim.
static DISC: LazyLock<Shape> = LazyLock::new(|| {
    let half_step = PI / f64::from(DISC_SIDES);
    let corner = |number: u32| DVec2::from_angle(2.0 * half_step * f64::from(number)) / half_step.cos();
    let regions = fill::regions(vec![(0..DISC_SIDES).map(corner).collect()]);
    mesh_of(&regions[0]).expect("a disc is finite")
});

/// One connected piece of an object's cross-section.
pub(crate) struct Cap {
    pub owner: ObjectId,
    /// A mesh in its own plane z = 0. Its front faces what is cut away.
    pub object: Object,
    /// The number of its first triangle among the faces of its owner.
    pub(super) first_face: u32,
}

pub(crate) fn is_cap_face(face: u32) -> bool {
    face >= FIRST_FACE
}

impl Cap {
    /// Those that close an object where `plane` cuts it. The plane's normal has length 1.
    pub(super) fn all_of(owner: ObjectId, object: &Object, plane: DVec4) -> Vec<Self> {
        let cut = Cut::new(object, plane);
        let meshes = match object.ball_radius() {
            Some(radius) => Vec::from_iter(cut.of_ball(radius)),
            None => cut.of_faces(),
        };
        let mut caps = Vec::new();
        let mut first_face = FIRST_FACE;
        for object in meshes {
            let count = object.shape().indices().len() as u32;
            caps.push(Self { owner, object, first_face });
            first_face += count;
        }
        caps
    }

    /// [`Object::pieces_within`], with the faces numbered as hits on it are.
    pub fn faces_within(&self, wanted: impl FnMut(Bounds) -> bool, mut each: impl FnMut(Face)) {
        self.object.pieces_within(wanted, |piece| {
            if let Piece::Face(face) = piece {
                each(Face { number: self.first_face + face.number, ..face });
            }
        });
    }
}

/// An object in a space whose plane z = 0 is the section, with z towards what is cut away. The origin lies near the
/// object, so that nothing is lost far from the world's.
struct Cut<'a> {
    object: &'a Object,
    world_from_cut: DAffine3,
    cut_from_object: DAffine3,
}

impl<'a> Cut<'a> {
    fn new(object: &'a Object, plane: DVec4) -> Self {
        let outwards = -plane.truncate();
        let right = outwards.any_orthonormal_vector();
        let axes = DMat3::from_cols(right, outwards.cross(right), outwards);
        let middle = object.loose_bounds().centre();
        let origin = middle + outwards * plane.dot(middle.extend(1.0));

        let DAffine3 { matrix3, translation } = object.world_from_object();
        let cut_from_object =
            DAffine3::from_mat3_translation(axes.transpose() * matrix3, axes.transpose_mul_vec3(translation - origin));
        Self { object, world_from_cut: DAffine3::from_mat3_translation(axes, origin), cut_from_object }
    }

    /// The plane meets a ball in a circle of its own space, about the foot of the perpendicular from its centre.
    fn of_ball(&self, radius: f64) -> Option<Object> {
        let DAffine3 { matrix3, translation } = self.cut_from_object;
        let uphill = matrix3.row(2);
        let foot = uphill * (-translation.z / uphill.length_squared());
        let rim_radius = Some(radius * radius - foot.length_squared()).filter(|&square| square > 0.0)?.sqrt();

        let (first, second) = uphill.normalize().any_orthonormal_pair();
        let [right, up] = [first, second].map(|axis| (matrix3 * axis * rim_radius).with_z(0.0));
        let axes = DMat3::from_cols(right, up * right.cross(up).z.signum(), DVec3::Z);
        let centre = self.cut_from_object.transform_point3(foot).with_z(0.0);
        Object::new(DISC.clone(), self.world_from_cut * DAffine3::from_mat3_translation(axes, centre)).ok()
    }

    fn of_faces(&self) -> Vec<Object> {
        let segments = self.segments();
        if segments.is_empty() || !self.is_closed() {
            return Vec::new();
        }
        let placed = |region: &Region| {
            let cut_from_region = DAffine3::from_translation(region.centre.extend(0.0));
            Object::new(mesh_of(region)?, self.world_from_cut * cut_from_region).ok()
        };
        fill::regions(rim::loops(segments)).iter().filter_map(placed).collect()
    }

    /// Of the shapes that have faces, only a mesh can be open, by its edges or by a mask.
    fn is_closed(&self) -> bool {
        self.object.shape().as_mesh().is_none_or(|mesh| !mesh.has_holes() && mesh.is_solid_body())
    }

    fn segments(&self) -> Vec<Segment> {
        if self.object.shape().as_marks().is_some() {
            return Vec::new();
        }
        let tolerance = self.tolerance();
        let may_be_cut = |bounds: Bounds| {
            let bounds = bounds.transformed(&self.cut_from_object);
            bounds.min.z <= 0.0 && bounds.max.z >= -2.0 * tolerance
        };
        let mut segments = Vec::new();
        self.object.pieces_within(may_be_cut, |piece| {
            if let Piece::Face(Face { mut corners, .. }) = piece {
                corners.iter_mut().for_each(|corner| *corner = self.cut_from_object.transform_point3(*corner));
                segments.extend(Segment::across(&corners, tolerance));
            }
        });
        segments
    }

    /// How far off the plane a corner may be that is meant to lie in it. A mesh is rounded island by island.
    fn tolerance(&self) -> f64 {
        let shape = self.object.shape();
        let size_of = |bounds: Bounds| bounds.transformed(&self.cut_from_object).half().length();
        let size = match shape.as_mesh() {
            Some(mesh) => mesh.islands().iter().map(|island| size_of(island.bounds())).fold(0.0, f64::max),
            None => size_of(shape.0.bounds(&DAffine3::IDENTITY)),
        };
        IN_PLANE * size + IN_PLANE_FAR_OFF * self.world_from_cut.translation.length()
    }
}

fn mesh_of(region: &Region) -> Option<Shape> {
    let positions: Vec<[f64; 3]> = region.points.iter().map(|point| point.extend(0.0).into()).collect();
    Shape::mesh(&positions, &region.triangles).ok().filter(|_| !region.triangles.is_empty())
}
