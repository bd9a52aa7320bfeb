//! The picking library against its peers: the same scenes and rays, in turn, in one process.

use std::hint::black_box;

use glam::{DVec3, Mat4, Vec3};

use crate::{
    Caster, Table,
    casters::{Obvhs, Ours, Parry},
    embree::Embree,
    fastest, memory,
    scenes::{Description, Random, SIZE},
    seconds,
};

const RAYS: usize = 200_000;
const MOVES: usize = 100_000;
const NAMES: [&str; 4] = ["raypick", "embree", "parry3d", "obvhs"];

fn build(library: usize, scene: &Description) -> Box<dyn Caster> {
    match library {
        0 => Box::new(Ours::new(scene).0),
        1 => Box::new(Embree::new(scene, 1)),
        2 => Box::new(Parry::new(scene)),
        _ => Box::new(Obvhs::new(scene)),
    }
}

/// Each library's least time in milliseconds, and its megabytes.
fn builds(scene: &Description) -> [[f64; 4]; 2] {
    let mut megabytes = [0.0; 4];
    let times = fastest(3, |library| {
        let ((time, _built), [bytes, _]) = memory::measured(|| seconds(|| build(library, scene)));
        megabytes[library] = bytes / 1e6;
        time * 1e3
    });
    [times, megabytes]
}

fn directions(scene: &Description) -> Vec<Vec3> {
    let (view, mut random) = (scene.view(), Random(7));
    let ray = |_| view.ray(SIZE.map(|side| random.within(0.0, side as f32))).expect("the pixel is finite");
    (0..RAYS).map(ray).map(|ray| DVec3::from(ray.direction()).as_vec3()).collect()
}

/// The time of one ray in nanoseconds.
fn cast_all(caster: &dyn Caster, origin: Vec3, directions: &[Vec3]) -> f64 {
    seconds(|| directions.iter().for_each(|&direction| _ = black_box(caster.cast(origin, direction)))).0 * 1e9
        / directions.len() as f64
}

/// The peers work in f32 and leak, so a few rays may differ. More than one in a thousand is a broken benchmark.
fn check(what: &str, pairs: impl ExactSizeIterator<Item = (f32, f32)>) -> Result<(), String> {
    let (count, mut hits) = (pairs.len(), 0);
    let differing = pairs
        .inspect(|(own, _)| hits += usize::from(own.is_finite()))
        .filter(|(a, b)| a != b && (a - b).abs() > 1e-3 * a.min(*b))
        .count();
    if differing * 1000 > count || hits == 0 {
        Err(format!("{what}: {differing} of {count} rays differ, and {hits} hit"))
    } else {
        Ok(())
    }
}

pub fn run(scene: &Description, table: &mut Table) -> Result<(), String> {
    let (name, eye, rays) = (scene.name.as_str(), scene.eye, directions(scene));
    let ((ours, ids), embrees, parry, obvhs) =
        (Ours::new(scene), [1, 2].map(|quality| Embree::new(scene, quality)), Parry::new(scene), Obvhs::new(scene));
    let casters: [&dyn Caster; 5] = [&ours, &embrees[0], &parry, &obvhs, &embrees[1]];
    for (peer, caster) in NAMES.iter().zip(casters).skip(1) {
        check(&format!("{peer} on {name}"), rays.iter().map(|&ray| (ours.cast(eye, ray), caster.cast(eye, ray))))?;
    }
    let [own, embree, parry_time, obvhs_time, best] = fastest(7, |library| cast_all(casters[library], eye, &rays));
    table.peers("nearest", name, "ns", &[own, embree.min(best), parry_time, obvhs_time]);

    let view = scene.view();
    let [corner, right, down] = [[0.5, 0.5], [1280.5, 0.5], [0.5, 720.5]]
        .map(|[x, y]| DVec3::from(view.unproject([x, y, 1e-3]).expect("a finite point")));
    let origin = DVec3::from(view.ray([0.0; 2]).expect("the pixel is finite").origin());
    let steps = [corner - origin, (right - corner) / 1280.0, (down - corner) / 720.0].map(DVec3::as_vec3);
    check(
        &format!("packets on {name}"),
        ours.0.pick_image(&view).distances().iter().map(|&t| t as f32).zip(embrees[0].image(eye, steps)),
    )?;
    let pools = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads"));
    let [one, two, embree, best] = fastest(5, |which| match which {
        0 | 1 => pools[which].install(|| seconds(|| ours.0.pick_image(&view)).0),
        _ => seconds(|| embrees[which - 2].image(eye, steps)).0,
    });
    table.peers("image", name, "ms", &[one * 1e3, embree.min(best) * 1e3]);
    table.versus("image-2-threads", name, "ms", two * 1e3, "one thread", one * 1e3);

    if name == "mesh" {
        table.peers("leaks", name, "rays", &[0, 1, 2, 3].map(|library| leaks(scene, casters[library])));
    }
    drop((embrees, obvhs));
    if name == "mixed" {
        moves(scene, &rays, (ours, ids), parry, table)?;
    }
    let [times, megabytes] = builds(scene);
    table.peers("build", name, "ms", &times);
    table.peers("memory", name, "MB", &megabytes);
    if ["spheres", "mixed", "mesh"].contains(&name) {
        let [small_times, small_megabytes] = builds(&Description::named(name, 0.1));
        table.peers("growth", name, "x build", &[0, 1, 2, 3].map(|library| times[library] / small_times[library]));
        table.peers(
            "growth-memory",
            name,
            "x bytes",
            &[0, 1, 2, 3].map(|library| megabytes[library] / small_megabytes[library]),
        );
    }
    Ok(())
}

/// Of a million rays from within the closed mesh, aimed at its vertices and at points on its edges, the misses.
fn leaks(scene: &Description, caster: &dyn Caster) -> f64 {
    let (mesh, mut random) = (&scene.meshes[0], Random(11));
    let escapes = |&number: &usize| {
        let [a, b, _] =
            mesh.triangles[number % mesh.triangles.len()].map(|corner| Vec3::from(mesh.positions[corner as usize]));
        let (origin, aim) =
            (random.vector(-0.3, 0.3), if number % 4 < 2 { a } else { a.lerp(b, random.within(0.0, 1.0)) });
        !caster.cast(origin, (aim - origin).normalize()).is_finite()
    };
    (0..1_000_000).filter(escapes).count() as f64
}

fn moves(
    scene: &Description,
    rays: &[Vec3],
    (mut ours, ids): (Ours, Vec<raypick::ObjectId>),
    mut parry: Parry,
    table: &mut Table,
) -> Result<(), String> {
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
