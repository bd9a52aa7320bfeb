//! The keys of a scene file that the first release did not have. A file of that time may have used their names for
//! something of its own, so a value that cannot be read is only a warning, and saving keeps it.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    document::World,
    mark_style::MarkStyle,
    schema::{JsonObject, Pixels},
};
use crate::load::Unit;

pub(super) const NAMES: [&str; 7] =
    ["point_size", "line_width", "color_by", "caps", "unit", "shown_unit", "measurements"];

/// Takes keys out of a document, as far as they can be read.
struct Reader<'a> {
    document: &'a mut JsonObject,
    warnings: Vec<String>,
}

impl Reader<'_> {
    fn take<T: DeserializeOwned>(&mut self, key: &str) -> Option<T> {
        let read = Option::<T>::deserialize(self.document.get(key)?);
        let value = read.map_err(|error| self.warnings.push(format!("{key:?} is ignored: {error}"))).ok()?;
        self.document.shift_remove(key);
        value
    }
}

impl World {
    /// Returns the measurements, which must wait until all objects have their names, and any warnings.
    pub(super) fn read_later_keys(&mut self, document: &mut JsonObject) -> (Vec<Value>, Vec<String>) {
        let mut reader = Reader { document, warnings: Vec::new() };
        let marks = &mut self.marks;
        marks.sizes.point = reader.take("point_size").map_or(marks.sizes.point, |Pixels(size)| size);
        marks.sizes.line = reader.take("line_width").map_or(marks.sizes.line, |Pixels(size)| size);
        marks.coloring = reader.take("color_by").unwrap_or(marks.coloring);
        self.units.own = reader.take("unit").or(self.units.own);
        self.units.shown = reader.take("shown_unit").or(self.units.shown);
        if let Some(has_caps) = reader.take("caps") {
            self.set_caps(has_caps);
        }
        (reader.take("measurements").unwrap_or_default(), reader.warnings)
    }

    /// Writes those that differ from their defaults.
    pub(super) fn write_later_keys(&self, json: &mut JsonObject) {
        fn write(json: &mut JsonObject, key: &str, value: Option<impl Serialize>) {
            json.extend(value.and_then(|value| Some((key.into(), serde_json::to_value(value).ok()?))));
        }
        let MarkStyle { sizes, coloring } = self.marks;
        let usual = MarkStyle::USUAL;
        write(json, "point_size", Some(sizes.point).filter(|&size| size != usual.sizes.point));
        write(json, "line_width", Some(sizes.line).filter(|&size| size != usual.sizes.line));
        write(json, "color_by", Some(coloring).filter(|&own| own != usual.coloring));
        write(json, "caps", self.has_caps().then_some(true));
        write(json, "unit", self.units.own.filter(|&own| Some(own) != self.unit_of_models()));
        write(json, "shown_unit", self.units.shown);
        write(json, "measurements", Some(self.measurements_to_save()).filter(|list| !list.is_empty()));
    }

    /// The unit that all its models have, unless an entry scales one.
    pub(super) fn unit_of_models(&self) -> Option<Unit> {
        /// What rounding leaves of a turn's determinant.
        const UNSCALED: f64 = 1e-6;
        let mut units = self.entries.iter().filter_map(|entry| {
            let is_unscaled = (entry.world_from_entry.matrix3.determinant().abs() - 1.0).abs() < UNSCALED;
            Some(entry.model.as_ref()?.unit.filter(|_| is_unscaled))
        });
        units.next()?.filter(|&first| units.all(|other| other == Some(first)))
    }
}
