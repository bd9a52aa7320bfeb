//! Balls in world space, and the rings in which they are cut or meet other surfaces.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3};

use super::patch::{Patch, Segment};
use crate::pick::{Bounds, Circle, ObjectId, nearest_share, polygon::Side, query::cursor::Cursor};

/// A ball is round if its stretches differ by less than this share, as those of a rotation in f32 do.
const MOST_STRETCH: f64 = 1e-6;
/// A ring is first divided into this many arcs, so that each is close to its chord.
const FIRST_ARCS: u32 = 16;
/// No arc of fewer radians is halved, however large it is drawn.
const LEAST_ARC: f64 = 1e-9;

/// A sphere, which may be stretched.
pub(super) struct Ball {
    pub object: ObjectId,
    pub centre: DVec3,
    /// From the unit sphere to offsets from the centre.
    pub offset_from_unit: DMat3,
}

impl Ball {
    /// The square that touches it where the line from its centre to a point passes through it.
    pub fn tangent_towards(&self, point: DVec3) -> Option<Patch> {
        let unit_from_offset = self.offset_from_unit.inverse();
        let on_unit = (unit_from_offset * (point - self.centre)).try_normalize()?;
        let normal = unit_from_offset.transpose_mul_vec3(on_unit).try_normalize()?;
        let offset = self.offset_from_unit * on_unit;
        Some(Patch::square(self.object, self.centre + offset, normal, offset.length()))
    }

    /// Where it passes through the plane that holds `point`.
    pub fn ring_in(&self, point: DVec3, normal: DVec3) -> Option<Ring> {
        let unit_normal = self.offset_from_unit.transpose_mul_vec3(normal);
        let height = normal.dot(point - self.centre) / unit_normal.length();
        let axis = unit_normal.try_normalize().filter(|_| height.abs() < 1.0)?;
        let radius = (1.0 - height * height).sqrt();
        let arms = <[DVec3; 2]>::from(axis.any_orthonormal_pair()).map(|arm| self.offset_from_unit * arm * radius);
        Some(Ring { centre: self.centre + self.offset_from_unit * axis * height, arms })
    }

    /// Where it passes through another ball. Unless both are round that is no ring.
    pub fn meeting(&self, other: &Self) -> Option<Ring> {
        let between = other.centre - self.centre;
        let difference = self.radius()?.powi(2) - other.radius()?.powi(2);
        let share = (1.0 + difference / between.length_squared()) / 2.0;
        self.ring_in(self.centre + between * share, between)
    }

    /// Where a segment passes through it.
    pub fn piercings(&self, [start, end]: Segment) -> impl Iterator<Item = DVec3> + use<> {
        let unit_from_offset = self.offset_from_unit.inverse();
        let origin = unit_from_offset * (start - self.centre);
        let way = unit_from_offset * (end - start);
        let middle = -origin.dot(way) / way.length_squared();
        let half_squared = (1.0 - (origin + way * middle).length_squared()) / way.length_squared();
        let half = (half_squared > 0.0).then(|| half_squared.sqrt());
        let shares = half.into_iter().flat_map(move |half| [middle - half, middle + half]);
        shares.filter(|share| (0.0..=1.0).contains(share)).map(move |share| start.lerp(end, share))
    }

    fn radius(&self) -> Option<f64> {
        let squares = self.offset_from_unit.transpose() * self.offset_from_unit;
        let square = squares.x_axis.x;
        squares.abs_diff_eq(DMat3::IDENTITY * square, MOST_STRETCH * square).then(|| square.sqrt())
    }
}

/// An ellipse.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    centre: DVec3,
    /// From the centre to its points at the angles 0 and a quarter turn.
    arms: [DVec3; 2],
}

impl Ring {
    /// There is none if it is stretched.
    pub fn circle(&self) -> Option<Circle> {
        let points: Vec<DVec3> = (0..FIRST_ARCS).map(|step| self.at(angle_of(step))).collect();
        Circle::fit(&points)
    }

    /// Divides what is drawn around the cursor into arcs of up to `pixels`, and gives `each` the nearest point of each.
    pub fn points_around(&self, cursor: &Cursor, pixels: f64, mut each: impl FnMut(DVec3)) {
        let longest_arm = self.arms[0].length().hypot(self.arms[1].length());
        let mut arcs: Vec<[f64; 2]> = (0..FIRST_ARCS).map(|step| [step, step + 1].map(angle_of)).collect();
        while let Some([first, last]) = arcs.pop() {
            let ends = [first, last].map(|angle| self.at(angle));
            let bulge = longest_arm * (last - first).powi(2) / 8.0;
            let chord = Bounds::of(ends);
            if cursor.uncut_region.side(Bounds::around(chord.centre(), chord.half() + bulge)) == Side::Outside {
                continue;
            }
            let [from, to] = ends.map(|end| (cursor.pixel(end) - cursor.centre).extend(0.0));
            if from.distance(to) > pixels && last - first > LEAST_ARC {
                let middle = first.midpoint(last);
                arcs.extend([[first, middle], [middle, last]]);
                continue;
            }
            let nearest = self.at(first + (last - first) * nearest_share(from, to));
            if cursor.uncut_region.contains(nearest) {
                each(nearest);
            }
        }
    }

    fn at(&self, angle: f64) -> DVec3 {
        self.centre + self.arms[0] * angle.cos() + self.arms[1] * angle.sin()
    }
}

fn angle_of(step: u32) -> f64 {
    TAU * f64::from(step) / f64::from(FIRST_ARCS)
}
