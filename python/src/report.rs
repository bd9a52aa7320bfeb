//! The outcome of a check.

use std::io::Cursor;

use image::{ExtendedColorType, ImageFormat};
use pyo3::prelude::*;
use raypick::{DepthReport, Finding};

use crate::{camera::Camera, work::value_error};

#[pyclass(frozen, module = "raypick._native")]
pub(crate) struct Report(pub DepthReport);

fn in_words(findings: &[Finding]) -> Vec<(&str, &str)> {
    findings.iter().map(|finding| (finding.cause(), finding.message())).collect()
}

#[pymethods]
impl Report {
    fn passed(&self) -> bool {
        self.0.passed()
    }

    fn summary(&self) -> String {
        self.0.to_string()
    }

    fn kind(&self) -> String {
        self.0.kind().to_string()
    }

    fn counts(&self) -> (usize, usize, usize) {
        (self.0.agree(), self.0.edge(), self.0.mismatch())
    }

    fn diagnosis(&self) -> Vec<(&str, &str)> {
        in_words(self.0.diagnosis())
    }

    fn notes(&self) -> Vec<(&str, &str)> {
        in_words(self.0.notes())
    }

    fn error(&self) -> Option<(f64, f64, f64, f64)> {
        self.0.error().map(|error| (error.median(), error.p95(), error.max(), error.bias()))
    }

    fn heat_map(&self) -> Option<&[u8]> {
        self.0.heat_map()
    }

    fn corrected(&self) -> Option<Camera> {
        self.0.corrected().cloned().map(Camera)
    }
}

/// The bytes of a PNG file, from those of RGB pixels.
#[pyfunction]
pub(crate) fn png(pixels: &[u8], width: u32, height: u32) -> PyResult<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    image::write_buffer_with_format(&mut file, pixels, width, height, ExtendedColorType::Rgb8, ImageFormat::Png)
        .map_err(value_error)?;
    Ok(file.into_inner())
}
