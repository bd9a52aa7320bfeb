//! The caps of a section are drawn as they are picked.

use glam::DVec3;
use serde_json::json;

use super::{on_each_driver, world_with};
use crate::{
    verify::class::Class,
    world::{Camera, Lens},
};

const OCTAHEDRON: &str = "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n\
    f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n";

#[test]
fn caps_pass_where_they_overlap_and_a_picture_without_them_fails() {
    on_each_driver(|studio| {
        // The three overlap. The plane passes through four of the model's vertices, and lies on the last box's face.
        let objects = json!([
            {"shape": "sphere", "position": [-0.8, 0, 0.2]},
            {"shape": "box", "position": [0, 0.3, 0]},
            {"shape": "model", "path": "a.obj", "position": [0.9, 0, 0], "scale": [-1, 1, 1]},
            {"shape": "box", "position": [0.5, -1, -0.5]},
        ]);
        let mut world = world_with(objects, &[("a.obj", OCTAHEDRON.into())]);
        world.set_section(Some([0.0, 0.0, -1.0, 0.0])).unwrap();
        for lens in [Lens::default(), Lens::Ortho(3.5)] {
            let camera = Camera { eye: DVec3::new(2.5, 1.5, 4.0), target: DVec3::ZERO, up: DVec3::Y, lens };
            let view = camera.view_of([120, 90], &world.scene).unwrap();
            world.set_caps(false);
            let open = studio.draw(&world, &camera, &view);
            world.set_caps(true);
            let capped = studio.draw(&world, &camera, &view);

            let summary = capped.compare(&world, &view).summary;
            let doubtful = summary.counts[Class::Edge] + summary.counts[Class::Tie];
            assert!(summary.passed() && doubtful < 20, "{:?}", summary.counts);
            assert!(open.compare(&world, &view).summary.mismatches() > 500);
        }
    });
}
