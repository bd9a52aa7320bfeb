use super::*;
use crate::world::Selection;

const ONLY_OUTLINES: Effort = Effort { samples: 0, redraws: true };
const PIXELS: u32 = 100;

/// A pixel is a tenth of a unit wide, and the origin lies at (50, 50).
fn straight_on(world: &World) -> (Camera, View) {
    let camera = Camera { lens: Lens::Ortho(10.0), ..from_z(20.0) };
    (camera, view(world, &camera, [PIXELS; 2]))
}

/// How much of each pixel a white outline covers.
fn cover(studio: &mut Studio, plain: &Frame, marked: &Frame) -> Vec<f64> {
    let renderer = &mut studio.renderer;
    for white in ["hover_color=#ffffff", "selected_color=#ffffff"] {
        renderer.look.settings.assign(renderer.look.shaders.params(), white).unwrap();
    }
    let (before, after) = (studio.colors(plain), studio.colors(marked));
    let share = |(old, new): (&[u8; 4], [u8; 4])| (f64::from(new[0]) - f64::from(old[0])) / f64::from(255 - old[0]);
    before.iter().zip(after).map(share).collect()
}

#[test]
fn the_outline_covers_of_each_pixel_what_lies_within_its_width_of_the_silhouette() {
    let turn = DVec2::from_angle(-10_f64.to_radians());
    let to_disc = |point: DVec2| point.length() - 23.3;
    let to_plank = |point: DVec2| {
        let beyond = turn.rotate(point).abs() - DVec2::new(30.0, 12.0);
        beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
    };
    let shapes: [(_, &dyn Fn(DVec2) -> f64); 2] = [
        (json!({"shape": "sphere", "radius": 2.33, "color": "#000"}), &to_disc),
        (json!({"shape": "box", "size": [6, 2.4, 1], "rotation": [0, 0, 10], "color": "#000"}), &to_plank),
    ];
    let studio = &mut Studio::new(&Sources::default());
    for (shape, distance_to) in shapes {
        let world = World::of(json!([shape]));
        let (camera, view) = straight_on(&world);
        for (scale, width) in [(1.0, 3.0), (1.5, 4.5), (2.0, 6.0)] {
            let plain = Frame { scale, effort: ONLY_OUTLINES, ..Frame::new(&world, &camera, &view) };
            let (before, hovered) = (studio.capture(&plain), Frame { hovered: Some(0), ..plain });
            let (cover, after) = (cover(studio, &plain, &hovered), studio.capture(&hovered));
            assert!(before.ids == after.ids && before.distances == after.distances);
            let mut errors_on_edges = Vec::new();
            for (at, found) in cover.into_iter().enumerate() {
                let within = (0..256).map(|n| DVec2::new(f64::from(n % 16) - 7.5, f64::from(n / 16) - 7.5) / 16.0);
                let points = within.map(|offset| (view.centre_of(at) + offset - 50.0) * DVec2::new(1.0, -1.0));
                let right = points.filter(|&point| (0.0..width).contains(&distance_to(point))).count() as f64 / 256.0;
                assert!((found - right).abs() < 0.5, "{found} of pixel {at} is covered, not {right}");
                if right > 0.0 && right < 1.0 {
                    errors_on_edges.push((found - right).abs());
                }
            }
            // An outline of whole pixels would be off by about 0.2.
            let mean = errors_on_edges.iter().sum::<f64>() / errors_on_edges.len() as f64;
            assert!(errors_on_edges.len() > 200 && mean < 0.11, "its edges are off by {mean} at a width of {width}");
        }
    }
}

#[test]
fn a_hole_is_outlined_too() {
    let frame = "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n\
        f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
    let world = open("holed.obj", frame);
    let (camera, view) = straight_on(&world);
    let hovered = Frame { hovered: Some(0), ..Frame::new(&world, &camera, &view) };
    let colors = Studio::new(&Sources::default()).colors(&hovered);
    let ringed = Vec::from_iter((0..100).filter(|x| colors[50 * 100 + x] == ORANGE));
    assert_eq!(ringed, [27, 28, 29, 40, 41, 42, 57, 58, 59, 70, 71, 72]);
}

