//! One model entry of a 3MF archive: its objects, and the items of its build.

use std::collections::HashMap;

use glam::DAffine3;

use super::{
    package::{Package, key_of},
    properties::{Properties, Property},
    xml::{self, Element, Tag},
};
use crate::load::{
    error::Parsed,
    model::{
        draft::Draft,
        material::FLIP_V,
        mesh::{MeshBuilder, Vertex},
        metadata::{self, Metadata},
        unit::Unit,
    },
    source::Source,
    text,
};

/// What the namespaces of the extensions that are read have in them.
const UNDERSTOOD: [&str; 3] = ["/core/", "/production/", "/material/"];

/// Ids are an entry's own, so several entries may use the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ObjectKey {
    /// As [`key_of`] gives it.
    pub entry: String,
    pub id: u32,
}

/// An item of the build, or a component.
pub(super) struct Reference {
    pub object: ObjectKey,
    pub parent_from_object: DAffine3,
}

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    /// Its place in [`Draft::meshes`].
    pub mesh: Option<usize>,
    pub components: Vec<Reference>,
    pub metadata: Option<metadata::Properties>,
}

#[derive(Default)]
pub(super) struct Contents {
    pub objects: HashMap<u32, Object>,
    pub items: Vec<Reference>,
    pub unit: Option<Unit>,
    pub metadata: Option<metadata::Properties>,
}

/// The `<metadata>` element that is being read.
struct OpenMetadata {
    name: String,
    value: String,
}

/// The object that is being read.
struct OpenObject {
    id: u32,
    object: Object,
    property: Option<Property>,
    positions: Vec<[f64; 3]>,
    mesh: MeshBuilder,
    metadata: Metadata,
    /// The mesh has a vertex for each position and each property that it is used with.
    vertices: HashMap<(u32, Option<Property>), u32>,
}

impl Contents {
    /// Its meshes go into the draft.
    pub fn read(entry: &str, package: &mut Package, draft: &mut Draft) -> Parsed<Self> {
        let bytes = package.read(entry)?;
        let text = draft.decode(&bytes);
        let mut contents = Self::default();
        let mut properties = Properties::new();
        let mut open: Option<OpenObject> = None;
        let mut metadata = Metadata::default();
        let mut open_metadata: Option<OpenMetadata> = None;
        let mut step = 0;
        let read_tag = |tag: Tag, left: usize| {
            draft.tick(step, left, text.len());
            step += 1;
            match tag {
                Tag::Open(element) => match (element.name(), &mut open) {
                    (b"vertex", Some(open)) => open.add_position(&element)?,
                    (b"triangle", Some(open)) => open.add_triangle(&element, &properties)?,
                    (b"component", Some(open)) => open.object.components.push(reference(&element, entry)?),
                    (b"object", _) => open = Some(OpenObject::new(&element)?),
                    (b"item", _) => contents.items.push(reference(&element, entry)?),
                    (b"beam", _) => draft.source.warn("the beams of its lattices are left out"),
                    (b"metadata", _) => open_metadata = OpenMetadata::new(&element),
                    (b"model", _) => {
                        check_extensions(&element)?;
                        contents.unit = unit(&element, draft.source);
                    }
                    _ => properties.read(&element, package, draft.source)?,
                },
                Tag::Close(b"object") => contents.objects.extend(open.take().map(|open| open.finish(draft))),
                Tag::Text(piece) => open_metadata.iter_mut().for_each(|open| open.value += piece),
                Tag::Close(b"metadata") => match (open_metadata.take(), &mut open) {
                    (Some(OpenMetadata { name, value }), Some(open)) => open.metadata.add(&name, &value),
                    // What follows an item is that item's, and not the file's.
                    (Some(OpenMetadata { name, value }), None) if contents.items.is_empty() => {
                        metadata.add(&name, &value)
                    }
                    _ => {}
                },
                Tag::Close(_) => {}
            }
            Ok(())
        };
        xml::read(&text, read_tag).map_err(|cause| format!("{entry}: {cause}"))?;
        Ok(Self { metadata: metadata.finish(), ..contents })
    }
}

impl OpenMetadata {
    /// One with no name that can be read is passed over.
    fn new(element: &Element) -> Option<Self> {
        Some(Self { name: element.text("name").ok()??.into(), value: String::new() })
    }
}

