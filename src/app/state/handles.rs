//! The move tool's handles: where they lie on screen, and what a drag on one asks for.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DAffine3, DVec2, DVec3};

use crate::pick::View;

/// The length of an arrow that is seen from the side, and how near the cursor must come to a handle, in points.
const ARROW_LENGTH: f64 = 100.0;
const GRIP: f64 = 7.0;
/// Where the parts lie, as shares of an arrow's length.
const ARROW_START: f64 = 0.12;
const SQUARE_SIDES: [f64; 2] = [0.2, 0.42];
const ARC_RADIUS: f64 = 0.76;
/// An arc stops this many radians short of the arrows.
const ARC_GAP: f64 = 0.2;
const ARC_SEGMENTS: usize = 48;
/// The sine of ten degrees. A line or a plane that is seen at a flatter angle cannot be aimed at.
const LEAST_SINE: f64 = 0.174;
/// Near the horizon one pixel spans any distance, so a drag goes no further than this many arrows.
const FURTHEST_DRAG: f64 = 300.0;
const DEGREES_PER_STEP: f64 = 15.0;

/// Each holds the number of one of the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Handle {
    /// Moves along the axis.
    Arrow(usize),
    /// Moves in the plane across the axis.
    Square(usize),
    /// Turns about the axis.
    Arc(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Motion {
    Shift(DVec3),
    /// Counter-clockwise, as seen from the axis's positive end.
    Turn {
        axis: usize,
        degrees: f64,
    },
}

/// All the handles around one point, as one view sees them. They have the same size on screen at any distance.
#[derive(Clone)]
pub(crate) struct Handles {
    pub centre: DVec3,
    /// An arrow's length in the world.
    pub length: f64,
    /// The direction from the centre to the viewer.
    to_viewer: DVec3,
    view: View,
    scale: f64,
}

impl Handle {
    pub fn axis(self) -> usize {
        let (Self::Arrow(axis) | Self::Square(axis) | Self::Arc(axis)) = self;
        axis
    }
}

impl Motion {
    pub const NONE: Self = Self::Shift(DVec3::ZERO);

    pub fn is_none(self) -> bool {
        match self {
            Self::Shift(shift) => shift == DVec3::ZERO,
            Self::Turn { degrees, .. } => degrees == 0.0,
        }
    }

    /// As a transform of the world, for handles at `centre`.
    pub fn about(self, centre: DVec3) -> DAffine3 {
        match self {
            Self::Shift(shift) => DAffine3::from_translation(shift),
            Self::Turn { axis, degrees } => {
                let turn = DAffine3::from_axis_angle(DVec3::AXES[axis], degrees.to_radians());
                DAffine3::from_translation(centre) * turn * DAffine3::from_translation(-centre)
            }
        }
    }
}

impl Handles {
    /// There are none if they would reach behind the eye. `scale` is the window's scale factor.
    pub fn new(centre: DVec3, view: &View, scale: f64) -> Option<Self> {
        let pixel = DVec3::from(view.project(centre.to_array())?).truncate();
        let tip = on_plane(view, pixel + DVec2::X * ARROW_LENGTH * scale, centre, view.forward())?;
        let length = tip.distance(centre);
        let reaches_eye = view.is_perspective() && length >= (centre - view.eye()).dot(view.forward());
        let to_viewer = -view.ray_through(pixel).direction;
        (!reaches_eye).then(|| Self { centre, length, to_viewer, view: view.clone(), scale })
    }

    /// Those that can be aimed at from here.
    pub fn usable(&self) -> impl Iterator<Item = Handle> {
        let kinds = [Handle::Square, Handle::Arc, Handle::Arrow];
        kinds.into_iter().flat_map(|kind| (0..3).map(kind)).filter(|&handle| {
            let axis = DVec3::AXES[handle.axis()];
            match handle {
                Handle::Arrow(_) => axis.cross(self.to_viewer).length() > LEAST_SINE,
                Handle::Square(_) | Handle::Arc(_) => axis.dot(self.to_viewer).abs() > LEAST_SINE,
            }
        })
    }

    /// The pixels of an arrow's two ends, of a square's corners, or along an arc.
    pub fn outline(&self, handle: Handle) -> Vec<DVec2> {
        match handle {
            Handle::Arrow(axis) => [ARROW_START, 1.0].map(|share| self.pixel(DVec3::AXES[axis] * share)).into(),
            Handle::Square(axis) => {
                let [first, second] = self.axes_across(axis);
                let [near, far] = SQUARE_SIDES;
                let corners = [[near, near], [far, near], [far, far], [near, far]];
                corners.map(|[x, y]| self.pixel(first * x + second * y)).into()
            }
            Handle::Arc(axis) => self.arc(axis, ARC_GAP, FRAC_PI_2 - ARC_GAP),
        }
    }

    /// The whole circle that an arc is a part of.
    pub fn circle(&self, axis: usize) -> Vec<DVec2> {
        self.arc(axis, 0.0, TAU)
    }

    /// The handle that a press at `pixel` takes hold of.
    pub fn at(&self, pixel: DVec2) -> Option<Handle> {
        let gaps = self.usable().map(|handle| (handle, self.gap(handle, pixel)));
        let within_grip = gaps.filter(|&(_, gap)| gap <= GRIP * self.scale);
        within_grip.min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(handle, _)| handle)
    }

    /// What keeps the point of `handle` that was under the pixel `from` under the pixel `to`.
    pub fn motion(&self, handle: Handle, from: DVec2, to: DVec2) -> Option<Motion> {
        let axis = DVec3::AXES[handle.axis()];
        // Of the planes that hold an arrow, the one that faces the viewer is the steadiest to aim at.
        let normal = if let Handle::Arrow(_) = handle { self.to_viewer.reject_from_normalized(axis) } else { axis };
        let start = on_plane(&self.view, from, self.centre, normal)? - self.centre;
        let end = on_plane(&self.view, to, self.centre, normal)? - self.centre;
        let motion = match handle {
            Handle::Arrow(_) => Motion::Shift((end - start).project_onto_normalized(axis)),
            Handle::Square(_) => Motion::Shift((end - start).reject_from_normalized(axis)),
            Handle::Arc(number) => {
                let radians = start.cross(end).dot(axis).atan2(start.dot(end));
                Motion::Turn { axis: number, degrees: radians.to_degrees() }
            }
        };
        (end.length() < FURTHEST_DRAG * self.length).then_some(motion)
    }

    /// The nearest motion in whole steps. A step of length is the greatest power of ten that is shorter than an arrow.
    pub fn rounded(&self, motion: Motion) -> Motion {
        match motion {
            Motion::Shift(shift) => {
                let step = 10.0_f64.powf(self.length.log10().floor());
                Motion::Shift((shift / step).round() * step)
            }
            Motion::Turn { axis, degrees } => {
                Motion::Turn { axis, degrees: (degrees / DEGREES_PER_STEP).round() * DEGREES_PER_STEP }
            }
        }
    }

    /// `offset` is from the centre, in arrow lengths.
    fn pixel(&self, offset: DVec3) -> DVec2 {
        self.view.pixel_of(self.view.clip(self.centre + offset * self.length))
    }

    /// The two other axes, each turned towards the viewer so that no two squares or arcs overlap.
    fn axes_across(&self, axis: usize) -> [DVec3; 2] {
        let others = [1, 2].map(|step| DVec3::AXES[(axis + step) % 3]);
        others.map(|other| if other.dot(self.to_viewer) < -LEAST_SINE { -other } else { other })
    }

    fn arc(&self, axis: usize, first_angle: f64, last_angle: f64) -> Vec<DVec2> {
        let [first, second] = self.axes_across(axis);
        let step = (last_angle - first_angle) / ARC_SEGMENTS as f64;
        let angles = (0..=ARC_SEGMENTS).map(|number| first_angle + step * number as f64);
        angles.map(|angle| self.pixel((first * angle.cos() + second * angle.sin()) * ARC_RADIUS)).collect()
    }

    /// How many pixels lie between `pixel` and a handle.
    fn gap(&self, handle: Handle, pixel: DVec2) -> f64 {
        let mut outline = self.outline(handle);
        if let Handle::Square(_) = handle {
            outline.push(outline[0]);
            let turns_left = |side: &&[DVec2]| (side[1] - side[0]).perp_dot(pixel - side[0]) > 0.0;
            let is_inside = matches!(outline.windows(2).filter(turns_left).count(), 0 | 4);
            if is_inside {
                return 0.0;
            }
        }
        outline.windows(2).map(|side| distance_to_segment(pixel, side[0], side[1])).fold(f64::INFINITY, f64::min)
    }
}

/// Where the ray through `pixel` meets the plane through `point`.
fn on_plane(view: &View, pixel: DVec2, point: DVec3, normal: DVec3) -> Option<DVec3> {
    let ray = view.ray_through(pixel);
    let t = (point - ray.origin).dot(normal) / ray.direction.dot(normal);
    (t > 0.0 && t.is_finite()).then(|| ray.at(t))
}

pub(super) fn distance_to_segment(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
