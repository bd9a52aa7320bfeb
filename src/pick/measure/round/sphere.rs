//! Finds the sphere that the vertices around a hit lie on.

use glam::{DMat3, DVec3};

use super::surface::Surface;

/// The sphere is fitted to this many triangles.
const PATCH: usize = 200;
/// How far a vertex may be off the sphere besides its rounding, as a share of the radius.
const DEVIATION: f64 = 2e-6;
/// A patch must bulge by this many times its tolerance, or it may be flat.
const LEAST_BULGE: f64 = 100.0;
/// No edge is longer than this many radii. The diagonal of a facet of an eighth of a turn each way is 1.04.
const LONGEST_EDGE: f64 = 1.1;
/// Two rims always lie on a sphere, as do a rim and a tip. So this many triangles must have no corner on the outline.
const LEAST_INNER_TRIANGLES: usize = 4;

/// Its centre, relative to the hit, and its radius.
pub(super) fn find(surface: &mut Surface) -> Option<(DVec3, f64)> {
    let patch = surface.patch(PATCH);
    let points: Vec<DVec3> = patch.iter().flat_map(|facet| facet.corners).collect();
    let (centre, radius) = fit(&points);
    let tolerance = DEVIATION * radius + surface.rounding;
    let holds_all = points.iter().all(|point| (point.distance(centre) - radius).abs() <= tolerance);
    let outwards = -centre.normalize();
    let is_curved = points.iter().any(|point| point.dot(outwards).abs() > LEAST_BULGE * tolerance);
    let is_fine = patch.iter().all(|facet| (0..3).all(|edge| facet.edge(edge).length() <= LONGEST_EDGE * radius));
    if !(holds_all && is_curved && is_fine) {
        return None;
    }

    let mut outline = Vec::new();
    for facet in &patch {
        for edge in (0..3).filter(|&edge| surface.across(facet, edge).is_none()) {
            outline.extend_from_slice(&facet.turned_to(edge)[..2]);
        }
    }
    let inner = patch.iter().filter(|facet| facet.corners.iter().all(|corner| !outline.contains(corner)));
    (inner.count() >= LEAST_INNER_TRIANGLES).then_some((centre, radius))
}

/// The sphere of least squares, which is not finite for points in a plane. About their mean, |p|² = 2 p·c + k is linear
/// in the centre c, and k drops out of the normal equations.
fn fit(points: &[DVec3]) -> (DVec3, f64) {
    let count = points.len() as f64;
    let mean = points.iter().sum::<DVec3>() / count;
    let mut spread = DMat3::ZERO;
    let mut skew = DVec3::ZERO;
    for offset in points.iter().map(|&point| point - mean) {
        spread += DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
        skew += offset * offset.length_squared() / 2.0;
    }
    let centre = mean + spread.inverse() * skew;
    (centre, points.iter().map(|point| point.distance(centre)).sum::<f64>() / count)
}
