//! What is culled is neither drawn, outlined nor given edges, and it casts no shadow.

use super::*;
use crate::pick::Cull;

const SMALL: [u32; 2] = [96, 96];
/// Counter-clockwise from +z.
const TRIANGLE: &str = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n";

fn culled(mut world: World, cull: Cull) -> World {
    world.set_cull(cull);
    world
}

impl Studio {
    /// Whether object 0 is drawn, has an outline and has edges in a wireframe. All three must say the same.
    #[track_caller]
    fn shows(&mut self, world: &World, camera: &Camera, view: &View) -> bool {
        let frame = Frame::new(world, camera, view);
        let is_drawn = self.capture(&frame).ids.into_iter().any(|id| object_of_id(id) == Some(0));
        let is_outlined = self.colors(&Frame { hovered: Some(0), ..frame }).contains(&ORANGE);
        // Only the edges are this bright, since a wireframe dims the surfaces.
        let has_edges = self.colors(&Frame { show: Show::Wireframe, ..frame }).iter().any(|color| color[2] > 140);
        assert!(is_outlined == is_drawn && has_edges == is_drawn, "{is_drawn}, {is_outlined}, {has_edges}");
        is_drawn
    }
}

#[test]
fn a_triangles_front_is_that_of_its_own_space() {
    let studio = &mut Studio::new(&Sources::default());
    // Each scale, and on which side of z the front then lies.
    for (scale, front) in [
        ([1.0, 1.0, 1.0], 1.0),
        ([-1.0, 1.0, 1.0], 1.0),
        ([1.0, 1.0, -1.0], -1.0),
        ([-1.0, 1.0, -1.0], -1.0),
        ([1.0, 1.0, 0.0], 1.0),
    ] {
        let mut world = culled(open("triangle.obj", TRIANGLE), Cull::Back);
        world.place(0, DAffine3::from_scale(scale.into())).unwrap();
        for lens in [Lens::Fov(45.0), Lens::Ortho(4.0)] {
            for side in [1.0, -1.0] {
                let camera = Camera { lens, ..from_z(5.0 * side) };
                assert_eq!(studio.shows(&world, &camera, &view(&world, &camera, SMALL)), side == front, "{scale:?}");
                assert_eq!(studio.compare(&world, &camera, SMALL).summary.mismatches(), 0, "{scale:?}");
            }
        }
    }
}

#[test]
fn a_projection_that_flips_y_culls_the_same_side() {
    let studio = &mut Studio::new(&Sources::default());
    let world = culled(open("triangle.obj", TRIANGLE), Cull::Back);
    for side in [1.0, -1.0] {
        let camera = from_z(5.0 * side);
        let upright = view(&world, &camera, SMALL);
        let lens = DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0)) * upright.clip_from_view;
        let flipped = View::placed(upright.world_from_view, lens, upright.depth, SMALL).unwrap();
        assert_eq!(studio.shows(&world, &camera, &flipped), side > 0.0);
    }
}

#[test]
fn only_a_single_sided_material_is_culled_as_the_file_says() {
    let studio = &mut Studio::new(&Sources::default());
    let gltf = |is_double_sided: bool| {
        // The corners are the origin, (1, 0, 0) and (0, 1, 0).
        let data = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
        let file = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"doubleSided": is_double_sided}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": data, "byteLength": 36}],
        });
        open("triangle.gltf", &file.to_string())
    };
    for (world, has_back) in [(gltf(false), false), (gltf(true), true), (open("triangle.obj", TRIANGLE), true)] {
        let world = culled(world, Cull::SingleSided);
        for (side, expected) in [(1.0, true), (-1.0, has_back)] {
            let camera = from_z(5.0 * side);
            assert_eq!(studio.shows(&world, &camera, &view(&world, &camera, SMALL)), expected);
        }
    }
}

#[test]
fn solids_and_planes_are_culled_as_they_are_picked() {
    let studio = &mut Studio::new(&Sources::default());
    let solids = World::of(json!([
        {"shape": "plane", "position": [0, -1.5, 0], "scale": [-1, 1, 1]},
        {"shape": "sphere", "position": [-1.5, 0, 0], "scale": [1, -1.2, 1]},
        {"shape": "box", "position": [1.5, 0, 0], "size": 2, "scale": [-1, 1, 1], "rotation": [0, 20, 0]},
        {"shape": "box", "position": [0, 0, -4], "size": 2},
    ]));
    let mut opened = solids.clone();
    opened.set_section(Some([0.0, 0.0, -1.0, 0.2])).unwrap();
    let from = |eye: DVec3| Camera { eye, target: DVec3::NEG_Z * 4.0, ..from_z(1.0) };
    let from_beneath = from(DVec3::new(0.0, -4.0, 7.0));
    // Each case, and whether it has any back in view.
    for (world, camera, shows_a_back) in [
        (&solids, from(DVec3::new(1.0, 2.0, 7.0)), false),
        (&solids, from(DVec3::new(-1.5, 0.1, 0.0)), true),
        (&solids, from(DVec3::new(1.5, 0.1, 0.0)), true),
        (&solids, from_beneath, true),
        (&solids, Camera { lens: Lens::Ortho(9.0), ..from_beneath }, true),
        (&opened, from(DVec3::new(1.0, 2.0, 7.0)), true),
    ] {
        let [none, back, file] = [Cull::None, Cull::Back, Cull::SingleSided].map(|cull| {
            let comparison = studio.compare(&culled(world.clone(), cull), &camera, SMALL);
            assert!(comparison.summary.passed(), "{cull:?} from {camera:?}: {:?}", comparison.summary.counts);
            comparison.drawn
        });
        let changed = none.iter().zip(back).filter(|(none, back)| (**none - back).abs() > 0.1).count();
        assert!(none == file && (changed > 50) == shows_a_back, "{changed} pixels changed from {camera:?}");
    }
}

#[test]
fn the_released_shaders_cull_too() {
    let studio = &mut Studio::new(&Sources::read(Path::new("tests/release/shaders")).unwrap());
    let world = culled(World::demo(), Cull::Back);
    let target = world.object(1).world_from_object().translation;
    // From within the ball, from within a box, and from beneath the floor.
    for eye in [target + 0.1, world.object(7).world_from_object().translation, DVec3::new(3.0, -4.0, 7.0)] {
        let comparison = studio.compare(&world, &Camera { eye, target, ..from_z(1.0) }, SMALL);
        assert_eq!(comparison.summary.mismatches(), 0, "from {eye}");
    }
}

#[test]
fn the_sun_shines_through_the_back_of_a_ceiling() {
    let room = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\nv -9 2 -9\nv -9 2 9\nv 9 2 9\nv 9 2 -9\nf 8 7 6 5\n";
    let studio = &mut Studio::new(&Sources::default());
    let camera = Camera { eye: DVec3::ONE, ..from_z(1.0) };
    let [shaded, sunlit] = [Cull::None, Cull::Back].map(|cull| {
        let world = culled(open("room.obj", room), cull);
        studio.colors(&Frame::new(&world, &camera, &view(&world, &camera, [1, 1])))[0][0]
    });
    assert!(sunlit > shaded + 30, "{sunlit} in the sun and {shaded} in the shade");
}
