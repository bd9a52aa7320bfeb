pub(crate) mod animation;
mod clouds;
#[cfg(feature = "app")]
mod depth;
mod fuzz;
pub(crate) mod gltf;
mod las;
mod look;
mod marks;
mod off;
mod plain;
mod properties;
#[cfg(feature = "app")]
mod rays;
mod three_mf;

use std::path::Path;

use glam::DVec3;

use super::{LoadError, Model, model::ModelFile, progress::Progress};
use crate::{Hit, Ray, Scene};

fn parse(name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Result<Model, LoadError> {
    ModelFile::new(name.as_ref(), bytes.into())?.build(&Progress::default())
}

fn names(model: &Model) -> Vec<&str> {
    model.parts().iter().map(|part| part.name()).collect()
}

/// Every triangle of every part, in the model's space.
fn triangles(model: &Model) -> Vec<[[f64; 3]; 3]> {
    let placed = model.parts().iter().flat_map(|part| {
        let place = |corner: [f64; 3]| part.model_from_part.transform_point3(corner.into()).to_array();
        part.shape().triangles().map(move |triangle| triangle.map(place))
    });
    placed.collect()
}

/// The vertices of one part, in its own space.
fn vertices(model: &Model, part: usize) -> Vec<[f64; 3]> {
    model.parts()[part].shape().vertices().collect()
}

fn colors(model: &Model, part: usize) -> Vec<[u8; 3]> {
    (0..).map_while(|vertex| model.parts()[part].color(vertex)).collect()
}

/// Those of one point of the first part.
fn attributes(model: &Model, point: usize) -> Vec<(&str, f64)> {
    model.parts()[0].attributes(point).collect()
}

fn area(model: &Model) -> f64 {
    let corners = triangles(model).into_iter().map(|triangle| triangle.map(DVec3::from));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

fn scene_of(model: &Model) -> Scene {
    let mut scene = Scene::new();
    scene.insert_all(model.parts().iter().map(|part| (part.shape().clone(), part.transform()))).unwrap();
    scene
}

/// What a ray down the z axis at `x`, `y` hits.
fn hit_from_above(model: &Model, x: f64, y: f64) -> Option<Hit> {
    scene_of(model).cast(&Ray::new([x, y, 100.0], [0.0, 0.0, -1.0]).unwrap())
}

fn covers(model: &Model, x: f64, y: f64) -> bool {
    hit_from_above(model, x, y).is_some()
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl Into<Vec<u8>>, cause: &str) {
    let message = parse(name, bytes).unwrap_err().to_string();
    assert!(message.starts_with(name) && message.contains(cause), "{message:?} lacks {cause:?}");
}

/// Two texels side by side: the left is solid and the right is clear.
fn half_clear_png() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(2, 1, vec![255, 0, 0, 255, 0, 255, 0, 0]).unwrap();
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
