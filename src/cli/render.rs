//! `render`: the window's frame, with no window.

use glam::DVec2;

use super::{
    Failure,
    args::RenderArgs,
    output::Guard,
    setup::{self, Setup},
};
use crate::{
    load::{Names, NoMatch},
    render::{Canvas, Frame},
    world::Selection,
};

pub(super) fn run(args: &RenderArgs) -> Result<(), Failure> {
    let setup = Setup::new(&args.scene)?;
    let mut guard = Guard::new(&setup.world, &args.scene);
    let picture = guard.picture(&args.output)?;
    let depth = args.depth_out.as_deref().map(|path| guard.depth(path)).transpose()?;

    let (world, view) = (&setup.world, setup.view()?);
    let names = Names::new(world.items.iter().map(|item| item.name.as_str()).filter(|_| !args.select.is_empty()));
    let find = |name: &String| {
        names.find(name).map_err(|no_match| match no_match {
            NoMatch::Missing => format!("--select: no object is named {name:?}; `raypick info` lists the names"),
            ambiguous => format!("--select {name}: {ambiguous}"),
        })
    };
    let mut selection = Selection::default();
    selection.set(args.select.iter().map(find).collect::<Result<Vec<_>, _>>()?);
    let cursor = args.hover.map(|pixel| DVec2::from(pixel).floor() + 0.5);
    let cursor = cursor.filter(|cursor| cursor.min_element() > 0.0 && cursor.cmplt(view.extent()).all());
    let hit = cursor.and_then(|cursor| world.scene.pick(&view, cursor));

    let mut renderer = setup::renderer(&args.scene, setup.size)?;
    let mut canvas = Canvas::new(&renderer.gpu);
    let frame = Frame {
        selection: Some(&selection),
        hovered: hit.map(|hit| hit.object().index()),
        cursor,
        hit,
        time: args.time,
        spheres: args.scene.spheres,
        show: args.show,
        ..Frame::new(world, &setup.camera, &view)
    };
    renderer.draw(&mut canvas, &frame);
    let gpu = &renderer.gpu;
    let rgb: Vec<u8> =
        canvas.colors(gpu).map_err(Failure::Device)?.into_iter().flat_map(|[r, g, b, _]| [r, g, b]).collect();
    picture.write(&rgb, view.size)?;
    if let Some(depth) = depth {
        let capture = canvas.read(gpu, None).wait(gpu).map_err(Failure::Device)?;
        depth.write(&capture.distances, view.size)?;
    }
    Ok(())
}
