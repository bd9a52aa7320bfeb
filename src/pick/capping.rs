//! Whether a scene's section is capped, and which of its objects that concerns.

use glam::DVec4;

use super::{Bounds, Caps, Scene};

impl Scene {
    #[cfg(feature = "app")]
    pub(crate) fn has_caps(&self) -> bool {
        self.caps.are_wanted
    }

    /// Closes the closed objects that the section cuts, or leaves them open.
    #[cfg(any(test, feature = "app"))]
    pub(crate) fn set_caps(&mut self, are_wanted: bool) {
        self.caps.are_wanted = are_wanted;
    }

    /// There are none unless they are wanted and there is a section.
    #[inline(always)]
    pub(crate) fn caps(&self) -> Option<&Caps> {
        if self.caps.are_wanted { self.wanted_caps() } else { None }
    }

    #[cold]
    fn wanted_caps(&self) -> Option<&Caps> {
        let plane = self.section?;
        Some(self.caps.get_or_make(|| self.cut_caps(plane)))
    }

    fn cut_caps(&self, plane: DVec4) -> Caps {
        // The plane is scaled first, so that the square of its normal stays in range.
        let plane = plane / plane.truncate().abs().max_element();
        let plane = plane / plane.truncate().length();
        let may_be_cut = |bounds: Bounds| {
            let spread = bounds.half().dot(plane.truncate().abs());
            let rounding = f64::from(f32::EPSILON) * bounds.reach();
            plane.dot(bounds.centre().extend(1.0)).abs() <= spread + rounding
        };
        let objects = self.objects_within(may_be_cut).into_iter().filter_map(|index| self.at(index));
        Caps::new(plane, objects.filter(|(_, object)| !object.is_endless()).collect(), self.level)
    }
}
