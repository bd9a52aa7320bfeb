//! Where the errors lie, for a failure that no known mistake explains.

use std::collections::BTreeMap;

use super::{
    comparison::Comparison,
    numbers::{median, neighbours, scattered},
};

/// How many pixels are looked at, of the mismatches and of all.
const SAMPLE_SIZE: usize = 1 << 13;
const MOST_OBJECTS: usize = 3;
/// An error grows with something if it is this many times as large in its last third as in its first.
const GROWTH: f64 = 2.0;
/// The distances of neighbours differ by this share at an outline within one object.
const OUTLINE_JUMP: f64 = 0.1;

#[derive(Clone, Debug)]
pub(crate) struct Whereabouts {
    /// The names of the objects with most mismatches, each with its share of them all. The background has no name.
    pub objects: Vec<(Option<String>, f64)>,
    /// The share of the mismatches that lie on outlines.
    pub on_edges: f64,
    /// Whether the relative error grows with the distance, and towards the image's corners.
    pub grows_with_distance: bool,
    pub grows_with_radius: bool,
}

impl Whereabouts {
    pub(super) fn of(comparison: &Comparison, name_of: &dyn Fn(usize) -> String) -> Option<Self> {
        let Comparison { picks, view, .. } = comparison;
        let wrong = comparison.some_mismatches(SAMPLE_SIZE);
        let share = |count: usize| count as f64 / wrong.len() as f64;
        let mut counts = BTreeMap::<Option<usize>, usize>::new();
        wrong.iter().for_each(|&index| *counts.entry(picks.object_at(index)).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts.truncate(MOST_OBJECTS);

        (!wrong.is_empty()).then(|| Self {
            objects: counts.into_iter().map(|(object, count)| (object.map(name_of), share(count))).collect(),
            on_edges: share(wrong.iter().filter(|&&index| is_on_edge(comparison, index)).count()),
            grows_with_distance: grows_with(comparison, |index| picks.distances[index]),
            grows_with_radius: grows_with(comparison, |index| view.centre_of(index).distance(view.extent() / 2.0)),
        })
    }

    pub fn sentence(&self) -> String {
        let place = |(name, share): &(Option<String>, f64)| match name {
            Some(name) => format!("{:.0}% on {name:?}", 100.0 * share),
            None => format!("{:.0}% where the picks see nothing", 100.0 * share),
        };
        let places = Vec::from_iter(self.objects.iter().map(place)).join(", ");
        let part = if self.on_edges > 0.5 { "along outlines" } else { "within surfaces, away from their outlines" };
        let trend = match (self.grows_with_distance, self.grows_with_radius) {
            (true, true) => "grows with the distance, and towards the corners",
            (true, false) => "grows with the distance",
            (false, true) => "grows towards the corners",
            (false, false) => "grows neither with the distance nor towards the corners",
        };
        format!("The mismatches lie {places}. Most are {part}. The relative error {trend}.")
    }
}

fn is_on_edge(comparison: &Comparison, index: usize) -> bool {
    let picks = &comparison.picks;
    neighbours(index, comparison.view.size).any(|other| {
        let jump = (picks.distances[other] / picks.distances[index] - 1.0).abs();
        picks.object_at(other) != picks.object_at(index) || jump > OUTLINE_JUMP
    })
}

fn grows_with(comparison: &Comparison, measure: impl Fn(usize) -> f64) -> bool {
    let with_error = |index: usize| Some((measure(index), comparison.signed_error(index)?.abs()));
    let mut pairs = Vec::from_iter(scattered(comparison.classes.len(), SAMPLE_SIZE).filter_map(with_error));
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let third = pairs.len() / 3;
    let typical = |pairs: &[(f64, f64)]| median(pairs.iter().map(|&(_, error)| error));
    match (typical(&pairs[..third]), typical(&pairs[pairs.len() - third..])) {
        (Some(first), Some(last)) => last > GROWTH * first && last > super::tolerance::RELATIVE,
        _ => false,
    }
}
