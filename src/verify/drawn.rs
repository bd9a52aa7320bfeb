//! What a renderer has at one pixel, with the rounding that it may have suffered.

use super::{interval::Interval, tolerance};
use crate::pick::{Hit, Ray, View};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Drawn {
    /// No surface lies nearer than `clear_to`.
    Background {
        clear_to: f64,
    },
    Surface(Surface),
    /// A value that stands for the background, but that a surface could have too, such as a buffer's far value.
    Either {
        clear_to: f64,
        surface: Surface,
    },
    /// The pixel is not judged.
    Masked,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub distance: f64,
    /// The true distances that could have been rounded to `distance`.
    pub range: Interval,
    /// The index of the object, if the renderer gives ids.
    pub object: Option<usize>,
    /// How far behind another surface it may lie and yet win the depth test, over and above its range.
    pub depth_test_rounding: f64,
}

/// What a ray hits, as far as a picture can show it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    pub object: usize,
    pub distance: f64,
}

impl From<Hit> for Pick {
    fn from(hit: Hit) -> Self {
        Self { object: hit.object.index(), distance: hit.t }
    }
}

impl Drawn {
    /// A pixel of raypick's own frame, which shows `object` at `distance` along `ray`, or nothing.
    pub fn in_frame(view: &View, ray: &Ray, object: Option<usize>, distance: f64) -> Self {
        // The readback refines an orthographic distance beyond what its buffer holds. The depth test has no such help.
        let depth_test_rounding = tolerance::orthographic_buffer(view, ray);
        let rounding = depth_test_rounding.min(tolerance::orthographic_limit(view));
        let range = |distance: f64| Interval::at(distance).widened_by_share(tolerance::RELATIVE).widened(rounding);
        match object {
            Some(_) => Self::Surface(Surface { distance, range: range(distance), object, depth_test_rounding }),
            None => Self::Background { clear_to: range(ray.far).near },
        }
    }

    /// The distance of the surface, or infinity for the background.
    pub(super) fn distance(&self) -> f64 {
        match self {
            Self::Surface(surface) => surface.distance,
            Self::Background { .. } | Self::Either { .. } | Self::Masked => f64::INFINITY,
        }
    }

    /// Whether this is just what the pixel's centre ray finds.
    pub(super) fn is(&self, pick: Option<Pick>) -> bool {
        let is_clear_to = |distance: f64| pick.is_none_or(|pick| pick.distance >= distance);
        match *self {
            Self::Background { clear_to } => is_clear_to(clear_to),
            Self::Surface(surface) => surface.is(pick),
            Self::Either { clear_to, surface } => is_clear_to(clear_to) || surface.is(pick),
            Self::Masked => true,
        }
    }
}

impl Surface {
    pub(super) fn may_be_of(&self, object: usize) -> bool {
        self.object.is_none_or(|own| own == object)
    }

    fn is(&self, pick: Option<Pick>) -> bool {
        pick.is_some_and(|pick| self.may_be_of(pick.object) && self.range.contains(pick.distance))
    }
}
