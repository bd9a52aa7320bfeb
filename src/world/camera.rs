//! The viewer's camera. [`Camera::view`] is the one source of the matrices that picks and the GPU share.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4};

use super::random::Random;
use crate::pick::{Bounds, ClipDepth, Scene, View};

/// The near plane, as a share of the distance to the target. Reversed float depth loses nothing by it.
const NEAR: f64 = 1e-5;
const DEFAULT_FOV: f64 = 45.0;
/// Where a first view looks from, if y is up: the front, a little to the right and above.
const FIRST_SIDE: DVec3 = DVec3::new(3.0, 2.6, 5.0);
/// A framed view is this much larger than what it frames.
const FRAME_MARGIN: f64 = 1.12;
/// A framing eye keeps this many radii from the centre in perspective, which is just outside the bounds.
const LEAST_RADII_TO_EYE: f64 = 1.2;
/// An orthographic eye may be at any distance, and at this many radii it has room to orbit.
const RADII_TO_ORTHOGRAPHIC_EYE: f64 = 3.0;
/// A framed orthographic view reaches at least this many radii from its centre, so a rod seen end on has a view too.
const LEAST_RADII_IN_VIEW: f64 = 0.1;
/// Bounds with no size are framed as if their radius were this share of their coordinates, which f64 still resolves.
const LEAST_RELATIVE_RADIUS: f64 = 1e-12;
/// Lengths between these two stay well inside the range of f32, in which they are drawn.
const LEAST_RADIUS: f64 = 1e-30;
const MAX_COORDINATE: f64 = 1e30;
/// Zooming stops at these lengths, whose squares f32 can still hold.
const LEAST_ZOOMED_LENGTH: f64 = 1e-15;
const GREATEST_ZOOMED_LENGTH: f64 = 1e15;
/// At this share of the target's coordinates, f64 still gives the eye's direction to five digits.
const LEAST_RELATIVE_DISTANCE: f64 = 1e-11;
/// An orbit stops this many radians short of a pole, where the view would turn over.
const POLE_MARGIN: f64 = 1e-4;
/// With a smaller sine between them, the view's axis and the up direction are too alike to give a right direction.
const LEAST_SINE_TO_UP: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub eye: DVec3,
    pub target: DVec3,
    pub up: DVec3,
    pub lens: Lens,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lens {
    /// The vertical field of view in degrees.
    Fov(f64),
    /// The view's height in world units.
    Ortho(f64),
}

impl Default for Lens {
    fn default() -> Self {
        Self::Fov(DEFAULT_FOV)
    }
}

impl Camera {
    /// The first view of `bounds`.
    pub fn framing(bounds: Bounds, up: DVec3, lens: Lens, size: [u32; 2]) -> Self {
        let turn = DQuat::from_rotation_arc(DVec3::Y, up.normalize_or(DVec3::Y));
        let mut camera = Self { eye: turn * FIRST_SIDE, target: DVec3::ZERO, up, lens };
        // A camera that makes no view is left as it is, for `check` to report.
        if camera.check().is_ok() {
            camera.frame(bounds, size);
        }
        camera
    }

    /// The nearest orbit camera to any view, aimed at the depth of `point`.
    pub fn like(view: &View, up: DVec3, point: DVec3) -> Self {
        let [top, bottom] = [0.0, 1.0].map(|y| view.ray_through(view.extent() * DVec2::new(0.5, y)));
        let lens = match view.is_perspective() {
            true => Lens::Fov(top.direction.angle_between(bottom.direction).to_degrees()),
            false => Lens::Ortho(top.origin.distance(bottom.origin)),
        };
        let middle = view.ray_through(view.extent() / 2.0);
        let distance = point.distance(middle.origin);
        let distance = if distance.is_normal() { distance } else { 1.0 };
        Self { eye: middle.origin, target: middle.at(distance), up, lens }
    }

    pub fn check(&self) -> Result<(), String> {
        match self.fault() {
            Some(fault) => Err(format!("the camera {fault}")),
            None => Ok(()),
        }
    }

