//! The time and the memory that it takes to build a scene, and how they grow.

use crate::{
    Caster, Table,
    casters::{Obvhs, Ours, Parry},
    embree::{Embree, Quality},
    fastest, memory,
    scenes::Description,
    seconds,
};

pub fn run(scene: &Description, table: &mut Table) {
    let name = scene.name.as_str();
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
}

fn build(library: usize, scene: &Description) -> Box<dyn Caster> {
    match library {
        0 => Box::new(Ours::new(scene).0),
        1 => Box::new(Embree::new(scene, Quality::Default)),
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
