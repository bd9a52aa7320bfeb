//! Another renderer's camera: a pair of matrices, or Open3D's `PinholeCameraParameters`.

use std::path::Path;

use glam::{DMat3, DMat4, DVec3, DVec4};
use serde::Deserialize;
use serde_json::Value;

use super::{
    error::{LoadError, Parsed},
    source, text,
};
use crate::pick::ClipDepth;

/// A pinhole camera has no planes, so it is given one this near and no far one.
const PINHOLE_NEAR: f64 = 1e-9;

/// The matrices as the file has them, which may not make a camera.
pub(crate) struct CameraFile {
    pub view_from_world: DMat4,
    pub clip_from_view: DMat4,
    /// `clip_from_view`, had the file been written row by row.
    pub clip_from_view_by_rows: DMat4,
    pub depth: ClipDepth,
    /// Only a pinhole camera states its size, and only the other kind its planes.
    pub pinhole_size: Option<[u32; 2]>,
}

#[derive(Deserialize)]
struct Keys {
    view: Option<Value>,
    projection: Option<Value>,
    clip_depth: Option<String>,
    intrinsic: Option<Intrinsic>,
    extrinsic: Option<Value>,
}

#[derive(Deserialize)]
struct Intrinsic {
    width: u32,
    height: u32,
    intrinsic_matrix: Value,
}

impl CameraFile {
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        text::json(&source::read(path)?).and_then(Self::new).map_err(|cause| LoadError::new(path, cause))
    }

    fn new(keys: Keys) -> Parsed<Self> {
        match keys {
            Keys { view: Some(view), projection: Some(projection), clip_depth, .. } => {
                let clip_from_view = DMat4::from_cols_array(&exactly(projection, "projection")?);
                let depth = clip_depth_named(clip_depth.as_deref())?;
                Ok(Self {
                    view_from_world: DMat4::from_cols_array(&exactly(view, "view")?),
                    clip_from_view,
                    clip_from_view_by_rows: clip_from_view.transpose(),
                    depth,
                    pinhole_size: None,
                })
            }
            Keys { intrinsic: Some(intrinsic), extrinsic: Some(extrinsic), .. } => {
                let size = [intrinsic.width, intrinsic.height];
                let pixel_from_view = DMat3::from_cols_array(&exactly(intrinsic.intrinsic_matrix, "intrinsic_matrix")?);
                if size.contains(&0) {
                    return Err("its width and height must be greater than zero".into());
                }
                Ok(Self {
                    view_from_world: DMat4::from_cols_array(&exactly(extrinsic, "extrinsic")?),
                    clip_from_view: pinhole(pixel_from_view, size),
                    clip_from_view_by_rows: pinhole(pixel_from_view.transpose(), size),
                    depth: ClipDepth::ZeroToOne,
                    pinhole_size: Some(size),
                })
            }
            _ => Err(r#"a camera has "view", "projection" and "clip_depth", or "intrinsic" and "extrinsic""#.into()),
        }
    }
}

fn clip_depth_named(name: Option<&str>) -> Parsed<ClipDepth> {
    match name {
        Some("zero-to-one") => Ok(ClipDepth::ZeroToOne),
        Some("minus-one-to-one") => Ok(ClipDepth::MinusOneToOne),
        Some("one-to-zero") => Ok(ClipDepth::OneToZero),
        _ => Err(r#""clip_depth" must be "zero-to-one", "minus-one-to-one" or "one-to-zero""#.into()),
    }
}

fn exactly<const N: usize>(list: Value, key: &str) -> Parsed<[f64; N]> {
    let numbers: Vec<f64> = serde_json::from_value(list)
        .map_err(|_| format!("{key:?} must be one flat list of {N} numbers, column after column"))?;
    numbers.try_into().map_err(|numbers: Vec<f64>| {
        let hint = if numbers.len() > N { " (a decimal comma? write a point)" } else { "" };
        format!("{key:?} has {} numbers, not {N}{hint}", numbers.len())
    })
}

/// Open3D's pixel centres are whole numbers, and its y points down.
fn pinhole(pixel_from_view: DMat3, [width, height]: [u32; 2]) -> DMat4 {
    let [u, v, w]: [DVec3; 3] = [0, 1, 2].map(|row| pixel_from_view.row(row));
    let x = (u + 0.5 * w) * 2.0 / f64::from(width) - w;
    let y = w - (v + 0.5 * w) * 2.0 / f64::from(height);
    let rows: [DVec4; 4] = [x.extend(0.0), y.extend(0.0), w.extend(-PINHOLE_NEAR), w.extend(0.0)];
    DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose()
}
