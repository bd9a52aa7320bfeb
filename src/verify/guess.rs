//! One account of how a depth image was made, and how well it fits a sample of the pixels.

use std::collections::HashMap;

use glam::{DAffine2, DVec2};

use super::{
    Class, Comparison, DepthKind, Detail, Dispute, Finding,
    classify::{Seen, TOLERANCE, classify},
    depths::Reading,
};
use crate::pick::{ClipDepth, Hit, Object, PickImage, Ray, View};

#[derive(Clone)]
pub(super) struct Guess<'a> {
    pub dispute: &'a Dispute<'a>,
    pub view: View,
    /// From a pixel of the image to the pixel of the view whose ray it shows.
    pub warp: DAffine2,
    pub reading: Reading,
    /// The mistakes that it supposes.
    pub findings: Vec<Finding>,
}

/// Pixels by their index, each with the share of all that it stands for. The wrong ones come first.
pub(super) struct Sample {
    pub pixels: Vec<(usize, f64)>,
    pub wrong: usize,
}

impl Sample {
    /// As many wrong pixels as right ones, so that a small fault is not drowned by a large floor or sky.
    /// The first right ones lie along outlines, since on a flat face only those limit a shift.
    pub fn new(dispute: &Dispute, comparison: Option<&Comparison>) -> Self {
        let total = dispute.depths.len();
        let is_on_outline = |Comparison { drawn, view, .. }: &Comparison, index: usize| {
            let steps =
                [1, view.size[0] as usize].into_iter().flat_map(|step| [index + step, index.wrapping_sub(step)]);
            steps.filter_map(|other| drawn.get(other)).any(|&t| t.max(drawn[index]) > 1.1 * t.min(drawn[index]))
        };
        let stratum = |index: usize| match comparison {
            None => usize::from(dispute.depths.surface(index).is_none()) * 3,
            Some(comparison) => match comparison.classes[index] {
                Class::Mismatch => 0,
                Class::Edge if comparison.counts[Class::Edge as usize] > comparison.edge_limit() => 0,
                Class::Agree if is_on_outline(comparison, index) => 1,
                _ if comparison.drawn[index].is_finite() => 2,
                _ => 3,
            },
        };
        let mut strata = [const { Vec::new() }; 4];
        (0..total).for_each(|index| strata[stratum(index)].push(index as u32));
        let mut pixels = Vec::new();
        for (members, count) in strata.iter().zip([512, 64, 320, 128]) {
            let weight = members.len() as f64 / count.min(members.len()) as f64 / total as f64;
            pixels.extend(scattered(members.len(), count).map(|at| (members[at] as usize, weight)));
        }
        Self { pixels, wrong: strata[0].len().min(512) }
    }

    /// A sample of the same kind for another guess, if that leaves less than half of the image wrong.
    pub fn left_by(guess: &Guess) -> Option<Self> {
        let (total, mut strata) = (guess.dispute.depths.len(), [Vec::new(), Vec::new()]);
        for index in scattered(total, 1 << 14) {
            strata[usize::from(guess.agrees(index, &guess.look(index).2))].push(index);
            if strata[0].len() > 64 + strata[1].len() {
                return None;
            }
        }
        let weight = 1.0 / total.min(1 << 14) as f64;
        let pixels = strata.iter().flatten().map(|&index| (index, weight)).collect();
        Some(Self { pixels, wrong: strata[0].len() })
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.pixels.iter().map(|&(index, _)| index)
    }
}

/// Up to `count` of the numbers below `len`, by golden-ratio steps, so that every prefix is spread evenly too.
fn scattered(len: usize, count: usize) -> impl Iterator<Item = usize> {
    let at = move |i: usize| {
        if len <= count { i } else { ((i as f64 * 0.618_033_988_749_895).fract() * len as f64) as usize }
    };
    (0..count.min(len)).map(at)
}

impl<'a> Guess<'a> {
    /// The image as it is and upside down, read as each kind that its values allow. Those with the fewest
    /// mistakes come first.
    pub fn all(dispute: &'a Dispute, view: &View) -> Vec<Self> {
        let Dispute { claim, depths, .. } = dispute;
        let flip = DAffine2::from_scale_angle_translation(DVec2::new(1.0, -1.0), 0.0, view.extent() * DVec2::Y);
        let flipped = "The image is upside down, as OpenGL reads it back: reverse the order of its rows.";
        // A far value may cut off an endless floor, but no object.
        let bounds = dispute.scene.loose_bounds();
        let least_far = (bounds.centre() - view.eye()).dot(view.forward()) + bounds.half().dot(view.forward().abs());
        let mut guesses = Vec::new();
        for warp in [DAffine2::IDENTITY, flip] {
            for kind in [DepthKind::ViewZ, DepthKind::Distance, DepthKind::Buffer, DepthKind::Reversed] {
                let own_scale = if kind.is_buffer() { depths.buffer_scale() } else { Some(1.0) };
                let Some(scale) = dispute.scale.or(own_scale).or((kind == dispute.kind).then_some(1.0)) else {
                    continue;
                };
                let via_buffer = claim.knows_planes() && (claim.depth != ClipDepth::OneToZero || !claim.has_planes);
                let reading = Reading { kind, scale, has_far_value: depths.may_be_far, least_far, via_buffer };
                let mut findings = Vec::from_iter((warp == flip).then(|| Finding::new("flipped-y", flipped)));
                if ![DepthKind::Auto, kind].contains(&dispute.kind) {
                    let message = format!(
                        "The values are {kind}, not {}: read them as that kind (--depth-kind {kind}).",
                        dispute.kind
                    );
                    findings.push(Finding::new("depth-kind", message).with("kind", Detail::Text(kind.to_string())));
                }
                guesses.push(Self { dispute, view: view.clone(), warp, reading, findings });
            }
        }
        guesses.sort_by_key(|guess| guess.findings.len());
        guesses
    }

