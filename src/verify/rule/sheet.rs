//! What an object has within a pixel's square, whatever its shape.

use super::square::Square;
use crate::verify::interval::Interval;

/// Faces that are joined by edges that cross the square. A rasteriser leaves no cracks inside a sheet.
#[derive(Debug)]
pub(super) struct Sheet {
    pub patches: Vec<Patch>,
    /// Whether rounding can take the whole sheet off the pixel's centre.
    pub can_miss: bool,
}

/// The part of one face that lies within the square.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    /// The face, as a hit numbers it.
    pub face: u32,
    /// The distances that the face has there.
    pub distances: Interval,
    /// The distances that its plane has there. A face seen nearly edge on can be drawn at any of them.
    pub plane_distances: Interval,
    /// Whether a clip plane, the section or a mask may cut it there.
    pub is_cut: bool,
}

impl Patch {
    /// What the clip planes and the section leave of a face, if anything.
    pub fn kept(square: &Square, face: u32, distances: Interval, plane_distances: Interval) -> Option<Self> {
        let patch = Self {
            face,
            distances: distances.intersection(square.possibly_kept),
            plane_distances: plane_distances.intersection(square.possibly_kept),
            is_cut: !square.surely_kept.encloses(distances),
        };
        distances.overlaps(square.possibly_kept).then_some(patch)
    }
}

impl Sheet {
    /// `may_end` says whether the faces, uncut, may leave some ray of the square uncovered.
    pub fn new(patches: Vec<Patch>, may_end: bool) -> Self {
        let can_miss = may_end || patches.iter().any(|patch| patch.is_cut);
        Self { patches, can_miss }
    }

    pub fn has_face(&self, face: u32) -> bool {
        self.patches.iter().any(|patch| patch.face == face)
    }

    /// Whether one of its faces has a distance in `range`, within the square.
    pub fn is_direct_witness(&self, range: Interval) -> bool {
        self.patches.iter().any(|patch| patch.distances.overlaps(range))
    }

    /// Whether the plane of one of its faces has a distance in `range`, within the square.
    pub fn is_witness(&self, range: Interval) -> bool {
        self.patches.iter().any(|patch| patch.plane_distances.overlaps(range) || patch.distances.overlaps(range))
    }

    /// Whether it is drawn in front of `distance`, however it is rounded.
    pub fn surely_hides(&self, distance: f64) -> bool {
        !self.can_miss && self.patches.iter().all(|patch| patch.distances.far < distance)
    }
}
