//! `render`: the window's frame, with no window.

use glam::DVec2;

use super::{
    args::RenderArgs,
    failure::Failure,
    output::Guard,
    setup::{self, Setup},
};
use crate::{
    render::{Canvas, Effort, Frame, Inspection},
    world::Selection,
};

pub(super) fn run(args: &RenderArgs) -> Result<(), Failure> {
    let setup = Setup::new(&args.scene)?;
    let mut guard = Guard::new(&setup.world, &args.scene);
    let picture = guard.picture(&args.output)?;
    let depth = args.depth_out.as_deref().map(|path| guard.depth(path)).transpose()?;

    let world = &setup.world;
    let view = setup.view()?;
    let mut selection = Selection::default();
    selection.set(setup::find_objects(world, "--select", &args.select)?);
    // As in the window, the cursor stands at the centre of its pixel, and counts only within the viewport.
    let cursor = args.hover.map(|pixel| DVec2::from(pixel).floor() + 0.5);
    let cursor = cursor.filter(|cursor| cursor.min_element() > 0.0 && cursor.cmplt(view.extent()).all());
    let hit = cursor.and_then(|cursor| world.query().pick(&view, cursor));

    let mut renderer = setup::renderer(&args.scene, setup.size)?;
    let mut canvas = Canvas::new(&renderer.gpu);
    let frame = Frame {
        selection: Some(&selection),
        hovered: hit.map(|hit| hit.object().index()),
        cursor,
        hit,
        time: args.scene.time.unwrap_or(0.0),
        spheres: args.scene.spheres,
        show: args.show,
        effort: Effort::ALL,
        inspection: Inspection::USUAL,
        ..Frame::new(world, &setup.camera, &view)
    };
    renderer.draw(&mut canvas, &frame);
    renderer.look.shaders.check()?;
    let gpu = &renderer.gpu;
    let rgba = canvas.colors(gpu).map_err(Failure::Device)?;
    let rgb = Vec::from_iter(rgba.into_iter().flat_map(|[red, green, blue, _]| [red, green, blue]));
    picture.write(&rgb, view.size)?;
    if let Some(depth) = depth {
        let capture = canvas.read(gpu, None).wait(gpu).map_err(Failure::Device)?;
        depth.write(&capture.distances, view.size)?;
    }
    Ok(())
}
