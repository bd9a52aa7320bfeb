//! The value of each kind of measurement, from its features in world space.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::feature::Feature;

/// Directions count as parallel up to this many degrees, which is far more than the rounding of a small face's corners.
const PARALLEL_DEGREES: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Measure {
    /// From one point to another.
    #[default]
    Distance,
    /// Of an edge.
    Length,
    Diameter,
    /// Between faces or edges.
    Angle,
    /// Between parallel faces, edges or cylinders.
    Wall,
    /// The least distance between two parts. Its features are their nearest points.
    Clearance,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    /// In world units, or for an angle in degrees.
    pub value: f64,
    /// The line that stands for it.
    pub span: [DVec3; 2],
}

impl Measure {
    pub const ALL: [Self; 6] = [Self::Distance, Self::Length, Self::Diameter, Self::Angle, Self::Wall, Self::Clearance];

    /// How many features it is taken on.
    pub fn clicks(self) -> usize {
        if matches!(self, Self::Length | Self::Diameter) { 1 } else { 2 }
    }

    /// An error says why these features have no such value.
    pub fn read(self, features: &[Feature]) -> Result<Reading, String> {
        match (self, features) {
            (Self::Distance | Self::Clearance, &[from, to]) => Ok(Reading::of([from.middle(), to.middle()])),
            (Self::Length, &[Feature::Edge(ends)]) => Ok(Reading::of(ends.map(DVec3::from))),
            (Self::Length, &[Feature::Circle(_)]) => Err("That edge is round. Measure its diameter".into()),
            (Self::Diameter, &[circle @ Feature::Circle([_, on_it, _])]) => {
                let on_it = DVec3::from(on_it);
                Ok(Reading { value: 2.0 * circle.radius(), span: [on_it, 2.0 * circle.middle() - on_it] })
            }
            (Self::Angle, &[first, second]) => {
                Ok(Reading { value: angle(first, second)?, span: [first.middle(), second.middle()] })
            }
            (Self::Wall, &[first, second]) => wall(first, second).map(Reading::of),
            _ => Err(format!("These are not what a {self:?} is measured on")),
        }
    }
}

impl Reading {
    fn of(span: [DVec3; 2]) -> Self {
        Self { value: span[0].distance(span[1]), span }
    }
}

/// It keeps its precision where the two are nearly parallel.
fn degrees_between(first: DVec3, second: DVec3) -> f64 {
    first.cross(second).length().atan2(first.dot(second)).to_degrees()
}

/// The angle that a protractor would show in the corner that the two make.
fn angle(first: Feature, second: Feature) -> Result<f64, String> {
    let between = degrees_between(first.direction(), second.direction());
    match (first, second) {
        (Feature::Face(_), Feature::Face(_)) => Ok(180.0 - between),
        (Feature::Face(_), Feature::Edge(_)) | (Feature::Edge(_), Feature::Face(_)) => Ok((90.0 - between).abs()),
        (Feature::Edge(own), Feature::Edge(other)) => {
            // Both edges lead away from the ends at which they come nearest.
            let gap = |&[a, b]: &[usize; 2]| DVec3::from(own[a]).distance(other[b].into());
            let pairs = [[0, 0], [1, 1], [0, 1], [1, 0]].into_iter();
            let are_opposed = pairs.min_by(|a, b| gap(a).total_cmp(&gap(b))).is_some_and(|[a, b]| a != b);
            Ok(if are_opposed { 180.0 - between } else { between })
        }
        _ => Err("An angle is measured between flat faces and straight edges".into()),
    }
}

/// The shortest line between two parallel features. A circle stands for its cylinder, and an edge for one with no radius.
fn wall(first: Feature, second: Feature) -> Result<[DVec3; 2], String> {
    let between = degrees_between(first.direction(), second.direction());
    let off_parallel = between.min(180.0 - between);
    let check = |degrees: f64| match degrees <= PARALLEL_DEGREES {
        true => Ok(()),
        false => Err(format!("Those are {degrees:.1}° from parallel")),
    };
    let offset = second.middle() - first.middle();
    match (first, second) {
        (Feature::Face(_), _) => {
            // The rim of a hole may lie parallel to the face, as another face does.
            let lies_flat = !matches!(second, Feature::Edge(_)) && off_parallel <= PARALLEL_DEGREES;
            if !lies_flat {
                check(if matches!(second, Feature::Face(_)) { off_parallel } else { 90.0 - off_parallel })?;
            }
            let rise = offset.project_onto_normalized(first.direction());
            let radius = if lies_flat { 0.0 } else { second.radius() };
            // A face within the cylinder is a flat on a shaft, which is measured across to the far side.
            let bulge =
                if rise.length() < radius { first.direction() * radius } else { rise.normalize_or_zero() * radius };
            Ok([second.middle() - rise, second.middle() - bulge])
        }
        (_, Feature::Face(_)) => wall(second, first),
        _ => {
            check(off_parallel)?;
            let (large, small) = if first.radius() >= second.radius() { (first, second) } else { (second, first) };
            let apart = (small.middle() - large.middle()).reject_from_normalized(large.direction());
            let way = apart.normalize_or(large.direction().any_orthonormal_vector());
            let is_within = apart.length() < large.radius();
            let on_small = small.middle() + way * small.radius() * if is_within { 1.0 } else { -1.0 };
            Ok([small.middle() - apart + way * large.radius(), on_small])
        }
    }
}
