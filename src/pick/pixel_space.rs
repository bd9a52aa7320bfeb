//! The rule by which a point or a line covers a pixel. `points_and_lines.wgsl` is its twin.
//!
//! A point covers the pixel centres in a square about it, at its own depth. A segment is first cut by the clip planes
//! and the section. It then covers the centres within half its width, each at the depth of its point that is drawn nearest.

use glam::{DAffine3, DVec2, DVec3, DVec4};

use super::{Convex, Mark, MarkSizes, Primitive, Ray, Scene, View, polygon::nearest_share, scene::DRAWN_SECTION_SLACK};

/// A grid seen head on has borders that run exactly through pixel centres. Marks are moved by this many pixels to the
/// right and up, so that rounding does not decide those, and each mark is just as wide as it should be.
pub(super) const TIE_BREAK: f64 = 1.0 / 512.0;
/// A segment that is drawn shorter than this many pixels has no direction to speak of, and shows its nearer end.
pub(crate) const END_ON: f64 = 1.0 / 64.0;

/// See [`View::pixel_from_offset`]. In it, z is the distance along the pixel's ray.
pub(crate) struct PixelSpace {
    pub ray: Ray,
    pub is_perspective: bool,
    pixel_from_offset: DAffine3,
    eye: DVec3,
    /// It gives a point's height over the section plane, in world units.
    section: Option<DVec4>,
}

/// What some planes leave of a mark, as it is drawn.
pub(crate) struct OnScreen {
    /// In pixels from the pixel's centre, to the right and up.
    pub ends: [DVec2; 2],
    /// The same ends in the pixel's space, and what those were divided by.
    points: [DVec3; 2],
    divisors: [f64; 2],
    /// How far along the whole mark they lie.
    shares: [f64; 2],
}

/// Where a mark covers a pixel.
pub(super) struct Covering {
    pub t: f64,
    /// Of the way from the mark's start to its end.
    pub share: f64,
}

impl PixelSpace {
    pub fn new(scene: &Scene, view: &View, pixel: DVec2) -> Self {
        let pixel_from_offset = view.pixel_from_offset(pixel);
        let in_this_space = |plane: DVec4| {
            let plane = plane / plane.truncate().length();
            let offset_from_pixel = pixel_from_offset.inverse();
            let eye_height = plane.dot(view.eye().extend(1.0));
            let normal = offset_from_pixel.matrix3.transpose_mul_vec3(plane.truncate());
            let slack = DVec4::new(0.0, 0.0, 1.0, eye_height.abs()) * DRAWN_SECTION_SLACK;
            normal.extend(eye_height + plane.truncate().dot(offset_from_pixel.translation)) + slack
        };
        Self {
            ray: view.ray_through(pixel),
            is_perspective: view.is_perspective(),
            pixel_from_offset,
            eye: view.eye(),
            section: scene.section.map(in_this_space),
        }
    }

    /// The eye is subtracted first, so that nothing is lost far from the world's origin.
    pub fn pixel_from(&self, world_from_local: DAffine3) -> DAffine3 {
        self.pixel_from_offset * DAffine3 { translation: world_from_local.translation - self.eye, ..world_from_local }
    }

    /// What the clip planes and the section keep, once each is moved outwards by a `share` of the distance and by
    /// `margin` world units. Negative values move them inwards.
    pub fn kept(&self, share: f64, margin: f64) -> Convex {
        let Ray { near, far, .. } = self.ray;
        // A perspective near plane is so close that a margin could take it past the eye.
        let near = near - share * near.abs() - if self.is_perspective { margin.min(near / 2.0) } else { margin };
        let far = far * (1.0 + share * far.signum()) + margin;
        let section = self.section.map(|plane| plane + DVec4::new(0.0, 0.0, share, margin));
        let planes = [DVec4::new(0.0, 0.0, 1.0, -near), DVec4::new(0.0, 0.0, -1.0, far)];
        Convex::new(DVec3::ZERO, planes.into_iter().chain(section))
    }

    /// What a point of this space is divided by, to give pixels.
    #[inline(always)]
    pub fn divisor(&self, point: DVec3) -> f64 {
        if self.is_perspective { point.z } else { 1.0 }
    }

    /// `mark` is in this space.
    pub fn on_screen(&self, mark: &Mark, kept: &Convex) -> Option<OnScreen> {
        let shares = kept.clip_shares(mark.ends)?;
        let points = shares.map(|share| along(mark.ends, share));
        let divisors = points.map(|point| self.divisor(point));
        let ends = [0, 1].map(|end| points[end].truncate() / divisors[end]);
        Some(OnScreen { ends, points, divisors, shares })
    }

    /// Whether a square that reaches `half` pixels from a point of this space covers the pixel's centre.
    #[inline(always)]
    pub(super) fn square_covers(&self, point: DVec3, half: f64) -> bool {
        let divisor = self.divisor(point);
        let offset = (point.truncate() + TIE_BREAK * divisor).abs();
        (offset.x <= half * divisor) & (offset.y <= half * divisor)
    }

    /// `mark` is in this space.
    #[inline(always)]
    pub(super) fn covering(&self, mark: &Mark, kept: &Convex, sizes: MarkSizes) -> Option<Covering> {
        let half = sizes.half(mark.primitive);
        if mark.primitive == Primitive::Point {
            let point = mark.ends[0];
            let is_drawn = self.square_covers(point, half) && kept.contains(point);
            return is_drawn.then_some(Covering { t: point.z, share: 0.0 });
        }
        let seen = self.on_screen(mark, kept)?;
        let nearest = seen.nearest_share();
        let is_within = (seen.ends[0].lerp(seen.ends[1], nearest) + TIE_BREAK).length() <= half;
        let share = seen.shares[0] + (seen.shares[1] - seen.shares[0]) * seen.share_in_space(nearest);
        is_within.then(|| Covering { t: seen.point_at(nearest).z, share })
    }
}

impl OnScreen {
    /// In pixels.
    pub fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    /// The share of the way on the screen at which it is nearest to the pixel's centre.
    pub fn nearest_share(&self) -> f64 {
        if self.length() < END_ON {
            return f64::from(self.points[1].z < self.points[0].z);
        }
        nearest_share(self.ends[0].extend(0.0), self.ends[1].extend(0.0))
    }

    /// The point of the pixel's space that is drawn at a share of the way on the screen.
    pub fn point_at(&self, share_on_screen: f64) -> DVec3 {
        along(self.points, self.share_in_space(share_on_screen))
    }

    fn share_in_space(&self, share: f64) -> f64 {
        let [start, end] = self.divisors;
        share * start / (share * start + (1.0 - share) * end)
    }
}

/// It is exact at both ends, and in each coordinate that the two share.
pub(super) fn along([start, end]: [DVec3; 2], share: f64) -> DVec3 {
    if share == 1.0 { end } else { start + (end - start) * share }
}
