//! What an animation needs of a primitive's vertices: where they are before any morph or skin, and what moves them.

use glam::{DVec3, Vec3};

use super::{
    attributes::{Attributes, Influences},
    data::Data,
    schema::Primitive,
    table::Table,
};
use crate::load::{
    error::Parsed,
    model::animation::deformable::{Deformable, Influence, RestVertex, Shift},
};

/// Adds the vertices that [`add`](super::primitive::add) has, in the same order.
pub(super) fn add(data: &Data, primitive: &Primitive, has_joints: bool, mesh: &mut Deformable) -> Parsed<()> {
    let attributes = Attributes::new(data, primitive)?;
    let positions = attributes.get("POSITION", 0)?.ok_or("it has no POSITION")?;
    let count = positions.len;
    let normals = attributes.get("NORMAL", count)?.filter(|table| table.width == 3);
    let influences = if has_joints { attributes.influences(count)? } else { Vec::new() };
    let (rows, _) = attributes.rows_and_indices(count)?;
    let rows = || rows.iter().map(|&row| row as usize);

    let first = mesh.vertices.len();
    for row in rows() {
        let start = mesh.influences.len();
        add_influences(&influences, row, &mut mesh.influences);
        let position = DVec3::from(positions.row(row));
        mesh.vertices.push(RestVertex {
            position,
            normal: vector(&normals, row),
            influences: start..mesh.influences.len(),
        });
    }

    mesh.targets.resize_with(mesh.targets.len().max(primitive.targets.len()), Vec::new);
    for (target, shifts) in primitive.targets.iter().zip(&mut mesh.targets) {
        let table = |name: &str| target.get(name).map(|&accessor| data.table(accessor, count)).transpose();
        let position_shifts = table("POSITION")?;
        let normal_shifts = if normals.is_some() { table("NORMAL")? } else { None };
        let shift = |(vertex, row)| Shift {
            vertex,
            position: vector(&position_shifts, row),
            normal: vector(&normal_shifts, row),
        };
        let moves = |shift: &Shift| shift.position != Vec3::ZERO || shift.normal != Vec3::ZERO;
        shifts.extend((first..).zip(rows()).map(shift).filter(moves));
    }
    Ok(())
}

fn vector(table: &Option<Table>, row: usize) -> Vec3 {
    table.as_ref().map_or(Vec3::ZERO, |table| DVec3::from(table.row(row)).as_vec3())
}

/// The default pose has been baked, so each joint that has a weight is in range.
fn add_influences(sets: &[Influences], row: usize, all: &mut Vec<Influence>) {
    let pairs = || sets.iter().flat_map(|set| set.joints.row::<4>(row).into_iter().zip(set.weights.row::<4>(row)));
    let total: f64 = pairs().map(|(_, weight)| weight).sum();
    let weighty = pairs().filter(|&(_, weight)| weight != 0.0 && total != 0.0);
    all.extend(weighty.map(|(joint, weight)| Influence { joint: joint as usize, weight: weight / total }));
}
