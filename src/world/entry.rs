//! The JSON of a scene file: its camera, and the entries of its `objects`.

use std::{path::PathBuf, sync::Arc};

use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};
use serde_json::{Map, Value};

use super::{Camera, Lens};
use crate::pick::Shape;

pub(super) const VERSION: u64 = 1;

/// An entry as it was read, kept so that saving changes only what the user did.
#[derive(Clone)]
pub(super) struct Entry {
    pub json: Map<String, Value>,
    /// A model's file.
    pub path: Option<PathBuf>,
    /// The buffers, textures and material libraries that the model read.
    pub neighbours: Arc<[PathBuf]>,
    pub world_from_entry: DAffine3,
    /// Each part's name within the model, and where the file put it in the world.
    pub parts: Vec<(String, DAffine3)>,
}

/// A JSON object whose values are read with messages that name the key.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub &'a Map<String, Value>);

impl<'a> Fields<'a> {
    pub fn of(value: &'a Value) -> Result<Self, String> {
        value.as_object().map(Self).ok_or_else(|| "it must be a JSON object".into())
    }

    pub fn unknown(self, known: &'a [&str]) -> impl Iterator<Item = &'a String> {
        self.0.keys().filter(|key| !known.contains(&key.as_str()))
    }

    /// A null counts as absent.
    pub fn get<T>(self, key: &str, kind: &str, read: impl Fn(&'a Value) -> Option<T>) -> Result<Option<T>, String> {
        let value = self.0.get(key).filter(|value| !value.is_null());
        value.map(|value| read(value).ok_or_else(|| format!("{key:?} must be {kind}"))).transpose()
    }

    pub fn text(self, key: &str) -> Result<Option<&'a str>, String> {
        self.get(key, "a string", Value::as_str)
    }

    pub fn hidden(self) -> Result<Option<bool>, String> {
        self.get("hidden", "true or false", Value::as_bool)
    }

    pub fn color(self) -> Result<Option<[u8; 3]>, String> {
        self.get("color", "a colour like \"#4c8bf5\"", |value| {
            parse_color(value.as_str()?).map(|[r, g, b, _]| [r, g, b])
        })
    }

    fn number(self, key: &str) -> Result<Option<f64>, String> {
        self.get(key, "a number", Value::as_f64)
    }

    pub fn numbers<const N: usize>(self, key: &str) -> Result<Option<[f64; N]>, String> {
        let too_many = self.0.get(key).and_then(Value::as_array).is_some_and(|list| list.len() > N);
        let kind = format!("a list of {N} numbers{}", if too_many { " (a decimal comma? write a point)" } else { "" });
        self.get(key, &kind, |value| {
            value.as_array()?.iter().map(Value::as_f64).collect::<Option<Vec<_>>>()?.try_into().ok()
        })
    }

    fn vector(self, key: &str, default: DVec3) -> Result<DVec3, String> {
        match self.0.get(key).and_then(Value::as_f64) {
            Some(all) if matches!(key, "scale" | "size") => Ok(DVec3::splat(all)),
            _ => Ok(self.numbers(key)?.map_or(default, DVec3::from)),
        }
    }

    pub fn matrix(self) -> Result<Option<DAffine3>, String> {
        match self.numbers("matrix")?.map(|numbers| DMat4::from_cols_array(&numbers)) {
            Some(matrix) if !matrix.row(3).abs_diff_eq(DVec4::W, 1e-5) => {
                Err("the last row of \"matrix\" is not 0 0 0 1 (it is column-major)".into())
            }
            matrix => Ok(matrix.map(DAffine3::from_mat4)),
        }
    }

    pub fn transform(self) -> Result<DAffine3, String> {
        let angles = self.vector("rotation", DVec3::ZERO)?;
        let linear = turn(2, angles.z) * turn(1, angles.y) * turn(0, angles.x);
        let linear = linear * DMat3::from_diagonal(self.vector("scale", DVec3::ONE)?);
        Ok(self.matrix()?.unwrap_or(DAffine3::from_mat3_translation(linear, self.vector("position", DVec3::ZERO)?)))
    }

    /// `None` for a model.
    pub fn shape(self) -> Result<Option<Shape>, String> {
        let shape = match self.text("shape")?.ok_or("it has no \"shape\"")? {
            "sphere" => Shape::sphere(self.number("radius")?.unwrap_or(1.0)),
            "box" => Shape::cuboid(self.vector("size", DVec3::ONE)?),
            "plane" => Ok(Shape::plane()),
            "model" => return Ok(None),
            other => return Err(format!("{other:?} is not a shape: use \"sphere\", \"box\", \"plane\" or \"model\"")),
        };
        shape.map(Some).map_err(|error| error.to_string())
    }

    /// `framed` places the camera where no eye is given.
    pub fn camera(self, framed: impl Fn(DVec3, Lens) -> Camera) -> Result<Camera, String> {
        let lens = self.number("ortho")?.map(Lens::Ortho).or(self.number("fov")?.map(Lens::Fov)).unwrap_or_default();
        let up = self.vector("up", DVec3::Y)?;
        let camera = match (self.numbers("eye")?, self.numbers("target")?) {
            (Some(eye), Some(target)) => Camera { eye: eye.into(), target: target.into(), up, lens },
            _ => {
                let framed = framed(up, lens);
                Camera { eye: self.vector("eye", framed.eye)?, target: self.vector("target", framed.target)?, up, lens }
            }
        };
        camera.check().map(|()| camera)
    }
}

/// A turn about one axis. Right angles are exact, so that a turned box's faces stay where they are meant.
fn turn(axis: usize, degrees: f64) -> DMat3 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let (sin, cos) = if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) };
    let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
    let mut matrix = DMat3::IDENTITY;
    *matrix.col_mut(a) = DVec3::AXES[a] * cos + DVec3::AXES[b] * sin;
    *matrix.col_mut(b) = DVec3::AXES[b] * cos - DVec3::AXES[a] * sin;
    matrix
}

/// `#rgb`, `#rrggbb` or `#rrggbbaa`.
pub(crate) fn parse_color(text: &str) -> Option<[u8; 4]> {
    let digits: Vec<u8> =
        text.strip_prefix('#')?.chars().map(|c| c.to_digit(16).map(|d| d as u8)).collect::<Option<_>>()?;
    let pair = |at: usize| digits.get(2 * at).map_or(255, |high| high * 16 + digits[2 * at + 1]);
    match digits[..] {
        [r, g, b] => Some([r * 17, g * 17, b * 17, 255]),
        _ => matches!(digits.len(), 6 | 8).then(|| [0, 1, 2, 3].map(pair)),
    }
}

pub(crate) fn format_color(channels: &[u8]) -> String {
    channels.iter().fold("#".into(), |text, channel| format!("{text}{channel:02x}"))
}
