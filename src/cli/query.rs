//! `pick`, `select` and `info`, which never touch the GPU.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{
    Failure,
    args::{InfoArgs, PickArgs, SelectArgs},
    json,
    setup::Setup,
};
use crate::{
    app::{log, printable},
    load::rays::RayList,
    pick::{BoxMode, Hit, Ray, Snap},
    world::World,
};

pub(super) fn pick(args: &PickArgs, out: &mut dyn Write) -> Result<(), Failure> {
    // A mistake in the question is reported before the scene, which may be large, is loaded.
    let ray = args.ray.map(|[x, y, z, dx, dy, dz]| Ray::new([x, y, z], [dx, dy, dz])).transpose()?;
    let list = args.rays.as_deref().map(RayList::open).transpose()?;
    let setup = Setup::new(&args.scene)?;
    if let Some(ray) = ray {
        Answer::along(ray, &setup.world, args).print(&setup.world, args, out)?;
    }
    if let Some(pixel) = args.pixel {
        Answer::at(pixel, &setup, args)?.print(&setup.world, args, out)?;
    }
    if let Some(list) = list {
        answer_each(list, &setup.world, args, out)?;
    }
    Ok(())
}

/// Answers are sent whenever the list would have to be waited for, so a program can ask one ray at a time.
fn answer_each(mut list: RayList, world: &World, args: &PickArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let mut is_empty = true;
    while let Some(ray) = list.next() {
        Answer::along(ray?, world, args).print(world, args, out)?;
        is_empty = false;
        if !list.has_ready() {
            out.flush()?;
        }
    }
    if let Some(warning) = list.warning() {
        log(&format!("warning: {warning}"));
    }
    if is_empty {
        log("warning: the list has no rays");
    }
    Ok(())
}

/// What `pick` found for one ray.
struct Answer {
    ray: Ray,
    hit: Option<Hit>,
    /// Empty unless `--all` asks for them.
    all_hits: Vec<Hit>,
    snap: Option<Snap>,
}

impl Answer {
    fn along(ray: Ray, world: &World, args: &PickArgs) -> Self {
        let all_hits = if args.all { world.scene.cast_all(&ray) } else { Vec::new() };
        Self { ray, hit: world.scene.cast(&ray), all_hits, snap: None }
    }

    fn at(pixel: [f64; 2], setup: &Setup, args: &PickArgs) -> Result<Self, Failure> {
        let view = setup.view()?;
        let [width, height] = setup.size;
        if !(0.0..=f64::from(width)).contains(&pixel[0]) || !(0.0..=f64::from(height)).contains(&pixel[1]) {
            log(&format!("warning: the pixel lies outside the viewport of {width}x{height}"));
        }
        let scene = &setup.world.scene;
        let mut answer = Self::along(view.ray(pixel)?, &setup.world, args);
        answer.hit = args.radius.and_then(|radius| scene.pick_near(&view, pixel, radius)).or(answer.hit);
        answer.snap = args.snap.and_then(|radius| scene.snap(&view, pixel, radius));
        Ok(answer)
    }

    fn print(&self, world: &World, args: &PickArgs, out: &mut dyn Write) -> io::Result<()> {
        if args.json {
            return write!(out, "{}", json::line(&self.json(world, args)));
        }
        writeln!(out, "{}", self.hit.map_or("miss".into(), |hit| hit_text(world, &hit)))?;
        let first = self.hit.map(|hit| hit.object());
        for other in self.all_hits.iter().filter(|other| Some(other.object()) != first) {
            writeln!(out, "  then {}", hit_text(world, other))?;
        }
        if let Some(snap) = self.snap {
            writeln!(out, "  snaps to the {} at {}", snap.kind().name(), listed(snap.point()))?;
        }
        Ok(())
    }

    fn json(&self, world: &World, args: &PickArgs) -> Value {
        let mut json = json!({
            "ray": {"origin": self.ray.origin(), "direction": self.ray.direction()},
            "hit": self.hit.map(|hit| hit_json(world, &hit)),
        });
        if args.all {
            json["hits"] = self.all_hits.iter().map(|hit| hit_json(world, hit)).collect();
        }
        if args.snap.is_some() {
            json["snap"] = self.snap.map(|snap| snap_json(world, &snap)).into();
        }
        json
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
    let view = setup.view()?;
    let scene = &setup.world.scene;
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
    /// So many names fill a terminal.
    const LISTED: usize = 40;
    let Setup { world, .. } = Setup::new(&args.scene)?;
    let bounds = Some(world.bounds())
        .filter(|bounds| !bounds.is_empty())
        .map(|bounds| [bounds.min.to_array(), bounds.max.to_array()]);
    let names = Vec::from_iter(world.items.iter().map(|item| &item.name));
    let triangles = world.triangles();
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
