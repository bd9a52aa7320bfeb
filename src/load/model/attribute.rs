//! What a scan records of each point beside its place and colour, such as its intensity or its class.

#[derive(Clone)]
pub(crate) struct Attribute {
    pub name: String,
    values: Values,
}

/// Values are kept in the narrowest type that holds them all exactly.
#[derive(Clone)]
enum Values {
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
}

/// The names that these go by, in lower case. CloudCompare puts `scalar_` before them.
pub(crate) const INTENSITY: &[&str] = &["intensity", "scalar_intensity", "i", "reflectance"];
pub(crate) const CLASS: &[&str] = &["classification", "scalar_classification", "class", "label"];

impl Attribute {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.into(), values: Values::Bytes(Vec::new()) }
    }

    pub fn is_one_of(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.name.eq_ignore_ascii_case(name))
    }

    pub fn get(&self, point: usize) -> Option<f64> {
        match &self.values {
            Values::Bytes(values) => values.get(point).map(|&value| value.into()),
            Values::Shorts(values) => values.get(point).map(|&value| value.into()),
            Values::Singles(values) => values.get(point).map(|&value| value.into()),
            Values::Doubles(values) => values.get(point).copied(),
        }
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        (0..).map_while(|point| self.get(point))
    }

    /// Whether all its values are whole numbers from 0 to 255.
    pub(super) fn holds_bytes(&self) -> bool {
        matches!(self.values, Values::Bytes(_))
    }

    #[inline]
    pub(super) fn push(&mut self, value: f64) {
        match &mut self.values {
            Values::Bytes(values) if f64::from(value as u8) == value => values.push(value as u8),
            Values::Shorts(values) if f64::from(value as u16) == value => values.push(value as u16),
            Values::Singles(values) if f64::from(value as f32) == value || value.is_nan() => values.push(value as f32),
            Values::Doubles(values) => values.push(value),
            _ => self.widen_for(value),
        }
    }

    #[cold]
    fn widen_for(&mut self, value: f64) {
        self.values = match self.values {
            Values::Bytes(_) => Values::Shorts(self.values().map(|value| value as u16).collect()),
            Values::Shorts(_) => Values::Singles(self.values().map(|value| value as f32).collect()),
            Values::Singles(_) | Values::Doubles(_) => Values::Doubles(self.values().collect()),
        };
        self.push(value);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        match &mut self.values {
            Values::Bytes(values) => values.shrink_to_fit(),
            Values::Shorts(values) => values.shrink_to_fit(),
            Values::Singles(values) => values.shrink_to_fit(),
            Values::Doubles(values) => values.shrink_to_fit(),
        }
    }
}
