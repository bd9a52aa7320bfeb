//! The usual mistakes in writing a camera's matrices down.

use glam::{DMat4, DVec3, DVec4};

use super::hypothesis::Hypothesis;
use crate::verify::{
    dump::{StatedCamera, StatedDump},
    finding::Finding,
};

/// The matrices that were meant, had one mistake been made.
struct Correction {
    view_from_world: DMat4,
    clip_from_view: DMat4,
    finding: Finding,
}

/// Each plain reading of the image, through each corrected camera.
pub(super) fn hypotheses<'a>(dump: &'a StatedDump) -> Vec<Hypothesis<'a>> {
    let mut hypotheses = Vec::new();
    for Correction { view_from_world, clip_from_view, finding } in corrections(dump.camera) {
        let Ok(view) = (StatedCamera { view_from_world, clip_from_view, ..dump.camera.clone() }).view() else {
            continue;
        };
        let readings = Hypothesis::plain_readings(dump, &view).into_iter().filter(Hypothesis::is_readable);
        hypotheses.extend(readings.map(|reading| reading.supposing(finding.clone())));
    }
    hypotheses
}

fn corrections(camera: &StatedCamera) -> Vec<Correction> {
    let view = camera.view_from_world;
    let projection = camera.clip_from_view;
    let by_rows = camera.clip_from_view_by_rows;
    let of_view = |view_from_world, finding| Correction { view_from_world, clip_from_view: projection, finding };
    let of_projection = |clip_from_view, finding| Correction { view_from_world: view, clip_from_view, finding };

    let transposed = |what: &str| {
        Finding::new("transposed-matrix", format!("The {what} written row by row: transpose to column-major."))
    };
    let transposed_rotation = DMat4 { w_axis: view.w_axis, ..DMat4 { w_axis: DVec4::W, ..view }.transpose() };
    let pose = "The view matrix is the camera's pose: invert it, so that it takes the world to the camera.";
    let opencv = "The view matrix and the projection use different camera axes, OpenCV's (y down, z forward) \
                  and OpenGL's (y up, z back): negate the view matrix's second and third rows.";

    let mut corrections = Vec::new();
    // A symmetric projection is its own transpose, and then only the view matrix is at fault.
    if by_rows != projection {
        let finding = transposed("view and projection matrices are");
        corrections.push(Correction { view_from_world: view.transpose(), clip_from_view: by_rows, finding });
    }
    corrections.extend([
        of_view(view.transpose(), transposed("view matrix is")),
        of_projection(by_rows, transposed("projection matrix is")),
        of_view(view.inverse(), Finding::new("inverted-matrix", pose)),
        of_view(transposed_rotation, transposed("view matrix's rotation is")),
        of_view(DMat4::from_scale(DVec3::new(1.0, -1.0, -1.0)) * view, Finding::new("camera-axes", opencv)),
        of_projection(
            projection.inverse(),
            Finding::new("inverted-matrix", "The projection matrix is inverted: invert it."),
        ),
    ]);
    corrections.retain(|correction| correction.view_from_world != view || correction.clip_from_view != projection);
    corrections
}
