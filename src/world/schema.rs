//! The keys of a scene file, as serde reads and writes them. A key whose value is null counts as absent.

use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{
    camera::{Camera, Lens},
    color::{format_color, parse_color},
    mark_style::MarkStyle,
};
use crate::pick::Cull;

pub(super) const VERSION: u64 = 1;

/// How far the last row of a matrix may be from 0 0 0 1, which allows for a product rounded in f32.
const AFFINE_TOLERANCE: f64 = 1e-5;

pub(super) type JsonObject = Map<String, Value>;

/// Reads some of an object's keys. An error names the key.
pub(super) fn read<Keys: DeserializeOwned>(json: &JsonObject) -> Result<Keys, String> {
    serde_path_to_error::deserialize(json).map_err(|error| format!("\"{}\": {}", error.path(), error.inner()))
}

/// Writes keys into an object. Those that it has already keep their places.
pub(super) fn write(keys: impl Serialize, json: &mut JsonObject) {
    let Ok(Value::Object(written)) = serde_json::to_value(keys) else { unreachable!("keys are a struct") };
    json.extend(written.into_iter().filter(|(_, value)| !value.is_null()));
}

/// It is read before anything else, since a later version may give other keys other types.
#[derive(Deserialize)]
pub(super) struct VersionKey {
    version: Option<Number>,
}

impl VersionKey {
    pub fn check(&self) -> Result<(), String> {
        let Some(Number(version)) = self.version else { return Ok(()) };
        if version < 1.0 || version.fract() != 0.0 {
            return Err("\"version\" must be a whole number from 1".into());
        }
        if version > VERSION as f64 {
            return Err(format!("its version is {version}, but this raypick reads up to {VERSION}"));
        }
        Ok(())
    }
}

/// The top of a scene file, but for its `objects`.
#[derive(Deserialize, Serialize, Default)]
pub(super) struct SceneKeys {
    pub version: Option<Value>,
    pub camera: Option<CameraKeys>,
    pub section: Option<Numbers<4>>,
    pub cull: Option<CullWord>,
    #[serde(flatten)]
    pub unknown: JsonObject,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "an object")]
pub(super) struct CameraKeys {
    eye: Option<Numbers<3>>,
    target: Option<Numbers<3>>,
    up: Option<Numbers<3>>,
    fov: Option<Number>,
    ortho: Option<Number>,
    #[serde(flatten)]
    pub unknown: JsonObject,
}

impl CameraKeys {
    /// Writes a camera over the one that `json` has, whose other keys stay.
    pub fn write(camera: &Camera, json: &mut JsonObject) {
        let mut keys = Self {
            eye: Some(camera.eye.into()),
            target: Some(camera.target.into()),
            up: Some(camera.up.into()),
            fov: None,
            ortho: None,
            unknown: Map::new(),
        };
        match camera.lens {
            Lens::Fov(fov) => {
                keys.fov = Some(Number(fov));
                json.shift_remove("ortho");
            }
            Lens::Ortho(height) => {
                keys.ortho = Some(Number(height));
                json.shift_remove("fov");
            }
        }
        write(keys, json);
    }

    /// `framing` gives a camera with some up direction and lens, which stands in for a missing eye or target.
    pub fn camera(&self, framing: impl Fn(DVec3, Lens) -> Camera) -> Result<Camera, String> {
        let lens = match (self.ortho, self.fov) {
            (Some(Number(height)), _) => Lens::Ortho(height),
            (None, Some(Number(fov))) => Lens::Fov(fov),
            (None, None) => Lens::default(),
        };
        let up = self.up.map_or(DVec3::Y, DVec3::from);
        let eye = self.eye.map_or_else(|| framing(up, lens).eye, DVec3::from);
        let target = self.target.map_or_else(|| framing(up, lens).target, DVec3::from);
        let camera = Camera { eye, target, up, lens };
        camera.check()?;
        Ok(camera)
    }
}

/// The keys that an entry of any shape may have.
#[derive(Deserialize, Serialize, Default)]
pub(super) struct EntryKeys {
    pub name: Option<String>,
    pub shape: Option<String>,
    pub color: Option<Color>,
    /// `true` marks a plane as a floor that the window laid. Any other value means nothing.
    pub automatic: Option<Value>,
    pub hidden: Option<bool>,
    pub position: Option<Numbers<3>>,
    pub rotation: Option<Numbers<3>>,
    pub scale: Option<PerAxis>,
    pub matrix: Option<Matrix>,
    /// The keys of its own kind of shape, and unknown ones.
    #[serde(flatten)]
    pub others: JsonObject,
}

impl EntryKeys {
    pub fn world_from_entry(&self) -> DAffine3 {
        if let Some(Matrix(matrix)) = self.matrix {
            return matrix;
        }
        let angles = self.rotation.map_or(DVec3::ZERO, DVec3::from);
        let rotation = turn(2, angles.z) * turn(1, angles.y) * turn(0, angles.x);
        let scale = DMat3::from_diagonal(self.scale.map_or(DVec3::ONE, DVec3::from));
        DAffine3::from_mat3_translation(rotation * scale, self.position.map_or(DVec3::ZERO, DVec3::from))
    }
}

