//! An edit and the pick after it: moving an object, and deforming a mesh.

use std::hint::black_box;

use glam::{Mat4, Quat, Vec3};

use crate::{
    Caster, Table,
    agreement::check,
    casters::{Ours, Parry},
    embree::{Embree, Quality},
    fastest,
    picks::{cast_all, directions},
    scenes::{Description, Random},
    seconds,
};

const MOVES: usize = 100_000;
/// How far a mesh is twisted in each of its poses, in radians for each unit of height.
const TWISTS: [f32; 6] = [0.1, 0.2, 0.3, 0.2, 0.1, 0.0];

/// Twists a mesh of 100,000 triangles. Both libraries may use all threads.
pub fn refit(table: &mut Table) -> Result<(), String> {
    let scene = Description::named("mesh", 0.1);
    let rays = directions(&scene);
    let (mut ours, ids) = Ours::new(&scene);
    let mut embree = Embree::new(&scene, Quality::Refit);
    let twisted =
        |twist: f32, point: [f32; 3]| (Quat::from_rotation_y(twist * point[1]) * Vec3::from(point)).to_array();
    let poses =
        TWISTS.map(|twist| Vec::from_iter(scene.meshes[0].positions.iter().map(|&point| twisted(twist, point))));
    let times: [f64; 2] = fastest(15, |library| {
        let step = |pose: &Vec<[f32; 3]>| {
            let caster: &dyn Caster = if library == 0 {
                ours.0.set_vertices(ids[0], pose).expect("the pose is valid");
                &ours
            } else {
                embree.set_vertices(pose);
                &embree
            };
            black_box(caster.cast(scene.eye, rays[0]));
        };
        seconds(|| poses.iter().for_each(step)).0 * 1e3 / poses.len() as f64
    });
    ours.0.set_vertices(ids[0], &poses[2]).map_err(|error| error.to_string())?;
    embree.set_vertices(&poses[2]);
    check("embree after a refit", rays.iter().map(|&ray| (ours.cast(scene.eye, ray), embree.cast(scene.eye, ray))))?;
    table.peers("refit", "100k triangles", "ms", &times);
    Ok(())
}

pub fn moves(scene: &Description, table: &mut Table) -> Result<(), String> {
    let rays = &directions(scene);
    let (mut ours, ids) = Ours::new(scene);
    let mut parry = Parry::new(scene);
    let (fresh, mut random) = (Ours(ours.0.clone()), Random(13));
    let moves: Vec<_> = (0..MOVES)
        .map(|_| (random.within(0.0, scene.balls.len() as f32 - 1.0) as usize, random.vector(-50.0, 50.0)))
        .collect();
    let mut rounds = [(); 2].map(|()| moves.chunks(MOVES / 5));
    let times: [f64; 2] = fastest(5, |library| {
        let round = rounds[library].next().unwrap_or_default();
        let step = |(&(index, centre), &ray): (&(usize, Vec3), &Vec3)| {
            black_box(if library == 0 {
                ours.0
                    .set_transform(ids[index], &Mat4::from_translation(centre).to_cols_array())
                    .expect("the move is valid");
                ours.cast(scene.eye, ray)
            } else {
                parry.move_ball(index, centre);
                parry.cast(scene.eye, ray)
            });
        };
        seconds(|| round.iter().zip(rays).for_each(step)).0 * 1e9 / round.len() as f64
    });
    check("parry3d after the moves", rays.iter().map(|&ray| (ours.cast(scene.eye, ray), parry.cast(scene.eye, ray))))?;
    table.peers("move", &scene.name, "ns", &[times[0], f64::NAN, times[1]]);
    let [aged, new] = fastest(5, |which| cast_all([&ours, &fresh][which], scene.eye, rays));
    table.versus("after-moves", &scene.name, "ns", aged, "before them", new);
    Ok(())
}
