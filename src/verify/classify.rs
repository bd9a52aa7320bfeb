//! The rule that gives each pixel its class. `docs/verify.md` derives its numbers.

use glam::DVec2;
use rayon::prelude::*;

use crate::pick::{Hit, Kind, Object, PickImage, Ray, Scene, View, edges};

/// The relative tolerance on a distance.
pub(super) const TOLERANCE: f64 = 1e-4;
/// What the eight or so f32 roundings on the way to a depth from 0 to 1 can add up to.
pub(super) const DEPTH_ROUNDING: f64 = 8.0 / (1 << 24) as f64;
/// The coarsest grid that a rasteriser may snap vertices to, in pixels.
const SNAP: f64 = 1.0 / 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    Agree,
    Edge,
    Tie,
    Mismatch,
}

impl Class {
    pub const ALL: [Self; 4] = [Self::Agree, Self::Edge, Self::Tie, Self::Mismatch];

    pub fn name(self) -> &'static str {
        ["agree", "edge", "tie", "mismatch"][self as usize]
    }
}

/// What a renderer drew at a pixel.
#[derive(Clone, Copy)]
pub(crate) struct Seen {
    /// Infinite for nothing.
    pub t: f64,
    /// The distances that it could stand for.
    pub range: [f64; 2],
    /// It could also stand for anything from here on, unless this is NaN.
    pub beyond: f64,
    /// An object's index plus 1, or 0 for nothing. `None` if the renderer gives no ids.
    pub object: Option<u32>,
}

impl Seen {
    /// From our own renderer, which gives ids.
    pub fn drawn(view: &View, ray: &Ray, t: f64, object: u32) -> Self {
        let slack = TOLERANCE * t.abs() + if view.is_perspective() { 0.0 } else { DEPTH_ROUNDING * ray.far };
        Self {
            t,
            range: if t.is_finite() { [t - slack, t + slack] } else { [t; 2] },
            beyond: f64::NAN,
            object: Some(object),
        }
    }

    fn overlaps(&self, [low, high]: [f64; 2]) -> bool {
        low <= self.range[1] && self.range[0] <= high || self.beyond <= high
    }

    /// Whether this is the pick of `ray`: `object` is an index plus 1, and a miss lies past the far plane.
    pub fn is(&self, ray: &Ray, object: u32, t: f64) -> bool {
        self.object.is_none_or(|own| own == object) && self.overlaps([if object == 0 { ray.far } else { t }, t])
    }
}

fn number(hit: &Hit) -> u32 {
    hit.object.index() as u32 + 1
}

/// The class of one pixel, whose centre is at `pixel`.
pub(crate) fn classify(scene: &Scene, view: &View, pixel: DVec2, seen: &Seen) -> Class {
    let ray = view.ray_through(pixel);
    let centre = scene.cast(&ray);
    if centre.map_or(seen.is(&ray, 0, f64::INFINITY), |hit| seen.is(&ray, number(&hit), hit.t)) {
        return Class::Agree;
    }
    if centre.is_some_and(|hit| is_within_vertex_rounding(scene, &ray, &hit, seen)) {
        return Class::Agree;
    }
    let rays: [Ray; 9] = std::array::from_fn(|i| {
        view.ray_through(pixel + SNAP * DVec2::new((i % 3) as f64 - 1.0, (i / 3) as f64 - 1.0))
    });
    let hits = rays.map(|ray| scene.cast(&ray));
    let bracket = |hits: &[Option<Hit>; 9], object: u32| {
        let own = hits.iter().flatten().filter(|hit| number(hit) == object);
        let span =
            own.fold(None, |span, hit| Some(span.map_or([hit.t; 2], |[a, b]: [f64; 2]| [a.min(hit.t), b.max(hit.t)])));
        span.is_some_and(|span| seen.overlaps(span))
    };
    let bracketing = || hits.iter().flatten().map(number).filter(|&object| bracket(&hits, object));
    let one_misses = hits.contains(&None) && seen.is(&ray, 0, f64::INFINITY);
    if one_misses || bracketing().any(|object| seen.object.is_none_or(|own| own == object)) {
        return Class::Agree;
    }
    // A tie needs the renderer's object to be there too, or any wrong id would pass as one.
    if let Some(own) = seen.object.filter(|_| bracketing().next().is_some())
        && bracket(&rays.map(|ray| scene.cast_filtered(&ray, |id| id.index() as u32 + 1 == own)), own)
    {
        return Class::Tie;
    }
    let face = |hit: &Option<Hit>| hit.map(|hit| (hit.object, hit.face));
    let is_behind = centre.is_some_and(|hit| seen.range[0] > hit.t) || !seen.t.is_finite();
    if hits.iter().any(|hit| face(hit) != face(&centre)) || !is_behind && has_edge(scene, view, pixel, seen, &rays) {
        Class::Edge
    } else {
        Class::Mismatch
    }
}

/// A vertex is rounded in proportion to its distance from the eye, which moves a vast face by more than the
/// tolerance where the eye is close to it.
fn is_within_vertex_rounding(scene: &Scene, ray: &Ray, hit: &Hit, seen: &Seen) -> bool {
    let Some(bounds) = scene.object(hit.object).ok().filter(|object| !object.is_plane()).map(Object::loose_bounds)
    else {
        return false;
    };
    let reach = bounds.centre().distance(ray.origin) + bounds.half().length();
    let slack = DEPTH_ROUNDING * reach / hit.normal.dot(ray.direction).abs();
    seen.t.is_finite()
        && seen.object.is_none_or(|own| own == number(hit))
        && seen.overlaps([hit.t - slack, hit.t + slack])
}