    /// Whether its values can be turned into distances.
    pub fn is_readable(&self) -> bool {
        !self.reading.kind.is_buffer() || self.dispute.claim.knows_planes()
    }

    pub fn and(mut self, finding: Finding) -> Self {
        self.findings.push(finding);
        self
    }

    pub fn pixel(&self, index: usize) -> DVec2 {
        self.warp.transform_point2(self.view.centre_of(index))
    }

    /// A pixel's ray, its pick, and what the image has there.
    pub fn look(&self, index: usize) -> (Ray, Option<Hit>, Seen) {
        let ray = self.view.ray_through(self.pixel(index));
        (ray, self.dispute.scene.cast(&ray), self.dispute.depths.seen(&self.reading, &self.view, index, &ray))
    }

    pub fn agrees(&self, index: usize, seen: &Seen) -> bool {
        classify(self.dispute.scene, &self.view, self.pixel(index), seen) == Class::Agree
    }

    /// How badly these pixels fit. It grows with the logarithm of each error, so that it leads a search at
    /// every scale and no outlier rules it.
    pub fn loss(&self, pixels: impl Iterator<Item = usize>) -> f64 {
        let loss = |index: usize| {
            let (ray, hit, seen) = self.look(index);
            let t = hit.map_or(f64::INFINITY, |hit| hit.t);
            let both_miss = !seen.t.is_finite() && seen.is(&ray, hit.is_some().into(), t);
            if both_miss { 0.0 } else { ((seen.t / t).ln().abs().min(1.0) / (0.1 * TOLERANCE)).ln_1p() }
        };
        pixels.map(loss).sum()
    }

    /// The share of the image that matches, and the least share among the parts of the sample. `None` unless
    /// nine in ten of both the wrong and the right pixels do, and most of what is not the largest object: a
    /// floor alone fits too many stories.
    pub fn score(&self, sample: &Sample) -> Option<Score> {
        let (mut failures, mut lost) = ([0, 0], 0.0);
        let mut objects = HashMap::<_, [usize; 2]>::new();
        for (at, &(index, weight)) in sample.pixels.iter().enumerate() {
            let (_, hit, seen) = self.look(index);
            // Two misses prove nothing if the guess has read a depth as background.
            let is_lost = !seen.t.is_finite()
                && self.dispute.depths.value(index).is_some_and(|value| value < self.dispute.depths.greatest);
            let fails = is_lost || !self.agrees(index, &seen);
            failures[usize::from(at >= sample.wrong)] += usize::from(fails);
            lost += if fails { weight } else { 0.0 };
            if let Some(hit) = hit {
                objects.entry(hit.object).or_default()[usize::from(fails)] += 1;
            }
            if failures[0] > (sample.wrong / 10).min(16 + at / 4) {
                return None;
            }
        }
        let shares = [(failures[0], sample.wrong), (failures[1], sample.pixels.len() - sample.wrong)];
        let least = shares.map(|(failed, of)| 1.0 - failed as f64 / of.max(1) as f64).into_iter().fold(1.0, f64::min);
        let largest = objects.iter().max_by_key(|&(&id, [good, bad])| (good + bad, id)).map(|(&id, _)| id)?;
        let others = objects.iter().filter(|&(&id, _)| id != largest);
        let [good, bad] = others.fold([0, 0], |sum, (_, counts)| [sum[0] + counts[0], sum[1] + counts[1]]);
        let scene = self.dispute.scene;
        let sees_only_floor =
            good == 0 && scene.object(largest).is_ok_and(Object::is_plane) && scene.len() > scene.planes.len();
        (least >= 0.9 && (good > bad || bad < 3) && !sees_only_floor)
            .then_some(Score { explains: 1.0 - lost, least: least.min(1.0 - lost) })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Score {
    pub explains: f64,
    pub least: f64,
}

/// A guess that fits: how well, the mistakes that it supposes, and the kind that it reads the values as.
pub(super) type Explanation = (Score, Vec<Finding>, DepthKind);

/// How to read the image for the comparison itself.
pub(super) fn best_reading(dispute: &Dispute, view: &View, picks: &PickImage) -> Reading {
    let depths = dispute.depths;
    let pixels: Vec<usize> =
        scattered(depths.len(), 1 << 15).filter(|&index| depths.surface(index).is_some()).take(512).collect();
    let allowed =
        |guess: &Guess| guess.reading.kind == dispute.kind || dispute.kind == DepthKind::Auto && guess.is_readable();
    let losses =
        Guess::all(dispute, view).into_iter().filter(allowed).map(|guess| (guess.loss(pixels.iter().copied()), guess));
    let (_, guess) =
        losses.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a stated kind and the linear kinds are always guessed");

    // The greatest value is the far value if some of its pixels pick nothing, and no wall stands there.
    let as_surface = Reading { has_far_value: false, ..guess.reading };
    let (mut holders, mut misses, mut walls) = (0, 0, 0);
    for index in scattered(depths.len(), 1 << 15).filter(|&index| depths.value(index) == Some(depths.greatest)) {
        let (ray, object) = (view.ray_through(view.centre_of(index)), picks.objects[index]);
        holders += 1;
        misses += usize::from(object == 0);
        walls += usize::from(
            object != 0 && depths.seen(&as_surface, view, index, &ray).is(&ray, object, picks.distances[index]),
        );
    }
    Reading { has_far_value: depths.may_be_far && misses > 0 && walls * 4 < holders, ..guess.reading }
}
