//! The check of another renderer's depth image: read it, compare it with the picks, and diagnose a failure.

use std::iter::repeat_n;

use super::{
    class::{Class, Counts},
    comparison::Comparison,
    diagnose::{Diagnosis, best_encoding, diagnose},
    drawn::Drawn,
    dump::{DepthImage, DepthKind, Encoding, NumberType, StatedCamera, StatedDump},
    numbers::{median, scattered},
    report::DepthReport,
    summary::Summary,
};
use crate::pick::{Error, Real, Scene, View};

/// How many pixels are looked at to learn how coarse a typical value is.
const SPREAD_SAMPLE: usize = 4096;

/// Compares a renderer's depth image with the pick through each pixel's centre, and diagnoses a failure.
///
/// `depths` has one value for each pixel of `view`, top row first. Zero, -1, NaN, infinity, a huge value or
/// the far value mean background. The tolerance follows the precision that the values show. Where an
/// orthographic near plane lies behind the eye, what lies behind the eye has depths of the other sign.
///
/// ```
/// # use glam::{Mat4, Vec3, camera::rh};
/// # use raypick::{ClipDepth, DepthKind, Scene, Shape, View, compare_depth};
/// # let mut scene = Scene::new();
/// # scene.insert(Shape::sphere(1.0)?, &Mat4::from_translation(Vec3::new(0.4, 0.7, -4.0)).to_cols_array())?;
/// # let lens = rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0).to_cols_array();
/// # let view = View::new(&Mat4::IDENTITY.to_cols_array(), &lens, ClipDepth::ZeroToOne, [128, 128])?;
/// # let picks = scene.pick_image(&view);
/// # let bottom_row_first: Vec<f64> = picks.distances().rchunks(128).flatten().copied().collect();
/// let report = compare_depth(&scene, &view, &bottom_row_first, DepthKind::Auto)?;
/// assert!(!report.passed());
/// assert_eq!(report.diagnosis()[0].cause(), "flipped-y");
/// # Ok::<(), raypick::Error>(())
/// ```
///
/// # Errors
/// If the number of values is not the view's number of pixels.
pub fn compare_depth(scene: &Scene, view: &View, depths: &[impl Real], kind: DepthKind) -> Result<DepthReport, Error> {
    if depths.len() != view.pixel_count() {
        return Err(Error::ImageSize { expected: view.pixel_count(), found: depths.len() });
    }
    let values = depths.iter().map(|&depth| depth.into()).collect();
    let dump = StatedDump {
        scene,
        camera: &StatedCamera::of(view),
        image: &DepthImage::new(values, NumberType::Float, scene, Some(view)),
        kind,
        scale: None,
        name_of: &|index| format!("object {index}"),
    };
    Ok(check_dump(dump)?.report)
}

pub(crate) struct CheckedDump {
    pub report: DepthReport,
    /// There is none if the stated matrices make no camera.
    pub comparison: Option<Comparison>,
}

/// Matrices that make no camera are an error, unless a known mistake explains them.
pub(crate) fn check_dump(mut dump: StatedDump) -> Result<CheckedDump, Error> {
    if dump.kind == DepthKind::Buffer && dump.camera.is_reversed() {
        dump.kind = DepthKind::Reversed;
    }
    let view = match dump.camera.view() {
        Ok(view) => view,
        Err(error) => {
            let Diagnosis { findings, kind } = diagnose(&dump, None).ok_or(error)?;
            let counts = Counts::of(repeat_n(Class::Mismatch, dump.image.len()));
            let summary = Summary { counts, shows_something: true, ..Summary::default() };
            let report = DepthReport { summary, spread: 0.0, kind, diagnosis: findings };
            return Ok(CheckedDump { report, comparison: None });
        }
    };
    let Compared { comparison, encoding } = compare_dump(&dump, &view);
    let summary = comparison.summary.clone();
    let is_wrong = summary.mismatches() > 0 || !summary.shows_something;
    let diagnosis = if is_wrong { diagnose(&dump, Some(&comparison)) } else { None };
    let kind = match &diagnosis {
        Some(diagnosis) if dump.kind == DepthKind::Auto => diagnosis.kind,
        _ => encoding.kind,
    };
    let report = DepthReport {
        summary,
        spread: typical_spread(dump.image, encoding, &view),
        kind,
        diagnosis: diagnosis.map_or(Vec::new(), |diagnosis| diagnosis.findings),
    };
    Ok(CheckedDump { report, comparison: Some(comparison) })
}

pub(super) struct Compared {
    pub comparison: Comparison,
    /// How the values were read for it.
    encoding: Encoding,
}

pub(super) fn compare_dump(dump: &StatedDump, view: &View) -> Compared {
    let picks = dump.scene.pick_image(view);
    let encoding = best_encoding(dump, view, &picks);
    let comparison = Comparison::new(dump.scene, view, picks, |index, ray| encoding.read(dump.image, view, index, ray));
    Compared { comparison, encoding }
}

/// By what share a typical surface of the image could be nearer than its value says.
fn typical_spread(image: &DepthImage, encoding: Encoding, view: &View) -> f64 {
    let spread_at = |index: usize| match encoding.read(image, view, index, &view.ray_through(view.centre_of(index))) {
        Drawn::Surface(surface) => Some((1.0 - surface.range.near / surface.distance).abs()),
        _ => None,
    };
    median(scattered(view.pixel_count(), SPREAD_SAMPLE).filter_map(spread_at)).unwrap_or(0.0)
}
