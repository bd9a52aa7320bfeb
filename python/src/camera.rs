//! A camera, and the words for what its images hold.

use pyo3::prelude::*;
use raypick::{Cull, DepthKind};

use crate::work::value_error;

#[pyclass(frozen, module = "raypick._native")]
pub(crate) struct Camera(pub raypick::Camera);

#[pymethods]
impl Camera {
    #[new]
    fn new(json: &str, size: [u32; 2]) -> PyResult<Self> {
        raypick::Camera::from_json(json, size).map(Self).map_err(value_error)
    }

    fn json(&self) -> String {
        self.0.to_json()
    }

    fn size(&self) -> (u32, u32) {
        self.0.size().into()
    }
}

pub(crate) fn cull_named(word: &str) -> PyResult<Cull> {
    match word {
        "none" => Ok(Cull::None),
        "back" => Ok(Cull::Back),
        "file" => Ok(Cull::SingleSided),
        _ => Err(value_error(format!("cull must be one of none, back, file, and not {word:?}"))),
    }
}

pub(crate) fn kind_named(word: &str) -> PyResult<DepthKind> {
    use DepthKind::*;
    let kinds = [Auto, ViewZ, Distance, Buffer, Reversed, Log, LogRange];
    let words = kinds.map(|kind| kind.to_string());
    let place = words.iter().position(|own| own == word);
    place
        .map(|place| kinds[place])
        .ok_or_else(|| value_error(format!("kind must be one of {}, and not {word:?}", words.join(", "))))
}
