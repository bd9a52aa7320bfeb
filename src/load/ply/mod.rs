//! The Stanford polygon format.

mod header;

use std::sync::Arc;

use header::{Body, Element};

use super::{
    error::Parsed,
    material::{self, Material, Texture},
    model::Draft,
    soup::{self, Soup, Vertex},
    source::Neighbour,
};

/// One row of an element: all its values, and where each property's begin.
#[derive(Clone, Default)]
struct Row {
    values: Vec<f64>,
    starts: Vec<usize>,
}

/// The columns of an element that mean something to us.
struct Columns {
    position: Option<[usize; 3]>,
    normal: Option<[usize; 3]>,
    uv: Option<[usize; 2]>,
    /// With the value of full strength.
    color: Option<([usize; 3], f64)>,
    indices: Option<usize>,
    corner_uvs: Option<usize>,
}

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Parsed<()> {
    let (header, mut body) = header::parse(bytes)?;
    let vertices = header.elements.iter().find(|element| element.name == "vertex");
    let vertices = vertices.filter(|vertices| Columns::of(vertices).position.is_some());
    let vertex_count = vertices.ok_or("the header has no element \"vertex\" with x, y and z")?.count;
    let (mut soup, mut row, mut polygon) = (Soup::default(), Row::default(), Vec::new());
    // Faces that come before the vertices wait for them.
    let (mut has_vertices, mut waiting) = (false, Vec::new());
    let mut add_face = |element: &Element, columns: &Columns, row: &Row, soup: &mut Soup, draft: &mut Draft| {
        let (indices, is_strips) =
            (columns.indices.map_or(&[][..], |column| row.list(column)), element.name == "tristrips");
        for piece in indices.split(|&index| index == -1.0 && is_strips) {
            corners(piece, vertex_count, &mut polygon)?;
            if is_strips {
                soup.triangles.extend(soup::strip(&polygon));
            } else {
                draft.points += usize::from(polygon.len() == 1);
                draft.lines += usize::from(polygon.len() == 2);
                row.dress(columns, &mut polygon, soup);
                soup.polygon(&polygon);
            }
        }
        Ok(())
    };
    let place = |element: &Element, index: usize, cause: String| {
        format!("{} {index} of {}: {cause}", element.name, element.count)
    };
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        let columns = Columns::of(element);
        let is_vertex = element.name == "vertex" && !std::mem::replace(&mut has_vertices, true);
        let is_face = matches!(element.name.as_str(), "face" | "tristrips") && element.count > 0;
        if is_face && columns.indices.is_none() {
            return Err(format!("the element {:?} needs a list \"vertex_indices\"", element.name));
        }
        draft.lines = draft.lines.saturating_add(if element.name == "edge" { element.count } else { 0 });
        let mut surplus = false;
        for index in 0..element.count {
            draft.tick(index, body.left(), bytes.len());
            let mut step = || {
                row.read(element, &mut body)?;
                surplus |= body.end_row()?;
                if is_vertex {
                    soup.vertex(row.vertex(&columns)?);
                } else if is_face && has_vertices {
                    add_face(element, &columns, &row, &mut soup, draft)?;
                } else if is_face {
                    waiting.push((element, index, row.clone()));
                }
                Ok(())
            };
            step().map_err(|cause| place(element, index, cause))?;
        }
        if surplus {
            draft.warn(format!("rows of {:?} have more values than the header names; they are ignored", element.name));
        }
    }
    if !body.is_done() {
        draft.warn("it holds more data than its header names, so it may be misread".into());
    }
    for (element, index, row) in waiting {
        add_face(element, &Columns::of(element), &row, &mut soup, draft)
            .map_err(|cause| place(element, index, cause))?;
    }
    if soup.triangles.is_empty() {
        draft.points = vertex_count;
    }
    if let Some(name) = header.texture.filter(|_| !soup.look.uvs.is_empty()) {
        let decode =
            |Neighbour { bytes, .. }| material::decode_image(&bytes).map_err(|cause| format!("{name}: {cause}"));
        match draft.source.neighbour(draft.source.path(), &name).and_then(decode) {
            Ok(image) => {
                let texture = Some(Texture::repeating(Arc::new(image)));
                soup.paint(&Arc::new(Material { texture, ..Material::plain(true) }));
            }
            Err(cause) => draft.warn(format!("texture {cause}")),
        }
    }
    draft.add(String::new(), soup);
    Ok(())
}

