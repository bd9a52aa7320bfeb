//! The Stanford polygon format.

mod body;
mod columns;
mod header;

use std::{collections::HashMap, sync::Arc};

use body::{Body, Row};
use columns::Columns;
use header::{Element, Encoding, Header};

use super::{
    attribute::Attribute,
    draft::Draft,
    material::{self, Material, Texture},
    mesh::{Loose, MeshBuilder, Vertex},
};
use crate::load::{
    error::Parsed,
    source::{self, Limit, Source},
    text::{self, Lines},
};
use crate::pick::Primitive;

/// In a list of triangle strips, this index ends one strip.
const END_OF_STRIP: f64 = -1.0;

/// Refuses a file by its header and its length alone.
pub(super) fn check_header(head: &[u8], length: u64) -> Parsed<()> {
    Header::parse(head, length).map(drop)
}

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Parsed<()> {
    let header = Header::parse(source::head(bytes), bytes.len() as u64)?;
    if header.encoding == Encoding::Ascii {
        let text = draft.decode(bytes);
        let mut lines = Lines::new(&text);
        lines.nth(header.lines - 1);
        read_body(&header, Body::ascii(lines), draft)
    } else {
        let rest = text::after_lines(bytes, header.lines);
        // Only the header is text. It is decoded for the warning about any bytes in it that are not.
        draft.decode(&bytes[..bytes.len() - rest.len()]);
        read_body(&header, Body::Binary { rest, is_big_endian: header.encoding == Encoding::BigEndian }, draft)
    }
}

fn read_body(header: &Header, mut body: Body, draft: &mut Draft) -> Parsed<()> {
    let tables = Vec::from_iter(header.elements.iter().map(Table::new));
    let vertices = tables.iter().position(|table| table.element.name == "vertex");
    let vertices = vertices.filter(|&place| tables[place].columns.position.is_some());
    let vertices = vertices.ok_or("the header has no element \"vertex\" with x, y and z")?;
    header.textures.iter().for_each(|name| draft.source.mention(draft.source.path(), name));
    let mut reader = Reader::new(header, tables[vertices].element.count);
    let attribute_columns = if header.joins_vertices() { Vec::new() } else { reader.begin_cloud(&tables[vertices]) };
    let mut faces_before_vertices = Vec::new();
    let mut row = Row::default();
    let length = body.bytes_left();

    for (place, table) in tables.iter().enumerate().filter(|(_, table)| !table.element.properties.is_empty()) {
        let Element { name, count, .. } = table.element;
        let has_faces = matches!(name.as_str(), "face" | "tristrips" | "edge");
        let mut has_surplus = false;
        for index in 0..*count {
            draft.tick(index, body.bytes_left(), length);
            let locate = |cause| table.locate(index, cause);
            body.read_row(table.element, &mut row).map_err(locate)?;
            has_surplus |= row.has_surplus;
            if place == vertices && reader.mesh.primitive == Primitive::Point {
                reader.add_point(&table.columns, &attribute_columns, &row);
            } else if place == vertices {
                reader.mesh.add_vertex(table.columns.vertex(&row).map_err(locate)?, &material::FLIP_V);
            } else if has_faces && place > vertices {
                reader.add_face(table, &row, draft).map_err(locate)?;
            } else if has_faces {
                faces_before_vertices.push(WaitingFace { table, index, row: row.clone() });
            }
        }
        if !has_faces && table.columns.indices.is_some() && *count > 0 {
            draft
                .source
                .warn(format!("the element {name:?} is left out: only \"face\" and \"tristrips\" make triangles"));
        }
        if has_surplus {
            draft.source.warn(format!("rows of {name:?} have more values than the header names; they are ignored"));
        }
    }
    if !body.is_done() {
        draft.source.warn("it holds more data than its header names, so it may be misread");
    }
    for WaitingFace { table, index, row } in faces_before_vertices {
        reader.add_face(table, &row, draft).map_err(|cause| table.locate(index, cause))?;
    }
    draft.add_below(None, "", reader.mesh, reader.loose);
    Ok(())
}

/// An element, with the places of its properties.
struct Table<'a> {
    element: &'a Element,
    columns: Columns,
}

impl<'a> Table<'a> {
    fn new(element: &'a Element) -> Self {
        Self { element, columns: Columns::of(element) }
    }

    fn locate(&self, row: usize, cause: String) -> String {
        format!("{} {row} of {}: {cause}", self.element.name, self.element.count)
    }
}

struct WaitingFace<'a> {
    table: &'a Table<'a>,
    index: usize,
    row: Row,
}

struct Reader<'a> {
    mesh: MeshBuilder,
    loose: Loose,
    /// How many vertices the file has. The mesh gains more where faces need their own.
    vertex_count: usize,
    /// The corners of the face that is being read.
    polygon: Vec<u32>,
    texture_names: &'a [String],
    /// The material for each texture's name, read when a face first needs it.
    materials: HashMap<&'a str, Arc<Material>>,
    untextured: Option<Arc<Material>>,
}

impl<'a> Reader<'a> {
    fn new(header: &'a Header, vertex_count: usize) -> Self {
        Self {
            mesh: MeshBuilder::default(),
            loose: Loose::default(),
            vertex_count,
            polygon: Vec::new(),
            texture_names: &header.textures,
            materials: HashMap::new(),
            untextured: None,
        }
    }

