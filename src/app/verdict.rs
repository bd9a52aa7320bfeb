//! The outcome of comparing picks with a picture, in the form that the panels show.

use super::marks;
use crate::{
    pick::Scene,
    render::object_of_id,
    verify::{Class, Comparison, DECADES, SphereGap},
};

/// How many of the worst pixels can be stepped through.
pub(super) const WORST: usize = 50;

/// What a pick or a picture has at one pixel.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    /// The index of the object. A miss has none, and nor has a dump, which holds no ids.
    pub object: Option<usize>,
    /// It is infinite for a miss.
    pub distance: f64,
}

/// Both answers for one pixel, and how they compare.
#[derive(Clone, Copy)]
pub(super) struct Answers {
    pub picked: Seen,
    pub drawn: Seen,
    pub class: Class,
}

/// A whole view, compared.
pub(super) struct Verdict {
    pub comparison: Comparison,
    pub histogram: [usize; DECADES],
    /// The indices of the pixels with the largest errors, the worst first.
    pub worst: Vec<usize>,
    /// Marks the pixels that keep the view from passing, if there are any.
    pub faults: Option<egui::TextureHandle>,
    /// Marks the other pixels that do not simply agree, which any right picture may have.
    pub harmless: Option<egui::TextureHandle>,
    pub sphere_gap: SphereGap,
    /// The GPU's id image, which is empty for a dump.
    ids: Vec<u32>,
}

impl Verdict {
    pub fn new(ctx: &egui::Context, scene: &Scene, comparison: Comparison, ids: Vec<u32>) -> Self {
        Self {
            histogram: comparison.histogram(),
            worst: comparison.worst(WORST),
            faults: marks::of_faults(ctx, &comparison),
            harmless: marks::of_harmless(ctx, &comparison),
            sphere_gap: SphereGap::of(scene, &comparison, &ids),
            comparison,
            ids,
        }
    }

    /// The answers for the pixel with this index.
    pub fn answers(&self, pixel: usize) -> Answers {
        let Comparison { picks, drawn, classes, .. } = &self.comparison;
        Answers {
            picked: Seen { object: picks.object_at(pixel), distance: picks.distances[pixel] },
            drawn: Seen { object: self.ids.get(pixel).copied().and_then(object_of_id), distance: drawn[pixel] },
            class: classes[pixel],
        }
    }
}
