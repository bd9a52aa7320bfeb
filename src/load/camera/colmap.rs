//! A folder with COLMAP's `cameras.txt` and `images.txt`.

use std::{collections::BTreeMap, path::Path};

use glam::{DMat4, DQuat, DVec2, DVec3};

use super::{
    frame::{CameraFrame, Extras, Format, Lens, k_of},
    matrix::size,
};
use crate::load::{
    error::{LoadError, Parsed},
    text::{self, Lines, first_word, quoted},
};

pub(super) const CAMERAS: &str = "cameras.txt";
pub(super) const IMAGES: &str = "images.txt";

/// Each camera by its id, as a frame that has no name or place yet.
type Cameras = BTreeMap<String, CameraFrame>;

pub(super) fn read(folder: &Path) -> Result<Vec<CameraFrame>, LoadError> {
    if !folder.join(CAMERAS).exists() {
        let cause = format!("it has no {CAMERAS}; for a binary model, run `colmap model_converter --output_type TXT`");
        return Err(LoadError::new(folder, cause));
    }
    let [cameras, images] = [CAMERAS, IMAGES].map(|name| folder.join(name));
    let lenses = read_cameras(&text::read_text(&cameras)?).map_err(|cause| LoadError::new(&cameras, cause))?;
    read_images(&text::read_text(&images)?, &lenses).map_err(|cause| LoadError::new(&images, cause))
}

fn has_data(line: &&str) -> bool {
    !line.is_empty() && !line.starts_with('#')
}

fn read_cameras(text: &str) -> Parsed<Cameras> {
    let mut lines = Lines::new(text);
    let mut cameras = Cameras::new();
    while let Some(line) = lines.find(has_data) {
        let (id, rest) = first_word(line);
        cameras.insert(id.into(), camera(rest).map_err(|cause| lines.place(cause))?);
    }
    Ok(cameras)
}

fn camera(line: &str) -> Parsed<CameraFrame> {
    let (model, rest) = first_word(line);
    let numbers = rest.split_whitespace().map(text::finite).collect::<Parsed<Vec<f64>>>()?;
    let (focal, principal, distortion) = match (model, numbers.get(2..).unwrap_or_default()) {
        ("SIMPLE_PINHOLE", &[f, cx, cy]) => ([f, f], [cx, cy], vec![]),
        ("PINHOLE", &[fx, fy, cx, cy]) => ([fx, fy], [cx, cy], vec![]),
        ("SIMPLE_RADIAL", &[f, cx, cy, k1]) => ([f, f], [cx, cy], vec![k1]),
        ("RADIAL", &[f, cx, cy, k1, k2]) => ([f, f], [cx, cy], vec![k1, k2]),
        ("OPENCV", &[fx, fy, cx, cy, k1, k2, p1, p2]) => ([fx, fy], [cx, cy], vec![k1, k2, p1, p2]),
        (_, parameters) => {
            return Err(format!(
                "{} with {} parameters is not read, only SIMPLE_PINHOLE with 3, PINHOLE and SIMPLE_RADIAL with 4, RADIAL \
                 with 5 and OPENCV with 8",
                quoted(model),
                parameters.len()
            ));
        }
    };
    Ok(CameraFrame {
        name: String::new(),
        format: Format::Colmap,
        view_from_world: DMat4::IDENTITY,
        // COLMAP has the first pixel's centre at 0.5.
        lens: Lens::Pinhole { k: k_of(focal.into(), DVec2::from(principal) - 0.5), has_opengl_axes: false },
        size: Some(size(numbers[0], numbers[1])?),
        extras: Extras { distortion, ..Extras::default() },
    })
}

fn read_images(text: &str, cameras: &Cameras) -> Parsed<Vec<CameraFrame>> {
    let mut lines = Lines::new(text);
    let mut frames = Vec::new();
    while let Some(line) = lines.find(has_data) {
        frames.push(image(line, cameras).map_err(|cause| lines.place(cause))?);
        // Its points follow, in threes. Their line is often empty, and editors and scripts then drop it.
        let is_points = |line: &str| {
            line.split_whitespace().count().is_multiple_of(3)
                && line.split_whitespace().all(|word| text::number(word).is_ok())
        };
        if lines.clone().find(has_data).is_some_and(is_points) {
            lines.find(has_data);
        }
    }
    Ok(frames)
}

fn image(line: &str, cameras: &Cameras) -> Parsed<CameraFrame> {
    let (_, mut rest) = first_word(line);
    let mut numbers = [0.0; 7];
    for number in &mut numbers {
        let (word, after) = first_word(rest);
        *number = text::finite(word)?;
        rest = after;
    }
    let [w, x, y, z, translation @ ..] = numbers;
    let rotation = DQuat::from_xyzw(x, y, z, w).normalize();
    if !rotation.is_finite() {
        return Err("its quaternion is zero".into());
    }
    let (camera, name) = first_word(rest);
    let lens = cameras.get(camera).ok_or_else(|| format!("{CAMERAS} has no camera {}", quoted(camera)))?;
    let view_from_world = DMat4::from_rotation_translation(rotation, DVec3::from(translation));
    Ok(CameraFrame { name: name.trim().into(), view_from_world, ..lens.clone() })
}
