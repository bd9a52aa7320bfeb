//! Finds the fewest fitted causes that do as well as all of them together.
//!
//! Causes that are fitted one at a time hide each other. So every number is first set free, which gives the best that
//! can be had. Then ever larger sets of causes are tried, each starting from those numbers.

use glam::{DMat3, DQuat, DVec2};
use rayon::prelude::*;

use super::{
    adjustment::{Adjustment, Base, Group},
    causes, conventions,
    fit::{Fit, NARROW, WIDE},
    hypothesis::Hypothesis,
    likeness::Probe,
    multisampling,
    sample::Sample,
};
use crate::verify::{
    dump::{DepthImage, StatedCamera},
    tolerance,
};

/// How many pixels a start is chosen on, a fit is made on, and the chosen fit is finished on.
const START_PIXELS: usize = 64;
const FIT_PIXELS: usize = 256;
const FINISHING_PIXELS: usize = 2048;
/// So many of the pixels that are wrong as stated join those of a fit, in case they are few.
const WRONG_PIXELS: usize = 96;
/// The shifts that are tried as starts: so many steps to each side, of this share of the image's height.
const SHIFT_STEPS: i32 = 3;
const SHIFT_STEP: f64 = 0.07;
/// The zooms that are tried as starts, as logarithms, beside the powers of the aspect.
const ZOOMS: [f64; 6] = [-0.45, -0.3, -0.15, 0.15, 0.3, 0.45];
/// A fit whose median error is over this has found nothing, and no other kind of value will mend it.
const HOPELESS_ERROR: f64 = 0.02;
/// Fits are compared at the error that this share of the pixels stay below. One is worse if that is so many times larger.
const MOST_PIXELS: f64 = 0.6;
const WORSE: f64 = 3.0;
const MOST_GROUPS: usize = 3;
/// Fewer causes do as well if they leave no more than this share of the pixels wrong beside those that all leave.
const FURTHER_MISFITS: f64 = 0.015;
/// A pose that is off by more, in radians or in distances to the scene, is no small error on top of another mistake.
const SMALL_POSE: f64 = 0.08;

/// The pixels that fits are made and judged on.
pub(super) struct Pixels {
    for_starts: Probe,
    for_fits: Vec<usize>,
    for_finishing: Vec<usize>,
    for_judging: Vec<usize>,
}

impl Pixels {
    pub fn new(image: &DepthImage, sample: &Sample) -> Self {
        let wrong = sample.wrong.iter().map(|pixel| pixel.index);
        let wrong_surfaces = wrong.clone().filter(|&index| image.surface_value(index).is_some()).take(WRONG_PIXELS);
        let for_fits = Vec::from_iter(Probe::new(image, FIT_PIXELS).surfaces.into_iter().chain(wrong_surfaces));
        let others = wrong.rev().chain(sample.right.iter().map(|pixel| pixel.index)).step_by(4);
        Self {
            for_starts: Probe::new(image, START_PIXELS),
            for_finishing: Probe::new(image, FINISHING_PIXELS).surfaces,
            for_judging: for_fits.iter().copied().chain(others).collect(),
            for_fits,
        }
    }
}

/// A set of causes with its numbers.
#[derive(Clone)]
struct Trial<'a> {
    base: Base<'a>,
    groups: Vec<Group>,
    fit: Fit,
}

/// `camera` with its kind of value and its fitted causes, if any fit most of the image.
pub(super) fn hypothesis<'a>(camera: &Hypothesis<'a>, pixels: &Pixels) -> Option<Hypothesis<'a>> {
    let freest = with_all_numbers_free(camera, pixels)?;
    let misfits = |trial: &Trial| Some(trial.base.adjusted(&trial.fit.adjustment)?.misfits(&pixels.for_judging));
    let fewest_misfits =
        freest.iter().filter_map(misfits).min().filter(|fewest| 2 * fewest < pixels.for_judging.len())?;
    let most_misfits = fewest_misfits + (FURTHER_MISFITS * pixels.for_judging.len() as f64) as usize;

    let mut trials =
        Vec::from_iter(freest.iter().flat_map(|free| smaller_sets(free).map(move |groups| (free, groups))));
    let causes = |(free, groups): &(&Trial, Vec<Group>)| free.base.hypothesis.findings.len() + groups.len();
    trials.sort_by_key(causes);
    trials.chunk_by(|a, b| causes(a) == causes(b)).find_map(|equally_simple| {
        let fitted =
            equally_simple.par_iter().flat_map_iter(|(free, groups)| restricted(free, groups, &pixels.for_fits));
        let enough = fitted.filter(|trial| misfits(trial).is_some_and(|misfits| misfits <= most_misfits));
        finished(best_of(enough.collect())?, pixels)
    })
}

