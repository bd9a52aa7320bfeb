//! How points and lines are drawn.

use serde::{Deserialize, Serialize};

use crate::pick::MarkSizes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MarkStyle {
    /// Before the window's scale factor.
    pub sizes: MarkSizes,
    pub coloring: Coloring,
}

impl MarkStyle {
    pub const USUAL: Self = Self { sizes: MarkSizes::USUAL, coloring: Coloring::Auto };
    /// In pixels. Smaller marks would slip between pixels, and larger ones only take time.
    pub const SIZES: std::ops::RangeInclusive<f64> = 1.0..=64.0;

    pub fn checked_size(pixels: f64) -> Result<f64, String> {
        let fault = || format!("it must be from {} to {} pixels", Self::SIZES.start(), Self::SIZES.end());
        Some(pixels).filter(|pixels| Self::SIZES.contains(pixels)).ok_or_else(fault)
    }
}

/// What gives a cloud its colours. The variants are in the order of the `BY_` constants in `points_and_lines.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Coloring {
    /// Its own colours, and its height if it has none
    Auto,
    Rgb,
    Height,
    Intensity,
    Class,
}
