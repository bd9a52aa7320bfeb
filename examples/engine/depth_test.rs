//! A depth comparison in an engine's own test: `cargo test --example engine`

use raypick::{DepthKind, compare_depth};
use wgpu::BufferUsages;

use crate::renderer::Renderer;

/// A row of this many floats is a multiple of 256 bytes, so the copy has no padding.
const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;

fn depth_buffer() -> Vec<f32> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let size = wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 };
    let renderer = Renderer::new(&adapter, format);
    let depth = renderer.draw(&renderer.texture(size, format), None);

    let buffer = &renderer.device.create_buffer(&wgpu::BufferDescriptor {
        size: (4 * WIDTH * HEIGHT).into(),
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        label: None,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
    let mut encoder = renderer.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(depth.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, size);
    renderer.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    renderer.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..).unwrap())
}

#[test]
fn the_picks_are_what_the_engine_draws() -> Result<(), raypick::Error> {
    let (scene, view, mut depths) = (crate::scene()?, crate::view([WIDTH, HEIGHT])?, depth_buffer());
    let report = compare_depth(&scene, &view, &depths, DepthKind::Buffer)?;
    assert!(report.passed(), "{report}");

    // A mistake would have been named.
    depths.chunks_mut(WIDTH as usize).for_each(<[f32]>::reverse);
    assert_eq!(compare_depth(&scene, &view, &depths, DepthKind::Buffer)?.diagnosis()[0].cause(), "flipped-x");
    Ok(())
}
