//! How far a sphere that is drawn as triangles lies inside the true one.

use glam::DVec3;

use super::{
    class::Class,
    comparison::Comparison,
    finding::{Detail, Finding},
};
use crate::pick::{Object, Scene};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SphereGap {
    /// The furthest that a drawn sphere's surface lies within the true one, as a share of its radius.
    pub share: f64,
    /// How many of the mismatched pixels pick a sphere.
    pub pixels: usize,
}

impl SphereGap {
    /// `ids` are those that [`Comparison::of_frame`] was given.
    pub fn of(scene: &Scene, comparison: &Comparison, ids: &[u32]) -> Self {
        let mut gap = Self::default();
        for index in (0..ids.len()).filter(|&index| comparison.classes[index] == Class::Mismatch) {
            let point = comparison.view.ray_through(comparison.view.centre_of(index)).at(comparison.drawn[index]);
            let depth_within = |object: Option<usize>| depth_within_sphere(scene.at(object?)?.1, point);
            gap.share = gap.share.max(depth_within((ids[index] as usize).checked_sub(1)).unwrap_or(0.0));
            gap.pixels += usize::from(depth_within(comparison.picks.object_at(index)).is_some());
        }
        gap
    }

    pub fn add(&mut self, other: Self) {
        self.share = self.share.max(other.share);
        self.pixels += other.pixels;
    }

    /// The diagnosis for frames with faceted spheres and so many mismatches, if any of those are on spheres.
    pub fn finding(&self, mismatches: usize) -> Option<Finding> {
        let percent = 100.0 * self.share;
        let message = format!(
            "Faceted spheres leave a gap of up to {percent:.2}% of the radius: draw them with --spheres exact."
        );
        let finding = Finding::new("object", message).with("gap", Detail::Number(self.share));
        (self.pixels > 0).then(|| finding.explaining(self.pixels as f64 / mismatches as f64))
    }
}

/// How far within a sphere a point lies, as a share of the radius. Other shapes give none.
pub(super) fn depth_within_sphere(object: &Object, point: DVec3) -> Option<f64> {
    let radius = object.ball_radius()?;
    Some(1.0 - object.world_from_object().inverse().transform_point3(point).length() / radius)
}
