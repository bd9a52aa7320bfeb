//! The heat map as a file: the picture at the top left, pixel for pixel, and beneath it a legend and a scale.

use ab_glyph::{Font, FontRef, ScaleFont};
use image::{Rgb, RgbImage, imageops};

use crate::verify::{Class, Comparison, MISMATCH_SCALE, error_at_share, mismatch_color};

/// In pixels, for a picture up to `PLAIN_WIDTH` wide. A wider one has all of these a whole number of times as large.
const PLAIN_WIDTH: u32 = 1500;
const LEAST_WIDTH: u32 = 300;
const ROW: u32 = 18;
const MARGIN: u32 = 8;
const SWATCH: u32 = 12;
const TEXT_HEIGHT: f32 = 14.0;
const BACKGROUND: [u8; 3] = [27, 30, 37];
const TEXT: f32 = 235.0;
/// The rows of the scale: its title, its bar and its numbers.
const SCALE_ROWS: u32 = 3;

struct Sheet<'a> {
    image: RgbImage,
    font: FontRef<'a>,
    /// How many pixels each of the constants' takes.
    zoom: u32,
    /// Where the legend starts, in pixels.
    top: u32,
}

pub(super) fn with_heat_map(comparison: &Comparison) -> RgbImage {
    let [width, height] = comparison.view.size;
    let mut rows = Vec::from_iter(Class::ALL.map(|class| (class, comparison.summary.counts[class])));
    let masked = comparison.classes.len() - comparison.summary.counts.total();
    rows.extend((masked > 0).then_some((Class::Masked, masked)));

    let zoom = width.div_ceil(PLAIN_WIDTH);
    let legend_height = zoom * (2 * MARGIN + ROW * (rows.len() as u32 + SCALE_ROWS));
    let mut sheet = Sheet {
        image: RgbImage::from_pixel(width.max(LEAST_WIDTH), height + legend_height, Rgb(BACKGROUND)),
        font: FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the built-in font is one"),
        zoom,
        top: height,
    };
    let picture = RgbImage::from_raw(width, height, comparison.heat_map()).expect("it has a colour for each pixel");
    imageops::replace(&mut sheet.image, &picture, 0, 0);
    for (row, (class, count)) in (0..).zip(&rows) {
        sheet.bar(row, SWATCH, |_| class.color());
        sheet.write(row, SWATCH + MARGIN, &format!("{:9}{count:>10}", class.name()));
    }
    sheet.scale(rows.len() as u32);
    sheet.image
}

impl Sheet<'_> {
    fn scale(&mut self, first_row: u32) {
        /// Room for the last number, which starts at the bar's end.
        const ROOM_FOR_NUMBER: u32 = 36;
        let length = LEAST_WIDTH - 2 * MARGIN - ROOM_FOR_NUMBER;
        let [least, greatest] = MISMATCH_SCALE;
        self.write(first_row, 0, "relative error of a mismatch");
        self.bar(first_row + 1, length, |share| mismatch_color(error_at_share(share)));
        let decades = (greatest / least).log10().round() as u32;
        for decade in 0..=decades {
            let percent = 100.0 * greatest / f64::from(10_u32.pow(decades - decade));
            self.write(first_row + 2, length * decade / decades, &format!("{percent}%"));
        }
    }

    /// `color_at` is given the share of the way along it.
    fn bar(&mut self, row: u32, length: u32, color_at: impl Fn(f64) -> [u8; 3]) {
        let [length, height] = [length, SWATCH].map(|side| self.zoom * side);
        let bar = RgbImage::from_fn(length, height, |x, _| Rgb(color_at(f64::from(x) / f64::from(length))));
        let top = self.top + self.zoom * (MARGIN + ROW * row + (ROW - SWATCH) / 2);
        imageops::replace(&mut self.image, &bar, (self.zoom * MARGIN).into(), top.into());
    }

    fn write(&mut self, row: u32, indent: u32, text: &str) {
        let font = self.font.as_scaled(TEXT_HEIGHT * self.zoom as f32);
        let baseline = (self.top + self.zoom * (MARGIN + ROW * row)) as f32 + font.height();
        let mut left = (self.zoom * (MARGIN + indent)) as f32;
        for letter in text.chars() {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = ab_glyph::point(left.round(), baseline.round());
            left += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                if let Some(pixel) = self.image.get_pixel_mut_checked(corner.x as u32 + x, corner.y as u32 + y) {
                    pixel.0 = pixel.0.map(|own| (f32::from(own) + (TEXT - f32::from(own)) * cover) as u8);
                }
            });
        }
    }
}
