//! Fits an adjustment to an image, by Levenberg and Marquardt's method.
//!
//! Each round casts some pixels, and takes each hit's tangent plane for the scene. How the errors change with the
//! numbers then needs no further cast. An error counts less and less beyond a width, which shrinks as the fit improves,
//! so that outlines, missing objects and stray values do not bend it.

use glam::DVec3;

use super::{
    adjustment::{Adjustment, Base, Group},
    hypothesis::Hypothesis,
};
use crate::{pick::Ray, verify::numbers::quantile};

/// Widths, as relative errors: for a start that may be far off, for one that is close, and the last.
pub(super) const WIDE: f64 = 0.06;
pub(super) const NARROW: f64 = 4e-3;
const FINEST: f64 = 5e-5;
const SHRINK: f64 = 3.0;
/// The width stays this many times the median error, which leaves noise its full say.
const WIDTHS_PER_MEDIAN: f64 = 2.0;
const MOST_ROUNDS: usize = 60;
/// A width has done its work once a round gains less than this share of the loss.
const LEAST_GAIN: f64 = 0.02;
/// Each number is changed by this much to learn its effect.
const NUDGE: f64 = 1e-6;
/// The damping starts at this, and changes by this factor with each step that is taken or refused.
const FIRST_DAMPING: f64 = 1e-3;
const DAMPING_FACTOR: f64 = 10.0;
const MOST_REFUSALS: usize = 4;
/// Keeps a number that has no effect where it is.
const LEAST_CURVATURE: f64 = 1e-9;

/// A number is fixed if at least this share of its effect, squared, cannot be had from the others.
const LEAST_OWN_SHARE: f64 = 1e-6;

/// An adjustment, and how well it fits.
#[derive(Clone)]
pub(super) struct Fit {
    pub adjustment: Adjustment,
    contacts: Vec<Contact>,
    /// How many pixels were cast. Those with no contact have nothing to compare with.
    pixels: usize,
}

/// A pixel that has a surface on both sides.
#[derive(Clone, Copy)]
struct Contact {
    index: usize,
    point: DVec3,
    normal: DVec3,
    /// The cosine at which the ray meets the surface. An error along a grazing ray says little.
    slant: f64,
    error: f64,
}

impl Fit {
    /// `pixels` have surfaces in the image.
    pub fn at(base: &Base, adjustment: Adjustment, pixels: &[usize]) -> Option<Self> {
        let hypothesis = base.adjusted(&adjustment)?;
        let contact = |&index: &usize| {
            let ray = hypothesis.optics.ray(index);
            let hit = hypothesis.optics.pick(&hypothesis.query, index)?;
            let slant = hit.normal.dot(ray.direction).abs();
            let error = slant * relative_error(base, &hypothesis, index, &ray, hit.t);
            error.is_finite().then_some(Contact { index, point: hit.point, normal: hit.normal, slant, error })
        };
        Some(Self { adjustment, contacts: pixels.iter().filter_map(contact).collect(), pixels: pixels.len() })
    }

    /// The size of error that this share of the pixels stay below.
    pub fn error(&self, share: f64) -> f64 {
        let mut sizes = Vec::from_iter(self.contacts.iter().map(|contact| contact.error.abs()));
        sizes.resize(self.pixels, f64::INFINITY);
        quantile(&mut sizes, share).unwrap_or(f64::INFINITY)
    }

    /// About the share of the pixels whose error is over `width`. It is Geman and McClure's loss.
    pub fn loss(&self, width: f64) -> f64 {
        let fitting: f64 = self.contacts.iter().map(|contact| closeness(contact.error, width)).sum();
        1.0 - fitting / self.pixels.max(1) as f64
    }

    /// Whether the image fixes every number of `groups`. A bare floor, say, fixes only three of a pose's six.
    pub fn is_determined(&self, base: &Base, groups: &[Group]) -> bool {
        let free = Vec::from_iter(groups.iter().flat_map(|group| group.range()));
        let width = FINEST.max(WIDTHS_PER_MEDIAN * self.error(0.5));
        let Equations(mut rows) = Equations::of(self, base, &free, width);
        let curvatures = Vec::from_iter((0..rows.len()).map(|number| rows[number][number]));
        let own_curvatures = eliminate(&mut rows);
        own_curvatures.into_iter().zip(curvatures).all(|(own, whole)| own > LEAST_OWN_SHARE * whole)
    }

