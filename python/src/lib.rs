//! The library's calls, on flat NumPy arrays. The Python files in `raypick` give them their shapes and their docs.
#![forbid(unsafe_code)]

mod arrays;
mod camera;
mod report;
mod scene;
mod work;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{
        camera::Camera,
        report::{Report, png},
        scene::Scene,
    };
}
