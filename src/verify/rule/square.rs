//! The square about a pixel's centre, and the thin frustum that it sweeps through the scene.
//!
//! Geometry is taken into the pixel's own space (see [`View::pixel_from_offset`]), where the centre ray is the z axis
//! and z is the distance along it.

use std::f64::consts::SQRT_2;

use glam::{DAffine3, DVec2, DVec3, DVec4};

use crate::{
    pick::{Bounds, Convex, Query, Ray, View},
    verify::{
        interval::Interval,
        tolerance::{HALF_SQUARE, RELATIVE, ROUNDING},
    },
};

/// The corners of the square, in order around it, in units of [`HALF_SQUARE`].
const CORNERS: [DVec2; 4] =
    [DVec2::new(-1.0, -1.0), DVec2::new(1.0, -1.0), DVec2::new(1.0, 1.0), DVec2::new(-1.0, 1.0)];

/// An object's pivot lies within about four radii of the middle of its bounds. The way from the eye to the pivot and
/// on to a vertex is therefore at most this many radii longer than the way to that middle.
const PIVOT_DETOUR: f64 = 10.0;

pub(super) struct Square<'a> {
    pub query: &'a Query<'a>,
    pub view: &'a View,
    pub centre: DVec2,
    pub corners: [DVec2; 4],
    pixel_from_offset: DAffine3,
    /// How far each coordinate of the pixel's space can change over one world unit.
    gradients: DVec3,
    /// The distances that the clip planes and the section keep along every ray of the square, and along some ray.
    pub surely_kept: Interval,
    pub possibly_kept: Interval,
}

impl<'a> Square<'a> {
    pub fn new(query: &'a Query<'a>, view: &'a View, centre: DVec2) -> Self {
        Self::keeping(query, view, centre, |ray| query.scene.sectioned(ray))
    }

    /// The same square, for an object that the section spares.
    pub fn without_section(&self) -> Self {
        Self::keeping(self.query, self.view, self.centre, |ray| ray)
    }

    /// `kept_of` gives the part of a pixel's ray that counts.
    fn keeping(query: &'a Query<'a>, view: &'a View, centre: DVec2, kept_of: impl Fn(Ray) -> Ray) -> Self {
        let pixel_from_offset = view.pixel_from_offset(centre);
        let mut square = Self {
            query,
            view,
            centre,
            corners: CORNERS.map(|corner| centre + HALF_SQUARE * corner),
            pixel_from_offset,
            gradients: [0, 1, 2].map(|axis| pixel_from_offset.matrix3.row(axis).length()).into(),
            surely_kept: Interval::ALL,
            possibly_kept: Interval::EMPTY,
        };
        for corner in square.corners {
            let ray = kept_of(view.ray_through(corner));
            let kept = Interval { near: square.distance_at(&ray, ray.near), far: square.distance_at(&ray, ray.far) };
            square.surely_kept = square.surely_kept.intersection(kept.widened_by_share(-RELATIVE));
            square.possibly_kept = square.possibly_kept.hull(kept.widened_by_share(RELATIVE));
        }
        square
    }

    /// The distance of the point at `t` along any ray of the square.
    pub fn distance_at(&self, ray: &Ray, t: f64) -> f64 {
        t * self.pixel_from_offset.matrix3.row(2).dot(ray.direction)
    }

    /// The eye is subtracted first, so that nothing is lost far from the world's origin.
    pub fn pixel_from(&self, world_from_local: DAffine3) -> DAffine3 {
        self.pixel_from_offset
            * DAffine3 { translation: world_from_local.translation - self.view.eye(), ..world_from_local }
    }

    /// How far a point may move along each axis of the pixel's space, if it moves by `rounding` in the world.
    pub fn margin(&self, rounding: f64) -> DVec3 {
        self.gradients * rounding
    }

    /// A point's homogeneous place on the screen, in pixels from the centre.
    pub fn on_screen(&self, point: DVec3) -> DVec3 {
        if self.view.is_perspective() { point } else { point.with_z(1.0) }
    }

