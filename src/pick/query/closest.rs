//! The point of any surface that is closest to a given one.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch};
use glam::{DAffine3, DVec3, DVec4};

use super::{options::Query, search::Found};
use crate::pick::{
    Bounds, Convex, FAR_WALL, Face, Geometry, Hit, NEAR_WALL, Object, ObjectId, Piece, Ray, Real,
    bvh::{Nearness, Surroundings},
    caps::is_cap_face,
    ellipsoid::{Ellipsoid, round_radius},
    geometry::Crossing,
    input,
    polygon::{barycentrics, edges, nearest_on_segment},
};

/// Distances that differ by less than this share are the same but for rounding.
const TIE: f64 = 1e-12;
/// Cosines are compared in steps of this size, so that rounding does not choose between faces of one plane.
const COSINE_STEP: f64 = 1e-6;

/// The point that is searched from. Distances are measured in world units, with it as the origin.
struct Target {
    point: DVec3,
    /// The section plane, relative to the point.
    section: Option<DVec4>,
    best: Option<Hit>,
    /// What is further than this can neither beat the best nor tie with it.
    radius: f64,
}

/// The closest point of one piece.
struct Closest {
    /// From the target to that point.
    offset: DVec3,
    face: u32,
    /// In the object's own space. It points to the front.
    normal: DVec3,
    weights: Option<[f64; 2]>,
}

impl Query<'_> {
    /// The point of any surface that is closest to `point`, as the hit of a ray from `point` straight to it. So its
    /// `t` is the distance, and its normal faces `point`.
    ///
    /// Solids count as their surfaces, and a mask's holes, points and lines are not seen. Under culling, the faces that
    /// turn their backs to `point` are left out. There is none for a point that is not finite.
    pub fn closest_point<T: Real>(&self, point: impl Into<[T; 3]>) -> Option<Hit> {
        let point = input::vector(point.into(), "point").ok()?;
        // The plane is scaled, so that the square of its normal stays in range.
        let section = self.scene.section.map(|plane| plane / plane.truncate().abs().max_element());
        let section = section.map(|plane| plane.truncate().extend(plane.dot(point.extend(1.0))));
        let mut target = Target { point, section, best: None, radius: f64::INFINITY };
        dispatch!(self.scene.level, simd => self.search_around(simd, &mut target));
        self.search_caps(&mut target);
        target.best
    }

    /// They lie in the section, which must not cut them.
    fn search_caps(&self, target: &mut Target) {
        let Some(caps) = self.caps else { return };
        target.section = None;
        for cap in caps.all().iter().filter(|cap| self.accepted(cap.owner.index()).is_some()) {
            let around = target.surroundings(cap.object.world_from_object());
            let radius = target.radius;
            let is_near =
                |bounds: Bounds| bounds.transformed(&around.measured_from_local).gap_from_origin().length() <= radius;
            cap.faces_within(is_near, |face| self.offer(target, &around, cap.owner, &cap.object, &Piece::Face(face)));
        }
    }

    #[inline(always)]
    fn search_around<S: Simd>(&self, simd: S, target: &mut Target) {
        let tree = &self.scene.tree;
        let nearness = Nearness::new(&target.surroundings(DAffine3::IDENTITY), tree.reach());
        for (id, object) in self.endless() {
            let around = target.surroundings(object.world_from_object());
            object.pieces_within(|_| true, |piece| self.offer(target, &around, id, object, &piece));
        }
        tree.walk(
            simd,
            &nearness,
            target.radius,
            &self.scene.slots,
            &mut (),
            #[inline(always)]
            |index, ()| {
                if let Some((id, object)) = self.accepted(index) {
                    let around = target.surroundings(object.world_from_object());
                    object.shape().0.pieces_near(simd, &around, target.radius, &mut |piece| {
                        self.offer(target, &around, id, object, &piece);
                        target.radius
                    });
                }
                target.radius
            },
        );
    }

    fn offer(&self, target: &mut Target, around: &Surroundings, id: ObjectId, object: &Object, piece: &Piece) {
        if let Some(hit) = self.closest_on(target, &around.measured_from_local, id, object, piece)
            && target.best.as_ref().is_none_or(|best| target.prefers(&hit, best))
        {
            target.radius = hit.t * (1.0 + TIE);
            target.best = Some(hit);
        }
    }

    fn closest_on(
        &self,
        target: &Target,
        placement: &DAffine3,
        id: ObjectId,
        object: &Object,
        piece: &Piece,
    ) -> Option<Hit> {
        let Closest { offset, face, normal, weights } = match piece {
            Piece::Face(face) => target.closest_on_face(placement, object, face),
            Piece::Ball { radius } => target.closest_on_ball(placement, *radius),
            Piece::Plane if self.scene.spares(id.index()) => {
                Target { section: None, ..*target }.closest_on_plane(placement)
            }
            Piece::Plane => target.closest_on_plane(placement),
            Piece::Mark(_) => None,
        }?;
        let t = offset.length();
        if t > target.radius {
            return None;
        }
        // A point that lies on the surface counts as in front of it.
        let is_front = offset == DVec3::ZERO || object.meets_front(normal, offset);
        let direction = offset.try_normalize().unwrap_or_else(|| -object.world_normal(normal).normalize());
        let ray = Ray {
            origin: target.point,
            direction,
            near: 0.0,
            far: f64::INFINITY,
            hits_insides: false,
            takes_any_hit: false,
        };
        let crossing = Crossing { t, face, normal, is_front, weights };
        (is_front || !self.drops_back(object, face)).then(|| self.hit(Found { id, object, crossing }, &ray))
    }
}