/// The best fit for each kind of value, as far as it is as good as any other's.
fn with_all_numbers_free<'a>(camera: &Hypothesis<'a>, pixels: &Pixels) -> Option<Vec<Trial<'a>>> {
    let bases =
        Vec::from_iter(camera.readings().into_iter().filter_map(|reading| Base::new(reading, &pixels.for_fits)));
    let fitted = |base: &Base<'a>, fit: Fit| {
        let groups = base.groups();
        Trial { fit: fit.improved(base, &groups, &pixels.for_fits, WIDE), base: base.clone(), groups }
    };
    let by_loss = |a: &Fit, b: &Fit| a.loss(WIDE).total_cmp(&b.loss(WIDE));
    let from = |geometry: Adjustment| {
        let starts = bases.iter().filter_map(|base| Some((base, start(base, &[geometry], &pixels.for_fits)?)));
        starts.min_by(|a, b| by_loss(&a.1, &b.1)).map(|(base, fit)| fitted(base, fit))
    };
    let mut geometries = vec![Adjustment::default(), likeliest_lens(bases.first()?, &pixels.for_starts)];
    geometries.dedup();
    let firsts: Vec<Trial> = geometries.into_par_iter().filter_map(from).collect();
    let first = firsts.into_iter().min_by(|a, b| a.fit.loss(NARROW).total_cmp(&b.fit.loss(NARROW)))?;
    if first.fit.error(0.5) > HOPELESS_ERROR {
        return None;
    }
    let of_kind = |base: &Base<'a>| match base.hypothesis.encoding.kind == first.base.hypothesis.encoding.kind {
        true => Some(first.clone()),
        false => Some(fitted(base, start(base, &[Adjustment::default(), first.fit.adjustment], &pixels.for_fits)?)),
    };
    let mut all: Vec<Trial> = bases.par_iter().filter_map(of_kind).collect();
    let least = all.iter().map(|trial| trial.fit.error(MOST_PIXELS)).fold(f64::INFINITY, f64::min);
    all.retain(|trial| is_as_good(&trial.fit, least));
    Some(all)
}

/// The best of some cameras, each with the values as stated or as matched to it.
fn start(base: &Base, geometries: &[Adjustment], pixels: &[usize]) -> Option<Fit> {
    let as_stated = geometries.iter().map(Adjustment::of_camera);
    let matched = geometries.iter().filter_map(|&geometry| base.with_matched_values(geometry, pixels));
    let fits = as_stated.chain(matched).filter_map(|adjustment| Fit::at(base, adjustment, pixels));
    fits.min_by(|a, b| a.loss(WIDE).total_cmp(&b.loss(WIDE)))
}

/// A fit only finds what lies near its start, and a wrong principal point or field of view lies far off.
fn likeliest_lens(base: &Base, probe: &Probe) -> Adjustment {
    let extent = base.hypothesis.optics.view.extent();
    let powers = [[1, 1], [-1, -1], [1, 0], [-1, 0], [0, 1], [0, -1], [2, 0], [-2, 0]];
    let by_aspect = powers.map(|[x, y]| DVec2::new(x.into(), y.into()) * (extent.x / extent.y).ln());
    let zooms = by_aspect.into_iter().chain(ZOOMS.map(DVec2::splat));
    let steps = -SHIFT_STEPS..=SHIFT_STEPS;
    let shifts = steps.clone().flat_map(|y| steps.clone().map(move |x| DVec2::new(x.into(), y.into()) * SHIFT_STEP));

    let none = Adjustment::default();
    let lenses = zooms.map(|zoom| none.with(Group::Zoom, &zoom.to_array()));
    let lenses = lenses.chain(shifts.map(|shift| none.with(Group::Shift, &shift.to_array())));
    let scored =
        [none].into_iter().chain(lenses).filter_map(|lens| Some((lens, probe.unlikeness(&base.adjusted(&lens)?))));
    scored.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(none, |(lens, _)| lens)
}

fn is_as_good(fit: &Fit, other_error: f64) -> bool {
    fit.error(MOST_PIXELS) <= WORSE * other_error + tolerance::RELATIVE
}

fn smaller_sets(free: &Trial) -> impl Iterator<Item = Vec<Group>> {
    let set = |bits: u32| {
        Vec::from_iter((0..).zip(&free.groups).filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, &group)| group))
    };
    let has_both_offsets =
        |set: &[Group]| set.contains(&Group::OffsetOfViewZ) && set.contains(&Group::OffsetOfDistance);
    let is_readable = |set: &[Group]| set.contains(&Group::Planes) || !free.base.lacks_planes;
    (0..1 << free.groups.len())
        .map(set)
        .filter(move |set| set.len() <= MOST_GROUPS && !has_both_offsets(set) && is_readable(set))
}

