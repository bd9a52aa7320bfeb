//! The heat map as the window shows it: clear pictures, to lay over the scene, in which only some pixels are marked.

use egui::{Color32, ColorImage, Context, TextureHandle};

use crate::verify::{Class, Comparison};

/// A glow reaches this many pixels around a fault, so that a single one is seen.
const GLOW_RADIUS: usize = 2;
const GLOW_OPACITY: f32 = 0.4;

pub(super) fn color_of(class: Class) -> Color32 {
    let [red, green, blue] = class.color();
    Color32::from_rgb(red, green, blue)
}

pub(super) fn of_faults(ctx: &Context, comparison: &Comparison) -> Option<TextureHandle> {
    let marks = marks(ctx, comparison, |class| comparison.is_fault(class))?;
    Some(ctx.load_texture("faults", with_glow(&marks), egui::TextureOptions::NEAREST))
}

pub(super) fn of_harmless(ctx: &Context, comparison: &Comparison) -> Option<TextureHandle> {
    let marks = marks(ctx, comparison, |class| class != Class::Agree && !comparison.is_fault(class))?;
    Some(ctx.load_texture("edges and ties", marks, egui::TextureOptions::NEAREST))
}

/// It is `None` if no pixel is marked. A dump may be larger than any texture, and then a few pixels share a mark.
fn marks(ctx: &Context, comparison: &Comparison, is_marked: impl Fn(Class) -> bool) -> Option<ColorImage> {
    let mut marked = comparison.classes.iter().enumerate().filter(|&(_, &class)| is_marked(class)).peekable();
    marked.peek()?;
    let [width, height] = comparison.view.size.map(|side| side as usize);
    let step = width.max(height).div_ceil(ctx.input(|input| input.max_texture_side));
    let mut image = ColorImage::filled([width.div_ceil(step), height.div_ceil(step)], Color32::TRANSPARENT);
    for (index, &class) in marked {
        image[(index % width / step, index / width / step)] = color_of(class);
    }
    Some(image)
}

fn with_glow(marks: &ColorImage) -> ColorImage {
    let [width, height] = marks.resolution();
    let around = |middle: usize, end: usize| middle.saturating_sub(GLOW_RADIUS)..end.min(middle + GLOW_RADIUS + 1);
    let mut image = marks.clone();
    for (index, mark) in marks.pixels().iter().enumerate().filter(|(_, mark)| mark.is_opaque()) {
        let glow = mark.gamma_multiply(GLOW_OPACITY);
        for row in around(index / width, height) {
            let pixels = &mut image.pixels_mut()[row * width..][around(index % width, width)];
            pixels.iter_mut().filter(|pixel| !pixel.is_opaque()).for_each(|pixel| *pixel = glow);
        }
    }
    image
}