    /// Improves the numbers of `groups`, starting at `width`.
    pub fn improved(mut self, base: &Base, groups: &[Group], pixels: &[usize], mut width: f64) -> Self {
        let free = Vec::from_iter(groups.iter().flat_map(|group| group.range()));
        if free.is_empty() {
            return self;
        }
        let mut damping = FIRST_DAMPING;
        for _ in 0..MOST_ROUNDS {
            let before = self.loss(width);
            let equations = Equations::of(&self, base, &free, width);
            for _ in 0..MOST_REFUSALS {
                let mut stepped = self.adjustment;
                free.iter().zip(equations.step(damping)).for_each(|(&number, step)| stepped.0[number] += step);
                if let Some(better) = Self::at(base, stepped, pixels).filter(|fit| fit.loss(width) <= before) {
                    self = better;
                    damping /= DAMPING_FACTOR;
                    break;
                }
                damping = (damping * DAMPING_FACTOR).max(FIRST_DAMPING / DAMPING_FACTOR);
            }
            if before - self.loss(width) <= LEAST_GAIN * before {
                width /= SHRINK;
                damping = damping.min(FIRST_DAMPING);
                if width < FINEST.max(WIDTHS_PER_MEDIAN * self.error(0.5)) {
                    break;
                }
            }
        }
        self
    }
}

/// It is 1 for no error, a half at `width`, and falls to 0.
fn closeness(error: f64, width: f64) -> f64 {
    1.0 / (1.0 + (error / width).powi(2))
}

fn relative_error(base: &Base, hypothesis: &Hypothesis, index: usize, ray: &Ray, picked: f64) -> f64 {
    let Hypothesis { encoding, optics, dump, .. } = hypothesis;
    let drawn = encoding.distance(&optics.view, ray, dump.image.stored(index) * encoding.scale);
    let size = if optics.view.is_perspective() { (drawn.abs() + picked.abs()) / 2.0 } else { base.reach };
    (drawn - picked) / size
}

/// The normal equations of one round. Each row ends with its right side.
struct Equations(Vec<Vec<f64>>);

impl Equations {
    fn of(fit: &Fit, base: &Base, free: &[usize], width: f64) -> Self {
        let weights = Vec::from_iter(fit.contacts.iter().map(|contact| closeness(contact.error, width)));
        let weighted_slopes = |&number: &usize| {
            let mut nudged = fit.adjustment;
            nudged.0[number] += NUDGE;
            let Some(hypothesis) = base.adjusted(&nudged) else { return vec![0.0; weights.len()] };
            let slope = |(contact, weight): (&Contact, &f64)| {
                let ray = hypothesis.optics.ray(contact.index);
                let to_plane = (contact.point - ray.origin).dot(contact.normal) / ray.direction.dot(contact.normal);
                let error = contact.slant * relative_error(base, &hypothesis, contact.index, &ray, to_plane);
                Some(weight * (error - contact.error) / NUDGE).filter(|slope| slope.is_finite()).unwrap_or(0.0)
            };
            fit.contacts.iter().zip(&weights).map(slope).collect()
        };
        let mut columns: Vec<Vec<f64>> = free.iter().map(weighted_slopes).collect();
        columns.push(fit.contacts.iter().zip(&weights).map(|(contact, weight)| -weight * contact.error).collect());
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum();
        Self(columns[..free.len()].iter().map(|row| columns.iter().map(|column| dot(row, column)).collect()).collect())
    }

    fn step(&self, damping: f64) -> Vec<f64> {
        let mut rows = self.0.clone();
        for (number, row) in rows.iter_mut().enumerate() {
            row[number] += damping * row[number] + LEAST_CURVATURE;
        }
        eliminate(&mut rows);
        rows.iter().map(|row| row[rows.len()]).collect()
    }
}

/// Leaves the solution in the last column, and returns the pivots. A positive definite matrix needs no swaps.
fn eliminate(rows: &mut [Vec<f64>]) -> Vec<f64> {
    let mut pivots = Vec::new();
    for number in 0..rows.len() {
        let pivot = rows[number][number];
        let unit_row = Vec::from_iter(rows[number].iter().map(|entry| entry / pivot));
        for row in rows.iter_mut() {
            let factor = row[number];
            row.iter_mut().zip(&unit_row).for_each(|(entry, by)| *entry -= factor * by);
        }
        rows[number] = unit_row;
        pivots.push(pivot);
    }
    pivots
}