    /// Returns the columns of the cloud's attributes.
    fn begin_cloud(&mut self, vertices: &Table) -> Vec<usize> {
        let columns = vertices.columns.others(vertices.element);
        self.mesh.primitive = Primitive::Point;
        let attribute = |&column: &usize| Attribute::new(&vertices.element.properties[column].name);
        self.mesh.appearance.attributes = columns.iter().map(attribute).collect();
        columns
    }

    /// A depth camera leaves NaN where it has seen nothing, and that is no point.
    fn add_point(&mut self, columns: &Columns, attribute_columns: &[usize], row: &Row) {
        let Ok(vertex) = columns.vertex(row) else { return };
        self.mesh.add_plain_vertex(vertex);
        for (attribute, &column) in self.mesh.appearance.attributes.iter_mut().zip(attribute_columns) {
            attribute.push(row.scalars([column])[0]);
        }
    }

    /// Adds the polygon as a point or a segment, in its own colour if it has one.
    fn add_loose(&mut self, color: Option<[f64; 4]>) {
        let vertex = |&index: &u32| {
            let own = self.mesh.appearance.colors.get(index as usize).map(|own| own.map(|it| f64::from(it) / 255.0));
            Vertex::colored(self.mesh.positions[index as usize], color.or(own))
        };
        self.loose.add(self.polygon.iter().map(vertex));
    }

    fn add_edge(&mut self, columns: &Columns, row: &Row) -> Parsed<()> {
        let ends = columns.ends.map(|ends| row.scalars(ends));
        let listed = columns.indices.map(|column| row.list(column));
        self.set_polygon(
            ends.as_ref().map(|ends| &ends[..]).or(listed).ok_or("it has no \"vertex1\" and \"vertex2\"")?,
        )?;
        self.add_loose(columns.color(row));
        Ok(())
    }

    fn add_face(&mut self, table: &Table, row: &Row, draft: &mut Draft) -> Parsed<()> {
        if table.element.name == "edge" {
            if let Err(cause) = self.add_edge(&table.columns, row) {
                draft.source.warn(format!("an edge is left out: {cause}"));
            }
            return Ok(());
        }
        let indices = row.list(table.columns.indices.ok_or("it needs a list \"vertex_indices\"")?);
        if table.element.name == "tristrips" {
            for strip in indices.split(|&index| index == END_OF_STRIP) {
                self.set_polygon(strip)?;
                self.mesh.add_strip(&self.polygon);
            }
        } else {
            self.set_polygon(indices)?;
            if let [_] | [_, _] = indices {
                self.add_loose(table.columns.color(row));
            }
            self.give_face_own_vertices(&table.columns, row);
            self.mesh.add_polygon(&self.polygon)?;
        }
        if !self.texture_names.is_empty() {
            let material = self.material(&table.columns, row, draft.source);
            self.mesh.paint(&material);
        }
        Limit::TRIANGLES.check(self.mesh.triangles.len() as u64)
    }

    fn set_polygon(&mut self, indices: &[f64]) -> Parsed<()> {
        self.polygon.clear();
        for &index in indices {
            if f64::from(index as u32) != index || index as usize >= self.vertex_count {
                return Err(format!("vertex index {index} is out of range; the file has {}", self.vertex_count));
            }
            self.polygon.push(index as u32);
        }
        Ok(())
    }

    /// A face that has a colour or texture coordinates needs vertices of its own to carry them.
    fn give_face_own_vertices(&mut self, columns: &Columns, row: &Row) {
        let color = columns.color(row);
        if color.is_none() && columns.corner_uv(row, 0).is_none() {
            return;
        }
        for (corner, index) in self.polygon.iter_mut().enumerate() {
            let shared = *index as usize;
            let shared_uv = self.mesh.uvs.get(shared).map(|uv| uv.map(f64::from));
            let vertex = Vertex {
                position: self.mesh.positions[shared],
                normal: self.mesh.appearance.normals.get(shared).map(|&[x, y, z, _]| [x, y, z].map(f64::from)),
                uv: columns.corner_uv(row, corner).or(shared_uv),
                color,
                second_uv: None,
            };
            *index = self.mesh.add_vertex(vertex, &material::FLIP_V);
        }
    }

    fn material(&mut self, columns: &Columns, row: &Row, source: &Source) -> Arc<Material> {
        let has_colors = !self.mesh.appearance.colors.is_empty();
        let Some(name) = self.texture_name(columns, row, source) else {
            return self.untextured.get_or_insert_with(|| Arc::new(Material::plain(has_colors))).clone();
        };
        let read = || match material::read_texture(source, source.path(), name) {
            Some(image) => Material { texture: Some(Texture::repeating(Arc::new(image))), ..Material::plain(true) },
            None => Material::plain(has_colors),
        };
        self.materials.entry(name).or_insert_with(|| Arc::new(read())).clone()
    }

    fn texture_name(&self, columns: &Columns, row: &Row, source: &Source) -> Option<&'a str> {
        if self.mesh.uvs.is_empty() {
            return None;
        }
        let Some(column) = columns.texture else {
            if self.texture_names.len() > 1 && self.materials.is_empty() {
                source.warn("it names several textures, but its faces have no \"texnumber\", so all get the first");
            }
            return self.texture_names.first().map(String::as_str);
        };
        let [number] = row.scalars([column]);
        if number < 0.0 {
            return None;
        }
        let name = self.texture_names.get(number as usize);
        if name.is_none() {
            source.warn(format!("texnumber {number} is out of range; the header names {}", self.texture_names.len()));
        }
        name.map(String::as_str)
    }
}
