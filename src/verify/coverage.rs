//! Which objects a check could say anything about: one that covers no pixel is not judged.

use glam::DVec2;

use crate::pick::{BoxMode, PickImage, Query, View};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Sight {
    #[default]
    OutOfView,
    /// Within the view's frustum, but behind others or between the pixels' centres.
    InView,
    CoversPixel,
}

/// The best sight that the views had of each object, by its index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage(Vec<Sight>);

impl Coverage {
    pub(super) fn of(query: &Query, view: &View, picks: &PickImage) -> Self {
        let mut coverage = Self::default();
        let in_view = query.in_box(view, [DVec2::ZERO, view.extent()], BoxMode::Crossing);
        for id in in_view.expect("a view's size is finite") {
            coverage.record(id.index(), Sight::InView);
        }
        // No box selects background, so that counts only where it is seen.
        for object in picks.objects().flatten() {
            coverage.record(object, Sight::CoversPixel);
        }
        coverage
    }

    pub(super) fn add(&mut self, other: &Self) {
        for (object, &sight) in other.0.iter().enumerate() {
            self.record(object, sight);
        }
    }

    pub fn in_view(&self) -> usize {
        self.0.iter().filter(|&&sight| sight >= Sight::InView).count()
    }

    /// How many of the objects in view covered a pixel.
    pub fn seen(&self) -> usize {
        self.0.iter().filter(|&&sight| sight == Sight::CoversPixel).count()
    }

    fn record(&mut self, object: usize, sight: Sight) {
        if object >= self.0.len() {
            self.0.resize(object + 1, Sight::OutOfView);
        }
        self.0[object] = self.0[object].max(sight);
    }
}
