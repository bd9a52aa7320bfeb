use super::*;

fn studio_with(assignments: &[&str]) -> Studio {
    let mut studio = Studio::new(&Sources::default());
    for assignment in assignments {
        studio.renderer.look.settings.assign(studio.renderer.look.shaders.params(), assignment).unwrap();
    }
    studio
}

/// The red of each pixel of a finished picture of 100 x 100, which is 10 units high.
fn finished(world: &World, eye: DVec3, assignments: &[&str]) -> Vec<f64> {
    let camera = Camera { eye, lens: Lens::Ortho(10.0), ..from_z(1.0) };
    let view = view(world, &camera, [100, 100]);
    let colors = studio_with(assignments).colors(&Frame { effort: Effort::ALL, ..Frame::new(world, &camera, &view) });
    colors.into_iter().map(|color| f64::from(color[0])).collect()
}

#[test]
fn a_wire_a_third_of_a_pixel_thick_is_unbroken() {
    let wire =
        World::of(json!([{"shape": "box", "size": [20, 0.1 / 3.0, 0.01], "rotation": [0, 0, 5], "color": "#fff"}]));
    let columns = |samples: &str| {
        let white_on_black = ["background_top=#000", "background_bottom=#000", "ambient=1", "occlusion=0", samples];
        let reds = finished(&wire, DVec3::Z * 5.0, &white_on_black);
        Vec::from_iter((0..100).map(|x| reds.iter().skip(x).step_by(100).sum::<f64>() / 255.0))
    };
    assert!(columns("refine_samples=0").iter().filter(|&&cover| cover == 0.0).count() > 30);
    let refined = columns("refine_samples=16");
    // Each column is right to two of its samples.
    assert!(refined.iter().all(|cover| (cover - 1.0 / 3.0).abs() < 2.0 / 16.0), "{refined:?}");
    assert!((refined.iter().sum::<f64>() / 100.0 - 1.0 / 3.0).abs() < 0.01);
}

#[test]
fn samples_add_up_over_frames_and_leave_the_ids_and_depths_alone() {
    let (world, camera, view) = demo();
    let frame = Frame::new(&world, &camera, &view);
    let at_once = studio_with(&[]).colors(&Frame { effort: Effort::ALL, ..frame });
    let studio = &mut studio_with(&[]);
    let before = studio.capture(&frame);
    let step = Frame { effort: Effort { samples: 3, redraws: true }, ..frame };
    let taken = [(); 7].map(|()| studio.renderer.draw(&mut studio.canvas, &step).samples);
    assert!(taken == [3, 3, 3, 3, 3, 1, 0] && studio.canvas.has_all_samples());
    assert!(studio.renderer.draw(&mut studio.canvas, &step).changed.is_none());
    let after = studio.capture(&frame);
    assert!(studio.colors(&frame) == at_once && before.ids == after.ids && before.distances == after.distances);
}

#[test]
fn a_corner_is_darkened_and_an_open_face_is_not() {
    // A wall stands 0.5 out of a slab, from x = 0 on.
    let step = World::of(json!([
        {"shape": "box", "size": [20, 20, 1], "color": "#aaa"},
        {"shape": "box", "size": [10, 20, 1], "position": [5, 0, 0.5], "color": "#aaa"},
    ]));
    let [plain, shaded] =
        ["occlusion=0", "occlusion=1"].map(|set| finished(&step, DVec3::Z * 9.0, &[set, "shadows=0"]));
    let kept = |x: usize| shaded[50 * 100 + x] / plain[50 * 100 + x];
    assert!(kept(48) < 0.8 && kept(48) < kept(46) && kept(46) < 1.0, "{:?}", [48, 46].map(kept));
    assert!((0..40).chain(51..100).all(|x| kept(x) == 1.0));
}

#[test]
fn creases_lie_on_sharp_edges_and_not_on_round_or_flat_faces() {
    let world = World::of(json!([
        {"shape": "box", "size": [2, 4, 2], "rotation": [0, 45, 0], "position": [-2.5, 0, 0], "color": "#aaa"},
        {"shape": "sphere", "radius": 2, "position": [2.5, 0, 0], "color": "#aaa"},
    ]));
    let [plain, lined] = ["creases=0", "creases=1"].map(|set| finished(&world, DVec3::Z * 9.0, &[set]));
    let kept = |x: usize| lined[50 * 100 + x] / plain[50 * 100 + x];
    assert!(kept(24) < 0.6 && kept(25) < 0.6, "{:?}", [24, 25].map(kept));
    assert!((13..23).chain(27..37).chain(59..91).all(|x| kept(x) == 1.0));
}

#[test]
fn a_coarse_frame_has_fewer_triangles_and_much_the_same_picture() {
    const SIDE: usize = 200;
    let mut text = String::new();
    for at in 0..SIDE * SIDE {
        let [x, y] = [at % SIDE, at / SIDE].map(|step| 2.0 * step as f64 / SIDE as f64 - 1.0);
        text += &format!("v {x} {y} {}\n", 0.2 * (4.0 * x).sin() * (4.0 * y).cos());
    }
    for at in (1..SIDE * (SIDE - 1)).filter(|at| at % SIDE != 0) {
        text += &format!("f {at} {} {} {}\n", at + 1, at + SIDE + 1, at + SIDE);
    }
    let (world, camera) = (open("waves.obj", &text), from_z(4.0));
    let (studio, view) = (&mut studio_with(&[]), view(&world, &camera, [64, 64]));
    let full = Frame::new(&world, &camera, &view);
    let [exact, coarse] = [full, Frame { detail: Detail::Coarse, ..full }].map(|frame| studio.capture(&frame));
    let on_mesh = exact.ids.iter().filter(|&&id| id == 1).count();
    let is_near = |(one, other): &(&f64, &f64)| (*one - *other).abs() < 0.02;
    let alike = exact.distances.iter().zip(&coarse.distances).filter(is_near).count();
    assert!(on_mesh > 1_000 && alike > on_mesh * 8 / 10 && exact.distances != coarse.distances, "{alike} of {on_mesh}");
    assert!(studio.compare(&world, &camera, [64, 64]).summary.passed());

    let mesh = world.models[0].shape.as_mesh().unwrap();
    let merged = coarse::merged(&mesh.triangles, |index| mesh.positions[index as usize].into(), 0.1);
    assert!((2 * 19 * 19..mesh.triangles.len() / 20).contains(&merged.len()), "{}", merged.len());
}
