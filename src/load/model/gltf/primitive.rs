//! One primitive's triangles, segments or points, with its morph targets and its skin baked in.

use std::borrow::Cow;

use draco_core::{DecoderBuffer, MeshDecoder, PointCloudDecoder};
use glam::{DMat4, DVec3};

use super::{
    data::{self, Data},
    paint::Paint,
    schema::{Document, Primitive, item},
    table::{Component, Rows, Table},
};
use crate::load::{
    error::Parsed,
    model::{
        draft::Draft,
        material::srgb_from_linear,
        mesh::{MeshBuilder, Vertex},
    },
};
use crate::pick;

const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// The byte of Draco's header that says what it holds, and its value for a cloud.
const DRACO_KIND: usize = 7;
const DRACO_CLOUD: u8 = 0;

/// What a node does to its mesh's vertices.
pub(super) struct Pose<'a> {
    pub weights: &'a [f64],
    /// A skin's `scene_from_bind` matrices, or none.
    pub joints: &'a [DMat4],
}

/// What a primitive holds, told from the JSON alone.
#[derive(Clone, Copy)]
pub(super) struct Contents {
    pub kind: pick::Primitive,
    pub count: usize,
}

impl Contents {
    pub fn of(document: &Document, primitive: &Primitive) -> Parsed<Self> {
        use pick::Primitive::{Line, Point, Surface};
        let Some(&positions) = primitive.attributes.get("POSITION") else {
            return Ok(Self { kind: Surface, count: 0 });
        };
        let corners = item(&document.accessors, primitive.indices.unwrap_or(positions), "accessor")?.count;
        let (kind, count) = match primitive.mode.unwrap_or(TRIANGLES) {
            POINTS => (Point, corners),
            LINES => (Line, corners / 2),
            LINE_LOOP => (Line, corners),
            LINE_STRIP => (Line, corners.saturating_sub(1)),
            TRIANGLES => (Surface, corners / 3),
            TRIANGLE_STRIP | TRIANGLE_FAN => (Surface, corners.saturating_sub(2)),
            mode => return Err(format!("{mode} is not a primitive mode")),
        };
        Ok(Self { kind, count })
    }
}

pub(super) fn add(
    data: &Data,
    primitive: &Primitive,
    pose: &Pose,
    paint: &Paint,
    mesh: &mut MeshBuilder,
    draft: &Draft,
) -> Parsed<()> {
    let attributes = Attributes::new(data, primitive)?;
    let vertices = Vertices::new(&attributes, pose, paint)?;
    let (rows, mut indices) = attributes.rows_and_indices(vertices.positions.len)?;

    let first = mesh.positions.len() as u32;
    u32::try_from(mesh.positions.len() + rows.len()).map_err(|_| "too many vertices")?;
    mesh.positions.reserve(rows.len());
    for (step, &row) in rows.iter().enumerate() {
        draft.tick(step, rows.len() - step, rows.len());
        mesh.add_vertex(vertices.get(row as usize)?, &paint.uvs.transform);
    }
    indices.iter_mut().for_each(|index| *index += first);
    // Draco stores plain triangles, whatever they were made from.
    let has_draco_faces = attributes.draco.is_some() && mesh.primitive == pick::Primitive::Surface;
    match primitive.mode.filter(|_| !has_draco_faces) {
        Some(POINTS) => {}
        Some(LINES) => mesh.segments.extend(indices.as_chunks::<2>().0),
        Some(mode @ (LINE_LOOP | LINE_STRIP)) => {
            indices.extend(indices.first().copied().filter(|_| mode == LINE_LOOP));
            mesh.segments.extend(indices.array_windows::<2>());
        }
        Some(TRIANGLE_STRIP) => mesh.add_strip(&indices),
        Some(TRIANGLE_FAN) => mesh.triangles.extend(indices.array_windows().skip(1).map(|&[a, b]| [a, b, indices[0]])),
        _ => mesh.triangles.extend(indices.as_chunks::<3>().0),
    }
    mesh.paint(&paint.material);
    Ok(())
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

/// All that a primitive's vertices are made from.
struct Vertices<'a> {
    positions: Table<'a>,
    normals: Option<Table<'a>>,
    uvs: Option<Table<'a>>,
    second_uvs: Option<Table<'a>>,
    colors: Option<Table<'a>>,
    position_morphs: Vec<Morph<'a>>,
    normal_morphs: Vec<Morph<'a>>,
    influences: Vec<Influences<'a>>,
    joints: &'a [DMat4],
}

