//! Every pixel of one view, compared with its pick.

use rayon::prelude::*;

use super::{
    class::{Class, Counts},
    coverage::Coverage,
    drawn::{Drawn, Pick},
    interval::Interval,
    numbers::scattered_among,
    optics::Optics,
    resolution::resolution,
    rule::classify,
    summary::Summary,
    tolerance::{HALF_SQUARE, orthographic_buffer},
};
use crate::pick::{PickImage, Query, Ray, View};

/// Fewer pixels than this are not worth handing to another thread.
const PIXELS_PER_TASK: usize = 1024;
/// A prime, so that a sample of the pixels does not fall into columns.
const SAMPLE_STRIDE: usize = 257;
/// With this many mismatches in that sample, the view has tens of thousands, and has failed beyond doubt.
const HOPELESS_SAMPLE: usize = 100;

pub(crate) struct Comparison {
    pub view: View,
    pub picks: PickImage,
    /// The renderer's distances, with infinity for the background.
    pub drawn: Vec<f64>,
    pub classes: Vec<Class>,
    pub summary: Summary,
}

impl Comparison {
    /// With a frame of raypick's own renderer. An id is an object's index plus 1, or 0 for the background.
    pub fn of_frame(query: &Query, view: &View, ids: &[u32], distances: &[f64]) -> Self {
        let mut comparison = Self::new(query, &Optics::plain(view), query.image(view), |index, ray| {
            Drawn::in_frame(view, ray, (ids[index] as usize).checked_sub(1), distances[index])
        });
        let pixel_size = view.orthographic_height() / view.extent().y;
        let depth_test_rounding = orthographic_buffer(view, &view.ray_through(view.extent() / 2.0));
        comparison.summary.has_coarse_depth_test =
            comparison.summary.edge_blocks > 0 && depth_test_rounding > pixel_size;
        comparison
    }

    /// `drawn_at` is given a pixel's index and its centre ray.
    pub(super) fn new(
        query: &Query,
        optics: &Optics,
        picks: PickImage,
        drawn_at: impl Fn(usize, &Ray) -> Drawn + Sync,
    ) -> Self {
        let view = &optics.view;
        let pixel_at = |index: usize| drawn_at(index, &optics.ray(index));
        let class_at = |index: usize| classify(query, view, optics.pixel(index), pixel_at(index));

        // Nearly all pixels simply have their pick. The others count as mismatches until the rule has seen them.
        let first_look = |index: usize| {
            let drawn = pixel_at(index);
            let class = match drawn {
                Drawn::Masked => Class::Masked,
                _ if drawn.is(pick_at(&picks, index)) => Class::Agree,
                _ => Class::Mismatch,
            };
            (drawn.distance(), class)
        };
        let pixels = (0..view.pixel_count()).into_par_iter().with_min_len(PIXELS_PER_TASK);
        let (drawn, mut classes): (Vec<f64>, Vec<Class>) = pixels.map(first_look).unzip();

        let doubtful = (0..classes.len()).step_by(SAMPLE_STRIDE).filter(|&index| classes[index] == Class::Mismatch);
        let is_hopeless = doubtful.filter(|&index| class_at(index) == Class::Mismatch).nth(HOPELESS_SAMPLE).is_some();
        classes.par_iter_mut().with_min_len(PIXELS_PER_TASK).enumerate().for_each(|(index, class)| {
            if *class == Class::Mismatch && !(is_hopeless && is_plainly_wrong(view, &picks, index, pixel_at(index))) {
                *class = class_at(index);
            }
        });

        let summary = Summary {
            counts: Counts::of(classes.iter().copied()),
            edge_blocks: count_edge_blocks(&classes, view.size[0] as usize),
            has_coarse_depth_test: false,
            shows_something: drawn.iter().any(|distance| distance.is_finite()),
            resolution: resolution(query, optics, &picks, &drawn, &drawn_at),
            objects: Coverage::of(query, view, &picks),
        };
        Self { view: view.clone(), picks, drawn, classes, summary }
    }

    /// The indices of up to `count` mismatches, spread over all of them.
    pub(super) fn some_mismatches(&self, count: usize) -> Vec<usize> {
        let all = Vec::from_iter((0..self.classes.len()).filter(|&index| self.classes[index] == Class::Mismatch));
        scattered_among(&all, count)
    }

    /// (drawn - picked) / |picked|, if both sides have a surface at the pixel.
    pub fn signed_error(&self, index: usize) -> Option<f64> {
        let picked = self.picks.distances[index];
        Some((self.drawn[index] - picked) / picked.abs()).filter(|error| error.is_finite())
    }

    /// How far apart a pixel's two distances are, relatively: 0 if both miss, and infinite if one does.
    pub fn error(&self, index: usize) -> f64 {
        let (picked, drawn) = (self.picks.distances[index], self.drawn[index]);
        if picked == drawn { 0.0 } else { ((drawn - picked) / picked.min(drawn)).abs() }
    }
}

pub(super) fn pick_at(picks: &PickImage, index: usize) -> Option<Pick> {
    picks.object_at(index).map(|object| Pick { object, distance: picks.distances[index] })
}

/// Whether a pixel is wrong, if the surface is as smooth as the picks of its four neighbours suggest. This estimate
/// spares a view that has already failed the cost of the rule at every pixel. It never forgives one.
fn is_plainly_wrong(view: &View, picks: &PickImage, index: usize, drawn: Drawn) -> bool {
    let mut change_across_square = 0.0;
    for step in [1, view.size[0] as usize] {
        let neighbours = [index.wrapping_sub(step), index + step];
        if neighbours
            .iter()
            .any(|&other| other >= view.pixel_count() || picks.object_at(other) != picks.object_at(index))
        {
            return false;
        }
        let [before, after] = neighbours.map(|neighbour| (picks.distances[neighbour] - picks.distances[index]).abs());
        change_across_square += HALF_SQUARE * before.max(after);
    }
    match (pick_at(picks, index), drawn) {
        (Some(pick), Drawn::Surface(surface)) => {
            !surface.range.overlaps(Interval::at(pick.distance).widened(change_across_square))
        }
        _ => true,
    }
}

/// How many pixels are the middle of three rows of three edge pixels. Edges are lines, so a right picture of a
/// scene that the pixels can resolve has none.
pub(super) fn count_edge_blocks(classes: &[Class], width: usize) -> usize {
    let is_inner = |index: usize| (1..width.saturating_sub(1)).contains(&(index % width));
    let is_row_of_edges = |middle: usize| classes[middle - 1..=middle + 1] == [Class::Edge; 3];
    let is_block = |&index: &usize| {
        classes[index] == Class::Edge
            && is_inner(index)
            && [index - width, index, index + width].into_iter().all(is_row_of_edges)
    };
    (width..classes.len().saturating_sub(width)).filter(is_block).count()
}