    /// How far f32 may move a vertex within `bounds`, in world units. A renderer adds its offset from `pivot` to the
    /// pivot's offset from the eye, and rounds in proportion to both. So a face is judged by its own corners, and not by
    /// what else its mesh holds.
    pub fn rounding_within(&self, world_from_object: &DAffine3, bounds: Bounds, pivot: DVec3) -> f64 {
        let pivot_distance = world_from_object.transform_point3(pivot).distance(self.view.eye());
        let offset = (bounds.max - pivot).max(pivot - bounds.min);
        ROUNDING * (pivot_distance + (world_from_object.matrix3.abs() * offset).length())
    }

    /// The four sides of the frustum, moved out by `rounding` world units.
    pub fn frustum(&self, rounding: f64) -> Convex {
        let margin = self.margin(rounding);
        let half_width = if self.view.is_perspective() { DVec4::Z } else { DVec4::W } * HALF_SQUARE;
        let side = |inwards: DVec3| inwards.extend(inwards.abs().dot(margin)) + half_width;
        Convex::new(DVec3::ZERO, [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y].map(side))
    }

    /// Whether a box in the pixel's space may come within `rounding` world units of the frustum.
    pub fn may_reach(&self, bounds: Bounds, rounding: f64) -> bool {
        let distances = Interval { near: bounds.min.z, far: bounds.max.z }.widened(self.margin(rounding).z);
        self.comes_within(HALF_SQUARE, bounds, rounding) && distances.overlaps(self.possibly_kept)
    }

    /// Whether marks in such a box may reach the square, if they are drawn `half` pixels to each side. A pixel to spare
    /// covers the square's diagonal.
    pub fn may_be_drawn_within(&self, half: f64, bounds: Bounds, rounding: f64) -> bool {
        self.comes_within(half + 1.0, bounds, SQRT_2 * rounding)
    }

    fn comes_within(&self, pixels: f64, bounds: Bounds, rounding: f64) -> bool {
        let margin = self.margin(rounding);
        let gap = bounds.gap_from_origin() - margin;
        gap.x.max(gap.y) <= pixels * self.on_screen(bounds.max + margin).z
    }

    /// The indices of the objects that may reach into the frustum.
    pub fn objects(&self) -> Vec<usize> {
        let pixel_from_world = self.pixel_from(DAffine3::IDENTITY);
        let may_reach = |bounds: Bounds| {
            let reach = bounds.centre().distance(self.view.eye()) + PIVOT_DETOUR * bounds.half().length();
            let bounds = bounds.transformed(&pixel_from_world);
            match self.query.scene.has_marks() {
                true => self.may_be_drawn_within(self.query.sizes.greatest_half(), bounds, ROUNDING * reach),
                false => self.may_reach(bounds, ROUNDING * reach),
            }
        };
        self.query.scene.objects_within(may_reach)
    }

    /// The distances that a plane has within the square, if it may be moved by `rounding` world units. The normal
    /// and the point are in the pixel's space.
    pub fn plane_distances(&self, normal: DVec3, point: DVec3, rounding: f64) -> Interval {
        let normal = normal * normal.z.signum();
        let shift = rounding * self.pixel_from_offset.matrix3.transpose_mul_vec3(normal).length();
        let height = Interval::at(normal.dot(point)).widened(shift);
        // A ray meets the plane at `height / normal.z`. Across the square one of the two changes by this much.
        let tilt = HALF_SQUARE * (normal.x.abs() + normal.y.abs());
        if !self.view.is_perspective() {
            return if normal.z == 0.0 { Interval::ALL } else { height.widened(tilt).scaled(normal.z.recip()) };
        }
        if tilt < normal.z {
            return height.scaled((normal.z - tilt).recip()).hull(height.scaled((normal.z + tilt).recip()));
        }
        // The plane's horizon crosses the square.
        let least_height = height.near.max(-height.far).max(0.0);
        Interval { near: least_height / (normal.z + tilt), far: f64::INFINITY }
    }
}
