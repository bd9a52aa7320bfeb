//! The public interface, as another crate uses it.

use glam::{DMat4, DVec3, Mat4, Vec2, Vec3};
use nalgebra::{Matrix4, Point2, Point3, Vector3};
use raypick::{ClipDepth, Ray, Scene, Shape, View};

/// A 2x2x2 box at z = -5, seen from the origin in a 100x100 view.
fn assert_sees_the_box(scene: &Scene, view: &View, ray: &Ray) {
    assert_eq!([scene.pick(view, [50.0, 50.0]), scene.cast(ray)].map(|hit| hit.unwrap().t()), [4.0; 2]);
}

#[test]
fn glam_values_go_in_and_come_out() -> Result<(), raypick::Error> {
    let (mut single, mut double) = (Scene::new(), Scene::new());
    single.insert(Shape::cuboid(Vec3::splat(2.0))?, &Mat4::from_translation(Vec3::Z * -5.0).to_cols_array())?;
    double.insert(Shape::cuboid(DVec3::splat(2.0))?, &DMat4::from_translation(DVec3::Z * -5.0).to_cols_array_2d())?;
    let lens = glam::camera::rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0);
    let view = View::new(&DMat4::IDENTITY.to_cols_array(), &lens.to_cols_array(), ClipDepth::ZeroToOne, [100, 100])?;
    assert_sees_the_box(&single, &view, &Ray::new(Vec3::ZERO, Vec3::NEG_Z)?);
    assert_sees_the_box(&double, &view, &Ray::new(DVec3::ZERO, DVec3::NEG_Z)?);
    let (corners, indices) = (vec![Vec3::X, Vec3::Y, Vec3::Z], Vec::from([0, 1, 2]));
    assert_eq!(Shape::mesh(&corners, indices.as_chunks::<3>().0)?.triangles().len(), 1);
    let hit = single.pick(&view, Vec2::splat(50.0)).unwrap();
    assert_eq!(DVec3::from(hit.point()), DVec3::Z * -4.0);
    Ok(())
}

#[test]
fn nalgebra_values_go_in_and_come_out() -> Result<(), raypick::Error> {
    let (mut single, mut double) = (Scene::new(), Scene::new());
    single
        .insert(Shape::cuboid(Vector3::repeat(2_f32))?, &Matrix4::new_translation(&(Vector3::z() * -5_f32)).data.0)?;
    double
        .insert(Shape::cuboid(Vector3::repeat(2_f64))?, &Matrix4::new_translation(&(Vector3::z() * -5_f64)).data.0)?;
    let (eye, lens) = (Matrix4::<f64>::identity(), Matrix4::new_perspective(1_f32, 1.0, 0.1, 100.0));
    let view = View::new(&eye.data.0, &lens.data.0, ClipDepth::MinusOneToOne, [100, 100])?;
    assert_sees_the_box(&single, &view, &Ray::new(Point3::<f32>::origin(), -Vector3::<f32>::z())?);
    assert_sees_the_box(&double, &view, &Ray::new(Point3::<f64>::origin(), -Vector3::<f64>::z())?);
    let hit = single.pick(&view, Point2::new(50.0, 50.0)).unwrap();
    assert_eq!(Point3::from(hit.point()), Point3::new(0.0, 0.0, -4.0));
    Ok(())
}

#[test]
fn queries_run_on_many_threads() -> Result<(), raypick::Error> {
    let mut scene = Scene::new();
    scene.insert(Shape::plane(), &Mat4::IDENTITY.to_cols_array())?;
    let fall = |height: f64| scene.cast(&Ray::new([0.0, height, 0.0], [0.0, -1.0, 0.0]).ok()?).map(|hit| hit.t());
    let found =
        std::thread::scope(|scope| [1.0, 2.0].map(|y| scope.spawn(move || fall(y))).map(|job| job.join().unwrap()));
    assert_eq!(found, [Some(1.0), Some(2.0)]);
    Ok(())
}
