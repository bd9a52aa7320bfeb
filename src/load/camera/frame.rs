//! One camera of a file, as the file has it. Its matrices may be wrong, and may make no camera at all.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};
use serde::{Deserialize, Serialize};

use crate::pick::ClipDepth;

/// A pinhole camera has no planes, so it is given one this near and no far one.
const PINHOLE_NEAR: f64 = 1e-9;
/// Takes OpenGL's camera axes to OpenCV's, and back.
pub(crate) const OTHER_AXES: DVec3 = DVec3::new(1.0, -1.0, -1.0);

#[derive(Clone)]
pub(crate) struct CameraFrame {
    /// It is empty in a file of one camera.
    pub name: String,
    pub format: Format,
    pub view_from_world: DMat4,
    pub lens: Lens,
    pub size: Option<[u32; 2]>,
    pub extras: Extras,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Matrices,
    Open3d,
    KAndPose,
    KAndExtrinsic,
    Transforms,
    Bop,
    Colmap,
}

#[derive(Clone, Copy)]
pub(crate) enum Lens {
    Projection {
        clip_from_view: DMat4,
        depth: ClipDepth,
    },
    /// The first pixel's centre is 0 in `k`.
    Pinhole {
        k: DMat3,
        has_opengl_axes: bool,
    },
    /// With OpenGL's axes. The first pixel's centre is 0.5, and the principal point is the middle unless it is given.
    Loose {
        focal_x: Focal,
        focal_y: Option<Focal>,
        principal: [Option<f64>; 2],
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Focal {
    Pixels(f64),
    /// The whole field of view, in radians.
    Angle(f64),
}

/// What a file may say of the renderer beside its camera. These are the keys that `--fit` writes.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Extras {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub far: Option<Far>,
    /// OpenCV's k1, k2, p1, p2 and k3, or the first few of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub distortion: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixel_offset: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth_kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth_scale: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub add_to_view_z: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub add_to_distance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cull: Option<String>,
}

/// JSON has no infinity, so that is the text "inf".
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) enum Far {
    #[serde(rename = "inf")]
    Endless,
    #[serde(untagged)]
    At(f64),
}

/// A lens for an image of a known size.
pub(crate) struct Projection {
    pub clip_from_view: DMat4,
    /// `clip_from_view`, had the file's numbers been in the other order.
    pub transposed: DMat4,
    pub depth: ClipDepth,
    /// Whether its planes are the renderer's, and not only stand-ins.
    pub has_planes: bool,
}

impl Lens {
    pub fn projection(self, size: [u32; 2]) -> Projection {
        let extent = DVec2::new(size[0].into(), size[1].into());
        let of_pinhole = |k: DMat3, transposed: DMat3, has_opengl_axes: bool| {
            let axes = DMat4::from_scale(if has_opengl_axes { OTHER_AXES } else { DVec3::ONE });
            let [clip_from_view, transposed] = [k, transposed].map(|k| pinhole(k, extent) * axes);
            Projection { clip_from_view, transposed, depth: ClipDepth::ZeroToOne, has_planes: false }
        };
        match self {
            Self::Projection { clip_from_view, depth } => {
                Projection { clip_from_view, transposed: clip_from_view.transpose(), depth, has_planes: true }
            }
            Self::Pinhole { k, has_opengl_axes } => of_pinhole(k, k.transpose(), has_opengl_axes),
            Self::Loose { focal_x, focal_y, principal: [x, y] } => {
                let across = focal_x.in_pixels(extent.x);
                let focal = DVec2::new(across, focal_y.map_or(across, |focal| focal.in_pixels(extent.y)));
                let k = k_of(focal, DVec2::new(x.unwrap_or(extent.x / 2.0), y.unwrap_or(extent.y / 2.0)) - 0.5);
                of_pinhole(k, k, true)
            }
        }
    }
}

impl Focal {
    fn in_pixels(self, side: f64) -> f64 {
        match self {
            Self::Pixels(pixels) => pixels,
            Self::Angle(angle) => side / 2.0 / (angle / 2.0).tan(),
        }
    }
}

pub(super) fn k_of(focal: DVec2, principal: DVec2) -> DMat3 {
    DMat3::from_scale_angle_translation(focal, 0.0, principal)
}

/// `k` has whole numbers at the pixels' centres, and its y points down.
fn pinhole(k: DMat3, extent: DVec2) -> DMat4 {
    let [u, v, w]: [DVec3; 3] = [0, 1, 2].map(|row| k.row(row));
    let x = (u + 0.5 * w) * 2.0 / extent.x - w;
    let y = w - (v + 0.5 * w) * 2.0 / extent.y;
    let rows: [DVec4; 4] = [x.extend(0.0), y.extend(0.0), w.extend(-PINHOLE_NEAR), w.extend(0.0)];
    DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose()
}
