//! One way to read a depth image: from a stored value to the distances that it can stand for.

use super::{image::DepthImage, kind::DepthKind};
use crate::{
    pick::{Ray, View},
    verify::{
        drawn::{Drawn, Surface},
        interval::Interval,
        tolerance::{self, HALF_SQUARE, RELATIVE, ROUNDING},
    },
};

/// A value within this share of the far plane's distance is that plane's, but for its rounding to f32.
const AT_FAR_PLANE: f64 = 1e-6;
/// Linear depth that comes from a perspective buffer was rounded once to 24 bits and once to f32.
const TWO_ROUNDINGS: f64 = ROUNDING / 4.0;

/// What is added to linear values once they are scaled, in the scene's units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Offset {
    pub view_z: f64,
    pub distance: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Encoding {
    /// Never `Auto`.
    pub kind: DepthKind,
    /// What the stored values are multiplied by.
    pub scale: f64,
    pub offset: Offset,
    /// Whether a value may be off by one of the steps that the image's values keep to.
    pub has_steps: bool,
    /// Whether the greatest value means "this far or further".
    pub has_far_value: bool,
    /// The view depth before which such a far value excuses nothing, so that an image that is cut short cannot pass.
    pub least_far: f64,
    /// The share of [`buffer_rounding`] that linear values are granted, since they may have been worked out from the
    /// renderer's depth buffer.
    pub buffer_share: f64,
}

impl Encoding {
    /// What `image` has at the pixel with this index, whose centre ray in `view` is `ray`.
    pub fn read(&self, image: &DepthImage, view: &View, index: usize, ray: &Ray) -> Drawn {
        if image.is_masked(index) {
            return Drawn::Masked;
        }
        let stored = image.stored(index);
        let surface = || self.surface(image, view, ray, stored);
        let far_plane = Interval::at(ray.far).widened_by_share(RELATIVE).near;

        let is_reversed_far_value = stored == 0.0 && self.kind == DepthKind::Reversed;
        if image.value(index).is_none() && !is_reversed_far_value {
            // A surface can happen to lie at the depth of a small marker.
            let may_be_surface = !self.kind.is_buffer() && stored.abs() <= 1.0 && ray.spans(stored * self.scale);
            return match may_be_surface {
                true => Drawn::Either { clear_to: far_plane, surface: surface() },
                false => Drawn::Background { clear_to: far_plane },
            };
        }
        let surface = surface();
        let is_at_far_plane = surface.distance >= Interval::at(ray.far).widened_by_share(AT_FAR_PLANE).near;
        let is_far_value = self.has_far_value && stored == image.greatest && !self.kind.is_buffer();
        // Some renderers clear their buffer to the float below 1.
        let is_cleared = self.kind == DepthKind::Buffer && stored * self.scale >= 1.0 - f64::from(f32::EPSILON);
        if !is_at_far_plane && !is_far_value && !is_cleared {
            return Drawn::Surface(surface);
        }
        let mut clear_to = surface.range.near;
        if !self.kind.is_buffer() {
            clear_to = clear_to.max(self.least_far / cosine(view, ray));
        }
        Drawn::Either { clear_to: clear_to.min(far_plane), surface }
    }

    fn surface(&self, image: &DepthImage, view: &View, ray: &Ray, stored: f64) -> Surface {
        let value = stored * self.scale;
        let mut error = self.error_of(image, stored) * self.scale.abs();
        // Only a reversed perspective buffer has errors that shrink with its values.
        if self.kind.is_buffer() && !(self.kind == DepthKind::Reversed && view.is_perspective()) {
            error += ROUNDING;
        }
        let distance = self.distance(view, ray, value);
        let range = Interval::of([value - error, value + error].map(|value| self.distance(view, ray, value)));
        let range = range.widened_by_share(RELATIVE + self.stretch_across_square(view, ray));
        Surface {
            distance,
            range: range.widened(self.source_rounding(view, ray, distance)),
            object: None,
            depth_test_rounding: 0.0,
        }
    }

