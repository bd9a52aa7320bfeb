//! The library's camera, from the text of a camera file and back.

use super::{fitted::camera_file_of, statement};
use crate::{
    load::{Limit, camera::frames_in_json},
    pick::Cull,
    verify::Camera,
};

const MOST_PIXELS: u64 = Limit::PIXELS.most();

/// Why a text is no camera.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct CameraError {
    cause: String,
}

impl Camera {
    /// Reads the JSON that `raypick verify --camera` takes, for images of `size` pixels.
    ///
    /// ```
    /// let text = r#"{"K": [[500, 0, 319.5], [0, 500, 239.5], [0, 0, 1]], "axes": "opencv",
    ///                "pose": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, -5]]}"#;
    /// let view = raypick::Camera::from_json(text, [640, 480])?.view()?;
    /// let [x, y, _] = view.project([1.0, 0.0, 0.0]).expect("it is in front");
    /// assert!((x - 420.0).abs() < 1e-9 && (y - 240.0).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not that of one camera, or states another size. Matrices that make no view are no error here.
    pub fn from_json(text: &str, size: [u32; 2]) -> Result<Self, CameraError> {
        read(text, size).map_err(|cause| CameraError { cause })
    }

    /// The text that [`Camera::from_json`] reads.
    pub fn to_json(&self) -> String {
        camera_file_of(&self.stated, Cull::None)
    }
}

fn read(text: &str, size: [u32; 2]) -> Result<Camera, String> {
    if !(1..=MOST_PIXELS).contains(&(u64::from(size[0]) * u64::from(size[1]))) {
        return Err(format!("an image has from 1 to {MOST_PIXELS} pixels, and not {} by {}", size[0], size[1]));
    }
    let frames = frames_in_json(text.as_bytes())?;
    let [frame] = &frames[..] else { return Err(format!("it has {} cameras, and not one", frames.len())) };
    if let Some([width, height]) = frame.size.filter(|&own| own != size) {
        return Err(format!("it is for images of {width} by {height} pixels"));
    }
    Ok(Camera { stated: statement::of_frame(frame, size)? })
}
