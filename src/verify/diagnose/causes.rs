//! What each group of fitted numbers means, and what to change.

use glam::DVec2;

use super::{
    adjustment::{Adjustment, Base, Group, principal_point},
    hypothesis::Hypothesis,
};
use crate::{
    pick::View,
    verify::{
        dump::{CameraFormat, DepthKind},
        finding::{Detail, Finding},
        numbers::{is_close, rounded, simplest, to_decimals},
        tolerance,
    },
};

/// A scale is stated with the fewest digits that stay within half the tolerance.
const SCALE_ACCURACY: f64 = tolerance::RELATIVE / 2.0;
/// A buffer's values follow the near plane closely and the far one hardly at all, so the fit is that accurate.
const NEAR_ACCURACY: f64 = tolerance::RELATIVE;
const FAR_ACCURACY: f64 = 2e-3;
/// A fitted far plane that is this many times as far as the typical surface cannot be told from none.
const ENDLESS_RATIO: f64 = 1e5;
/// A shift of more pixels than this is no confusion about where a pixel's centre is.
const LARGEST_PIXEL_OFFSET: f64 = 1.25;
/// A shift is stated in fortieths of a pixel, which hold the eighths of multisampling.
const STATED_STEPS_PER_PIXEL: f64 = 40.0;
/// Zooms that differ by less than this share are taken for the same.
const ZOOM_ACCURACY: f64 = 5e-3;
const SAME_ZOOM: f64 = 3e-4;

/// The adjusted hypothesis, with a finding for each of `groups`.
pub(super) fn named<'a>(base: &Base<'a>, groups: &[Group], adjustment: &Adjustment) -> Option<Hypothesis<'a>> {
    let mut adjusted = base.adjusted(adjustment)?;
    for group in groups {
        let finding = match group {
            Group::Scale => scale(base, adjustment.number(*group).exp()),
            Group::OffsetOfViewZ => offset("view z", base.reach * adjustment.number(*group)),
            Group::OffsetOfDistance => offset("distance", base.reach * adjustment.number(*group)),
            Group::Planes => planes(base, &adjusted.optics.view),
            Group::Shift => shift(&base.hypothesis, adjustment, &adjusted.optics.view),
            Group::Zoom => zoom(&base.hypothesis, adjustment.pair(*group).exp()),
            Group::Distortion => distortion(&adjusted),
            Group::Pose => pose(base, adjustment, &adjusted.optics.view),
        };
        adjusted.findings.push(finding);
        adjusted.fitted_numbers += group.range().len();
    }
    Some(adjusted)
}

