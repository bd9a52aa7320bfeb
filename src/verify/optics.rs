//! From a pixel of an image to its ray, through a lens that may distort.

use glam::{DAffine2, DMat2, DMat4, DVec2, DVec4};

use crate::pick::{Hit, PickImage, Query, Ray, View};

/// Newton's method doubles its digits with each step, and starts with about one.
const UNDISTORTING_STEPS: usize = 5;

/// OpenCV's model, whose coefficients come in this order: k1, k2, p1, p2, k3.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Distortion(pub [f64; 5]);

#[derive(Clone)]
pub(crate) struct Optics {
    pub view: View,
    lens: Option<Lens>,
}

/// A place is (x / z, y / z) in OpenCV's axes.
#[derive(Clone, Copy)]
struct Lens {
    distortion: Distortion,
    pixel_from_place: DAffine2,
    place_from_pixel: DAffine2,
}

impl Optics {
    pub fn plain(view: &View) -> Self {
        Self { view: view.clone(), lens: None }
    }

    /// `clip_from_camera` has the rays of `view`, from a space with OpenCV's axes or OpenGL's.
    pub(super) fn distorted(view: View, clip_from_camera: DMat4, distortion: Distortion) -> Self {
        let forward = clip_from_camera.z_axis.w.signum();
        let pixel_at = |x: f64, y: f64| view.pixel_of(clip_from_camera * DVec4::new(x, forward * y, forward, 1.0));
        let centre = pixel_at(0.0, 0.0);
        let pixel_from_place = DAffine2::from_cols(pixel_at(1.0, 0.0) - centre, pixel_at(0.0, 1.0) - centre, centre);
        let lens = Lens { distortion, pixel_from_place, place_from_pixel: pixel_from_place.inverse() };
        Self { lens: (distortion != Distortion::default() && view.is_perspective()).then_some(lens), view }
    }

    /// The place in the view that the image's pixel with this index shows.
    #[inline]
    pub(super) fn pixel(&self, index: usize) -> DVec2 {
        let centre = self.view.centre_of(index);
        let Some(lens) = &self.lens else { return centre };
        let place = lens.distortion.undone(lens.place_from_pixel.transform_point2(centre));
        if place.is_finite() { lens.pixel_from_place.transform_point2(place) } else { centre }
    }

    #[inline]
    pub fn ray(&self, index: usize) -> Ray {
        self.view.ray_through(self.pixel(index))
    }

    /// The pick of one pixel of the image.
    pub(super) fn pick(&self, query: &Query, index: usize) -> Option<Hit> {
        query.pick(&self.view, self.pixel(index))
    }

    pub(super) fn picks(&self, query: &Query) -> PickImage {
        let size = self.view.extent().as_usizevec2();
        match self.lens {
            None => query.image(&self.view),
            Some(_) => query.image_of(&self.view, size, |pixel| self.pixel(pixel.y * size.x + pixel.x)),
        }
    }
}

impl Distortion {
    /// The place that the lens moves to `distorted`. The tangential terms are small, and are left out of the slope.
    fn undone(self, distorted: DVec2) -> DVec2 {
        let [k1, k2, p1, p2, k3] = self.0;
        let mut place = distorted;
        for _ in 0..UNDISTORTING_STEPS {
            let DVec2 { x, y } = place;
            let square = place.length_squared();
            let radial = 1.0 + square * (k1 + square * (k2 + square * k3));
            let tangential = 2.0 * x * y * DVec2::new(p1, p2) + (square + 2.0 * place * place) * DVec2::new(p2, p1);
            let growth = 2.0 * (k1 + square * (2.0 * k2 + square * 3.0 * k3));
            let slope = DMat2::IDENTITY * radial + DMat2::from_cols(place * x, place * y) * growth;
            place -= slope.inverse() * (place * radial + tangential - distorted);
        }
        place
    }
}
