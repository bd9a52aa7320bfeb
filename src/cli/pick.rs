//! `pick`: what pixels or rays hit, or what is nearest to a point.

use std::{
    io::{self, Write},
    path::Path,
};

use serde::Serialize;

use super::{args::PickArgs, arrays::HitArrays, failure::Failure, json, numbers::listed, output::Guard, setup::Setup};
use crate::{
    app::{log, printable},
    load::rays::RayList,
    pick::{Hit, Primitive, Query, Ray, Snap, View},
    world::{World, format_color},
};

/// At most so many rays of a list are cast at once, which bounds the memory of their hits.
const BATCH: usize = 1 << 16;

pub(super) fn run(args: &PickArgs, out: &mut dyn Write) -> Result<(), Failure> {
    // A mistake in the question is reported before the scene, which may be large, is loaded.
    let ray = args.ray.map(|[x, y, z, dx, dy, dz]| Ray::new([x, y, z], [dx, dy, dz])).transpose()?;
    let list = args.rays.as_deref().map(RayList::open).transpose()?;
    let setup = Setup::new(&args.scene)?;
    let picker = Picker { world: &setup.world, query: setup.world.query(), args };

    // The arguments allow only one of these kinds of question.
    if let Some(ray) = ray {
        picker.print(&picker.along(&ray, picker.query.nearest(&ray)), out)?;
    } else if let Some(list) = list {
        match &args.output {
            Some(path) => picker.write_arrays(list, path)?,
            None => picker.answer_each(list, out)?,
        }
    } else if let Some(point) = args.closest {
        picker.print(&picker.closest_to(point), out)?;
    } else {
        let view = setup.view()?;
        for &pixel in &args.pixel {
            picker.print(&picker.at(&view, pixel)?, out)?;
        }
    }
    Ok(())
}

struct Picker<'a> {
    world: &'a World,
    query: Query<'a>,
    args: &'a PickArgs,
}

/// The answer to one question. Its fields are the keys of the JSON, in their order.
#[derive(Serialize)]
struct Answer<'a> {
    /// It is null for `--closest`, which casts none.
    ray: Option<PrintedRay>,
    hit: Option<PrintedHit<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hits: Option<Vec<PrintedHit<'a>>>,
    /// It is absent unless a snap was asked for, and then null if there is nothing to snap to.
    #[serde(skip_serializing_if = "Option::is_none")]
    snap: Option<Option<PrintedSnap<'a>>>,
}

#[derive(Serialize)]
struct PrintedRay {
    origin: [f64; 3],
    direction: [f64; 3],
}

#[derive(Serialize)]
struct PrintedHit<'a> {
    name: &'a str,
    t: f64,
    point: [f64; 3],
    normal: [f64; 3],
    triangle: Option<usize>,
    barycentrics: Option<[f64; 3]>,
    front: bool,
    uv: Option<[f64; 2]>,
    primitive: &'static str,
    /// The primitive's number within its part. A solid has none.
    index: Option<usize>,
    #[serde(flatten)]
    of_point: Option<PrintedPoint>,
}

/// What a file records of one point of a cloud.
#[derive(Serialize)]
struct PrintedPoint {
    color: Option<String>,
    attributes: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize)]
struct PrintedSnap<'a> {
    kind: &'static str,
    point: [f64; 3],
    name: &'a str,
}

impl<'a> Picker<'a> {
    /// Answers are sent before the list is waited for, so a program can ask one ray at a time.
    fn answer_each(&self, list: RayList, out: &mut dyn Write) -> Result<(), Failure> {
        self.cast_in_batches(list, |rays, hits| {
            for (ray, hit) in rays.iter().zip(hits) {
                self.print(&self.along(ray, hit), out)?;
            }
            out.flush()
        })
    }

    fn write_arrays(&self, list: RayList, path: &Path) -> Result<(), Failure> {
        let input = self.args.rays.clone().map(|path| if path == Path::new("-") { "/dev/stdin".into() } else { path });
        let output = Guard::new(self.world, &self.args.scene).reading(&input).npz(path)?;
        let mut arrays = HitArrays::default();
        self.cast_in_batches(list, |_, hits| {
            hits.into_iter().for_each(|hit| arrays.push(hit));
            Ok(())
        })?;
        Ok(output.write(&arrays, self.world)?)
    }

    fn cast_in_batches(
        &self,
        mut list: RayList,
        mut take: impl FnMut(&[Ray], Vec<Option<Hit>>) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let mut is_empty = true;
        loop {
            let rays = list.next_batch(BATCH)?;
            if rays.is_empty() {
                break;
            }
            take(&rays, self.query.nearest_many(&rays))?;
            is_empty = false;
        }
        if let Some(warning) = list.warning() {
            log(&format!("warning: {warning}"));
        }
        if is_empty {
            log("warning: the list has no rays");
        }
        Ok(())
    }

