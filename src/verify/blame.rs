//! The diagnosis that one object is at fault, and not the camera.

use std::collections::BTreeMap;

use glam::DVec3;

use super::{
    Class, Comparison, Detail, Finding,
    classify::Seen,
    fit::rounded,
    guess::{Explanation, Guess, Sample, Score},
};
use crate::pick::{Bounds, Hit, Kind, Object, Ray, Scene};

/// A pixel of the sample that a guess leaves unexplained.
struct Residue {
    index: usize,
    weight: f64,
    ray: Ray,
    hit: Option<Hit>,
    seen: Seen,
}

impl Residue {
    fn is_behind(&self) -> bool {
        self.hit.is_some_and(|hit| self.seen.t > hit.t)
    }
}

/// Blames an object if all that `guess` leaves wrong lies on it, or where it could have been moved to.
pub(super) fn object(guess: &Guess, sample: &Sample) -> Option<Explanation> {
    let scene = guess.dispute.scene;
    let (mut residues, mut agreeing) = (Vec::new(), Vec::new());
    for &(index, weight) in &sample.pixels {
        let (ray, hit, seen) = guess.look(index);
        match guess.agrees(index, &seen) {
            true => agreeing.extend(hit.map(|hit| (hit.object, weight))),
            false => residues.push(Residue { index, weight, ray, hit, seen }),
        }
    }
    // An object that is not where it should be lets the image see past it.
    let mut votes = BTreeMap::<_, (usize, usize)>::new();
    for (hit, residue) in residues.iter().filter_map(|residue| Some((residue.hit?, residue))) {
        let votes = votes.entry(hit.object).or_default();
        *votes = (votes.0 + usize::from(residue.is_behind()), votes.1 + 1);
    }
    let (&id, &(behind, _)) = votes.iter().max_by_key(|&(_, &(behind, all))| 20 * behind + all)?;
    let object = scene.object(id).ok()?;
    let (on_it, elsewhere): (Vec<_>, Vec<_>) = residues.iter().partition(|r| r.hit.is_some_and(|hit| hit.object == id));
    let share = |test: &dyn Fn(&Residue) -> bool| on_it.iter().filter(|r| test(r)).count() as f64 / on_it.len() as f64;

    let wrong: f64 = on_it.iter().map(|residue| residue.weight).sum();
    let right: f64 = agreeing.iter().filter(|(object, _)| *object == id).map(|(_, weight)| weight).sum();
    let others = || agreeing.iter().filter(|(object, _)| *object != id).map(|(_, weight)| weight);
    let wrong_on_others: f64 = elsewhere.iter().filter(|r| r.hit.is_some()).map(|r| r.weight).sum();
    let camera_is_right = others().count() >= 24 && others().sum::<f64>() > wrong_on_others;
    let (strays, covering): (Vec<&Residue>, Vec<_>) =
        elsewhere.iter().partition(|r| r.is_behind() || !r.seen.t.is_finite());
    let new_place = Bounds::of(covering.iter().map(|residue| residue.ray.at(residue.seen.t)));
    let fits = covering.is_empty() || new_place.half().length() <= 1.25 * object.loose_bounds().half().length();
    if on_it.len() < 8
        || strays.len() * 50 > residues.len()
        || !fits
        || wrong < if behind > 0 { 0.1 } else { 9.0 } * right
    {
        return None;
    }

    let shows_what_is_behind = |residue: &Residue| match scene.cast_filtered(&residue.ray, |other| other != id) {
        Some(hit) => residue.seen.is(&residue.ray, 1, hit.t),
        None => !residue.seen.t.is_finite(),
    };
    // Noise differs from one pixel to the next, and a surface in the wrong place does not.
    let is_smooth = |residue: &Residue| {
        let error = |hit: Option<Hit>, seen: Seen| hit.map_or(f64::NAN, |hit| seen.t - hit.t);
        let (_, hit, seen) = guess.look(residue.index.saturating_sub(1));
        let (own, next) = (error(residue.hit, residue.seen), error(hit, seen));
        own == next || (own - next).abs() < 0.5 * own.abs()
    };
    let gap = |residue: &Residue| {
        depth_within(object, residue.ray.at(residue.seen.t)).filter(|gap| (0.0..0.25).contains(gap))
    };
    let name = (guess.dispute.name)(id.index());
    let message = if share(&shows_what_is_behind) > 0.95 && covering.len() * 50 <= residues.len() && camera_is_right {
        format!("{name:?} is missing from the image: draw it, or leave it out of the scene.")
    } else if share(&is_smooth) < 0.6 {
        return None;
    } else if share(&|residue| gap(residue).is_some() || shows_what_is_behind(residue)) > 0.98
        && share(&|residue| gap(residue).is_some_and(|gap| gap > 0.0)) > 0.7
        && covering.is_empty()
    {
        let gap = rounded(100.0 * on_it.iter().filter_map(|residue| gap(residue)).fold(0.0, f64::max), 2);
        format!(
            "{name:?} is drawn too coarsely or too small, up to {gap}% of its radius inside: give it more triangles."
        )
    } else if camera_is_right {
        format!("{name:?} is moved or has other geometry in the image: check its transform and its level of detail.")
    } else {
        return None;
    };
    let score = Score {
        explains: 1.0 - strays.iter().map(|residue| residue.weight).sum::<f64>(),
        least: 1.0 - strays.len() as f64 / sample.wrong.max(residues.len()) as f64,
    };
    let finding = Finding::new("object", message).with("name", Detail::Text(name));
    Some((score, guess.clone().and(finding).findings, guess.reading.kind))
}

/// How far within a sphere a point lies, as a share of the radius.
fn depth_within(object: &Object, point: DVec3) -> Option<f64> {
    let Kind::Sphere { radius } = object.shape().0 else { return None };
    Some(1.0 - object.world_from_object().inverse().transform_point3(point).length() / radius)
}

/// The furthest that any drawn sphere's surface lies within the true one, as a share of its radius, and the
/// number of mismatched pixels that pick a sphere. `ids` are the renderer's.
pub(crate) fn sphere_gap(scene: &Scene, comparison: &Comparison, ids: &[u32]) -> (f64, usize) {
    let object = |number: u32| scene.at((number as usize).wrapping_sub(1)).map(|(_, object)| object);
    let (mut gap, mut count) = (0.0_f64, 0);
    for index in (0..ids.len()).filter(|&index| comparison.classes[index] == Class::Mismatch) {
        let point = comparison.view.ray_through(comparison.view.centre_of(index)).at(comparison.drawn[index]);
        gap = gap.max(object(ids[index]).and_then(|object| depth_within(object, point)).unwrap_or(0.0));
        count += usize::from(
            object(comparison.picks.objects[index]).and_then(|object| depth_within(object, point)).is_some(),
        );
    }
    (gap, count)
}
