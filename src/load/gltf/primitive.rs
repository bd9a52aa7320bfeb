//! One primitive's triangles, with its morph targets and its skin baked in.

use draco_core::{DecoderBuffer, MeshDecoder};
use glam::{DMat4, DVec3};

use super::{
    data::{self, Data, Table},
    paint::Paint,
    schema::{Primitive, item},
};
use crate::load::{
    error::Parsed,
    material::srgb_from_linear,
    model::Draft,
    soup::{self, Soup, Vertex},
};

/// What a node does to its mesh's vertices.
pub(super) struct Pose<'a> {
    pub weights: &'a [f64],
    /// A skin's `model_from_bind` matrices, or none.
    pub joints: &'a [DMat4],
}

/// Where a primitive's attributes come from: its accessors, or the Draco mesh that replaces them.
struct Source<'a, 'd> {
    data: &'a Data<'d>,
    primitive: &'a Primitive,
    draco: Option<draco_core::Mesh>,
}

/// How many points, lines and triangles a primitive has, told from the JSON alone.
pub(super) fn counts(data: &Data, primitive: &Primitive) -> Parsed<[usize; 3]> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok([0; 3]) };
    let count = item(&data.document.accessors, primitive.indices.unwrap_or(positions), "accessor")?.count;
    Ok(match primitive.mode.unwrap_or(4) {
        0 => [count, 0, 0],
        1 => [0, count / 2, 0],
        2 => [0, count, 0],
        3 => [0, count.saturating_sub(1), 0],
        4 => [0, 0, count / 3],
        5 | 6 => [0, 0, count.saturating_sub(2)],
        mode => return Err(format!("{mode} is not a primitive mode")),
    })
}

pub(super) fn add(
    data: &Data,
    primitive: &Primitive,
    pose: &Pose,
    paint: &Paint,
    soup: &mut Soup,
    draft: &Draft,
) -> Parsed<()> {
    let source = Source::new(data, primitive)?;
    let mut positions =
        source.attribute("POSITION", None)?.filter(|table| table.width == 3).ok_or("POSITION is not a VEC3")?;
    let count = positions.len();
    let mut normals = source.attribute("NORMAL", Some(count))?.filter(|table| table.width == 3);
    let uvs = source.attribute(&format!("TEXCOORD_{}", paint.uv_set), Some(count))?;
    let colors = source.attribute("COLOR_0", Some(count))?;
    for (target, &weight) in primitive.targets.iter().zip(pose.weights).filter(|(_, weight)| **weight != 0.0) {
        for (name, table) in [("POSITION", Some(&mut positions)), ("NORMAL", normals.as_mut())] {
            if let (Some(&accessor), Some(table)) = (target.get(name), table) {
                let shifts = data.table(accessor, Some(count))?;
                table.values.iter_mut().zip(shifts.values).for_each(|(value, shift)| *value += weight * shift);
            }
        }
    }
    let influences = if pose.joints.is_empty() { Vec::new() } else { source.influences(count)? };

    let first = u32::try_from(soup.positions.len() + count).map_err(|_| "too many vertices")? - count as u32;
    soup.positions.reserve(count);
    for index in 0..count {
        draft.tick(index, count - index, count);
        let mut position = DVec3::from(positions.row(index));
        let mut normal = normals.as_ref().map(|normals| DVec3::from(normals.row(index)));
        if let Some(skin) = blend(&influences, pose.joints, index)? {
            position = (skin * position.extend(1.0)).truncate();
            normal = normal.map(|normal| (skin * normal.extend(0.0)).truncate());
        }
        if !position.is_finite() {
            return Err(format!("the position of vertex {index} is NaN or infinite"));
        }
        let encode = |value: f64| f64::from(srgb_from_linear(value as f32));
        soup.vertex(Vertex {
            position: position.into(),
            normal: normal.map(Into::into),
            uv: uvs.as_ref().map(|uvs| paint.uv_transform.transform_point2(uvs.row(index).into()).into()),
            color: colors
                .as_ref()
                .map(|colors| colors.row(index))
                .map(|[r, g, b, a]| [encode(r), encode(g), encode(b), a]),
        });
    }

    let mut indices = source.indices(count)?;
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(format!("vertex index {index} is out of range; it has {count} vertices"));
    }
    indices.iter_mut().for_each(|index| *index += first);
    match primitive.mode.filter(|_| source.draco.is_none()) {
        Some(5) => soup.triangles.extend(soup::strip(&indices)),
        Some(6) => soup.triangles.extend(indices.windows(2).skip(1).map(|pair| [pair[0], pair[1], indices[0]])),
        _ => soup.triangles.extend(indices.as_chunks::<3>().0),
    }
    soup.paint(&paint.material);
    Ok(())
}

