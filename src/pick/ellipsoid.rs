//! The closest points of an ellipse or an ellipsoid, which is what a transform makes of a circle or a sphere.
//!
//! With axes aᵢ at right angles, the shortest first, its points are Σ wᵢ aᵢ where Σ wᵢ² = 1. Where the distance to a
//! target p is least, wᵢ = aᵢ·p / (|aᵢ|² − |a₀|² + s) for one common shift s. The closest point has a positive shift.
//! At most one other point is closer than all around it, and its shift lies between |a₀|² − |a₁|² and zero.

use glam::DVec3;

/// Each sweep over the pairs of axes squares what is left of their skew, so a few reach f64's precision.
const SWEEPS: usize = 8;
/// A search over shifts takes this many steps, which leaves less than f64's precision.
const STEPS: usize = 100;
/// A shift this small stands for zero.
const LEAST_SHIFT: f64 = 1e-300;
/// What rounding leaves of the skew of a turned sphere's axes.
const ROUND: f64 = 8.0 * f64::EPSILON;

/// The sums of two or three axes whose weights make a unit vector, as seen from one target.
pub(super) struct Ellipsoid<const N: usize> {
    /// In units of the longest, so that no square leaves f64's range.
    axes: [DVec3; N],
    target: DVec3,
    unit: f64,
}

impl<const N: usize> Ellipsoid<N> {
    /// `target` is relative to its centre, as the points that it gives are.
    pub fn new(axes: [DVec3; N], target: DVec3) -> Self {
        let unit = axes.iter().map(|axis| axis.length()).fold(0.0, f64::max);
        let mut axes = principal_axes(axes.map(|axis| axis / unit));
        axes.sort_unstable_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        Self { axes, target: target / unit, unit }
    }

    pub fn closest_point(&self) -> DVec3 {
        let large_shift = 1.0 + N as f64 * self.target.length() * self.axes[N - 1].length();
        self.point(self.shift_of_unit_weights(large_shift), 1.0)
    }

    /// The other point that is closer than all around it, on the far side of the shortest axis, if there is one.
    pub fn second_closest_point(&self) -> Option<DVec3> {
        // Over its range of shifts, the sum of the squared weights falls to one least value and rises again.
        let mut low = self.axes[0].length_squared() - self.axes[1].length_squared();
        let mut high = -LEAST_SHIFT;
        for _ in 0..STEPS {
            let third = (high - low) / 3.0;
            if self.squared_sum(low + third) < self.squared_sum(high - third) {
                high -= third;
            } else {
                low += third;
            }
        }
        (low < 0.0 && self.squared_sum(low) <= 1.0).then(|| self.point(self.shift_of_unit_weights(low), -1.0))
    }

    fn weights(&self, shift: f64) -> [f64; N] {
        self.axes.map(|axis| axis.dot(self.target) / (axis.length_squared() - self.axes[0].length_squared() + shift))
    }

    fn squared_sum(&self, shift: f64) -> f64 {
        self.weights(shift).iter().map(|weight| weight * weight).sum()
    }

    /// The shift between zero and `outer` at which the squared weights sum to 1. At `outer` they must sum to less.
    fn shift_of_unit_weights(&self, mut outer: f64) -> f64 {
        let mut inner = LEAST_SHIFT.copysign(outer);
        for _ in 0..STEPS {
            let middle = (inner.abs().sqrt() * outer.abs().sqrt()).copysign(outer);
            if self.squared_sum(middle) > 1.0 {
                inner = middle;
            } else {
                outer = middle;
            }
        }
        outer
    }

    /// For a target deep inside, and square to the shortest axis, no shift makes the weights long enough. That axis
    /// then takes the rest, with the sign of `side`.
    fn point(&self, shift: f64, side: f64) -> DVec3 {
        let mut weights = self.weights(shift);
        if weights[0] == 0.0 && shift.abs() < 2.0 * LEAST_SHIFT {
            weights[0] = side * (1.0 - self.squared_sum(shift)).max(0.0).sqrt();
        }
        self.axes.into_iter().zip(weights).map(|(axis, weight)| axis * weight).sum::<DVec3>() * self.unit
    }
}

/// The radius, if three axes span a sphere but for rounding.
pub(super) fn round_radius([x, y, z]: [DVec3; 3]) -> Option<f64> {
    let square = x.length_squared();
    let skews = [y.length_squared() - square, z.length_squared() - square, x.dot(y), y.dot(z), z.dot(x)];
    (square.is_normal() && skews.iter().all(|skew| skew.abs() <= ROUND * square)).then(|| square.sqrt())
}

/// Axes at right angles that span the same ellipsoid. Turning a pair of axes within their own ellipse keeps the shape,
/// and one angle makes them square: this is Jacobi's one-sided method.
pub(super) fn principal_axes<const N: usize>(mut axes: [DVec3; N]) -> [DVec3; N] {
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
