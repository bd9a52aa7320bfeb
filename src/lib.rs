//! Exact ray picking on the CPU: what you click is what you see.
//!
//! Put [`Shape`]s in a [`Scene`], describe your renderer's camera with a [`View`], and ask what lies under a
//! pixel. Vectors and column-major matrices go in as plain arrays of `f32` or `f64`, and come out as `f64`.
//!
//! ```
//! use glam::{Mat4, Vec3, camera::rh};
//! use raypick::{ClipDepth, Scene, Shape, View};
//!
//! let mut scene = Scene::new();
//! let ball = scene.insert(Shape::sphere(1.0)?, &Mat4::IDENTITY.to_cols_array())?;
//!
//! let view_from_world = rh::view::look_at_mat4(Vec3::new(0.0, 0.0, 5.0), Vec3::ZERO, Vec3::Y).to_cols_array();
//! let clip_from_view = rh::proj::directx::perspective(0.8, 16.0 / 9.0, 0.1, 100.0).to_cols_array();
//! let view = View::new(&view_from_world, &clip_from_view, ClipDepth::ZeroToOne, [1280, 720])?;
//!
//! let hit = scene.pick(&view, [640.0, 360.0]).expect("the ball is in the middle");
//! assert_eq!((hit.object(), hit.t()), (ball, 4.0));
//! # Ok::<(), raypick::Error>(())
//! ```
//!
//! [`Scene::query`] asks the same and more under options: culling, layers and a filter.
//!
//! [`compare_depth`] checks a renderer's depth buffer against the picks, and says what is wrong with it.
//!
//! With `default-features = false` that is the whole crate, with no GPU or window code. The feature `load` adds
//! `Model`, which reads meshes, lines and point clouds, and `Camera::from_json`. The default feature `app` adds the `raypick` program.
#![deny(unsafe_code)]
#![warn(missing_docs)]
// Without the program, the few private items that serve only it are left unused.
#![cfg_attr(not(feature = "app"), allow(dead_code))]

#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "load")]
mod foreign;
#[cfg(feature = "load")]
mod load;
mod pick;
#[cfg(feature = "app")]
mod render;
mod verify;
#[cfg(feature = "app")]
mod world;

#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::main;
#[cfg(feature = "load")]
pub use foreign::CameraError;
#[cfg(feature = "load")]
pub use load::{Animation, LoadError, Model, Part};
pub use pick::{
    BoxMode, ClipDepth, Cull, Error, Hit, Matrix, ObjectId, PickImage, Primitive, Query, Ray, Real, Scene, Shape, Snap,
    SnapKind, Trace, View,
};
pub use verify::{Camera, DepthCheck, DepthError, DepthKind, DepthReport, Finding, compare_depth};