/// The weighted mean of a vertex's joints, or `None` if none moves it.
fn blend(influences: &[(Table, Table)], joints: &[DMat4], vertex: usize) -> Parsed<Option<DMat4>> {
    let (mut sum, mut total) = (DMat4::ZERO, 0.0);
    for (numbers, weights) in influences {
        for (joint, weight) in numbers.row::<4>(vertex).into_iter().zip(weights.row::<4>(vertex)) {
            if weight != 0.0 {
                sum += *item(joints, joint as usize, "joint")? * weight;
                total += weight;
            }
        }
    }
    Ok((total != 0.0).then(|| sum * total.recip()))
}

impl<'a, 'd> Source<'a, 'd> {
    fn new(data: &'a Data<'d>, primitive: &'a Primitive) -> Parsed<Self> {
        let decode = |view: usize| {
            let mut mesh = draco_core::Mesh::new();
            let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(data.view(view)?), &mut mesh);
            decoded.map(|_| mesh).map_err(|error| format!("its Draco data is malformed ({error})"))
        };
        let draco = primitive.extensions.draco.as_ref().map(|draco| decode(draco.buffer_view)).transpose()?;
        Ok(Self { data, primitive, draco })
    }

    fn attribute(&self, name: &str, expected: Option<usize>) -> Parsed<Option<Table>> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(None) };
        let id = self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let (Some(mesh), Some(&id)) = (&self.draco, id) else { return self.data.table(accessor, expected).map(Some) };
        let attribute = mesh.attribute_by_unique_id(id as u32).filter(|attribute| attribute.num_components() > 0);
        let attribute = attribute.ok_or_else(|| format!("its Draco data lacks {name}"))?;
        let width = attribute.num_components().into();
        let mut values: Vec<f64> = attribute.read_f32s(mesh.num_points(), width).into_iter().map(f64::from).collect();
        if values.len() / width < expected.unwrap_or(0) {
            return Err(format!("its Draco data has too few values of {name}"));
        }
        data::normalize(item(&self.data.document.accessors, accessor, "accessor")?, &mut values);
        Ok(Some(Table { values, width }))
    }

    /// Each set of four joints with its weights.
    fn influences(&self, count: usize) -> Parsed<Vec<(Table, Table)>> {
        let mut sets = Vec::new();
        while let Some(joints) = self.attribute(&format!("JOINTS_{}", sets.len()), Some(count))?
            && let Some(weights) = self.attribute(&format!("WEIGHTS_{}", sets.len()), Some(count))?
        {
            sets.push((joints, weights));
        }
        Ok(sets)
    }

    fn indices(&self, vertex_count: usize) -> Parsed<Vec<u32>> {
        let index = |value: f64| if value < 0.0 { u32::MAX } else { value as u32 };
        Ok(match (&self.draco, self.primitive.indices) {
            (Some(mesh), _) => mesh.faces().iter().flatten().map(|point| point.0).collect(),
            (None, Some(accessor)) => self.data.table(accessor, None)?.values.into_iter().map(index).collect(),
            (None, None) => (0..vertex_count as u32).collect(),
        })
    }
}