    /// How far a stored value may be from the one that was meant.
    pub fn error_of(&self, image: &DepthImage, stored: f64) -> f64 {
        let step = image.precision.steps.filter(|_| self.has_steps).map_or(0.0, |steps| steps.at(stored));
        image.precision.error_of(stored).max(step)
    }

    /// The distance along `ray` that a value stands for, once it has been scaled.
    pub fn distance(&self, view: &View, ray: &Ray, value: f64) -> f64 {
        let Offset { view_z, distance } = self.offset;
        match self.kind {
            DepthKind::Buffer => distance_at_reversed_depth(view, ray, 1.0 - value),
            DepthKind::Reversed => distance_at_reversed_depth(view, ray, value),
            DepthKind::Log => (value * (ray.far * cosine(view, ray)).ln_1p()).exp_m1() / cosine(view, ray),
            DepthKind::LogRange => ray.near * (ray.far / ray.near).powf(value),
            DepthKind::ViewZ => (value + view_z) / cosine(view, ray) + distance,
            DepthKind::Distance | DepthKind::Auto if view_z == 0.0 => value + distance,
            DepthKind::Distance | DepthKind::Auto => value + view_z / cosine(view, ray) + distance,
        }
    }

    /// The rule compares view depths. A distance was measured along some ray of the square, whose length to the same
    /// depth differs from the centre ray's by up to this share.
    fn stretch_across_square(&self, view: &View, ray: &Ray) -> f64 {
        if self.kind != DepthKind::Distance {
            return 0.0;
        }
        let cosine = cosine(view, ray);
        let sine = (1.0 - cosine * cosine).max(0.0).sqrt();
        sine * cosine * HALF_SQUARE * view.pixel_diagonal_slope()
    }

    /// How far a linear value may be off for having come from a depth buffer.
    fn source_rounding(&self, view: &View, ray: &Ray, distance: f64) -> f64 {
        if self.kind.is_buffer() {
            return 0.0;
        }
        let always_granted = tolerance::orthographic_buffer(view, ray).min(tolerance::orthographic_limit(view));
        always_granted.max(self.buffer_share * buffer_rounding(view, ray, distance))
    }
}

/// What an exact image of a kind holds for a distance along `ray`. It undoes [`Encoding::distance`].
pub(crate) fn value_at(kind: DepthKind, view: &View, ray: &Ray, distance: f64) -> f64 {
    let reversed_depth = || match view.is_perspective() {
        true => (distance.recip() - ray.far.recip()) / (ray.near.recip() - ray.far.recip()),
        false => (ray.far - distance) / (ray.far - ray.near),
    };
    let value = match kind {
        DepthKind::Distance => distance,
        DepthKind::ViewZ | DepthKind::Auto => distance * cosine(view, ray),
        DepthKind::Buffer => 1.0 - reversed_depth(),
        DepthKind::Reversed => reversed_depth(),
        DepthKind::Log => (distance * cosine(view, ray)).ln_1p() / (ray.far * cosine(view, ray)).ln_1p(),
        DepthKind::LogRange => (distance / ray.near).ln() / (ray.far / ray.near).ln(),
    };
    if kind.is_buffer() { value.clamp(0.0, 1.0) } else { value }
}

/// How far a depth buffer of 24 bits, or of floats near 1, may move a distance.
pub(crate) fn buffer_rounding(view: &View, ray: &Ray, distance: f64) -> f64 {
    if view.is_perspective() {
        TWO_ROUNDINGS * distance * distance / ray.near
    } else {
        tolerance::orthographic_buffer(view, ray)
    }
}

/// Of the angle between a ray and the view's axis.
pub(crate) fn cosine(view: &View, ray: &Ray) -> f64 {
    ray.direction.dot(view.forward())
}

/// The distance at a depth that is 1 at the ray's near plane and 0 at its far one.
fn distance_at_reversed_depth(view: &View, ray: &Ray, depth: f64) -> f64 {
    if depth <= 0.0 {
        f64::INFINITY
    } else if view.is_perspective() {
        (depth / ray.near + (1.0 - depth) / ray.far).recip()
    } else {
        depth * ray.near + (1.0 - depth) * ray.far
    }
}