fn scale(base: &Base, factor: f64) -> Finding {
    let factor = simplest(factor, SCALE_ACCURACY);
    let scale = rounded(base.hypothesis.encoding.scale * factor, 8);
    let times = simplest(factor.recip(), SCALE_ACCURACY);
    let place = if base.hypothesis.camera.format == CameraFormat::Bop { r#""depth_scale""# } else { "--depth-scale" };
    let message = format!(
        "The depths are {times} times the scene's, as in other units: multiply the stored values by {scale} ({place})."
    );
    Finding::new("scale", message).with("factor", Detail::Number(factor))
}

/// `lacking` is what has to be added.
fn offset(measure: &str, lacking: f64) -> Finding {
    let size = rounded(lacking.abs(), 3);
    let fault = match lacking > 0.0 {
        true => format!("too short by {size} of {measure}, as when rays start on the near plane: add"),
        false => format!("too long by {size} of {measure}: subtract"),
    };
    Finding::new("depth-offset", format!("Every depth is {fault} that."))
        .with("add", Detail::Number(rounded(lacking, 4)))
        .with("to", Detail::Text(measure.replace(' ', "-")))
}

fn planes(base: &Base, view: &View) -> Finding {
    let kind = base.hypothesis.encoding.kind;
    let [near, far] = view.planes();
    let near = simplest(near, NEAR_ACCURACY);
    let is_endless = view.is_perspective() && !kind.is_logarithmic() && far > ENDLESS_RATIO * base.reach;
    let far = if is_endless { f64::INFINITY } else { simplest(far, FAR_ACCURACY) };
    if kind == DepthKind::Log {
        let message = format!("The log depths fit a far plane at {far}: give the camera that (--far).");
        return Finding::new("planes", message).with("far", Detail::Number(far));
    }
    let message = format!(
        "The {kind} depths fit a near plane at {near} and a far one at {far}: give the camera those (--near, --far), \
         or if it has them, check its clip depth range."
    );
    Finding::new("planes", message).with("near", Detail::Number(near)).with("far", Detail::Number(far))
}

/// Its numbers are of the image the right way round.
fn shift(base: &Hypothesis, adjustment: &Adjustment, adjusted: &View) -> Finding {
    let words = base.camera.format.words();
    let extent = adjusted.extent();
    let stated = |pixels: DVec2| ((pixels * STATED_STEPS_PER_PIXEL).round() / STATED_STEPS_PER_PIXEL + 0.0).to_array();
    let shift = adjustment.pair(Group::Shift) * extent.y * base.mirror;
    let sample = base.camera.sample.unwrap_or_default() * base.mirror;
    let unmirrored = |view: &View| (principal_point(view) - extent / 2.0) * base.mirror + extent / 2.0 + sample;
    let in_own_terms = |view: &View| stated(unmirrored(view) - 0.5 + words.first_centre);
    let [own_x, own_y] = in_own_terms(adjusted);

    let finding = if shift.abs().max_element() <= LARGEST_PIXEL_OFFSET {
        let [x, y] = stated(shift + sample);
        let message = format!(
            "Each depth was taken ({x}, {y}) pixels from its pixel's centre. If the renderer samples there, say so with \
             --pixel-offset {x},{y}. Otherwise set {} to ({own_x}, {own_y}), where the first pixel's centre is {}.",
            words.principal_point, words.first_centre
        );
        Finding::new("pixel-offset", message)
    } else {
        let [stated_x, stated_y] = in_own_terms(&base.optics.view);
        let message = format!(
            "The image's principal point is at ({own_x}, {own_y}), not at ({stated_x}, {stated_y}): set {} to that, \
             measured from the top left.",
            words.principal_point
        );
        Finding::new("principal-point", message).with("principal_point", Detail::Pair(stated(unmirrored(adjusted))))
    };
    finding.with("offset", Detail::Pair(stated(shift)))
}

/// `factors` is how much wider and higher the renderer's view is than the camera's.
fn zoom(base: &Hypothesis, factors: DVec2) -> Finding {
    // Where both axes agree to within the fit's own accuracy, one number is stated for both.
    let factors =
        if is_close(factors.x, factors.y, SAME_ZOOM) { DVec2::splat(factors.element_sum() / 2.0) } else { factors };
    let view = &base.optics.view;
    let short = |value: f64| rounded(value, 4);
    let aspect = view.extent().x / view.extent().y;
    let stated = short(vertical_degrees(view, 1.0));
    let drawn = short(vertical_degrees(view, factors.y));
    let lens = DVec2::new(view.clip_from_view.x_axis.x, view.clip_from_view.y_axis.y).abs();
    let fault = if !is_close(factors.x, factors.y, ZOOM_ACCURACY) {
        let stated_aspect = lens.y / lens.x;
        let drawn_aspect = stated_aspect * factors.x / factors.y;
        format!(
            "The image was drawn with an aspect of {}, but the camera's is {}",
            short(drawn_aspect),
            short(stated_aspect)
        )
    } else if !view.is_perspective() {
        format!("The image shows {} times the camera's height", short(factors.y))
    } else if is_close(factors.y, aspect, ZOOM_ACCURACY) || is_close(factors.y, aspect.recip(), ZOOM_ACCURACY) {
        format!(
            "A horizontal field of view was taken for a vertical one, or the other way round. The image spans {drawn} \
             degrees vertically, not {stated}"
        )
    } else {
        format!("The image spans {drawn} degrees vertically, not {stated}")
    };
    let remedy = match base.camera.format {
        CameraFormat::Matrices => {
            let [x, y] = factors.recip().to_array().map(short);
            format!("multiply the projection's first two diagonal entries by {x} and {y}")
        }
        format => {
            let [x, y] = (lens * view.extent() / 2.0 / factors).to_array().map(|pixels| rounded(pixels, 5));
            format!("set {} to {x} and {y}", format.words().focal_lengths)
        }
    };
    Finding::new("field-of-view", format!("{fault}: {remedy}."))
        .with("zoom", Detail::Pair(factors.to_array().map(short)))
}

/// The vertical field of view, once the view is made `factor` times as high.
fn vertical_degrees(view: &View, factor: f64) -> f64 {
    let [top, bottom] = [0.0, 1.0].map(|y| view.ray_through(view.extent() * DVec2::new(0.5, y)).direction);
    let half_height = (top.angle_between(bottom) / 2.0).tan() * factor;
    2.0 * half_height.atan().to_degrees()
}

fn distortion(adjusted: &Hypothesis) -> Finding {
    let [k1, k2, ..] = adjusted.camera.distortion.0.map(|coefficient| to_decimals(coefficient, 4));
    let remedy = adjusted.camera.format.words().distortion;
    let message = match [k1, k2] {
        [0.0, 0.0] => "The image has no radial distortion, though the camera states some: set k1 and k2 to 0.".into(),
        _ => format!("The image was taken through a lens with OpenCV's k1 = {k1} and k2 = {k2}: {remedy}."),
    };
    Finding::new("lens-distortion", message).with("k1", Detail::Number(k1)).with("k2", Detail::Number(k2))
}

/// How far the camera is moved, in the scene's units, and how far it is turned, in degrees.
pub(super) fn moved_and_turned(base: &Base, adjustment: &Adjustment) -> [f64; 2] {
    let [turn, shift] = adjustment.turn_and_move();
    let decimals = 4 - base.reach.log10().floor() as i32;
    [rounded(to_decimals(base.reach * shift.length(), decimals), 3), to_decimals(turn.length().to_degrees(), 3)]
}

fn pose(base: &Base, adjustment: &Adjustment, adjusted: &View) -> Finding {
    let placement = base.hypothesis.camera.format.words().placement;
    let [moved, turned] = moved_and_turned(base, adjustment);
    let decimals = 5 - base.reach.log10().floor() as i32;
    let eye = adjusted.eye().to_array().map(|coordinate| to_decimals(coordinate, decimals));
    let [x, y, z] = eye;
    let [axis_x, axis_y, axis_z] =
        adjustment.turn_and_move()[0].normalize_or_zero().to_array().map(|part| to_decimals(part, 3));
    let place = format!("stood at ({x}, {y}, {z}), which is {moved} from there");
    let turn = format!("was turned by {turned} degrees about the world's ({axis_x}, {axis_y}, {axis_z})");
    let faults = Vec::from_iter(
        [(moved, place), (turned, turn)].into_iter().filter(|(size, _)| *size > 0.0).map(|(_, fault)| fault),
    );
    let message = format!(
        "The camera was not as {placement} has it, but {}: correct that, or let --fit write the camera.",
        faults.join(", and ")
    );
    Finding::new("camera-pose", message)
        .with("moved", Detail::Number(moved))
        .with("turned", Detail::Number(turned))
        .with("eye", Detail::Triple(eye))
}
