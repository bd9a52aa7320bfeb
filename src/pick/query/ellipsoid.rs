//! The closest point of an ellipse or an ellipsoid, which is what a transform makes of a circle or a sphere.

use glam::DVec3;

/// Each sweep over the pairs of axes squares what is left of their skew, so a few reach f64's precision.
const SWEEPS: usize = 8;
/// Halving a range of 1 to 1e-300 in its logarithm this often leaves less than f64's precision.
const HALVINGS: usize = 64;
const LEAST_SHIFT: f64 = 1e-300;

/// The point nearest to `target` among all sums of `axes`, two or three, whose weights make a unit vector.
pub(super) fn closest_point<const N: usize>(axes: [DVec3; N], target: DVec3) -> DVec3 {
    // Measured in units of the longest axis, so that no square leaves f64's range.
    let unit = axes.iter().map(|axis| axis.length()).fold(0.0, f64::max);
    let mut axes = principal_axes(axes.map(|axis| axis / unit));
    axes.sort_unstable_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let pulls = axes.map(|axis| axis.dot(target / unit));

    // At the closest point, each weight is its axis's pull over its squared length plus one common multiplier.
    // Written as a shift from the least multiplier that can be, the weights shrink as it grows.
    let excesses = axes.map(|axis| axis.length_squared() - axes[0].length_squared());
    let weights_at = |shift: f64| -> [f64; N] { std::array::from_fn(|axis| pulls[axis] / (excesses[axis] + shift)) };
    let squared_sum = |weights: &[f64]| weights.iter().map(|weight| weight * weight).sum::<f64>();
    let mut too_small = LEAST_SHIFT;
    let mut large_enough = pulls.iter().map(|pull| pull.abs()).sum::<f64>() + 1.0;
    for _ in 0..HALVINGS {
        let middle = too_small.sqrt() * large_enough.sqrt();
        if squared_sum(&weights_at(middle)) > 1.0 {
            too_small = middle;
        } else {
            large_enough = middle;
        }
    }
    let mut weights = weights_at(large_enough);
    // A target deep inside, with no pull along the shortest axis, leaves the weights short. That axis takes the rest.
    if too_small == LEAST_SHIFT {
        weights[0] = (1.0 - squared_sum(&weights[1..])).max(0.0).sqrt();
    }
    axes.into_iter().zip(weights).map(|(axis, weight)| axis * weight).sum::<DVec3>() * unit
}

/// Axes at right angles that span the same ellipsoid. Turning a pair of axes within their own ellipse keeps the shape,
/// and one angle makes them square: this is Jacobi's one-sided method.
fn principal_axes<const N: usize>(mut axes: [DVec3; N]) -> [DVec3; N] {
    for _ in 0..SWEEPS {
        for second in 1..N {
            for first in 0..second {
                let (a, b) = (axes[first], axes[second]);
                let angle = (2.0 * a.dot(b)).atan2(a.length_squared() - b.length_squared()) / 2.0;
                let (sine, cosine) = angle.sin_cos();
                axes[first] = a * cosine + b * sine;
                axes[second] = b * cosine - a * sine;
            }
        }
    }
    axes
}
