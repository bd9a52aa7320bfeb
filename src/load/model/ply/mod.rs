//! The Stanford polygon format.

mod body;
mod columns;
mod header;

use std::{collections::HashMap, sync::Arc};

use body::{Body, Row};
use columns::Columns;
use header::{Element, Encoding, Header};

use super::{
    draft::Draft,
    material::{self, Material, Texture},
    mesh::{MeshBuilder, Vertex},
};
use crate::load::{
    error::Parsed,
    source::{self, Limit, Source},
    text::{self, Lines},
};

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
        let rest = (0..header.lines).fold(bytes, |rest, _| text::split_line(rest).1);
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
    let mut faces_before_vertices = Vec::new();
    let mut row = Row::default();
    let length = body.bytes_left();

    for (place, table) in tables.iter().enumerate().filter(|(_, table)| !table.element.properties.is_empty()) {
        let Element { name, count, .. } = table.element;
        let has_faces = matches!(name.as_str(), "face" | "tristrips");
        let mut has_surplus = false;
        for index in 0..*count {
            draft.tick(index, body.bytes_left(), length);
            let locate = |cause| table.locate(index, cause);
            body.read_row(table.element, &mut row).map_err(locate)?;
            has_surplus |= row.has_surplus;
            if place == vertices {
                reader.mesh.add_vertex(table.columns.vertex(&row).map_err(locate)?, &material::FLIP_V);
            } else if has_faces && place > vertices {
                reader.add_face(table, &row, draft).map_err(locate)?;
            } else if has_faces {
                faces_before_vertices.push(WaitingFace { table, index, row: row.clone() });
            }
        }
        if name == "edge" {
            draft.lines += count;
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
    if reader.mesh.triangles.is_empty() {
        draft.points = reader.vertex_count;
    }
    draft.add("", reader.mesh);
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
            vertex_count,
            polygon: Vec::new(),
            texture_names: &header.textures,
            materials: HashMap::new(),
            untextured: None,
        }
    }

    fn add_face(&mut self, table: &Table, row: &Row, draft: &mut Draft) -> Parsed<()> {
        let indices = row.list(table.columns.indices.ok_or("it needs a list \"vertex_indices\"")?);
        if table.element.name == "tristrips" {
            for strip in indices.split(|&index| index == END_OF_STRIP) {
                self.set_polygon(strip)?;
                self.mesh.add_strip(&self.polygon);
            }
        } else {
            self.set_polygon(indices)?;
            draft.points += usize::from(indices.len() == 1);
            draft.lines += usize::from(indices.len() == 2);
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