/// Whether an edge of what was seen crosses the square around `pixel`: a sliver, or a speck between the rays.
fn has_edge(scene: &Scene, view: &View, pixel: DVec2, seen: &Seen, rays: &[Ray; 9]) -> bool {
    let square = view.frustum(pixel - SNAP, pixel + SNAP);
    let crosses = |index: usize| {
        scene.at(index).is_some_and(|(id, object)| match object.shape().0 {
            Kind::Sphere { .. } => {
                square.touches(object) && rays.iter().any(|ray| scene.cast_filtered(ray, |other| other == id).is_none())
            }
            _ => square.any_face(object, |face| edges(face).any(|(a, b)| !square.clip(&[a, b]).is_empty())),
        })
    };
    match seen.object {
        Some(object) => crosses((object as usize).wrapping_sub(1)),
        // With no id, it is any object around the point that was seen.
        None => {
            let mut found = false;
            scene.near_region(&square, |index, _| {
                let bounds = scene.at(index).map(|(_, object)| object.loose_bounds());
                let is_around =
                    bounds.is_some_and(|bounds| rays[4].at(seen.t).distance(bounds.centre()) <= bounds.half().length());
                found = found || is_around && crosses(index);
            });
            found
        }
    }
}

/// Every pixel of one view, compared.
pub(crate) struct Comparison {
    pub view: View,
    pub picks: PickImage,
    /// The renderer's distances.
    pub drawn: Vec<f64>,
    pub classes: Vec<Class>,
    /// By [`Class`].
    pub counts: [usize; 4],
}

impl Comparison {
    /// `seen` is given a pixel's index and ray.
    pub fn new(scene: &Scene, view: &View, picks: PickImage, seen: impl Fn(usize, &Ray) -> Seen + Sync) -> Self {
        let pixels = || (0..view.pixel_count()).into_par_iter().with_min_len(1024);
        let first_look = |index: usize| {
            let ray = view.ray_through(view.centre_of(index));
            let seen = seen(index, &ray);
            let agrees = seen.is(&ray, picks.objects[index], picks.distances[index]);
            (seen.t, if agrees { Class::Agree } else { Class::Mismatch })
        };
        let (drawn, mut classes): (Vec<f64>, Vec<Class>) = pixels().map(first_look).unzip();
        let second_look = |index: usize| {
            let pixel = view.centre_of(index);
            classify(scene, view, pixel, &seen(index, &view.ray_through(pixel)))
        };

        // Where a sample shows tens of thousands of mismatches the view has failed, and nine more rays through
        // each pixel of a smooth surface would only make the verdict slow.
        let sample = (0..classes.len()).step_by(257).filter(|&index| classes[index] == Class::Mismatch);
        let has_failed = sample.filter(|&index| second_look(index) == Class::Mismatch).nth(100).is_some();
        let estimate = |index: usize| {
            let span = span_within_square(view, &picks, index)?;
            let (seen, object) = (seen(index, &view.ray_through(view.centre_of(index))), picks.objects[index]);
            Some(if seen.object.is_none_or(|own| own == object) && seen.overlaps(span) {
                Class::Agree
            } else {
                Class::Mismatch
            })
        };
        classes.par_iter_mut().with_min_len(1024).enumerate().for_each(|(index, class)| {
            if *class == Class::Mismatch {
                *class = has_failed.then(|| estimate(index)).flatten().unwrap_or_else(|| second_look(index));
            }
        });
        let mut counts = [0; 4];
        classes.iter().for_each(|&class| counts[class as usize] += 1);
        Self { view: view.clone(), picks, drawn, classes, counts }
    }

    /// With a frame of our own renderer: each pixel's object index plus 1, and its distance.
    pub fn of_frame(scene: &Scene, view: &View, ids: &[u32], distances: &[f64]) -> Self {
        Self::new(scene, view, scene.pick_image(view), |index, ray| {
            Seen::drawn(view, ray, distances[index], ids[index])
        })
    }

    /// A thousandth of the view, and one row for a horizon.
    pub fn edge_limit(&self) -> usize {
        self.classes.len() / 1000 + self.view.size[0] as usize
    }

    pub fn passed(&self) -> bool {
        self.counts[Class::Mismatch as usize] == 0 && self.counts[Class::Edge as usize] <= self.edge_limit()
    }

    /// Whether the renderer drew nothing at all.
    pub fn is_blank(&self) -> bool {
        !self.drawn.iter().any(|t| t.is_finite())
    }

    /// How far apart a pixel's two distances are, relatively: 0 if both miss, and infinite if one does.
    pub fn error(&self, index: usize) -> f64 {
        let (picked, drawn) = (self.picks.distances[index], self.drawn[index]);
        if picked == drawn { 0.0 } else { ((drawn - picked) / picked.min(drawn)).abs() }
    }
}

/// About what the nine rays would bracket, from the slopes to a pixel's four neighbours, if they all pick its object.
fn span_within_square(view: &View, picks: &PickImage, index: usize) -> Option<[f64; 2]> {
    let t = picks.distances[index];
    let slope = |step: usize| {
        let others = [index.wrapping_sub(step), index + step];
        let is_inner = others.iter().all(|&other| picks.objects.get(other) == Some(&picks.objects[index]));
        // Between two misses the difference is NaN, which `max` passes over.
        is_inner.then(|| others.iter().fold(0.0, |most: f64, &other| most.max((picks.distances[other] - t).abs())))
    };
    let reach = SNAP * (slope(1)? + slope(view.size[0] as usize)?);
    Some([t - reach, t + reach])
}
