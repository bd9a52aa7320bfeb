//! The section plane's handle: where it lies on screen, and what a drag on it asks for.

use glam::{DVec2, DVec3, DVec4};

use super::handles::distance_to_segment;

/// How near the cursor must come to the handle, in points.
const GRIP: f64 = 10.0;
/// An arrow that is drawn shorter than this share of its length points at the viewer, and is dragged up and down.
const LEAST_FORESHORTENING: f64 = 0.25;

/// An arrow that stands on the plane, and points to the side that is cut away.
#[derive(Clone)]
pub(crate) struct PlaneHandle {
    /// Its normal has length 1.
    pub(super) plane: DVec4,
    /// The corners of a frame on the plane, around what it may cut.
    pub frame: [DVec3; 4],
    /// The pixels of the arrow's foot and its tip.
    pub arrow: [DVec2; 2],
    /// The arrow's length in the world, and in pixels if it were seen from the side.
    pub(super) length: f64,
    pub(super) full_pixels: f64,
}

impl PlaneHandle {
    pub(super) fn is_at(&self, pixel: DVec2, scale: f64) -> bool {
        distance_to_segment(pixel, self.arrow[0], self.arrow[1]).min(pixel.distance(self.arrow[0])) <= GRIP * scale
    }

    /// The plane after a drag by some pixels.
    pub(super) fn dragged(&self, pixels: DVec2) -> DVec4 {
        let way = self.arrow[1] - self.arrow[0];
        let way =
            if way.length() < LEAST_FORESHORTENING * self.full_pixels { DVec2::Y * self.full_pixels } else { way };
        self.plane + DVec4::W * self.length * pixels.dot(way) / way.length_squared()
    }
}
