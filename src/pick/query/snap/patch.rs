//! A flat piece of a surface in world space, with how well its place is known.

use glam::{DAffine3, DVec3, DVec4};

use crate::pick::{Bounds, Convex, Face, ObjectId, edges, polygon::Polygon};

/// Faces that bend by less than this many radians continue each other.
pub(super) const LEAST_BEND: f64 = 1e-3;
/// How far storing a vertex as f32 may have moved it, as a share of its distance from its pivot.
const VERTEX_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
/// The same for writing it with six digits.
const TEXT_ROUNDING: f64 = 1e-5;
/// How far a few steps of arithmetic may move a point, as a share of its distance from the world's origin.
const WORLD_ROUNDING: f64 = 16.0 * f64::EPSILON;
/// The same for a point that is worked out on a plane or a ball, as a share of its square's size.
const SQUARE_ROUNDING: f64 = 1e-11;

/// The ends of a straight stretch.
pub(super) type Segment = [DVec3; 2];

/// A convex polygon.
pub(super) struct Patch {
    pub object: ObjectId,
    /// They run counter-clockwise about the normal.
    pub corners: Polygon,
    pub bounds: Bounds,
    /// It has length 1.
    pub normal: DVec3,
    /// How many radians rounding may have turned the normal by.
    pub tilt: f64,
    /// Points that are this near are the same to it.
    pub slack: f64,
    /// Whether it stands for a surface that goes on beyond its sides.
    pub is_endless: bool,
    /// The side that the section has given it.
    cut: Option<Segment>,
}

impl Patch {
    /// There is none for a face with no area.
    pub fn of_face(object: ObjectId, face: &Face, world_from_object: &DAffine3) -> Option<Self> {
        let corners: Polygon = face.corners.iter().map(|&corner| world_from_object.transform_point3(corner)).collect();
        let bounds = Bounds::of(corners.iter().copied());
        let across = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let normal = across.try_normalize()?;
        let longest_side = edges(&corners).map(|(start, end)| start.distance_squared(end)).fold(0.0, f64::max).sqrt();
        let width = across.length() / longest_side;

        let stored_reach = Bounds::of(face.corners.iter().map(|&corner| corner - face.pivot)).reach();
        let reach = (world_from_object.matrix3.abs() * DVec3::splat(stored_reach)).max_element();
        let rounding = VERTEX_ROUNDING * reach + WORLD_ROUNDING * bounds.reach();
        // A narrow face shows that its file has more digits, so no more is allowed than would leave it flat.
        let slack = rounding + (TEXT_ROUNDING * reach).min(LEAST_BEND * width);
        Some(Self { object, corners, bounds, normal, tilt: rounding / width, slack, is_endless: false, cut: None })
    }

    /// A square that stands for a plane, or for a ball where it touches it.
    pub fn square(object: ObjectId, centre: DVec3, normal: DVec3, half_side: f64) -> Self {
        let right = normal.any_orthonormal_vector() * half_side;
        let up = normal.cross(right);
        let corners: Polygon =
            [right + up, up - right, -right - up, right - up].iter().map(|&it| centre + it).collect();
        let bounds = Bounds::of(corners.iter().copied());
        let slack = SQUARE_ROUNDING * half_side + WORLD_ROUNDING * bounds.reach();
        Self { object, corners, bounds, normal, tilt: 0.0, slack, is_endless: true, cut: None }
    }

    /// What is kept by a section whose normal has length 1. A patch that lies in it is kept whole.
    pub fn sectioned(self, section: Option<DVec4>) -> Option<Self> {
        let Some(plane) = section else { return Some(self) };
        let height = |point: DVec3| plane.dot(point.extend(1.0));
        if self.corners.iter().all(|&corner| height(corner) >= -self.slack) {
            return Some(self);
        }
        if self.corners.iter().all(|&corner| height(corner) <= self.slack) {
            return None;
        }
        let cut = self.crossing(height);
        let corners = Convex::new(DVec3::ZERO, [plane]).clip(&self.corners);
        Some(Self { bounds: Bounds::of(corners.iter().copied()), corners, cut, ..self })
    }

    /// The sides at which it really ends.
    pub fn sides(&self) -> impl Iterator<Item = Segment> {
        let outline = if self.is_endless { &[] } else { &self.corners[..] };
        let cut = self.cut.filter(|_| self.is_endless);
        edges(outline).map(Segment::from).chain(cut).filter(|[start, end]| start != end)
    }

    /// For each side, a point of it and the direction from there into the patch.
    pub fn borders(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        // A side that is shorter than the slack has no direction to speak of.
        let sides = edges(&self.corners).filter(|(start, end)| start.distance_squared(*end) > self.slack * self.slack);
        sides.map(|(start, end)| (start, self.normal.cross(end - start).normalize()))
    }

    /// Whether a point lies on it, or no further off than `gap`.
    pub fn touches(&self, point: DVec3, gap: f64) -> bool {
        self.height(point).abs() <= gap
            && Bounds { min: self.bounds.min - gap, max: self.bounds.max + gap }.contains(point)
            && self.borders().all(|(start, inwards)| inwards.dot(point - start) >= -gap)
    }

    pub fn is_parallel_to(&self, other: &Self) -> bool {
        self.normal.cross(other.normal).length() <= LEAST_BEND + self.tilt + other.tilt
    }

    /// Where it passes through another patch.
    pub fn meeting(&self, other: &Self) -> Option<Segment> {
        if self.is_parallel_to(other) {
            return None;
        }
        let mut ends = self.crossing(|point| other.height(point))?;
        for (start, inwards) in other.borders() {
            let [from, to] = ends.map(|end| inwards.dot(end - start));
            let crossing = || ends[0].lerp(ends[1], (from / (from - to)).clamp(0.0, 1.0));
            match (from < -other.slack, to < -other.slack) {
                (true, true) => return None,
                (true, false) => ends[0] = crossing(),
                (false, true) => ends[1] = crossing(),
                (false, false) => {}
            }
        }
        (ends[0] != ends[1]).then_some(ends)
    }

    /// Where a segment passes through it.
    pub fn piercing(&self, [start, end]: Segment) -> Option<DVec3> {
        let point = zero_between(start, end, |point| self.height(point))?;
        self.touches(point, self.slack).then_some(point)
    }

    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// Where the height above some plane changes its sign.
    fn crossing(&self, height: impl Fn(DVec3) -> f64) -> Option<Segment> {
        let mut zeros = edges(&self.corners).filter_map(|(start, end)| zero_between(start, end, &height));
        Some([zeros.next()?, zeros.next()?])
    }
}

fn zero_between(start: DVec3, end: DVec3, height: impl Fn(DVec3) -> f64) -> Option<DVec3> {
    let [from, to] = [start, end].map(height);
    ((from < 0.0) != (to < 0.0)).then(|| start.lerp(end, from / (from - to)))
}