impl Target {
    fn surroundings(&self, world_from_local: DAffine3) -> Surroundings {
        let translation = world_from_local.translation - self.point;
        Surroundings { measured_from_local: DAffine3 { translation, ..world_from_local }, section: self.section }
    }

    /// Faces that meet at the closest point tie. The one that is most square to the target tells which side that is on.
    fn prefers(&self, hit: &Hit, other: &Hit) -> bool {
        let rank = |hit: &Hit| {
            let cosine = hit.normal.dot((self.point - hit.point).normalize_or_zero());
            (hit.object, Reverse((cosine / COSINE_STEP).round() as i64), hit.face)
        };
        if (hit.t - other.t).abs() > TIE * other.t { hit.t < other.t } else { rank(hit) < rank(other) }
    }

    fn keeps(&self, offset: DVec3) -> bool {
        self.section.is_none_or(|plane| plane.dot(offset.extend(1.0)) >= 0.0)
    }

    /// It is the foot of the perpendicular if that lies within the face, and otherwise on one of its edges.
    fn closest_on_face(&self, placement: &DAffine3, object: &Object, face: &Face) -> Option<Closest> {
        let corners: ArrayVec<DVec3, 4> =
            face.corners.iter().map(|&corner| placement.transform_point3(corner)).collect();
        let triangle = [corners[0], corners[1], corners[2]];
        let normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).try_normalize()?;

        let foot = normal * normal.dot(triangle[0]);
        let is_within = edges(&corners).all(|(a, b)| (b - a).cross(foot - a).dot(normal) >= 0.0) && self.keeps(foot);
        let offset = match self.section {
            _ if is_within => foot,
            None => closest_on_outline(&corners)?,
            Some(plane) => closest_on_outline(&Convex::new(DVec3::ZERO, [plane]).clip(&corners))?,
        };
        if offset.length() > self.radius {
            return None;
        }

        let [_, second, third] = barycentrics(triangle, offset).map(|weight| weight.clamp(0.0, 1.0));
        let weights = object.shape().as_mesh().filter(|_| !is_cap_face(face.number)).map(|_| [second, third]);
        Some(Closest { offset, face: face.number, normal: face.normal(), weights })
    }

    /// If the section cuts away the closest point of the whole ball, it is on the cut's rim or on the far side.
    fn closest_on_ball(&self, placement: &DAffine3, radius: f64) -> Option<Closest> {
        let centre = placement.translation;
        let axes = DVec3::AXES.map(|axis| placement.transform_vector3(axis * radius));
        let ellipsoid = || Ellipsoid::new(axes, -centre);
        let mut offset = match round_radius(axes) {
            Some(radius) => centre - centre.normalize_or(DVec3::NEG_X) * radius,
            None => centre + ellipsoid().closest_point(),
        };
        if let Some(plane) = self.section.filter(|_| !self.keeps(offset)) {
            let on_far_side =
                ellipsoid().second_closest_point().map(|point| centre + point).filter(|&it| self.keeps(it));
            let on_rim = closest_on_rim(placement, radius, plane);
            offset = on_far_side.into_iter().chain(on_rim).min_by(|a, b| a.length().total_cmp(&b.length()))?;
        }
        let local_from_measured = placement.inverse();
        let is_outside = local_from_measured.translation.length() >= radius;
        let face = if is_outside { NEAR_WALL } else { FAR_WALL };
        Some(Closest { offset, face, normal: local_from_measured.transform_point3(offset), weights: None })
    }

    /// If the section cuts away the foot of the perpendicular, that slides along the plane to the cut.
    fn closest_on_plane(&self, placement: &DAffine3) -> Option<Closest> {
        let normal = placement.matrix3.z_axis.cross(placement.matrix3.x_axis).normalize();
        let mut offset = normal * normal.dot(placement.translation);
        if let Some(plane) = self.section.filter(|_| !self.keeps(offset)) {
            let uphill = plane.truncate().reject_from_normalized(normal);
            offset -= uphill * (plane.dot(offset.extend(1.0)) / uphill.length_squared());
        }
        offset.is_finite().then_some(Closest { offset, face: 0, normal: DVec3::Y, weights: None })
    }
}

fn closest_on_outline(corners: &[DVec3]) -> Option<DVec3> {
    let on_edges = edges(corners).map(|(a, b)| nearest_on_segment(a, b));
    on_edges.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
}

/// The point nearest to the origin of the circle in which `plane` cuts a placed ball. There is none if it misses.
fn closest_on_rim(placement: &DAffine3, radius: f64, plane: DVec4) -> Option<DVec3> {
    // In the ball's own space, the circle lies about the foot of the perpendicular from its centre.
    let normal = placement.matrix3.transpose_mul_vec3(plane.truncate());
    let foot = normal * (-plane.dot(placement.translation.extend(1.0)) / normal.length_squared());
    if foot.length() >= radius {
        return None;
    }
    let rim_radius = (radius * radius - foot.length_squared()).sqrt();
    let (u, v) = normal.normalize().any_orthonormal_pair();

    let centre = placement.transform_point3(foot);
    let axes = [u, v].map(|axis| placement.transform_vector3(axis * rim_radius));
    Some(centre + Ellipsoid::new(axes, -centre).closest_point())
}