/// A turn about one axis. Right angles are exact, so that a turned box's faces stay where they are meant.
fn turn(axis: usize, degrees: f64) -> DMat3 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let (sin, cos) = if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) };
    let from = (axis + 1) % 3;
    let towards = (axis + 2) % 3;
    let mut matrix = DMat3::IDENTITY;
    *matrix.col_mut(from) = DVec3::AXES[from] * cos + DVec3::AXES[towards] * sin;
    *matrix.col_mut(towards) = DVec3::AXES[towards] * cos - DVec3::AXES[from] * sin;
    matrix
}

/// The keys that only a model's entry has.
#[derive(Deserialize, Serialize, Default)]
pub(super) struct ModelKeys {
    pub path: Option<String>,
    /// [`PartKeys`], by the name of the part.
    pub parts: Option<JsonObject>,
}

impl ModelKeys {
    pub const NAMES: [&str; 2] = ["path", "parts"];
}

/// What an entry changes of one part of its model.
#[derive(Deserialize, Serialize, Default)]
pub(super) struct PartKeys {
    pub hidden: Option<bool>,
    /// The part's place in the model.
    pub matrix: Option<Matrix>,
    #[serde(flatten)]
    pub unknown: JsonObject,
}

// The types below give messages in a user's words, where serde would speak of Rust's types.

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub(super) struct Number(pub f64);

impl TryFrom<Value> for Number {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        value.as_f64().map(Self).ok_or("it must be a number")
    }
}

/// The size of points or of lines.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "Number")]
pub(super) struct Pixels(pub f64);

impl TryFrom<Number> for Pixels {
    type Error = String;

    fn try_from(Number(pixels): Number) -> Result<Self, String> {
        MarkStyle::checked_size(pixels).map(Self)
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "Value", into = "Value")]
pub(super) struct Numbers<const N: usize>(pub [f64; N]);

impl<const N: usize> TryFrom<Value> for Numbers<N> {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let numbers = Vec::<f64>::deserialize(value).unwrap_or_default();
        let hint = if numbers.len() > N { " (a decimal comma? write a point)" } else { "" };
        numbers.try_into().map(Self).map_err(|_| format!("it must be a list of {N} numbers{hint}"))
    }
}

impl<const N: usize> From<Numbers<N>> for Value {
    fn from(numbers: Numbers<N>) -> Self {
        numbers.0.into()
    }
}

impl From<Numbers<3>> for DVec3 {
    fn from(numbers: Numbers<3>) -> Self {
        numbers.0.into()
    }
}

impl From<DVec3> for Numbers<3> {
    fn from(vector: DVec3) -> Self {
        Self(vector.into())
    }
}

/// A number for each axis, or one for all three.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub(super) struct PerAxis(pub [f64; 3]);

impl TryFrom<Value> for PerAxis {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value.as_f64() {
            Some(all) => Ok(Self([all; 3])),
            None => Ok(Self(Numbers::try_from(value)?.0)),
        }
    }
}

impl From<PerAxis> for DVec3 {
    fn from(numbers: PerAxis) -> Self {
        numbers.0.into()
    }
}

/// Sixteen numbers, column after column.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "Numbers<16>", into = "Numbers<16>")]
pub(super) struct Matrix(pub DAffine3);

impl TryFrom<Numbers<16>> for Matrix {
    type Error = &'static str;

    fn try_from(numbers: Numbers<16>) -> Result<Self, Self::Error> {
        let matrix = DMat4::from_cols_array(&numbers.0);
        if !matrix.row(3).abs_diff_eq(DVec4::W, AFFINE_TOLERANCE) {
            return Err("its last row is not 0 0 0 1 (it is column-major)");
        }
        Ok(Self(DAffine3::from_mat4(matrix)))
    }
}

impl From<Matrix> for Numbers<16> {
    fn from(matrix: Matrix) -> Self {
        Self(DMat4::from(matrix.0).to_cols_array())
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "Value", into = "String")]
pub(super) struct Color(pub [u8; 3]);

impl TryFrom<Value> for Color {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let [red, green, blue, _] =
            value.as_str().and_then(parse_color).ok_or("it must be a colour like \"#4c8bf5\"")?;
        Ok(Self([red, green, blue]))
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        format_color(&color.0)
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "Value", into = "Value")]
pub(super) struct CullWord(pub Cull);

impl TryFrom<Value> for CullWord {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let known = Cull::WORDS.iter().find(|(word, _)| value == *word);
        known.map(|&(_, cull)| Self(cull)).ok_or(r#"it must be "none", "back" or "file""#)
    }
}

impl From<CullWord> for Value {
    fn from(CullWord(wanted): CullWord) -> Self {
        Cull::WORDS.iter().find(|(_, cull)| *cull == wanted).map(|&(word, _)| word).into()
    }
}