struct Morph<'a> {
    shifts: Table<'a>,
    weight: f64,
}

/// Four joints for each vertex, and how much each moves it.
pub(super) struct Influences<'a> {
    pub joints: Table<'a>,
    pub weights: Table<'a>,
}

impl<'a> Vertices<'a> {
    fn new(attributes: &Attributes<'a, '_>, pose: &Pose<'a>, paint: &Paint) -> Parsed<Self> {
        let positions =
            attributes.get("POSITION", 0)?.filter(|table| table.width == 3).ok_or("POSITION is not a VEC3")?;
        let count = positions.len;
        let normals = attributes.get("NORMAL", count)?.filter(|table| table.width == 3);
        Ok(Self {
            position_morphs: attributes.morphs("POSITION", pose.weights, count)?,
            normal_morphs: if normals.is_some() {
                attributes.morphs("NORMAL", pose.weights, count)?
            } else {
                Vec::new()
            },
            positions,
            normals,
            uvs: attributes.get(&format!("TEXCOORD_{}", paint.uvs.set), count)?,
            second_uvs: paint.uvs.second_set.and_then(|set| attributes.get(&format!("TEXCOORD_{set}"), count).ok()?),
            colors: attributes.get("COLOR_0", count)?,
            influences: if pose.joints.is_empty() { Vec::new() } else { attributes.influences(count)? },
            joints: pose.joints,
        })
    }

    #[inline]
    fn get(&self, row: usize) -> Parsed<Vertex> {
        let mut position = morphed(&self.positions, &self.position_morphs, row);
        let mut normal = self.normals.as_ref().map(|normals| morphed(normals, &self.normal_morphs, row));
        if let Some(skin) = self.skin(row)? {
            position = (skin * position.extend(1.0)).truncate();
            normal = normal.map(|normal| (skin * normal.extend(0.0)).truncate());
        }
        if !position.is_finite() {
            return Err(format!("the position of vertex {row} is NaN or infinite"));
        }
        Ok(Vertex {
            position: position.into(),
            normal: normal.map(Into::into),
            uv: self.uvs.as_ref().map(|uvs| uvs.row(row)),
            second_uv: self.second_uvs.as_ref().map(|uvs| uvs.row(row)),
            color: self.colors.as_ref().map(|colors| srgb_color(colors.row(row))),
        })
    }

    /// The weighted mean of a vertex's joints, or `None` if none moves it.
    fn skin(&self, row: usize) -> Parsed<Option<DMat4>> {
        let mut sum = DMat4::ZERO;
        let mut total_weight = 0.0;
        for Influences { joints, weights } in &self.influences {
            for (joint, weight) in joints.row::<4>(row).into_iter().zip(weights.row::<4>(row)) {
                if weight != 0.0 {
                    sum += *item(self.joints, joint as usize, "joint")? * weight;
                    total_weight += weight;
                }
            }
        }
        Ok((total_weight != 0.0).then(|| sum * total_weight.recip()))
    }
}

fn morphed(base: &Table, morphs: &[Morph], row: usize) -> DVec3 {
    let mut value = DVec3::from(base.row(row));
    for Morph { shifts, weight } in morphs {
        value += DVec3::from(shifts.row(row)) * *weight;
    }
    value
}

fn srgb_color([red, green, blue, alpha]: [f64; 4]) -> [f64; 4] {
    let [red, green, blue] = [red, green, blue].map(|linear| f64::from(srgb_from_linear(linear as f32)));
    [red, green, blue, alpha]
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
    fn morphs(&self, name: &str, weights: &[f64], needed: usize) -> Parsed<Vec<Morph<'a>>> {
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