#[test]
fn a_line_runs_between_selected_objects_and_not_along_one_that_hides_them() {
    let slab = |x: f64, z: f64| json!({"shape": "box", "size": [3, 3, 0.1], "position": [x, 0, z], "color": "#000"});
    let world = World::of(json!([slab(-1.0, 1.0), slab(1.0, 0.0), slab(3.0, 1.0)]));
    let ((camera, view), mut selection) = (straight_on(&world), Selection::default());
    selection.set([0, 1]);
    let plain = Frame::new(&world, &camera, &view);
    let cover = cover(&mut Studio::new(&Sources::default()), &plain, &Frame { selection: Some(&selection), ..plain });
    let bright = Vec::from_iter((0..100).filter(|x| cover[50 * 100 + x] > 0.6));
    assert_eq!(bright, [22, 23, 24, 54, 55]);
}

#[test]
fn a_heavy_outline_is_smoothed_once_there_is_time() {
    let world = World::generate(3_000);
    let (camera, mut all) = (Camera::framing(world.bounds(), DVec3::Y, Lens::default(), SIZE), Selection::default());
    all.set(0..3_000);
    let (studio, view) = (&mut Studio::new(&Sources::default()), view(&world, &camera, SIZE));
    let frame = Frame { selection: Some(&all), ..Frame::new(&world, &camera, &view) };
    let rough = studio.colors(&frame);
    assert!(!studio.canvas.has_finished_outlines());
    let smooth = studio.colors(&Frame { effort: ONLY_OUTLINES, ..frame });
    assert!(studio.canvas.has_finished_outlines() && smooth != rough && studio.colors(&frame) == smooth);
}

#[test]
fn the_outline_is_dimmed_behind_something_and_the_selection_has_its_own_colour() {
    let world = World::of(json!([
        {"shape": "box", "size": [2, 2, 0.01]},
        {"shape": "box", "size": [4, 4, 0.01], "position": [2, 0, 1], "color": "#000"},
    ]));
    let camera = Camera { lens: Lens::Ortho(10.0), ..from_z(5.0) };
    let (view, mut selection) = (view(&world, &camera, [100, 100]), Selection::default());
    let (studio, frame) = (&mut Studio::new(&Sources::default()), Frame::new(&world, &camera, &view));
    let (left, right) = (50 * 100 + 38, 50 * 100 + 61);
    let (plain, hovered) = (studio.colors(&frame), studio.colors(&Frame { hovered: Some(0), ..frame }));
    assert_eq!(hovered[left], ORANGE);
    assert!((f64::from(hovered[right][0]) - 0.35 * 255.0 - 0.65 * f64::from(plain[right][0])).abs() < 1.5);
    selection.set([0]);
    assert_eq!(studio.colors(&Frame { selection: Some(&selection), ..frame })[left], [0x3c, 0xe1, 0xff, 0xff]);
}

#[test]
fn a_hover_keeps_the_scene_and_draws_do_not_grow_with_the_selection() {
    let studio = &mut Studio::new(&Sources::default());
    let draws = [2_000, 20_000].map(|count| {
        let (world, mut all) = (World::generate(count), Selection::default());
        let camera = Camera::framing(world.bounds(), DVec3::Y, Lens::default(), [64, 64]);
        let view = view(&world, &camera, [64, 64]);
        let frame = Frame::new(&world, &camera, &view);
        all.set(0..count);
        assert!(studio.renderer.draw(&mut studio.canvas, &frame).is_new_scene);
        assert!(!studio.renderer.draw(&mut studio.canvas, &Frame { hovered: Some(1), ..frame }).is_new_scene);
        assert_eq!(studio.canvas.draws, 10, "a hover draws its mask 5 times, and the five steps of its ring");
        assert!(
            !studio
                .renderer
                .draw(&mut studio.canvas, &Frame { selection: Some(&all), effort: ONLY_OUTLINES, ..frame })
                .is_new_scene
        );
        studio.canvas.draws
    });
    assert!(draws[0] == draws[1] && draws[0] < 30, "{draws:?}");
}
