//! The properties of a PLY element that mean something to us.

use super::{body::Row, header::Element};
use crate::load::{error::Parsed, model::mesh::Vertex};

const UV_NAMES: [[&str; 2]; 3] = [["s", "t"], ["u", "v"], ["texture_u", "texture_v"]];
const COLOR_NAMES: [[&str; 3]; 3] =
    [["red", "green", "blue"], ["diffuse_red", "diffuse_green", "diffuse_blue"], ["r", "g", "b"]];

/// Their places among the element's properties.
pub(super) struct Columns {
    pub position: Option<[usize; 3]>,
    normal: Option<[usize; 3]>,
    uv: Option<[usize; 2]>,
    color: Option<ColorColumns>,
    pub indices: Option<usize>,
    corner_uvs: Option<usize>,
    /// Says which of the header's textures a face has.
    pub texture: Option<usize>,
    /// The two vertices of an edge.
    pub ends: Option<[usize; 2]>,
}

#[derive(Clone, Copy)]
struct ColorColumns {
    channels: [usize; 3],
    full_strength: f64,
}

impl Columns {
    pub fn of(element: &Element) -> Self {
        let color = COLOR_NAMES.into_iter().find_map(|names| scalars(element, names)).map(|channels| ColorColumns {
            channels,
            full_strength: element.properties[channels[0]].value.full_strength(),
        });
        Self {
            position: scalars(element, ["x", "y", "z"]),
            normal: scalars(element, ["nx", "ny", "nz"]),
            uv: UV_NAMES.into_iter().find_map(|names| scalars(element, names)),
            color,
            indices: list(element, "vertex_indices").or(list(element, "vertex_index")),
            corner_uvs: list(element, "texcoord"),
            texture: scalar(element, "texnumber"),
            ends: scalars(element, ["vertex1", "vertex2"]),
        }
    }

    /// The places of the scalars that are neither the position nor the colour.
    pub fn others(&self, element: &Element) -> Vec<usize> {
        let taken = Vec::from_iter(self.position.into_iter().chain(self.color.map(|color| color.channels)).flatten());
        let is_other = |column: &usize| element.properties[*column].list.is_none() && !taken.contains(column);
        (0..element.properties.len()).filter(is_other).collect()
    }

    pub fn vertex(&self, row: &Row) -> Parsed<Vertex> {
        let position = row.scalars(self.position.ok_or("it has no x, y and z")?);
        if !position.iter().all(|value| value.is_finite()) {
            return Err("the position is NaN or infinite".into());
        }
        Ok(Vertex {
            position,
            normal: self.normal.map(|columns| row.scalars(columns)),
            uv: self.uv.map(|columns| row.scalars(columns)),
            color: self.color(row),
            second_uv: None,
        })
    }

    pub fn color(&self, row: &Row) -> Option<[f64; 4]> {
        let ColorColumns { channels, full_strength } = self.color?;
        let [red, green, blue] = row.scalars(channels).map(|value| value / full_strength);
        Some([red, green, blue, 1.0])
    }

    /// The texture coordinates that a face gives one of its corners.
    pub fn corner_uv(&self, row: &Row, corner: usize) -> Option<[f64; 2]> {
        row.list(self.corner_uvs?).as_chunks().0.get(corner).copied()
    }
}

fn list(element: &Element, name: &str) -> Option<usize> {
    element.properties.iter().position(|property| property.name == name && property.list.is_some())
}

fn scalar(element: &Element, name: &str) -> Option<usize> {
    element.properties.iter().position(|property| property.name == name && property.list.is_none())
}

fn scalars<const N: usize>(element: &Element, names: [&str; N]) -> Option<[usize; N]> {
    let columns: Option<Vec<usize>> = names.into_iter().map(|name| scalar(element, name)).collect();
    columns?.try_into().ok()
}
