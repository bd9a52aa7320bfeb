//! Mistakes that have no number to fit: the order of rows, how matrices are written, the axes, and culling.

use glam::{DAffine2, DMat3, DMat4, DVec2, DVec3, DVec4};

use super::hypothesis::Hypothesis;
use crate::{
    pick::Cull,
    verify::{
        dump::{CameraFormat, StatedCamera, StatedDump},
        finding::{Detail, Finding},
    },
};

/// No more of these mistakes are supposed together.
const MOST_MISTAKES: usize = 3;
pub(super) const CULLING: &str = "back-face-culling";
/// The mistakes after which the camera stands somewhere else altogether.
const DISPLACING: [&str; 4] = ["transposed-matrix", "inverted-matrix", "camera-axes", "model-axes"];

/// The camera that was meant, had these mistakes been made.
#[derive(Clone)]
struct Meant {
    camera: StatedCamera,
    findings: Vec<Finding>,
}

/// Every set of the mistakes in the camera and the rows, with none first.
pub(super) fn hypotheses<'a>(dump: &'a StatedDump<'a>) -> Vec<Hypothesis<'a>> {
    let mut meant = vec![Meant { camera: dump.stated.camera.clone(), findings: Vec::new() }];
    for corrections in [transposed, inverted, other_camera_axes] {
        meant.extend(Vec::from_iter(meant.iter().flat_map(corrections)));
    }
    let hypothesis =
        |meant: Meant| Some(Hypothesis { findings: meant.findings, ..Hypothesis::of_camera(dump, meant.camera)? });
    let mut all = Vec::from_iter(meant.into_iter().filter_map(hypothesis));
    let mut suppose = |corrections: &dyn Fn(&Hypothesis<'a>) -> Vec<Hypothesis<'a>>| {
        all.extend(Vec::from_iter(all.iter().filter(|base| base.findings.len() < MOST_MISTAKES).flat_map(corrections)));
    };
    suppose(&|base| Vec::from_iter(upside_down(base)));
    suppose(&|base| Vec::from_iter(mirrored(base)));
    suppose(&|base| other_model_axes(base));
    all
}

pub(super) fn displaces_camera(hypothesis: &Hypothesis) -> bool {
    hypothesis.findings.iter().any(is_displacing)
}

pub(super) fn is_displacing(finding: &Finding) -> bool {
    DISPLACING.contains(&finding.cause())
}

impl Meant {
    /// It is `None` if the matrices are the same as before, as a symmetric one is when it is transposed.
    fn corrected(&self, view_from_world: DMat4, clip_from_view: DMat4, finding: Finding) -> Option<Self> {
        let is_same = view_from_world == self.camera.view_from_world && clip_from_view == self.camera.clip_from_view;
        let camera = StatedCamera { view_from_world, clip_from_view, ..self.camera.clone() };
        (!is_same).then(|| Self { camera, findings: self.findings.iter().cloned().chain([finding]).collect() })
    }
}

fn transposed(meant: &Meant) -> Vec<Meant> {
    let StatedCamera { view_from_world: view, clip_from_view: lens, clip_from_view_by_rows, format, .. } = meant.camera;
    let words = format.words();
    let finding = |what: String| {
        Finding::new("transposed-matrix", format!("{what} transposed: write the numbers {}.", words.order))
    };
    let with_transposed_rotation =
        |matrix: DMat4| DMat4 { w_axis: matrix.w_axis, ..DMat4 { w_axis: DVec4::W, ..matrix }.transpose() };
    let turned_back =
        if words.is_pose { with_transposed_rotation(view.inverse()).inverse() } else { with_transposed_rotation(view) };
    let corrections = [
        (view.transpose(), lens, format!("{} is", words.placement)),
        (view, clip_from_view_by_rows, format!("{} is", words.lens)),
        (view.transpose(), clip_from_view_by_rows, format!("{} and {} are", words.placement, words.lens)),
        (turned_back, lens, format!("the rotation of {} is", words.placement)),
    ];
    corrections.into_iter().filter_map(|(view, lens, what)| meant.corrected(view, lens, finding(what))).collect()
}

fn inverted(meant: &Meant) -> Vec<Meant> {
    let StatedCamera { view_from_world: view, clip_from_view: lens, format, .. } = meant.camera;
    let words = format.words();
    let fault = match words.is_pose {
        true => "takes the world to the camera, but must be the camera's pose",
        false => "is the camera's pose, but must take the world to the camera",
    };
    let remedy = match format {
        CameraFormat::KAndPose => r#"invert it, or call it "extrinsic""#,
        CameraFormat::KAndExtrinsic => r#"invert it, or call it "pose""#,
        _ => "invert it",
    };
    let of_view = Finding::new("inverted-matrix", format!("{} {fault}: {remedy}.", words.placement));
    let of_lens = Finding::new("inverted-matrix", "The projection matrix is inverted: invert it.");
    let with_lens = meant.corrected(view, lens.inverse(), of_lens).filter(|_| format == CameraFormat::Matrices);
    meant.corrected(view.inverse(), lens, of_view).into_iter().chain(with_lens).collect()
}

fn other_camera_axes(meant: &Meant) -> Vec<Meant> {
    const OPENCV: (&str, &str) = ("opencv", "OpenCV's (y down, z forward)");
    const OPENGL: (&str, &str) = ("opengl", "OpenGL's (y up, z back)");
    let StatedCamera { view_from_world: view, clip_from_view: lens, format, .. } = meant.camera;
    let words = format.words();
    let [(_, expected), (key, found)] = if lens.z_axis.w > 0.0 { [OPENCV, OPENGL] } else { [OPENGL, OPENCV] };
    let remedy = match format {
        CameraFormat::KAndPose | CameraFormat::KAndExtrinsic => format!(r#"set "axes" to "{key}""#),
        _ if words.is_pose => "negate its second and third columns".into(),
        _ => "negate the second and third rows of its matrix".into(),
    };
    let message = format!("{} has {found} axes for the camera, not {expected}: {remedy}.", words.placement);
    let turned = DMat4::from_scale(DVec3::new(1.0, -1.0, -1.0)) * view;
    Vec::from_iter(meant.corrected(turned, lens, Finding::new("camera-axes", message)))
}

pub(super) fn upside_down<'a>(base: &Hypothesis<'a>) -> Option<Hypothesis<'a>> {
    let message = "The image is upside down, as OpenGL reads it back: reverse the order of its rows.";
    reflected(base, DVec2::Y, Finding::new("flipped-y", message))
}

