//! A pick with no GPU: `cargo run --example pick --no-default-features`

use glam::{Mat4, Vec3, camera::rh};
use raypick::{ClipDepth, Scene, Shape, View};

fn main() -> Result<(), raypick::Error> {
    let mut scene = Scene::new();
    let ball = scene.insert(Shape::sphere(1.0)?, &Mat4::from_translation(Vec3::Y).to_cols_array())?;
    scene.insert(Shape::plane(), &Mat4::IDENTITY.to_cols_array())?;

    // The same matrices that your renderer uses.
    let eye = rh::view::look_at_mat4(Vec3::new(0.0, 1.0, 5.0), Vec3::Y, Vec3::Y);
    let lens = rh::proj::directx::perspective(0.8, 1280.0 / 720.0, 0.1, 100.0);
    let view = View::new(&eye.to_cols_array(), &lens.to_cols_array(), ClipDepth::ZeroToOne, [1280, 720])?;

    if let Some(hit) = scene.pick(&view, [640.5, 360.5]) {
        println!("the ball? {}; {} away, at {:?}", hit.object() == ball, hit.t(), hit.point());
    }
    Ok(())
}
