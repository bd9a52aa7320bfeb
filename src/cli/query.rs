//! `pick`, `select` and `info`, which never touch the GPU.

use std::{
    io::{self, Read, Write},
    path::Path,
};

use serde_json::{Value, json};

use super::{
    Failure,
    args::{InfoArgs, PickArgs, SelectArgs},
    json,
    setup::Setup,
};
use crate::{
    app::{log, printable},
    load::{LoadError, rays},
    pick::{BoxMode, Hit, Ray, Snap},
    world::World,
};

pub(super) fn pick(args: &PickArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let mut rays = match (args.ray, &args.rays) {
        (Some([x, y, z, dx, dy, dz]), _) => vec![Ray::new([x, y, z], [dx, dy, dz])?],
        (_, Some(path)) => read_rays(path)?,
        _ => Vec::new(),
    };
    if args.rays.is_some() && rays.is_empty() {
        log("warning: the list has no rays");
    }
    let setup = Setup::new(&args.scene)?;
    let (world, scene) = (&setup.world, &setup.world.scene);
    let (mut near, mut snap) = (None, None);
    if let Some(pixel) = args.pixel {
        let view = setup.view()?;
        if (0..2).any(|axis| !(0.0..=f64::from(setup.size[axis])).contains(&pixel[axis])) {
            log(&format!("warning: the pixel lies outside the viewport of {}x{}", setup.size[0], setup.size[1]));
        }
        rays.push(view.ray(pixel)?);
        near = args.radius.and_then(|radius| scene.pick_near(&view, pixel, radius));
        snap = args.snap.map(|radius| scene.snap(&view, pixel, radius));
    }
    for ray in rays {
        let (hit, all) = (near.or_else(|| scene.cast(&ray)), args.all.then(|| scene.cast_all(&ray)));
        if args.json {
            let hit = hit.map(|hit| hit_json(world, &hit));
            let mut line = json!({"ray": {"origin": ray.origin(), "direction": ray.direction()}, "hit": hit});
            all.iter().for_each(|all| line["hits"] = all.iter().map(|hit| hit_json(world, hit)).collect());
            snap.iter().for_each(|snap| line["snap"] = snap.map(|snap| snap_json(world, &snap)).into());
            write!(out, "{}", json::line(&line))?;
            continue;
        }
        writeln!(out, "{}", hit.map_or("miss".into(), |hit| hit_text(world, &hit)))?;
        for other in all.iter().flatten().filter(|other| Some(other.object) != hit.map(|hit| hit.object)) {
            writeln!(out, "  then {}", hit_text(world, other))?;
        }
        if let Some(snap) = snap.flatten() {
            writeln!(out, "  snaps to the {} at {}", snap.kind().name(), listed(snap.point()))?;
        }
    }
    Ok(())
}

/// The list may come through a pipe, so it is read as it is and not as a regular file.
fn read_rays(path: &Path) -> Result<Vec<Ray>, LoadError> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { Path::new("standard input") } else { path };
    let open = || -> io::Result<Box<dyn Read>> {
        Ok(if is_stdin { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) })
    };
    let mut bytes = Vec::new();
    match open().and_then(|reader| reader.take(1 << 30).read_to_end(&mut bytes)) {
        Ok(length) if length < 1 << 30 => rays::parse(&bytes).map_err(|cause| LoadError::new(name, cause)),
        Ok(_) => Err(LoadError::new(name, "a list of rays is at most 1 GiB")),
        Err(error) => Err(LoadError::new(name, error)),
    }
}

fn hit_json(world: &World, hit: &Hit) -> Value {
    json!({
        "name": world.name(hit.object()),
        "t": hit.t(),
        "point": hit.point(),
        "normal": hit.normal(),
        "triangle": hit.triangle(),
        "barycentrics": hit.barycentrics(),
    })
}

fn snap_json(world: &World, snap: &Snap) -> Value {
    json!({"kind": snap.kind().name(), "point": snap.point(), "name": world.name(snap.object())})
}

fn hit_text(world: &World, hit: &Hit) -> String {
    let triangle = hit.triangle().map(|triangle| format!("  triangle {triangle}")).unwrap_or_default();
    let name = printable(world.name(hit.object()));
    format!("{name}  t {}  point {}  normal {}{triangle}", listed([hit.t()]), listed(hit.point()), listed(hit.normal()))
}

/// Ten digits of the largest, and as many decimals for the others.
fn listed<const N: usize>(values: [f64; N]) -> String {
    let largest = values.iter().fold(1e-30, |largest: f64, value| largest.max(value.abs()));
    let decimals = (9.0 - largest.log10().floor()).max(0.0) as usize;
    values.map(|value| (format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0_f64).to_string()).join(",")
}

pub(super) fn select(args: &SelectArgs, out: &mut dyn Write) -> Result<(), Failure> {
    if args.lasso.is_some() && args.mode != BoxMode::Visible {
        return Err("a lasso selects only what is visible; use --box for the other modes".into());
    }
    let setup = Setup::new(&args.scene)?;
    let (view, scene) = (setup.view()?, &setup.world.scene);
    let ids = match args.corners {
        Some([x0, y0, x1, y1]) => scene.select_box(&view, [[x0, y0], [x1, y1]], args.mode)?,
        None => scene.select_lasso(&view, args.lasso.as_deref().unwrap_or_default())?,
    };
    let names: Vec<_> = ids.into_iter().map(|id| setup.world.name(id)).collect();
    if args.json {
        return Ok(write!(out, "{}", json::line(&json!({"names": names})))?);
    }
    Ok(names.into_iter().try_for_each(|name| writeln!(out, "{}", printable(name)))?)
}

pub(super) fn info(args: &InfoArgs, out: &mut dyn Write) -> Result<(), Failure> {
    const LISTED: usize = 40;
    let Setup { world, .. } = Setup::new(&args.scene)?;
    let bounds = Some(world.bounds())
        .filter(|bounds| !bounds.is_empty())
        .map(|bounds| [bounds.min.to_array(), bounds.max.to_array()]);
    let (names, triangles): (Vec<_>, _) = (world.items.iter().map(|item| &item.name).collect(), world.triangles());
    if args.json {
        let info = json!({"objects": names.len(), "triangles": triangles, "bounds": bounds, "names": names, "warnings": world.warnings});
        return Ok(write!(out, "{}", json::line(&info))?);
    }
    let bounds = bounds.map_or("none".into(), |bounds| bounds.map(listed).join(" to "));
    writeln!(out, "objects    {}\ntriangles  {triangles}\nbounds     {bounds}", names.len())?;
    names.iter().take(LISTED).try_for_each(|name| writeln!(out, "  {}", printable(name)))?;
    if names.len() > LISTED {
        writeln!(out, "  and {} more; --json lists them all", names.len() - LISTED)?;
    }
    Ok(())
}
