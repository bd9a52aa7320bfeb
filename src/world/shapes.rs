//! The kinds of shape in a scene file: their names, their own keys, and their default colours.
//!
//! No other file of `world` tells one kind from another.

use serde::{Deserialize, Serialize};

use super::{
    color::palette_color,
    schema::{self, JsonObject, Number, PerAxis},
};
use crate::pick::{Kind, Shape};

/// The `shape` of an entry that names a model's file.
pub(super) const MODEL: &str = "model";

/// The keys that some kind of shape has. An entry gets no warning for them.
pub(super) const SHAPE_KEYS: &[&str] = &["radius", "size"];

#[derive(Deserialize, Serialize)]
struct SphereKeys {
    radius: Option<Number>,
}

#[derive(Deserialize, Serialize)]
struct BoxKeys {
    size: Option<PerAxis>,
}

/// The shape of an entry that is not a model. `kind` is its `shape`, and each size that it leaves out is 1.
pub(super) fn read_shape(kind: &str, entry: &JsonObject) -> Result<Shape, String> {
    let shape = match kind {
        "sphere" => {
            let SphereKeys { radius } = schema::read(entry)?;
            Shape::sphere(radius.map_or(1.0, |radius| radius.0))
        }
        "box" => {
            let BoxKeys { size } = schema::read(entry)?;
            Shape::cuboid(size.map_or([1.0; 3], |size| size.0))
        }
        "plane" => Ok(Shape::plane()),
        _ => return Err(format!(r#"{kind:?} is not a shape: use "sphere", "box", "plane" or "model""#)),
    };
    shape.map_err(|error| error.to_string())
}

/// Writes into an entry its `shape`, and the keys that [`read_shape`] needs to make the shape again.
pub(super) fn write_shape(shape: &Shape, entry: &mut JsonObject) {
    match &shape.0 {
        Kind::Sphere(sphere) => {
            entry.insert("shape".into(), "sphere".into());
            schema::write(SphereKeys { radius: Some(Number(sphere.radius)) }, entry);
        }
        Kind::Cuboid(cuboid) => {
            entry.insert("shape".into(), "box".into());
            schema::write(BoxKeys { size: Some(PerAxis((2.0 * cuboid.half).into())) }, entry);
        }
        Kind::Plane(_) => {
            entry.insert("shape".into(), "plane".into());
        }
        Kind::Mesh(_) | Kind::Marks(_) => unreachable!("this comes from a model, whose entry is saved as it was read"),
    }
}

/// The colour of the entry with this number, if it states none. A plane has none, and is drawn as a floor.
pub(super) fn default_color(shape: &Shape, entry_number: usize) -> Option<[u8; 3]> {
    match shape.0 {
        Kind::Plane(_) => None,
        _ => Some(palette_color(entry_number)),
    }
}
