//! Cuts a face of many corners into triangles.

mod sweep;

use glam::{DVec2, DVec3};

use crate::load::{error::Parsed, source::Limit};

/// Clipping ears takes time quadratic in the corners, which is no matter up to so many. It makes the better
/// triangles, and copes with any outline.
const MAX_CORNERS_FOR_EARS: usize = 1000;

/// Adds n - 2 triangles for a face of n corners, which are indices into `positions`.
pub(super) fn triangulate(positions: &[[f64; 3]], corners: &[u32], triangles: &mut Vec<[u32; 3]>) -> Parsed<()> {
    let position = |corner: u32| DVec3::from(positions[corner as usize]);
    let first = corners[0];
    let fan = || corners[1..].array_windows().map(|&[second, third]| [first, second, third]);
    let area = |[a, b, c]: [u32; 3]| (position(b) - position(a)).cross(position(c) - position(a));
    let normal: DVec3 = fan().map(area).sum();
    let end = triangles.len() + corners.len() - 2;

    if fan().all(|triangle| area(triangle).dot(normal) >= 0.0) {
        triangles.extend(fan());
    } else if let Some(normal) = normal.try_normalize() {
        let outline = Vec::from_iter(corners.iter().map(|&corner| position(corner)));
        let cut = cut_concave(&outline, normal)?;
        triangles.extend(cut.into_iter().map(|triangle| triangle.map(|place| corners[place])));
    }
    // Corners in a line give fewer triangles. Empty ones keep the later numbers as the file implies them.
    triangles.resize(end, [first; 3]);
    Ok(())
}

/// Triangles as places in `outline`, which runs counter-clockwise about `normal`.
fn cut_concave(outline: &[DVec3], normal: DVec3) -> Parsed<Vec<[usize; 3]>> {
    if outline.len() > MAX_CORNERS_FOR_EARS {
        if let Some(triangles) = sweep::triangulate(&seen_along_nearest_axis(outline, normal)) {
            return Ok(triangles);
        }
        Limit::CORNERS_OF_CROSSED_FACE.check(outline.len() as u64)?;
    }
    let (u, v) = normal.any_orthonormal_pair();
    let flat = outline.iter().map(|&point| point - outline[0]).map(|point| [point.dot(u), point.dot(v)]);
    let mut ears = Vec::<usize>::new();
    earcut::Earcut::new().earcut(flat, &[], &mut ears);
    Ok(ears.as_chunks().0.to_vec())
}

/// Drops one coordinate, which rounds nothing, so that corners that touch or lie in a line still do.
fn seen_along_nearest_axis(outline: &[DVec3], normal: DVec3) -> Vec<DVec2> {
    let axis = normal.abs().max_position();
    let mut kept = [(axis + 1) % 3, (axis + 2) % 3];
    if normal[axis] < 0.0 {
        kept.reverse();
    }
    outline.iter().map(|point| DVec2::new(point[kept[0]], point[kept[1]])).collect()
}