    /// What keeps it from making a view, if anything does.
    fn fault(&self) -> Option<&'static str> {
        if !(self.eye.is_finite() && self.target.is_finite() && self.up.is_finite()) {
            return Some("is NaN or infinite");
        }
        if self.eye.abs().max(self.target.abs()).max_element() > MAX_COORDINATE {
            return Some("is further out than 1e30");
        }
        if !self.distance().is_normal() {
            return Some("has its eye at its target, so it looks nowhere");
        }
        if self.up.try_normalize().is_none() {
            return Some("has an up direction of zero");
        }
        match self.lens {
            Lens::Fov(fov) if fov > 0.0 && fov < 180.0 => None,
            Lens::Fov(_) => Some("needs a field of view between 0 and 180 degrees"),
            Lens::Ortho(height) if height > 0.0 && height.is_finite() => None,
            Lens::Ortho(_) => Some("needs an orthographic height above 0"),
        }
    }

    /// The view of a scene. An orthographic far plane is fitted to what is in view, since the depth buffer's
    /// precision is a share of its distance.
    pub fn view_of(&self, size: [u32; 2], scene: &Scene) -> Result<View, String> {
        let whole = self.view(size, scene.loose_bounds())?;
        if whole.is_perspective() {
            return Ok(whole);
        }
        // An endless floor may reach further than any object, so the depth is held to that of the objects.
        self.view_reaching(size, scene.depth_reach(&whole).min(self.depth_of(scene.loose_bounds())))
    }

    /// The view with an orthographic far plane that is fitted to `bounds`.
    pub fn view(&self, size: [u32; 2], bounds: Bounds) -> Result<View, String> {
        self.check()?;
        self.view_reaching(size, self.depth_of(bounds))
    }

    /// How far along the view's axis the furthest corner of `bounds` lies.
    fn depth_of(&self, bounds: Bounds) -> f64 {
        if bounds.is_empty() {
            return 0.0;
        }
        let back = self.axes().z_axis;
        (self.eye - bounds.centre()).dot(back) + bounds.half().dot(back.abs())
    }

    /// The view with reversed depth. `deepest` is how far along the axis an orthographic one must reach.
    fn view_reaching(&self, size: [u32; 2], deepest: f64) -> Result<View, String> {
        let aspect = f64::from(size[0]) / f64::from(size[1].max(1));
        let from_rows = |scale: f64, z_row: DVec4, w_row: DVec4| {
            DMat4::from_cols(DVec4::X * scale / aspect, DVec4::Y * scale, z_row, w_row).transpose()
        };
        let clip_from_view = match self.lens {
            Lens::Fov(fov) => {
                let scale = (fov / 2.0).to_radians().tan().recip();
                from_rows(scale, DVec4::W * NEAR * self.distance(), DVec4::NEG_Z)
            }
            Lens::Ortho(height) => {
                let far = 2.0 * self.distance().max(deepest) + height;
                from_rows(2.0 / height, DVec4::new(0.0, 0.0, far.recip(), 1.0), DVec4::W)
            }
        };
        let world_from_view = DAffine3::from_mat3_translation(self.axes(), self.eye);
        View::placed(world_from_view, clip_from_view, ClipDepth::OneToZero, size).map_err(|error| error.to_string())
    }

    pub fn distance(&self) -> f64 {
        self.eye.distance(self.target)
    }

    /// The directions right, up and back, as columns. Looking along `up`, the world's x stays to the right.
    pub fn axes(&self) -> DMat3 {
        let back = (self.eye - self.target).normalize();
        let up = self.up.normalize();
        let across = up.cross(back);
        let right =
            if across.length() > LEAST_SINE_TO_UP { across } else { DQuat::from_rotation_arc(DVec3::Y, up) * DVec3::X };
        let right = right.reject_from_normalized(back).normalize();
        DMat3::from_cols(right, back.cross(right), back)
    }

    /// The height of the view at the target.
    pub fn height(&self) -> f64 {
        match self.lens {
            Lens::Fov(fov) => 2.0 * self.distance() * (fov / 2.0).to_radians().tan(),
            Lens::Ortho(height) => height,
        }
    }

    /// Turns about `pivot` by two angles in radians, and stops just short of the poles.
    pub fn orbit(&mut self, pivot: DVec3, turn: DVec2) {
        let axes = self.axes();
        let up = self.up.normalize();
        let from_pole = axes.z_axis.angle_between(up);
        let pitch = (from_pole - turn.y).clamp(POLE_MARGIN, PI - POLE_MARGIN) - from_pole;
        let rotation = DQuat::from_axis_angle(up, -turn.x) * DQuat::from_axis_angle(axes.x_axis, pitch);
        self.change(|point| pivot + rotation * (point - pivot), 1.0);
    }

    /// Slides the view by a share of its height, to the right and down.
    pub fn pan(&mut self, share: DVec2) {
        let shift = self.axes() * DVec3::new(-share.x, share.y, 0.0) * self.height();
        self.change(|point| point + shift, 1.0);
    }

    /// Scales the camera about `centre`, which keeps its pixel. An orthographic eye keeps its depth, so that
    /// zooming in never cuts into the scene.
    pub fn zoom(&mut self, centre: DVec3, factor: f64) {
        let back = self.axes().z_axis;
        let is_ortho = matches!(self.lens, Lens::Ortho(_));
        let moved = |point: DVec3| {
            let to_centre = if is_ortho { (centre - point).reject_from_normalized(back) } else { centre - point };
            point + to_centre * (1.0 - factor)
        };
        self.change(moved, factor);
    }

    /// Moves the target along the view's axis to the depth of `point`, which changes no ray.
    pub fn focus(&mut self, point: DVec3) {
        let back = self.axes().z_axis;
        let depth = (self.eye - point).dot(back);
        if depth > self.least_distance() {
            self.target = self.eye - back * depth;
        }
    }

    /// Keeps the direction, and fits `bounds` into the view.
    pub fn frame(&mut self, bounds: Bounds, [width, height]: [u32; 2]) {
        if bounds.is_empty() {
            return;
        }
        let axes = self.axes();
        let aspect = f64::from(width.max(1)) / f64::from(height.max(1));
        let radius = bounds.half().length().max(bounds.reach() * LEAST_RELATIVE_RADIUS).max(LEAST_RADIUS);
        // The corners are taken from the centre, along the view's axes.
        let corners = bounds.corners().map(|corner| axes.transpose_mul_vec3(corner - bounds.centre()));
        let half_height_to_hold = |corner: DVec3| FRAME_MARGIN * corner.y.abs().max(corner.x.abs() / aspect);
        let distance = match &mut self.lens {
            Lens::Fov(fov) => {
                let slope = (*fov / 2.0).to_radians().tan();
                let distances = corners.map(|corner| corner.z + half_height_to_hold(corner) / slope);
                distances.into_iter().fold(LEAST_RADII_TO_EYE * radius, f64::max)
            }
            Lens::Ortho(height) => {
                let half_heights = corners.map(half_height_to_hold);
                *height = 2.0 * half_heights.into_iter().fold(LEAST_RADII_IN_VIEW * radius, f64::max);
                RADII_TO_ORTHOGRAPHIC_EYE * radius
            }
        };
        self.target = bounds.centre();
        self.eye = bounds.centre() + axes.z_axis * distance;
    }

    /// Looks at the target from `side`, which is given as if up were y.
    pub fn look_from(&mut self, side: DVec3) {
        self.eye = self.target + DQuat::from_rotation_arc(DVec3::Y, self.up.normalize()) * side * self.distance();
    }

    /// A direction of the world, in the form that [`Self::look_from`] takes.
    pub fn as_if_y_were_up(&self, direction: DVec3) -> DVec3 {
        DQuat::from_rotation_arc(DVec3::Y, self.up.normalize()).inverse() * direction
    }

    /// Switches between perspective and orthographic, with the same size at the target.
    pub fn switch_lens(&mut self) {
        match self.lens {
            Lens::Fov(_) => self.lens = Lens::Ortho(self.height()),
            Lens::Ortho(height) => {
                let distance = height / 2.0 / (DEFAULT_FOV / 2.0).to_radians().tan();
                self.eye = self.target + self.axes().z_axis * distance;
                self.lens = Lens::default();
            }
        }
    }

    /// A seeded camera around `bounds`: near or far, from above, and every fourth orthographic.
    pub fn seeded(&self, bounds: Bounds, number: u64) -> Self {
        /// In radians, from just over the horizon to well short of straight down.
        const RISE: [f64; 2] = [0.1, 1.3];
        /// The distance is the radius times two to this power, so some eyes are inside the bounds.
        const DOUBLINGS: [f64; 2] = [-0.5, 2.5];
        /// The target strays from the centre by up to this share of the way to each side.
        const STRAY: f64 = 0.3;
        /// In radii, from a close-up to the whole scene.
        const ORTHOGRAPHIC_HEIGHT: [f64; 2] = [0.7, 2.4];
        const FOV: [f64; 2] = [25.0, 75.0];

        let bounds =
            if bounds.is_empty() { Bounds::around(self.target, DVec3::splat(self.distance())) } else { bounds };
        let mut random = Random::new(number);
        let radius = bounds.half().length();
        let around = random.within(0.0, TAU);
        let rise = random.within(RISE[0], RISE[1]);
        let side = DVec3::new(around.sin() * rise.cos(), rise.sin(), around.cos() * rise.cos());
        let distance = radius * 2.0_f64.powf(random.within(DOUBLINGS[0], DOUBLINGS[1]));
        let target = bounds.centre() + bounds.half() * random.vector(-STRAY, STRAY);
        let lens = match number % 4 {
            3 => Lens::Ortho(radius * random.within(ORTHOGRAPHIC_HEIGHT[0], ORTHOGRAPHIC_HEIGHT[1])),
            _ => Lens::Fov(random.within(FOV[0], FOV[1])),
        };
        let mut camera = Self { eye: target + DVec3::Z * distance, target, up: self.up, lens };
        camera.look_from(side);
        camera
    }

    /// Nearer than this, f64 could no longer tell which way the eye looks.
    fn least_distance(&self) -> f64 {
        (self.target.abs().max_element() * LEAST_RELATIVE_DISTANCE).max(LEAST_ZOOMED_LENGTH)
    }

    /// Moves the eye and the target and scales the lens, unless that leaves the range that f32 can draw.
    fn change(&mut self, moved: impl Fn(DVec3) -> DVec3, scale: f64) {
        let lens = if let Lens::Ortho(height) = self.lens { Lens::Ortho(height * scale) } else { self.lens };
        let new = Self { eye: moved(self.eye), target: moved(self.target), lens, ..*self };
        let is_too_near = scale < 1.0 && new.height().min(new.distance()) < self.least_distance();
        let is_too_far = scale > 1.0 && new.height() > GREATEST_ZOOMED_LENGTH;
        if new.check().is_ok() && !is_too_near && !is_too_far {
            *self = new;
        }
    }
}