/// The fits of just `groups` that are as good as `free`: at the pixels' centres, and multisampled.
fn restricted<'a>(free: &Trial<'a>, groups: &[Group], pixels: &[usize]) -> Vec<Trial<'a>> {
    let mut hypotheses = vec![free.base.hypothesis.clone()];
    if !groups.contains(&Group::Shift) {
        hypotheses.extend(multisampling::variants(&free.base.hypothesis));
    }
    let fitted = |hypothesis: Hypothesis<'a>| {
        let base = Base { hypothesis, ..free.base };
        let start = Fit::at(&base, free.fit.adjustment.only(groups), pixels)?;
        let width = (WORSE * start.error(MOST_PIXELS)).clamp(NARROW, WIDE);
        let fit = start.improved(&base, groups, pixels, width);
        let is_good = is_as_good(&fit, free.fit.error(MOST_PIXELS));
        let trial = is_good.then(|| Trial { base, groups: groups.into(), fit })?;
        let is_far_off = trial.fit.adjustment.turn_and_move().iter().any(|part| part.length() > SMALL_POSE);
        if is_far_off && conventions::displaces_camera(&trial.base.hypothesis) {
            as_one_pose(trial, pixels)
        } else {
            Some(trial)
        }
    };
    hypotheses.into_iter().filter_map(fitted).collect()
}

/// Any pose lies somewhere near one of the many turns that a convention gives, so that was only the way to find it.
/// This states the same camera as a pose alone, unless it is a mirror image of the stated one.
fn as_one_pose<'a>(Trial { base, groups, fit }: Trial<'a>, pixels: &[usize]) -> Option<Trial<'a>> {
    let found = base.adjusted(&fit.adjustment)?;
    let stated_view = base.hypothesis.dump.stated.camera.view_from_world;
    let mut hypothesis =
        base.hypothesis.through(StatedCamera { view_from_world: stated_view, ..base.hypothesis.camera.clone() })?;
    hypothesis.findings.retain(|finding| !conventions::is_displacing(finding));

    let motion = found.camera.view_from_world.inverse() * stated_view;
    let turn = DQuat::from_mat3(&DMat3::from_mat4(motion)).normalize();
    let turn = (motion.determinant() > 0.0).then_some(if turn.w < 0.0 { -turn } else { turn })?.to_scaled_axis();
    let shift = (found.optics.view.eye() - hypothesis.optics.view.eye()) / base.reach;
    let adjustment = fit.adjustment.with(Group::Pose, [turn.to_array(), shift.to_array()].as_flattened());
    let base = Base { hypothesis, ..base };
    Some(Trial { fit: Fit::at(&base, adjustment, pixels)?, base, groups })
}

/// Of sets that are equally simple, the one with the fewest numbers among those that fit best.
fn best_of(mut trials: Vec<Trial>) -> Option<Trial> {
    /// Errors below this are the rounding of an f32.
    const EXACT: f64 = 1e-6;
    /// Most pixels may be a floor, which tells few causes apart.
    const NEARLY_ALL: f64 = 0.9;
    for share in [MOST_PIXELS, NEARLY_ALL] {
        let least = trials.iter().map(|trial| trial.fit.error(share)).fold(f64::INFINITY, f64::min);
        trials.retain(|trial| trial.fit.error(share) <= WORSE * least + EXACT);
    }
    let numbers = |trial: &Trial| trial.groups.iter().map(|group| group.range().len()).sum::<usize>();
    let fewest = trials.iter().map(numbers).min()?;
    trials.retain(|trial| numbers(trial) == fewest);
    // The first of those that fit alike is the preferred one.
    let loss = |trial: &Trial| (trial.fit.loss(tolerance::RELATIVE) / FURTHER_MISFITS).round() as u32;
    trials.into_iter().min_by_key(loss)
}

/// Several causes are named together only if the image tells them apart.
fn finished<'a>(Trial { base, groups, fit }: Trial<'a>, pixels: &Pixels) -> Option<Hypothesis<'a>> {
    let width = (WORSE * WORSE * fit.error(MOST_PIXELS)).clamp(tolerance::RELATIVE, WIDE);
    let fit =
        Fit::at(&base, fit.adjustment, &pixels.for_finishing)?.improved(&base, &groups, &pixels.for_finishing, width);
    // A logarithmic depth of 1 + z has no near plane to fix.
    let checked = Vec::from_iter(groups.iter().copied().filter(|&group| group != Group::Planes));
    let stands_alone = groups.len() <= 1 && !conventions::displaces_camera(&base.hypothesis);
    causes::named(&base, &groups, &fit.adjustment).filter(|_| stands_alone || fit.is_determined(&base, &checked))
}
