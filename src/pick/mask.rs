//! The holes of a mesh, such as a leaf or a fence that a texture cuts out.

use glam::DVec3;

/// A mask that can only be asked about points is asked at this many steps from the middle of a region to each corner
/// and each side.
const SAMPLE_STEPS: u32 = 4;

/// How a mask covers a region of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cover {
    Solid,
    Hole,
    Mixed,
}

impl Cover {
    /// From whether the region is solid at each of some points. It reads no more of them than it needs.
    pub fn of(mut solids: impl Iterator<Item = bool>) -> Self {
        let is_solid = solids.next().unwrap_or(true);
        if solids.any(|other| other != is_solid) {
            Self::Mixed
        } else if is_solid {
            Self::Solid
        } else {
            Self::Hole
        }
    }
}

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
        let rim = super::polygon::edges(&corners).flat_map(|(start, end)| [start, start.midpoint(end)]);
        let shares = || (0..=SAMPLE_STEPS).map(|step| f64::from(step) / f64::from(SAMPLE_STEPS));
        let places = rim.flat_map(|end| shares().map(move |share| middle.lerp(end, share)));
        Cover::of(places.map(|place| self(triangle, place.into())))
    }
}
