//! What picking needs to know about 3 × 3 matrices.

use glam::{DMat3, DVec3};

/// Columns that span less than this share of the volume of their lengths are coplanar but for rounding.
const COPLANAR: f64 = 64.0 * f64::EPSILON;

/// The inverse transpose times the determinant.
#[inline(always)]
pub(super) fn cofactors(m: &DMat3) -> DMat3 {
    DMat3::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis))
}

pub(super) fn has_inverse(m: &DMat3) -> bool {
    let determinant = m.determinant();
    determinant.is_normal() && determinant.abs() > COPLANAR * m.x_axis.length() * m.y_axis.length() * m.z_axis.length()
}

/// Whether some two columns are not parallel.
pub(super) fn spans_plane(m: &DMat3) -> bool {
    let pairs = [(m.x_axis, m.y_axis), (m.y_axis, m.z_axis), (m.z_axis, m.x_axis)];
    pairs.iter().any(|(a, b)| a.cross(*b).length() > COPLANAR * a.length() * b.length())
}

/// It lengthens no vector by more than this factor, which is exact if its columns are square to each other. That is
/// Gershgorin's bound on the eigenvalues of its columns' dot products.
pub(super) fn most_stretch(m: &DMat3) -> f64 {
    let unit = (m.abs() * DVec3::ONE).max_element();
    let scaled = *m / unit;
    ((scaled.transpose() * scaled).abs() * DVec3::ONE).max_element().sqrt() * unit
}