fn mirrored<'a>(base: &Hypothesis<'a>) -> Option<Hypothesis<'a>> {
    let message = "The image is mirrored left to right: reverse each row, or check the camera's handedness.";
    reflected(base, DVec2::X, Finding::new("flipped-x", message))
}

fn reflected<'a>(base: &Hypothesis<'a>, axis: DVec2, finding: Finding) -> Option<Hypothesis<'a>> {
    let mirror = 1.0 - 2.0 * axis;
    let warp = DAffine2::from_scale_angle_translation(mirror, 0.0, base.optics.view.extent() * axis);
    let clip_from_view = base.camera.warped_projection(warp);
    let sample = base.camera.sample.map(|sample| sample * mirror);
    let mut reflected = base.through(StatedCamera { clip_from_view, sample, ..base.camera.clone() })?;
    reflected.mirror *= mirror;
    reflected.findings.insert(0, finding);
    Some(reflected)
}

/// The 24 turns that take axes to axes, and then their mirror images.
fn other_model_axes<'a>(base: &Hypothesis<'a>) -> Vec<Hypothesis<'a>> {
    const ORDERS: [[usize; 3]; 6] = [[0, 2, 1], [0, 1, 2], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let mut matrices = Vec::new();
    for order in ORDERS {
        for negated in 0..8 {
            let row = |axis: usize| DVec3::AXES[order[axis]] * if negated >> axis & 1 == 1 { -1.0 } else { 1.0 };
            matrices.push(DMat3::from_cols(row(0), row(1), row(2)).transpose());
        }
    }
    matrices.retain(|&matrix| matrix != DMat3::IDENTITY);
    matrices.sort_by_key(|matrix| matrix.determinant() < 0.0);
    let turned = |drawn_from_scene: DMat3| {
        let view_from_world = base.camera.view_from_world * DMat4::from_mat3(drawn_from_scene);
        Some(
            base.through(StatedCamera { view_from_world, ..base.camera.clone() })?
                .supposing(axes_finding(drawn_from_scene)),
        )
    };
    matrices.into_iter().filter_map(turned).collect()
}

fn axes_finding(drawn_from_scene: DMat3) -> Finding {
    let name = |row: DVec3| {
        let axis = ["x", "y", "z"][row.abs().max_position()];
        if row.element_sum() < 0.0 { format!("-{axis}") } else { axis.into() }
    };
    let axes = [0, 1, 2].map(|row| name(drawn_from_scene.row(row))).join(", ");
    let (likeness, remedy) = match axes.as_str() {
        "x, -z, y" => {
            (", as when a Y-up model is imported into a Z-up world", r#"turn it by a further "rotation" of [90, 0, 0]"#)
        }
        "x, z, -y" => {
            (", as when a Z-up model is shown in a Y-up world", r#"turn it by a further "rotation" of [-90, 0, 0]"#)
        }
        _ if drawn_from_scene.determinant() < 0.0 => (", which is its mirror image", "mirror it so"),
        _ => ("", "turn it so"),
    };
    let message = format!(
        "The renderer has the model's point (x, y, z) at ({axes}){likeness}: {remedy} in a scene file, or let --fit turn \
         the camera instead."
    );
    Finding::new("model-axes", message).with("axes", Detail::Text(axes))
}

/// The renderer culls back faces though that is not stated, or the other way round.
pub(super) fn other_culling<'a>(base: &Hypothesis<'a>) -> Hypothesis<'a> {
    let (cull, message) = match base.query.cull {
        Cull::Back => (Cull::None, "The renderer draws back faces: leave out --cull back, or turn its culling on."),
        _ => (Cull::Back, "The renderer culls back faces: give --cull back, or turn its culling off."),
    };
    Hypothesis { query: base.query.clone().cull(cull), ..base.clone() }.supposing(Finding::new(CULLING, message))
}