    fn along(&self, ray: &Ray, nearest: Option<Hit>) -> Answer<'a> {
        self.answer(ray, nearest, || self.query.all(ray))
    }

    /// `all` gives each object's first hit.
    fn answer(&self, ray: &Ray, nearest: Option<Hit>, all: impl FnOnce() -> Vec<Hit>) -> Answer<'a> {
        let hits = if self.args.crossings { Some(self.query.crossings(ray)) } else { self.args.all.then(all) };
        Answer {
            ray: Some(PrintedRay { origin: ray.origin(), direction: ray.direction() }),
            hit: nearest.map(|hit| self.printed_hit(hit)),
            hits: hits.map(|hits| hits.into_iter().map(|hit| self.printed_hit(hit)).collect()),
            snap: None,
        }
    }

    fn at(&self, view: &View, pixel: [f64; 2]) -> Result<Answer<'a>, Failure> {
        let [x, y] = pixel;
        let [width, height] = view.size;
        if !(0.0..=f64::from(width)).contains(&x) || !(0.0..=f64::from(height)).contains(&y) {
            log(&format!("warning: the pixel lies outside the viewport of {width}x{height}: {x},{y}"));
        }
        let ray = view.ray(pixel)?;
        let mut answer = self.answer(&ray, self.query.pick(view, pixel), || self.query.pick_all(view, pixel));
        if let Some(radius) = self.args.radius
            && let Some(hit) = self.query.pick_near(view, pixel, radius)
        {
            answer.hit = Some(self.printed_hit(hit));
        }
        if let Some(radius) = self.args.snap {
            let snap = self.query.snap_to(view, pixel, radius, &self.args.snap_to);
            answer.snap = Some(snap.map(|snap| self.printed_snap(snap)));
        }
        Ok(answer)
    }

    fn closest_to(&self, point: [f64; 3]) -> Answer<'a> {
        let hit = self.query.closest_point(point).map(|hit| self.printed_hit(hit));
        Answer { ray: None, hit, hits: None, snap: None }
    }

    fn printed_hit(&self, hit: Hit) -> PrintedHit<'a> {
        PrintedHit {
            name: self.world.name(hit.object()),
            t: hit.t(),
            point: hit.point(),
            normal: hit.normal(),
            triangle: hit.triangle(),
            barycentrics: hit.barycentrics(),
            front: hit.front(),
            uv: hit.uv(),
            primitive: hit.primitive().name(),
            index: hit.index(),
            of_point: self.printed_point(hit),
        }
    }

    fn printed_point(&self, hit: Hit) -> Option<PrintedPoint> {
        let point = hit.index().filter(|_| hit.primitive() == Primitive::Point)?;
        let appearance = &self.world.model_of(hit.object().index())?.appearance;
        let number = |value: f64| if value as i64 as f64 == value { (value as i64).into() } else { value.into() };
        Some(PrintedPoint {
            color: appearance.color(point).map(|color| format_color(&color)),
            attributes: appearance.attributes_of(point).map(|(name, value)| (name.into(), number(value))).collect(),
        })
    }

    fn printed_snap(&self, snap: Snap) -> PrintedSnap<'a> {
        PrintedSnap { kind: snap.kind().name(), point: snap.point(), name: self.world.name(snap.object()) }
    }

    fn print(&self, answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
        if self.args.json {
            return write!(out, "{}", json::line(answer));
        }
        match &answer.hit {
            Some(hit) => writeln!(out, "{}", hit.text())?,
            None => writeln!(out, "miss")?,
        }
        // The hit that has been printed is not repeated. One on the inside of a solid is no crossing.
        let hits = answer.hits.as_deref().unwrap_or_default();
        let is_same = |a: &PrintedHit, b: &PrintedHit| a.name == b.name && (a.t == b.t || !self.args.crossings);
        let printed = answer.hit.as_ref().and_then(|hit| hits.iter().position(|other| is_same(hit, other)));
        for (place, hit) in hits.iter().enumerate() {
            if Some(place) != printed {
                writeln!(out, "  then {}", hit.text())?;
            }
        }
        if let Some(Some(snap)) = &answer.snap {
            writeln!(out, "  snaps to the {} at {}", snap.kind, listed(snap.point))?;
        }
        Ok(())
    }
}

impl PrintedHit<'_> {
    fn text(&self) -> String {
        let name = printable(self.name);
        let mut text = format!("{name}  t {}  point {}", listed([self.t]), listed(self.point));
        match (self.triangle, self.index) {
            (Some(triangle), _) => text += &format!("  normal {}  triangle {triangle}", listed(self.normal)),
            (None, Some(index)) => {
                text += &format!("  {} {index}", if self.of_point.is_some() { "index" } else { "segment" })
            }
            (None, None) => text += &format!("  normal {}", listed(self.normal)),
        }
        if let Some(PrintedPoint { color, attributes }) = &self.of_point {
            text.extend(color.iter().map(|color| format!("  color {color}")));
            text.extend(attributes.iter().map(|(name, value)| format!("  {} {value}", printable(name))));
        }
        text
    }
}
