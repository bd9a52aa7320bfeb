//! A comparison as a picture, a histogram and a list of its worst pixels.

use std::cmp::Reverse;

use super::{class::Class, comparison::Comparison};

/// The histogram's bins: relative errors below 1e-8, each decade from there, and 0.1 or more.
pub(crate) const DECADES: usize = 9;

impl Class {
    /// In sRGB.
    pub fn color(self) -> [u8; 3] {
        match self {
            Self::Agree => [46, 160, 110],
            Self::Edge => [255, 214, 64],
            Self::Tie => [86, 156, 255],
            Self::Mismatch => [255, 56, 64],
        }
    }

    fn severity(self) -> u8 {
        match self {
            Self::Agree => 0,
            Self::Tie => 1,
            Self::Edge => 2,
            Self::Mismatch => 3,
        }
    }
}

impl Comparison {
    /// RGB bytes. Pixels that agree or mismatch are brighter as their error is greater, and those where
    /// neither side sees anything are black.
    pub fn heat_map(&self) -> Vec<u8> {
        let color_at = |index: usize| {
            let class = self.classes[index];
            let heat = self.decade(index) / DECADES as f64;
            let brightness = match class {
                Class::Agree if !self.drawn[index].is_finite() => 0.0,
                Class::Agree => (0.3 + 1.2 * heat).min(1.0),
                Class::Mismatch => 0.1 + 0.9 * heat.max(0.5),
                Class::Edge | Class::Tie => 1.0,
            };
            class.color().map(|channel| (f64::from(channel) * brightness) as u8)
        };
        (0..self.classes.len()).flat_map(color_at).collect()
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
        let mut pixels: Vec<_> = (0..self.classes.len()).filter(|&index| self.error(index) > 0.0).collect();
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
