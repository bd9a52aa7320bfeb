//! A comparison as a picture, a histogram and a list of its worst pixels.

use super::{Class, Comparison};

/// The histogram's bins: relative errors below 1e-8, each decade from there, and 0.1 or more.
pub(crate) const DECADES: usize = 9;

impl Class {
    /// In sRGB.
    pub fn color(self) -> [u8; 3] {
        [[46, 160, 110], [255, 214, 64], [86, 156, 255], [255, 56, 64]][self as usize]
    }
}

impl Comparison {
    /// RGB bytes. Pixels that agree or mismatch are brighter as their error is greater, and those where
    /// neither side sees anything are black.
    pub fn heat_map(&self) -> Vec<u8> {
        let pixel = |index: usize| {
            let (class, decade) = (self.classes[index], self.decade(index) / DECADES as f64);
            let brightness = match class {
                Class::Agree if !self.drawn[index].is_finite() => 0.0,
                Class::Agree => (0.3 + 1.2 * decade).min(1.0),
                Class::Mismatch => 0.1 + 0.9 * decade.max(0.5),
                Class::Edge | Class::Tie => 1.0,
            };
            class.color().map(|channel| (f64::from(channel) * brightness) as u8)
        };
        (0..self.classes.len()).flat_map(pixel).collect()
    }

    /// Of the pixels where the renderer drew something.
    pub fn histogram(&self) -> [usize; DECADES] {
        let mut bins = [0; DECADES];
        let drawn = (0..self.classes.len()).filter(|&index| self.drawn[index].is_finite());
        drawn.for_each(|index| bins[(self.decade(index) as usize).min(DECADES - 1)] += 1);
        bins
    }

    /// The indices of up to `count` pixels: by class, and within a class by error, the worst first.
    pub fn worst(&self, count: usize) -> Vec<usize> {
        let rank = |&index: &usize| {
            let class = [0, 2, 1, 3][self.classes[index] as usize];
            (std::cmp::Reverse((class, self.error(index).to_bits())), index)
        };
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
