//! The holes of a mesh, such as a leaf or a fence that a texture cuts out.

use glam::DVec3;

use crate::pick::{geometry::interface::Cover, polygon::edges};

/// A mask that can only be asked about points is asked at this many steps from the middle of a region to each corner
/// and each side.
const SAMPLE_STEPS: u32 = 4;

/// Places on a triangle are given as the weights of its three corners.
pub(crate) trait Mask: Send + Sync {
    fn is_solid(&self, triangle: usize, place: [f64; 3]) -> bool;

    /// How the convex region within `outline` is covered.
    fn cover(&self, triangle: usize, outline: &[[f64; 3]]) -> Cover;
}

/// A user's function. A hole that is smaller than the gaps between the samples may go unseen.
impl<F: Fn(usize, [f64; 3]) -> bool + Send + Sync> Mask for F {
    fn is_solid(&self, triangle: usize, place: [f64; 3]) -> bool {
        self(triangle, place)
    }

    fn cover(&self, triangle: usize, outline: &[[f64; 3]]) -> Cover {
        let corners: Vec<DVec3> = outline.iter().map(|&place| DVec3::from(place).max(DVec3::ZERO)).collect();
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let rim = edges(&corners).flat_map(|(start, end)| [start, start.midpoint(end)]);
        let shares = || (0..=SAMPLE_STEPS).map(|step| f64::from(step) / f64::from(SAMPLE_STEPS));
        let places = rim.flat_map(|end| shares().map(move |share| middle.lerp(end, share)));
        Cover::of(places.map(|place| self(triangle, place.into())))
    }
}
