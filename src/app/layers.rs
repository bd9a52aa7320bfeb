//! A dump as three pictures to wipe between: its depth, ours, and the signed error.

use egui::{Color32, ColorImage, Context, TextureHandle};

use crate::verify::{Class, Comparison, share_of_scale};

/// The greys run between the depths that this share of the pixels are nearer and further than.
const CLIPPED_SHARE: f64 = 0.02;
const DIMMEST_GREY: f64 = 40.0;
const NO_ERROR: Color32 = Color32::from_gray(45);
const TOO_NEAR: Color32 = Color32::from_rgb(70, 150, 255);
const TOO_FAR: Color32 = Color32::from_rgb(255, 90, 60);
/// A prime, so that a sample of the pixels does not fall into columns.
const SAMPLE_STRIDE: usize = 37;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Theirs,
    Ours,
    Error,
}

pub(super) struct Layers {
    pub textures: [TextureHandle; Layer::ALL.len()],
    /// The distances that are white and dark grey, in both depths alike.
    greys: [f64; 2],
}

impl Layer {
    /// From left to right.
    pub const ALL: [Self; 3] = [Self::Theirs, Self::Ours, Self::Error];

    pub fn name(self) -> &'static str {
        match self {
            Self::Theirs => "Their depth",
            Self::Ours => "Our depth",
            Self::Error => "Signed error",
        }
    }
}

impl Layers {
    pub fn new(ctx: &Context, comparison: &Comparison) -> Self {
        let sample = comparison.picks.distances().iter().step_by(SAMPLE_STRIDE).filter(|distance| distance.is_finite());
        let mut sample = Vec::from_iter(sample.copied());
        sample.sort_by(f64::total_cmp);
        let at_share = |share: f64| sample.get((share * sample.len() as f64) as usize).copied();
        let greys = [at_share(CLIPPED_SHARE).unwrap_or(0.0), at_share(1.0 - CLIPPED_SHARE).unwrap_or(1.0)];

        // A dump may be larger than any texture, and then only every few pixels are shown.
        let [width, height] = comparison.view.size.map(|side| side as usize);
        let step = width.max(height).div_ceil(ctx.input(|input| input.max_texture_side));
        let textures = Layer::ALL.map(|layer| {
            let indices = (0..height).step_by(step).flat_map(|y| (0..width).step_by(step).map(move |x| y * width + x));
            let pixels = indices.map(|index| color(comparison, greys, layer, index)).collect();
            let image = ColorImage::new([width.div_ceil(step), height.div_ceil(step)], pixels);
            ctx.load_texture(layer.name(), image, egui::TextureOptions::NEAREST)
        });
        Self { textures, greys }
    }

    pub fn color(&self, comparison: &Comparison, layer: Layer, index: usize) -> Color32 {
        color(comparison, self.greys, layer, index)
    }
}

fn color(comparison: &Comparison, [near, far]: [f64; 2], layer: Layer, index: usize) -> Color32 {
    let (theirs, ours) = (comparison.drawn[index], comparison.picks.distances()[index]);
    let grey = |distance: f64| match distance.is_finite() {
        true => Color32::from_gray(
            (255.0 - (255.0 - DIMMEST_GREY) * ((distance - near) / (far - near)).clamp(0.0, 1.0)) as u8,
        ),
        false => Color32::BLACK,
    };
    match layer {
        Layer::Theirs => grey(theirs),
        Layer::Ours => grey(ours),
        Layer::Error if comparison.classes[index] == Class::Masked || (ours == theirs && !ours.is_finite()) => {
            Color32::BLACK
        }
        // On an outline the two may differ by any amount, and harmlessly.
        Layer::Error if comparison.classes[index] == Class::Edge => NO_ERROR,
        Layer::Error => error_color(comparison.error(index).copysign(theirs - ours)),
    }
}

/// It grows with the logarithm of a relative error, over the heat map's scale.
pub(super) fn error_color(error: f64) -> Color32 {
    NO_ERROR.lerp_to_gamma(if error < 0.0 { TOO_NEAR } else { TOO_FAR }, share_of_scale(error) as f32)
}
