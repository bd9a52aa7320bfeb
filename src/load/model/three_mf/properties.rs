//! What colours a 3MF triangle: base materials, and the colour groups and textures of the materials extension.

use std::{collections::HashMap, sync::Arc};

use super::{package::Package, xml::Element};
use crate::load::{
    error::Parsed,
    model::{
        material::{self, Material, Texture},
        sampling::{Sampling, Wrap},
    },
    source::Source,
    text::quoted,
};

/// A place in a group of properties.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Property {
    pub group: u32,
    pub index: u32,
}

/// What a property gives a corner.
#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub color: Option<[f64; 4]>,
    pub uv: Option<[f64; 2]>,
}

struct Group {
    material: Arc<Material>,
    values: Vec<Value>,
}

/// Those of one entry of the archive.
pub(super) struct Properties {
    groups: HashMap<u32, Group>,
    /// The id of the group that is being read.
    open: Option<u32>,
    textures: HashMap<u32, Texture>,
    /// For triangles with colours, and with none.
    colored: Arc<Material>,
    plain: Arc<Material>,
}

impl Properties {
    pub fn new() -> Self {
        let [colored, plain] = [true, false].map(|has_colors| Arc::new(Material::plain(has_colors)));
        Self { groups: HashMap::new(), open: None, textures: HashMap::new(), colored, plain }
    }

    /// Takes in an element, if it is about properties. A colour that cannot be read is white.
    pub fn read(&mut self, element: &Element, package: &mut Package, source: &Source) -> Parsed<()> {
        match element.name() {
            b"basematerials" | b"colorgroup" => self.open_group(element, self.colored.clone())?,
            b"texture2dgroup" => {
                let material = match self.textures.get(&element.needed_index("texid")?) {
                    Some(texture) => Arc::new(Material { texture: Some(texture.clone()), ..Material::plain(true) }),
                    None => self.plain.clone(),
                };
                self.open_group(element, material)?;
            }
            b"base" => self.add(Value { color: element.text("displaycolor")?.as_deref().and_then(color), uv: None }),
            b"color" => self.add(Value { color: element.text("color")?.as_deref().and_then(color), uv: None }),
            b"tex2coord" => {
                self.add(Value { color: None, uv: Some([element.needed_number("u")?, element.needed_number("v")?]) });
            }
            b"texture2d" => match texture(element, package) {
                Ok(texture) => drop(self.textures.insert(element.needed_index("id")?, texture)),
                Err(cause) => source.warn(format!("texture {cause}")),
            },
            b"multiproperties" | b"compositematerials" => source.warn("layered and mixed materials are drawn grey"),
            _ => {}
        }
        Ok(())
    }

    fn open_group(&mut self, element: &Element, material: Arc<Material>) -> Parsed<()> {
        let id = element.needed_index("id")?;
        self.groups.insert(id, Group { material, values: Vec::new() });
        self.open = Some(id);
        Ok(())
    }

    fn add(&mut self, value: Value) {
        if let Some(group) = self.open.and_then(|id| self.groups.get_mut(&id)) {
            group.values.push(value);
        }
    }

    pub fn value(&self, property: Option<Property>) -> Value {
        let found = property.and_then(|Property { group, index }| self.groups.get(&group)?.values.get(index as usize));
        found.copied().unwrap_or_default()
    }

    pub fn material(&self, property: Option<Property>) -> &Arc<Material> {
        property.and_then(|property| self.groups.get(&property.group)).map_or(&self.plain, |group| &group.material)
    }
}

/// From `#rrggbb` or `#rrggbbaa`. What is printed is solid, so the alpha is left out.
fn color(text: &str) -> Option<[f64; 4]> {
    let digits = text.trim().strip_prefix('#')?.get(..6)?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue, u8::MAX].map(|value| f64::from(value) / 255.0))
}

fn texture(element: &Element, package: &mut Package) -> Parsed<Texture> {
    let path = element.needed_text("path")?;
    let image = package.read(&path).and_then(|bytes| material::decode_image(&bytes));
    let image = image.map_err(|cause| format!("{}: {cause}", quoted(&path)))?;
    let wrap = |key: &str| -> Parsed<Wrap> {
        Ok(match element.text(key)?.as_deref() {
            Some("mirror") => Wrap::Mirror,
            Some("clamp" | "none") => Wrap::Clamp,
            _ => Wrap::Repeat,
        })
    };
    let nearest = element.text("filter")?.is_some_and(|filter| filter == "nearest");
    Ok(Texture {
        image: Arc::new(image),
        sampling: Sampling { wrap: [wrap("tilestyleu")?, wrap("tilestylev")?], nearest },
    })
}
