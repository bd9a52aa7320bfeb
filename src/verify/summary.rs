//! The verdict on one view or on several, and how much it could have seen.

use super::{
    class::{Class, Counts},
    coverage::Coverage,
    numbers::rounded,
};

/// It takes a vast object close by, or a very coarse format, to blur distances by more than this share.
const WEAK_RESOLUTION: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    pub counts: Counts,
    /// How many pixels are the middle of a block of edge pixels, which the check cannot see into.
    pub edge_blocks: usize,
    /// Whether an orthographic depth buffer was too coarse to order surfaces that the view can tell apart.
    pub has_coarse_depth_test: bool,
    /// Whether the renderer drew any surface.
    pub shows_something: bool,
    /// The smallest relative error of distance that would have failed at a typical pixel, in the coarsest view.
    pub resolution: Option<f64>,
    pub objects: Coverage,
}

impl Summary {
    pub fn add(&mut self, other: &Self) {
        self.counts += other.counts;
        self.edge_blocks += other.edge_blocks;
        self.has_coarse_depth_test |= other.has_coarse_depth_test;
        self.shows_something |= other.shows_something;
        self.resolution = self.resolution.into_iter().chain(other.resolution).reduce(f64::max);
        self.objects.add(&other.objects);
    }

    pub fn mismatches(&self) -> usize {
        self.counts[Class::Mismatch]
    }

    /// Whether some pixels are wrong, or could not be judged.
    pub fn has_faults(&self) -> bool {
        self.mismatches() > 0 || self.edge_blocks > 0
    }

    /// A picture of nothing never passes, since it proves nothing.
    pub fn passed(&self) -> bool {
        self.shows_something && !self.has_faults()
    }

    /// Why it passed or failed.
    pub fn reason(&self) -> String {
        match self.mismatches() {
            1 => "1 pixel is not what the picks say".into(),
            count @ 2.. => format!("{count} pixels are not what the picks say"),
            0 if self.edge_blocks > 0 && self.has_coarse_depth_test => {
                "the depth buffer is too coarse to order this view, since an object in it lies very far away".into()
            }
            0 if self.edge_blocks > 0 => {
                "the scene is too fine to judge at this size: edge pixels form blocks, which could hide a fault".into()
            }
            0 if self.counts.total() == 0 => "the mask leaves out every pixel".into(),
            0 if !self.shows_something => "neither side sees anything, which proves nothing".into(),
            0 => "every pick is what is drawn".into(),
        }
    }

    /// A warning, if a pass says little about distances.
    pub fn caveat(&self) -> Option<String> {
        let is_weak = self.passed() && self.resolution.is_some_and(|resolution| resolution > WEAK_RESOLUTION);
        is_weak
            .then(|| format!("this pass is weak: rounding could hide an error of {}% or more", 100.0 * WEAK_RESOLUTION))
    }

    /// How much the check could have seen.
    pub fn scope(&self) -> String {
        let objects = format!("{} of {} objects in view covered a pixel", self.objects.seen(), self.objects.in_view());
        match self.resolution {
            Some(f64::INFINITY) => format!("{objects}; even a distance 100% off would typically pass"),
            Some(resolution) => {
                format!("{objects}; a distance {}% off would typically fail", rounded(100.0 * resolution, 2))
            }
            None => objects,
        }
    }
}
