//! Opening a laser scan of ten million points, and picking in it, against a pick on a million triangles.

use std::{error::Error, hint::black_box, path::Path};

use glam::{DMat4, DVec3, Mat4, dcamera::rh};
use raypick::{ClipDepth, Model, Scene, Shape, View};

use crate::{
    Table, fastest, memory,
    scenes::{Description, Random, SIZE},
    seconds,
};

const POINTS: usize = 10_000_000;
const PIXELS: usize = 100_000;
/// The scan's corner in UTM coordinates, and its side. All are in metres.
const CORNER: DVec3 = DVec3::new(500_000.0, 5_000_000.0, 300.0);
const SIDE: f32 = 1000.0;
/// What a step of the file's whole numbers stands for.
const UNIT: f64 = 0.001;
/// This share of the points lies in trees, up to this high above the ground.
const CLUTTER: f32 = 0.2;
const TREE_HEIGHT: f32 = 20.0;
/// Each eye looks at the scan's middle. The first sees nearly all of it, and the second looks along the treetops.
const EYES: [(&str, DVec3); 2] = [("above", DVec3::new(350.0, 0.0, 500.0)), ("low", DVec3::new(200.0, 100.0, 60.0))];

/// How the file lists the points.
#[derive(Clone, Copy)]
enum Order {
    /// As a scanner sweeps.
    Rows,
    /// Neighbours lie far apart in memory, which is the worst case.
    Random,
}

pub fn run(folder: &Path, table: &mut Table) -> Result<(), Box<dyn Error>> {
    let ball = Description::named("mesh", 1.0);
    let mut mesh = Scene::new();
    mesh.insert(Shape::mesh(&ball.meshes[0].positions, &ball.meshes[0].triangles)?, &Mat4::IDENTITY.to_cols_array())?;
    let mut random = Random(7);
    let pixels = Vec::from_iter((0..PIXELS).map(|_| SIZE.map(|side| random.within(0.0, side as f32))));
    let hits =
        |scene: &Scene, view: &View| pixels.iter().filter_map(|&pixel| black_box(scene.pick(view, pixel))).count();

    for (name, order) in [("rows", Order::Rows), ("random", Order::Random)] {
        let paths = ["small.las", "large.las"].map(|file| folder.join(file));
        std::fs::write(&paths[0], las(POINTS / 10, order))?;
        std::fs::write(&paths[1], las(POINTS, order))?;
        let (opened, [kept, peak]) = memory::measured(|| open(&paths[1]));
        let (model, scan) = opened?;
        table.add(["points-memory", name, "B/point"], kept / POINTS as f64, &[]);
        table.add(["points-peak", name, "B/point"], peak / POINTS as f64, &[]);
        let [small, large] = fastest(3, |which| seconds(|| open(&paths[which])).0 * 1e3);
        table.versus("points-open", name, "ms", large, "1M points", small);
        paths.iter().try_for_each(std::fs::remove_file)?;

        for (place, eye) in EYES {
            let view = view_from(eye, DMat4::from_cols_array(&model.parts()[0].transform()))?;
            let contestants = [(&scan, view), (&mesh, ball.view())];
            let [own, on_mesh] =
                fastest(5, |which| seconds(|| hits(contestants[which].0, &contestants[which].1)).0 * 1e6);
            let scene = format!("{name}, {place}");
            table.versus("points-pick", &scene, "us", own / PIXELS as f64, "the mesh", on_mesh / PIXELS as f64);
            table.add(["points-hit", &scene, "%"], 100.0 * hits(&scan, &contestants[0].1) as f64 / PIXELS as f64, &[]);
        }
    }
    Ok(())
}

/// The model is kept too, since it holds the colours and the attributes.
fn open(path: &Path) -> Result<(Model, Scene), Box<dyn Error>> {
    let model = Model::open(path)?;
    let mut scene = Scene::new();
    scene.insert_all(model.parts().iter().map(|part| (part.shape().clone(), part.transform())))?;
    Ok((model, scene))
}

/// `eye` is relative to the scan's corner.
fn view_from(eye: DVec3, world_from_scan: DMat4) -> Result<View, raypick::Error> {
    let middle = DVec3::new(SIDE.into(), SIDE.into(), 0.0) / 2.0;
    let view_from_scan = rh::view::look_at_mat4(CORNER + eye, CORNER + middle, DVec3::Z);
    let aspect = f64::from(SIZE[0]) / f64::from(SIZE[1]);
    let lens = rh::proj::directx::perspective_infinite_reverse(45_f64.to_radians(), aspect, 0.1);
    let view_from_world = view_from_scan * world_from_scan.inverse();
    View::new(&view_from_world.to_cols_array(), &lens.to_cols_array(), ClipDepth::OneToZero, SIZE)
}

/// Rolling ground with clutter above it, as LAS 1.2 in point format 2, which has colours.
fn las(count: usize, order: Order) -> Vec<u8> {
    const RECORD_LENGTH: u16 = 26;
    const FIRST_OF_ONE_RETURN: u8 = 0b001_001;
    const GROUND: u8 = 2;
    const HIGH_VEGETATION: u8 = 5;

    let mut bytes = las_header(count as u32, RECORD_LENGTH);
    let mut random = Random(0x2545_f491_4f6c_dd1d);
    let rows = count.isqrt();
    for number in 0..count {
        let [x, y] = [number % rows, number / rows].map(|step| match order {
            Order::Rows => (step as f32 + random.within(0.0, 1.0)) * SIDE / rows as f32,
            Order::Random => random.within(0.0, SIDE),
        });
        let ground = 15.0 * (x / 90.0).sin() * (y / 70.0).cos() + 2.0 * (x / 13.0 + y / 17.0).sin();
        let is_clutter = random.within(0.0, 1.0) < CLUTTER;
        let z = ground + if is_clutter { random.within(0.0, TREE_HEIGHT) } else { 0.0 };
        let [intensity, red, green, blue] = [(); 4].map(|()| random.within(0.0, u16::MAX.into()) as u16);
        bytes.extend([x, y, z].into_iter().flat_map(|metres| ((f64::from(metres) / UNIT) as i32).to_le_bytes()));
        bytes.extend(intensity.to_le_bytes());
        bytes.extend([FIRST_OF_ONE_RETURN, if is_clutter { HIGH_VEGETATION } else { GROUND }]);
        // The scan's angle, the user's byte and the source.
        bytes.extend([0; 4]);
        bytes.extend([red, green, blue].into_iter().flat_map(u16::to_le_bytes));
    }
    bytes
}

fn las_header(count: u32, record_length: u16) -> Vec<u8> {
    const LENGTH: u16 = 227;
    let scales_and_offsets = [[UNIT; 3], CORNER.into()].concat();
    let fields: [(usize, &[u8]); 8] = [
        (0, b"LASF"),
        // The version.
        (24, &[1, 2]),
        (94, &LENGTH.to_le_bytes()),
        // Where the points start, and their format.
        (96, &u32::from(LENGTH).to_le_bytes()),
        (104, &[2]),
        (105, &record_length.to_le_bytes()),
        (107, &count.to_le_bytes()),
        (131, &Vec::from_iter(scales_and_offsets.into_iter().flat_map(f64::to_le_bytes))),
    ];
    let mut header = vec![0; LENGTH.into()];
    for (place, field) in fields {
        header[place..][..field.len()].copy_from_slice(field);
    }
    header
}