impl OpenObject {
    fn new(element: &Element) -> Parsed<Self> {
        let index = element.index("pindex")?.unwrap_or(0);
        let mut metadata = Metadata::default();
        metadata.add("partnumber", &element.text("partnumber").unwrap_or(None).unwrap_or_default());
        Ok(Self {
            id: element.needed_index("id")?,
            object: Object { name: element.text("name")?.unwrap_or_default().into(), ..Object::default() },
            property: element.index("pid").unwrap_or(None).map(|group| Property { group, index }),
            positions: Vec::new(),
            mesh: MeshBuilder::default(),
            metadata,
            vertices: HashMap::new(),
        })
    }

    fn add_position(&mut self, element: &Element) -> Parsed<()> {
        self.positions.push([element.needed_number("x")?, element.needed_number("y")?, element.needed_number("z")?]);
        Ok(())
    }

    /// A triangle's group is its object's unless it names one, and its first corner's property serves all that have none.
    fn add_triangle(&mut self, element: &Element, properties: &Properties) -> Parsed<()> {
        let group = element.index("pid").unwrap_or(None).or(self.property.map(|property| property.group));
        let first = element.index("p1")?;
        let mut triangle = [0; 3];
        let mut property = self.property;
        for (corner, (vertex_key, property_key)) in triangle.iter_mut().zip([("v1", "p1"), ("v2", "p2"), ("v3", "p3")])
        {
            if let Some((group, first)) = group.zip(first) {
                property = Some(Property { group, index: element.index(property_key)?.unwrap_or(first) });
            }
            let vertex = element.needed_index(vertex_key)?;
            let &position = self.positions.get(vertex as usize).ok_or_else(|| {
                format!("vertex {vertex} is out of range; object {} has {}", self.id, self.positions.len())
            })?;
            *corner = *self.vertices.entry((vertex, property)).or_insert_with(|| {
                let value = properties.value(property);
                self.mesh.add_vertex(
                    Vertex { position, normal: None, uv: value.uv, color: value.color, second_uv: None },
                    &FLIP_V,
                )
            });
        }
        self.mesh.triangles.push(triangle);
        self.mesh.paint(properties.material(property));
        Ok(())
    }

    fn finish(mut self, draft: &mut Draft) -> (u32, Object) {
        if !self.mesh.triangles.is_empty() {
            self.object.mesh = Some(draft.meshes.len());
            draft.meshes.push(self.mesh);
        }
        self.object.metadata = self.metadata.finish();
        (self.id, self.object)
    }
}

/// It is to an object of `entry`, unless it names another.
fn reference(element: &Element, entry: &str) -> Parsed<Reference> {
    let entry = key_of(element.text("path")?.as_deref().unwrap_or(entry));
    let object = ObjectKey { entry, id: element.needed_index("objectid")? };
    let Some(transform) = element.text("transform")? else {
        return Ok(Reference { object, parent_from_object: DAffine3::IDENTITY });
    };
    let numbers = transform.split_ascii_whitespace().map(text::finite).collect::<Parsed<Vec<f64>>>()?;
    let columns = numbers.as_array().ok_or_else(|| format!("a transform has 12 numbers, not {}", numbers.len()))?;
    Ok(Reference { object, parent_from_object: DAffine3::from_cols_array(columns) })
}

fn unit(model: &Element, source: &Source) -> Option<Unit> {
    match model.text("unit").ok()?.as_deref().map(str::trim) {
        Some("micron") => Some(Unit::Micrometre),
        Some("millimeter") | None => Some(Unit::Millimetre),
        Some("centimeter") => Some(Unit::Centimetre),
        Some("meter") => Some(Unit::Metre),
        Some("inch") => Some(Unit::Inch),
        Some("foot") => Some(Unit::Foot),
        Some(other) => {
            source.warn(format!("its unit {} is not known", text::quoted(other)));
            None
        }
    }
}

fn check_extensions(model: &Element) -> Parsed<()> {
    for prefix in model.text("requiredextensions")?.unwrap_or_default().split_ascii_whitespace() {
        let namespace = model.text(prefix)?.unwrap_or(prefix.into());
        if !UNDERSTOOD.iter().any(|known| namespace.contains(known)) {
            return Err(format!("it requires the extension {namespace:?}, which is not supported"));
        }
    }
    Ok(())
}
