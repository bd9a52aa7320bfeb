//! The circle through some points, if they lie on one.

use glam::{DMat2, DVec2, DVec3};

/// A point may be off its circle by this share of the radius. That covers a text file of six digits, and a file of
/// f32 whose origin is up to a thousand radii away.
const MOST_DEVIATION: f64 = 2e-4;
/// Points that stray from a line by less than this share of their length are on no circle that rounding lets one find.
const LEAST_BULGE: f64 = 1e-3;

/// A circle in space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Circle {
    pub centre: DVec3,
    /// Square to its plane, of length 1 and of either sign.
    pub axis: DVec3,
    pub radius: f64,
}

impl Circle {
    /// The circle that all of `points` lie on, but for the rounding of a file. They may come in any order, and cover
    /// only an arc. Any three that are not in line give one.
    pub fn fit(points: &[DVec3]) -> Option<Circle> {
        Self::fit_within(points, 0.0)
    }

    /// [`Circle::fit`] for points that may each have been moved by a further distance of `rounding`.
    pub fn fit_within(points: &[DVec3], rounding: f64) -> Option<Circle> {
        // Offsets from one of the points keep their precision far from the origin.
        let origin = *points.first()?;
        let offsets: Vec<DVec3> = points.iter().map(|&point| point - origin).collect();
        let circle = Self::nearest_to(&offsets)?;
        let tolerance = MOST_DEVIATION * circle.radius + rounding;
        let holds_all = offsets.iter().all(|&offset| circle.distance(offset) <= tolerance);
        holds_all.then_some(Circle { centre: circle.centre + origin, ..circle })
    }

    /// How far a point is from the rim.
    pub fn distance(&self, point: DVec3) -> f64 {
        let offset = point - self.centre;
        let height = offset.dot(self.axis);
        let outwards = (offset - height * self.axis).length() - self.radius;
        height.hypot(outwards)
    }

    /// The circle of least squares.
    fn nearest_to(points: &[DVec3]) -> Option<Circle> {
        let count = points.len() as f64;
        let mean = points.iter().sum::<DVec3>() / count;
        let offsets = || points.iter().map(|&point| point - mean);
        let axis = normal_of(offsets())?;
        let (right, up) = axis.any_orthonormal_pair();

        // About the mean, |p|² = 2 p·c + k is linear in the centre c, and k drops out of the normal equations.
        let mut spread = DMat2::ZERO;
        let mut skew = DVec2::ZERO;
        for offset in offsets() {
            let in_plane = DVec2::new(offset.dot(right), offset.dot(up));
            spread += DMat2::from_cols(in_plane * in_plane.x, in_plane * in_plane.y);
            skew += in_plane * in_plane.length_squared() / 2.0;
        }
        let in_plane = spread.inverse() * skew;
        let centre = mean + right * in_plane.x + up * in_plane.y;
        let radius = points.iter().map(|point| point.distance(centre)).sum::<f64>() / count;
        radius.is_finite().then_some(Circle { centre, axis, radius })
    }
}

/// The normal of the plane through some offsets from their mean, unless they are in line.
fn normal_of(offsets: impl Iterator<Item = DVec3> + Clone) -> Option<DVec3> {
    let by_length = |a: &DVec3, b: &DVec3| a.length_squared().total_cmp(&b.length_squared());
    let longest = offsets.clone().max_by(by_length)?;
    let normals = offsets.map(|offset| longest.cross(offset));
    let widest = normals.clone().max_by(by_length)?;
    if widest.length() <= LEAST_BULGE * longest.length_squared() {
        return None;
    }
    normals.map(|normal| normal * normal.dot(widest).signum()).sum::<DVec3>().try_normalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    const AXIS: DVec3 = DVec3::new(2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0);

    fn arc(centre: DVec3, radius: f64, degrees: impl Iterator<Item = i32>) -> Vec<DVec3> {
        let (right, up) = AXIS.any_orthonormal_pair();
        let angles = degrees.map(|degrees| f64::from(degrees).to_radians());
        angles.map(|angle| centre + radius * (right * angle.cos() + up * angle.sin())).collect()
    }

    #[test]
    fn an_arc_gives_its_circle_at_any_size_and_place() {
        for (centre, radius) in [(DVec3::ZERO, 1e-6), (DVec3::X, 3.0), (DVec3::splat(6e6), 0.5)] {
            let circle = Circle::fit(&arc(centre, radius, [0, 80, 7, 31, 55].into_iter())).unwrap();
            assert!(circle.centre.distance(centre) < 1e-7 * radius, "{circle:?}");
            assert!((circle.radius - radius).abs() < 1e-7 * radius, "{circle:?}");
            assert!(circle.axis.cross(AXIS).length() < 1e-7, "{circle:?}");
        }
    }

    #[test]
    fn rounding_to_f32_leaves_a_circle() {
        let centre = DVec3::new(300.0, -200.0, 100.0);
        let points: Vec<_> = arc(centre, 2.0, (0..360).step_by(15)).iter().map(|it| it.as_vec3().as_dvec3()).collect();
        assert!(Circle::fit(&points).unwrap().centre.distance(centre) < 2e-5);
    }

    #[test]
    fn an_ellipse_a_helix_and_a_line_are_no_circles() {
        let round = arc(DVec3::ZERO, 1.0, (0..360).step_by(15));
        let ellipse: Vec<_> = round.iter().map(|&point| point * DVec3::new(1.01, 1.0, 1.0)).collect();
        let helix: Vec<_> = round.iter().zip(0..).map(|(&point, step)| point + AXIS * 1e-3 * f64::from(step)).collect();
        let line = vec![DVec3::ZERO, AXIS, AXIS * 3.0];
        for points in [ellipse, helix, line, vec![], vec![AXIS; 3], vec![DVec3::NAN; 3]] {
            assert_eq!(Circle::fit(&points), None);
        }
    }
}
