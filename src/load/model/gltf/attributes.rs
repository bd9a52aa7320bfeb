//! A primitive's attributes and indices, from its accessors or its Draco data.

use std::borrow::Cow;

use draco_core::{DecoderBuffer, MeshDecoder, PointCloudDecoder};

use super::{
    data::{self, Data},
    schema::{POINTS, Primitive, TRIANGLES, item},
    table::{Component, Rows, Table},
};
use crate::load::error::Parsed;

/// The byte of Draco's header that says what it holds, and its value for a cloud.
const DRACO_KIND: usize = 7;
const DRACO_CLOUD: u8 = 0;

pub(super) struct Morph<'a> {
    pub shifts: Table<'a>,
    pub weight: f64,
}

/// Four joints for each vertex, and how much each moves it.
pub(super) struct Influences<'a> {
    pub joints: Table<'a>,
    pub weights: Table<'a>,
}

/// Where a primitive's attributes come from: its accessors, or the Draco mesh that replaces them.
pub(super) struct Attributes<'a, 'd> {
    data: &'a Data<'d>,
    primitive: &'a Primitive,
    draco: Option<draco_core::Mesh>,
}

impl<'a, 'd> Attributes<'a, 'd> {
    pub fn new(data: &'a Data<'d>, primitive: &'a Primitive) -> Parsed<Self> {
        let Some(draco) = &primitive.extensions.draco else { return Ok(Self { data, primitive, draco: None }) };
        let mut mesh = draco_core::Mesh::new();
        let bytes = data.view(draco.buffer_view)?;
        let mut buffer = DecoderBuffer::new(bytes);
        let decoded = match bytes.get(DRACO_KIND) {
            Some(&DRACO_CLOUD) => PointCloudDecoder::new().decode(&mut buffer, &mut mesh),
            _ => MeshDecoder::new().decode(&mut buffer, &mut mesh),
        };
        decoded.map_err(|error| format!("its Draco data is malformed ({error})"))?;
        Ok(Self { data, primitive, draco: Some(mesh) })
    }

    pub fn is_draco(&self) -> bool {
        self.draco.is_some()
    }

    /// The attribute of that name, if there is one. It must have `needed` rows.
    pub fn get(&self, name: &str, needed: usize) -> Parsed<Option<Table<'a>>> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(None) };
        let id = self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let (Some(mesh), Some(&id)) = (&self.draco, id) else { return self.data.table(accessor, needed).map(Some) };

        let attribute = mesh.attribute_by_unique_id(id as u32).filter(|attribute| attribute.num_components() > 0);
        let attribute = attribute.ok_or_else(|| format!("its Draco data lacks {name}"))?;
        let width = attribute.num_components().into();
        let values = attribute.read_f32s(mesh.num_points(), width);
        let len = values.len() / width;
        if len < needed {
            return Err(format!("its Draco data has too few values of {name}"));
        }
        let bytes = Cow::Owned(values.into_iter().flat_map(f32::to_le_bytes).collect());
        let rows = Rows { bytes, stride: width * Component::F32.size(), component: Component::F32 };
        let full_scale = data::full_scale(item(&self.data.document.accessors, accessor, "accessor")?);
        Ok(Some(Table { len, width, rows: Some(rows), replacements: None, full_scale }))
    }

    /// The morph targets that move an attribute.
    pub fn morphs(&self, name: &str, weights: &[f64], needed: usize) -> Parsed<Vec<Morph<'a>>> {
        let mut morphs = Vec::new();
        for (target, &weight) in self.primitive.targets.iter().zip(weights) {
            if let Some(&accessor) = target.get(name).filter(|_| weight != 0.0) {
                let shifts = self.data.table(accessor, needed)?;
                if shifts.width != 3 {
                    return Err(format!("a morph target's {name} is not a VEC3"));
                }
                morphs.push(Morph { shifts, weight });
            }
        }
        Ok(morphs)
    }

    pub fn influences(&self, needed: usize) -> Parsed<Vec<Influences<'a>>> {
        let mut sets = Vec::new();
        while let Some(joints) = self.get(&format!("JOINTS_{}", sets.len()), needed)?
            && let Some(weights) = self.get(&format!("WEIGHTS_{}", sets.len()), needed)?
        {
            sets.push(Influences { joints, weights });
        }
        Ok(sets)
    }

    /// The rows of the attributes that are to become vertices, and each corner's place among those. Every point gets a
    /// vertex of its own.
    pub fn rows_and_indices(&self, row_count: usize) -> Parsed<(Vec<u32>, Vec<u32>)> {
        let mut indices = self.indices(row_count)?;
        if self.primitive.mode == Some(POINTS) {
            return Ok((indices, Vec::new()));
        }
        Ok((rows_in_use(&mut indices, row_count), indices))
    }

    /// The vertex of each corner. All are below `vertex_count`.
    fn indices(&self, vertex_count: usize) -> Parsed<Vec<u32>> {
        let checked = |index: f64| {
            if !(0.0..vertex_count as f64).contains(&index) {
                return Err(format!("vertex index {index} is out of range; it has {vertex_count} vertices"));
            }
            Ok(index as u32)
        };
        let has_triangles = self.primitive.mode.is_none_or(|mode| mode >= TRIANGLES);
        match (self.draco.as_ref().filter(|_| has_triangles), self.primitive.indices) {
            (Some(mesh), _) => mesh.faces().iter().flatten().map(|point| checked(point.0.into())).collect(),
            (None, Some(accessor)) => {
                let table = self.data.table(accessor, 0)?;
                if table.width != 1 {
                    return Err("its indices are not SCALAR".into());
                }
                (0..table.len).map(|row| checked(table.row::<1>(row)[0])).collect()
            }
            (None, None) => Ok((0..vertex_count as u32).collect()),
        }
    }
}

/// The rows of the attributes that are to become vertices. `indices` are changed to places in that list.
///
/// There are never more than there are indices, so primitives that share large accessors pay only for what they use.
fn rows_in_use(indices: &mut [u32], row_count: usize) -> Vec<u32> {
    if row_count <= indices.len() {
        return (0..row_count as u32).collect();
    }
    let mut rows = indices.to_vec();
    rows.sort_unstable();
    rows.dedup();
    for index in indices {
        *index = rows.partition_point(|row| row < index) as u32;
    }
    rows
}
