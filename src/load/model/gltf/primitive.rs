//! One primitive's triangles, segments or points, with its morph targets and its skin baked in.
//!
//! They are baked straight from the accessors, so a pose takes no memory and holds if the animations are left out.

use glam::{DMat4, DVec3};

use super::{
    attributes::{Attributes, Influences, Morph},
    data::Data,
    paint::Paint,
    schema::{
        Document, LINE_LOOP, LINE_STRIP, LINES, POINTS, Primitive, TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES, item,
    },
    table::Table,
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
    let has_draco_faces = attributes.is_draco() && mesh.primitive == pick::Primitive::Surface;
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
