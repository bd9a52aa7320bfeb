use glam::dcamera::lh;

use super::*;

fn view(lens: DMat4, depth: ClipDepth, size: [u32; 2]) -> View {
    View::new(&IDENTITY, &lens.to_cols_array(), depth, size).unwrap()
}

/// Every perspective convention, at 90 degrees, with the near plane at 0.1 and any far plane at 100.
fn square_lenses() -> [(DMat4, ClipDepth); 5] {
    [
        (rh::proj::directx::perspective(RIGHT_ANGLE, 1.0, 0.1, 100.0), ClipDepth::ZeroToOne),
        (rh::proj::opengl::perspective(RIGHT_ANGLE, 1.0, 0.1, 100.0), ClipDepth::MinusOneToOne),
        (rh::proj::directx::perspective(RIGHT_ANGLE, 1.0, 100.0, 0.1), ClipDepth::OneToZero),
        (rh::proj::directx::perspective_infinite(RIGHT_ANGLE, 1.0, 0.1), ClipDepth::ZeroToOne),
        (rh::proj::directx::perspective_infinite_reverse(RIGHT_ANGLE, 1.0, 0.1), ClipDepth::OneToZero),
    ]
}

#[test]
fn the_centre_ray_is_the_view_direction() {
    let ray = view_from([3.0, 4.0, 12.0], [800, 600]).ray([400.0, 300.0]).unwrap();
    assert_near(ray.origin(), [3.0, 4.0, 12.0], 1e-14);
    assert_near(ray.direction(), [-3.0 / 13.0, -4.0 / 13.0, -12.0 / 13.0], 1e-15);
}

#[test]
fn at_90_degrees_the_corners_lie_on_the_diagonals_and_y_runs_down() {
    let third = 3_f64.sqrt().recip();
    for (lens, depth) in square_lenses() {
        let view = view(lens, depth, [500, 500]);
        assert_near(view.ray([0.0, 0.0]).unwrap().direction(), [-third, third, -third], 1e-15);
        assert_near(view.ray([0.0, 500.0]).unwrap().direction(), [-third, -third, -third], 1e-15);
    }
}

#[test]
fn project_and_unproject_round_trip_out_to_the_far_plane() {
    let eye = rh::view::look_at_mat4(DVec3::new(1.0, 2.0, 3.0), DVec3::new(4.0, 0.0, -9.0), DVec3::Y);
    let ortho = (rh::proj::opengl::orthographic(-3.0, 5.0, -1.0, 2.0, 0.1, 100.0), ClipDepth::MinusOneToOne);
    for (lens, depth) in square_lenses().into_iter().chain([ortho]) {
        let view = View::new(&eye.to_cols_array(), &lens.to_cols_array(), depth, [640, 480]).unwrap();
        for distance in [0.1, 1.0, 50.0, 100.0] {
            let point = eye.inverse().transform_point3(DVec3::new(0.3, -0.2, -1.0) * distance);
            let ndc = (lens * eye).project_point3(point);
            let projected = view.project(point.to_array()).unwrap();
            assert_near(projected, [320.0 + 320.0 * ndc.x, 240.0 - 240.0 * ndc.y, ndc.z], 1e-9);
            assert_near(view.unproject(projected).unwrap(), point.to_array(), 1e-9);
        }
    }
    assert_eq!(view_from([0.0, 0.0, 5.0], [2, 2]).project([0.0, 0.0, 6.0]), None);
}

#[test]
fn a_left_handed_direct3d_camera_looks_along_positive_z() {
    let view = view(lh::proj::directx::perspective(RIGHT_ANGLE, 1.0, 0.1, 100.0), ClipDepth::ZeroToOne, [100, 100]);
    let third = 3_f64.sqrt().recip();
    assert_near(view.ray([100.0, 0.0]).unwrap().direction(), [third; 3], 1e-15);
    let (scene, [_, ahead]) = scene_of([(ball(), at(0.0, 0.0, -3.0)), (ball(), at(0.0, 0.0, 5.0))]);
    assert_eq!(scene.pick(&view, [50.0, 50.0]).map(|hit| (hit.object(), hit.t())), Some((ahead, 4.0)));
}

#[test]
fn an_off_centre_lens_has_its_axis_off_the_middle() {
    let view = view(rh::proj::opengl::frustum(-1.0, 3.0, -1.0, 1.0, 1.0, 9.0), ClipDepth::MinusOneToOne, [400, 200]);
    assert_near(view.ray([100.0, 100.0]).unwrap().direction(), [0.0, 0.0, -1.0], 1e-15);
    assert_near(view.ray([175.0, 100.0]).unwrap().direction(), [0.6, 0.0, -0.8], 1e-15);
}

#[test]
fn orthographic_rays_start_on_the_plane_through_the_eye() {
    let ray = front_view().ray([130.0, 60.0]).unwrap();
    assert_near(ray.origin(), [3.0, 4.0, 10.0], 1e-14);
    assert_eq!(ray.direction(), [0.0, 0.0, -1.0]);
}

#[test]
fn a_pick_keeps_between_the_near_and_far_planes() {
    for (index, (lens, depth)) in square_lenses().into_iter().enumerate() {
        let view = view(lens, depth, [2, 2]);
        let sees = |z: f64| scene_of([(quad(), at(0.0, 0.0, -z))]).0.pick(&view, [1.0, 1.0]).is_some();
        assert_eq!([0.099, 0.101, 99.9, 100.1].map(sees), [false, true, true, index >= 3]);
    }
}

#[test]
fn a_bad_camera_is_refused() {
    let lens = square_lenses()[0].0.to_cols_array();
    let new = |view: [f64; 16], lens: [f64; 16], size| View::new(&view, &lens, ClipDepth::ZeroToOne, size).unwrap_err();
    assert_eq!(new(IDENTITY, lens, [0, 1]), Error::NotPositive("viewport's size"));
    assert_eq!(new(IDENTITY, [0.0; 16], [1, 1]), Error::Singular("projection matrix"));
    assert_eq!(new([f64::NAN; 16], lens, [1, 1]), Error::NotFinite("view matrix"));
    assert_eq!(new(DMat4::from_scale(DVec3::X).to_cols_array(), lens, [1, 1]), Error::Singular("view matrix"));

    assert_eq!(front_view().ray([f32::NAN, 0.0]), Err(Error::NotFinite("pixel")));
}
