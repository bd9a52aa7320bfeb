//! The viewer's camera. [`Camera::view`] is the one source of the matrices that picks and the GPU share.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4};

use super::Random;
use crate::pick::{Bounds, ClipDepth, Scene, View};

/// The near plane, as a share of the distance to the target. Reversed float depth loses nothing by it.
const NEAR: f64 = 1e-5;
const DEFAULT_FOV: f64 = 45.0;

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
    /// Looks at `bounds` from the front, a little to the right and above.
    pub fn framing(bounds: Bounds, up: DVec3, lens: Lens, size: [u32; 2]) -> Self {
        let turn = DQuat::from_rotation_arc(DVec3::Y, up.normalize_or(DVec3::Y));
        let mut camera = Self { eye: turn * DVec3::new(3.0, 2.6, 5.0), target: DVec3::ZERO, up, lens };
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
        let distance = Some(point.distance(middle.origin)).filter(|distance| distance.is_normal()).unwrap_or(1.0);
        Self { eye: middle.origin, target: middle.at(distance), up, lens }
    }

    pub fn check(&self) -> Result<(), String> {
        let fault = match self.lens {
            _ if !(self.eye.is_finite() && self.target.is_finite() && self.up.is_finite()) => "is NaN or infinite",
            _ if self.eye.abs().max(self.target.abs()).max_element() > 1e30 => "is further out than 1e30",
            _ if !self.distance().is_normal() => "has its eye at its target, so it looks nowhere",
            _ if self.up.try_normalize().is_none() => "has an up direction of zero",
            Lens::Fov(fov) if !(fov > 0.0 && fov < 180.0) => "needs a field of view between 0 and 180 degrees",
            Lens::Ortho(height) if !(height > 0.0 && height.is_finite()) => "needs an orthographic height above 0",
            _ => return Ok(()),
        };
        Err(format!("the camera {fault}"))
    }

    /// The view of a scene. An orthographic far plane is fitted to what is in view, since the depth buffer's
    /// precision is a share of its distance.
    pub fn view_of(&self, size: [u32; 2], scene: &Scene) -> Result<View, String> {
        let whole = self.view(size, scene.loose_bounds())?;
        if whole.is_perspective() {
            return Ok(whole);
        }
        // A floor may reach further than any object. It is cut off, as if it were no deeper than they.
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

    fn view_reaching(&self, size: [u32; 2], deepest: f64) -> Result<View, String> {
        let axes = self.axes();
        let aspect = f64::from(size[0]) / f64::from(size[1].max(1));
        let (scale, z, w) = match self.lens {
            Lens::Fov(fov) => ((fov / 2.0).to_radians().tan().recip(), DVec4::W * NEAR * self.distance(), DVec4::NEG_Z),
            Lens::Ortho(height) => {
                let far = 2.0 * self.distance().max(deepest) + height;
                (2.0 / height, DVec4::new(0.0, 0.0, far.recip(), 1.0), DVec4::W)
            }
        };
        let clip_from_view = DMat4::from_cols(DVec4::X * scale / aspect, DVec4::Y * scale, z, w).transpose();
        View::placed(DAffine3::from_mat3_translation(axes, self.eye), clip_from_view, ClipDepth::OneToZero, size)
            .map_err(|error| error.to_string())
    }

    pub fn distance(&self) -> f64 {
        self.eye.distance(self.target)
    }

    /// Right, up and back. Looking along `up`, the world's x stays to the right.
    pub fn axes(&self) -> DMat3 {
        let (back, up) = ((self.eye - self.target).normalize(), self.up.normalize());
        let across = up.cross(back);
        let right = if across.length() > 1e-9 { across } else { DQuat::from_rotation_arc(DVec3::Y, up) * DVec3::X };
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
        let (axes, up) = (self.axes(), self.up.normalize());
        let from_pole = axes.z_axis.angle_between(up);
        let pitch = (from_pole - turn.y).clamp(1e-4, PI - 1e-4) - from_pole;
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
        let towards =
            |point: DVec3| if is_ortho { (centre - point).reject_from_normalized(back) } else { centre - point };
        self.change(|point| point + towards(point) * (1.0 - factor), factor);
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
        let (axes, aspect) = (self.axes(), f64::from(width.max(1)) / f64::from(height.max(1)));
        let radius = bounds.half().length().max(bounds.reach() * 1e-12).max(1e-30);
        let corners = bounds.corners().map(|corner| axes.transpose_mul_vec3(corner - bounds.centre()));
        let reach = |corner: DVec3| 1.12 * corner.y.abs().max(corner.x.abs() / aspect);
        let distance = match &mut self.lens {
            Lens::Fov(fov) => {
                let slope = (*fov / 2.0).to_radians().tan();
                corners.map(|corner| corner.z + reach(corner) / slope).into_iter().fold(1.2 * radius, f64::max)
            }
            Lens::Ortho(height) => {
                *height = 2.0 * corners.map(reach).into_iter().fold(0.1 * radius, f64::max);
                3.0 * radius
            }
        };
        (self.target, self.eye) = (bounds.centre(), bounds.centre() + axes.z_axis * distance);
    }

    /// Looks at the target from `side`, which is given as if up were y.
    pub fn look_from(&mut self, side: DVec3) {
        self.eye = self.target + DQuat::from_rotation_arc(DVec3::Y, self.up.normalize()) * side * self.distance();
    }

    /// Between perspective and orthographic, with the same size at the target.
    pub fn switch_lens(&mut self) {
        match self.lens {
            Lens::Fov(_) => self.lens = Lens::Ortho(self.height()),
            Lens::Ortho(height) => {
                let distance = height / 2.0 / (DEFAULT_FOV / 2.0).to_radians().tan();
                (self.eye, self.lens) = (self.target + self.axes().z_axis * distance, Lens::default());
            }
        }
    }

    /// A seeded camera around `bounds`: near or far, mostly from above, and every fourth orthographic.
    pub fn seeded(&self, bounds: Bounds, number: u64) -> Self {
        let bounds =
            if bounds.is_empty() { Bounds::around(self.target, DVec3::splat(self.distance())) } else { bounds };
        let mut random = Random::new(number);
        let (radius, around, rise) = (bounds.half().length(), random.within(0.0, TAU), random.within(0.1, 1.3));
        let side = DVec3::new(around.sin() * rise.cos(), rise.sin(), around.cos() * rise.cos());
        let distance = radius * 2.0_f64.powf(random.within(-0.5, 2.5));
        let target = bounds.centre() + bounds.half() * random.vector(-0.3, 0.3);
        let lens = match number % 4 {
            3 => Lens::Ortho(radius * random.within(0.7, 2.4)),
            _ => Lens::Fov(random.within(25.0, 75.0)),
        };
        let mut camera = Self { eye: target + DVec3::Z * distance, target, up: self.up, lens };
        camera.look_from(side);
        camera
    }

    /// Nearer than this, f64 could no longer tell which way the eye looks.
    fn least_distance(&self) -> f64 {
        (self.target.abs().max_element() * 1e-11).max(1e-15)
    }

    /// Moves the eye and the target and scales the lens, unless that leaves the range that f32 can draw.
    fn change(&mut self, moved: impl Fn(DVec3) -> DVec3, scale: f64) {
        let lens = if let Lens::Ortho(height) = self.lens { Lens::Ortho(height * scale) } else { self.lens };
        let new = Self { eye: moved(self.eye), target: moved(self.target), lens, ..*self };
        let too_near = scale < 1.0 && new.height().min(new.distance()) < self.least_distance();
        if new.check().is_ok() && !too_near && !(scale > 1.0 && new.height() > 1e15) {
            *self = new;
        }
    }
}
