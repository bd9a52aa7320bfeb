//! A comparison as a picture, a histogram and a list of its worst pixels.

use std::cmp::Reverse;

use glam::FloatExt;
use rayon::prelude::*;

use super::{class::Class, comparison::Comparison};

/// The histogram's bins: relative errors below 1e-8, each decade from there, and 0.1 or more.
pub(crate) const DECADES: usize = 9;
/// Shares of a class's colour. What agrees stays darker than any mark.
const DIMMEST_RELIEF: f64 = 0.2;
const BRIGHTEST_RELIEF: f64 = 0.7;
const DIMMEST_MISMATCH: f64 = 0.4;
/// Mismatches are dimmest at the first of these relative errors, and brightest at the second.
pub(crate) const MISMATCH_SCALE: [f64; 2] = [1e-4, 1.0];

/// How far along that scale a relative error lies, from 0 to 1.
pub(crate) fn share_of_scale(error: f64) -> f64 {
    let [least, greatest] = MISMATCH_SCALE.map(f64::log10);
    f64::inverse_lerp(least, greatest, error.abs().log10()).clamp(0.0, 1.0)
}

/// The inverse of [`share_of_scale`].
pub(crate) fn error_at_share(share: f64) -> f64 {
    let [least, greatest] = MISMATCH_SCALE;
    least * (greatest / least).powf(share)
}

pub(crate) fn mismatch_color(error: f64) -> [u8; 3] {
    Class::Mismatch.dimmed(DIMMEST_MISMATCH.lerp(1.0, share_of_scale(error)))
}

impl Class {
    /// In sRGB.
    pub fn color(self) -> [u8; 3] {
        match self {
            Self::Agree => [135, 200, 165],
            Self::Edge => [255, 214, 64],
            Self::Tie => [86, 156, 255],
            Self::Mismatch => [255, 56, 64],
            Self::Masked => [72, 72, 72],
        }
    }

    fn dimmed(self, brightness: f64) -> [u8; 3] {
        self.color().map(|channel| (f64::from(channel) * brightness) as u8)
    }

    fn severity(self) -> u8 {
        match self {
            Self::Agree | Self::Masked => 0,
            Self::Tie => 1,
            Self::Edge => 2,
            Self::Mismatch => 3,
        }
    }
}

impl Comparison {
    /// RGB bytes. Pixels that agree show the scene's relief in a quiet green, and are black where neither side sees
    /// anything. Mismatches are brighter as their error is greater.
    pub fn heat_map(&self) -> Vec<u8> {
        let color_at = |index: usize| match self.classes[index] {
            Class::Agree if !self.drawn[index].is_finite() => [0; 3],
            Class::Agree => Class::Agree.dimmed(DIMMEST_RELIEF.lerp(BRIGHTEST_RELIEF, self.facing(index))),
            Class::Mismatch => mismatch_color(self.error(index)),
            class @ (Class::Edge | Class::Tie | Class::Masked) => class.color(),
        };
        (0..self.classes.len()).into_par_iter().flat_map_iter(color_at).collect()
    }

    /// Whether the pixels of a class are a reason why the view does not pass.
    pub fn is_fault(&self, class: Class) -> bool {
        class == Class::Mismatch || (class == Class::Edge && self.summary.edge_blocks > 0)
    }

    /// The cosine between a pixel's ray and the drawn surface's normal, as the next pixels across and down suggest it.
    fn facing(&self, index: usize) -> f64 {
        let ray_at = |index: usize| self.view.ray_through(self.view.centre_of(index));
        let ray = ray_at(index);
        let [across, down] = [1, self.view.size[0] as usize].map(|step| {
            let neighbour = if index + step < self.drawn.len() { index + step } else { index.saturating_sub(step) };
            ray_at(neighbour).at(self.drawn[neighbour]) - ray.at(self.drawn[index])
        });
        across.cross(down).normalize_or_zero().dot(ray.direction).abs()
    }

    /// The errors of the pixels where the renderer drew something, counted by decade.
    pub fn histogram(&self) -> [usize; DECADES] {
        let mut bins = [0; DECADES];
        for index in (0..self.classes.len()).filter(|&index| self.drawn[index].is_finite()) {
            bins[(self.decade(index) as usize).min(DECADES - 1)] += 1;
        }
        bins
    }

    /// The indices of up to `count` pixels: by class, and within a class by error, the worst first.
    pub fn worst(&self, count: usize) -> Vec<usize> {
        // The bits of floats that are not negative sort as the floats do.
        let rank = |&index: &usize| (Reverse((self.classes[index].severity(), self.error(index).to_bits())), index);
        let mut pixels: Vec<_> = (0..self.classes.len())
            .filter(|&index| self.classes[index] != Class::Masked && self.error(index) > 0.0)
            .collect();
        if pixels.len() > count {
            pixels.select_nth_unstable_by_key(count, rank);
            pixels.truncate(count);
        }
        pixels.sort_unstable_by_key(rank);
        pixels
    }

    fn decade(&self, index: usize) -> f64 {
        (self.error(index).log10() + DECADES as f64).clamp(0.0, DECADES as f64)
    }
}