fn corners(indices: &[f64], vertex_count: usize, polygon: &mut Vec<u32>) -> Parsed<()> {
    polygon.clear();
    for &index in indices {
        if f64::from(index as u32) != index || index as usize >= vertex_count {
            return Err(format!("vertex index {index} is out of range; the file has {vertex_count}"));
        }
        polygon.push(index as u32);
    }
    Ok(())
}

impl Columns {
    fn of(element: &Element) -> Self {
        fn scalars<const N: usize>(element: &Element, names: [&str; N]) -> Option<[usize; N]> {
            let find =
                |name| element.properties.iter().position(|property| property.name == name && property.list.is_none());
            names.into_iter().map(find).collect::<Option<Vec<_>>>()?.try_into().ok()
        }
        let list =
            |name| element.properties.iter().position(|property| property.name == name && property.list.is_some());
        let colors = [["red", "green", "blue"], ["diffuse_red", "diffuse_green", "diffuse_blue"], ["r", "g", "b"]];
        let color = colors.into_iter().find_map(|names| scalars(element, names));
        Self {
            position: scalars(element, ["x", "y", "z"]),
            normal: scalars(element, ["nx", "ny", "nz"]),
            uv: [["s", "t"], ["u", "v"], ["texture_u", "texture_v"]]
                .into_iter()
                .find_map(|names| scalars(element, names)),
            color: color.map(|columns| (columns, element.properties[columns[0]].value.full())),
            indices: list("vertex_indices").or(list("vertex_index")),
            corner_uvs: list("texcoord"),
        }
    }
}

impl Row {
    fn read(&mut self, element: &Element, body: &mut Body) -> Parsed<()> {
        self.values.clear();
        self.starts.clear();
        for property in &element.properties {
            self.starts.push(self.values.len());
            let length = property.list.map_or(Ok(1.0), |kind| body.next(kind))?;
            if f64::from(length as u32) != length || property.list.is_some() && length as usize > body.left() + 4096 {
                return Err(format!("a list claims {length} values, which the file does not hold"));
            }
            for _ in 0..length as u32 {
                self.values.push(body.next(property.value)?);
            }
        }
        self.starts.push(self.values.len());
        Ok(())
    }

    fn list(&self, column: usize) -> &[f64] {
        &self.values[self.starts[column]..self.starts[column + 1]]
    }

    fn get<const N: usize>(&self, columns: [usize; N]) -> [f64; N] {
        columns.map(|column| self.values[self.starts[column]])
    }

    fn color(&self, columns: &Columns) -> Option<[f64; 4]> {
        let (channels, full) = columns.color?;
        let [r, g, b] = self.get(channels);
        Some([r / full, g / full, b / full, 1.0])
    }

    fn vertex(&self, columns: &Columns) -> Parsed<Vertex> {
        let position = columns.position.map(|columns| self.get(columns));
        Ok(Vertex {
            position: position.filter(|p| p.iter().all(|x| x.is_finite())).ok_or("the position is NaN or infinite")?,
            normal: columns.normal.map(|columns| self.get(columns)),
            uv: columns.uv.map(|columns| self.get(columns)).map(|[u, v]| [u, 1.0 - v]),
            color: self.color(columns),
        })
    }

    /// Gives a face that has a colour or texture coordinates vertices of its own to carry them.
    fn dress(&self, columns: &Columns, polygon: &mut [u32], soup: &mut Soup) {
        let (color, uvs) = (self.color(columns), columns.corner_uvs.map_or(&[][..], |column| self.list(column)));
        if color.is_some() || !uvs.is_empty() {
            for (corner, index) in polygon.iter_mut().enumerate() {
                let shared = *index as usize;
                *index = soup.vertex(Vertex {
                    position: soup.positions[shared],
                    normal: soup.look.normals.get(shared).map(|&[x, y, z, _]| [x, y, z].map(f64::from)),
                    uv: uvs.as_chunks().0.get(corner).map(|&[u, v]| [u, 1.0 - v]),
                    color,
                });
            }
        }
    }
}
