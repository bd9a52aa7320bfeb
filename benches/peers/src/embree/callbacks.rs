//! What Embree leaves to its user: the tests of spheres and boxes, and the closest point of any primitive.

use glam::{Affine3A, Vec3A};

use super::api::*;
use crate::{memory, scenes::Description, solids::Solids};

/// A search for the closest point.
pub struct Closest<'a> {
    pub description: &'a Description,
    pub solids: &'a Solids,
    pub point: Vec3A,
}

pub extern "C" fn monitor(_: Handle, bytes: isize, _: bool) -> bool {
    memory::count(bytes);
    true
}

pub extern "C" fn bounds(call: &BoundsCall) {
    // SAFETY: the user data is the boxed `Solids`, which outlives the scene, and Embree gives room for the result.
    unsafe {
        let [low, high] = (*call.user.cast::<Solids>()).bounds(call.primitive as usize);
        *call.bounds = [low.x, low.y, low.z, 0.0, high.x, high.y, high.z, 0.0];
    }
}

pub extern "C" fn intersect(call: &RayCall) {
    write_hits(call, |t, normal| {
        let [t, x, y, z] = [t, normal.x, normal.y, normal.z].map(f32::to_bits);
        let names = [call.primitive, call.geometry];
        [(FAR, t), (NORMAL, x), (NORMAL + 1, y), (NORMAL + 2, z), (PRIMITIVE, names[0]), (GEOMETRY, names[1])]
    });
}

pub extern "C" fn occluded(call: &RayCall) {
    write_hits(call, |_, _| [(FAR, f32::NEG_INFINITY.to_bits())]);
}

/// `words` gives the rows to write for a hit with some distance and normal.
#[inline(always)]
fn write_hits<const N: usize>(call: &RayCall, words: impl Fn(f32, Vec3A) -> [(usize, u32); N]) {
    let count = call.count as usize;
    // SAFETY: as in `bounds`; and Embree passes `count` flags, and rows of `count` words, of which all here are ours.
    let (solids, valid, rays) = unsafe {
        (
            &*call.user.cast::<Solids>(),
            std::slice::from_raw_parts(call.valid, count),
            std::slice::from_raw_parts_mut(call.rays, (GEOMETRY + 1) * count),
        )
    };
    for lane in (0..count).filter(|&lane| valid[lane] != 0) {
        let get = |row: usize| f32::from_bits(rays[row * count + lane]);
        let [origin, direction] = [ORIGIN, DIRECTION].map(|row| Vec3A::new(get(row), get(row + 1), get(row + 2)));
        if let Some((t, normal)) = solids.cast(call.primitive as usize, origin, direction, get(FAR)) {
            for (row, word) in words(t, normal) {
                rays[row * count + lane] = word;
            }
        }
    }
}

/// Returns whether the search's radius has shrunk.
pub extern "C" fn closest(call: &PointCall) -> bool {
    // SAFETY: these are the query, the context and the search that `rtcPointQuery` was given.
    let (query, context, search) = unsafe { (&mut *call.query, &*call.context, &mut *call.user.cast::<Closest>()) };
    let target = Vec3A::from(query.point);
    let description = search.description;
    let instance = if context.depth > 0 { Some(context.instance as usize) } else { description.lone_mesh().map(|_| 0) };
    let point = match instance {
        None => search.solids.closest(call.primitive as usize, target),
        Some(instance) => {
            let (mesh, place) = &description.instances[instance];
            let mesh = &description.meshes[*mesh];
            let place: Option<&Affine3A> = (context.depth > 0).then_some(place);
            let corner = |vertex: u32| Vec3A::from(mesh.positions[vertex as usize]);
            let placed = |vertex: u32| place.map_or(corner(vertex), |place| place.transform_point3a(corner(vertex)));
            closest_on_triangle(mesh.triangles[call.primitive as usize].map(placed), target)
        }
    };
    let distance = point.distance(target);
    let is_closer = distance < query.radius;
    if is_closer {
        query.radius = distance;
        search.point = point;
    }
    is_closer
}

/// By the region that the target lies in: a corner's, an edge's or the face's. It is the method of Embree's tutorial.
#[inline]
fn closest_on_triangle([a, b, c]: [Vec3A; 3], target: Vec3A) -> Vec3A {
    let (first_edge, second_edge) = (b - a, c - a);
    let along_edges = |corner: Vec3A| (first_edge.dot(target - corner), second_edge.dot(target - corner));
    let (a_first, a_second) = along_edges(a);
    if a_first <= 0.0 && a_second <= 0.0 {
        return a;
    }
    let (b_first, b_second) = along_edges(b);
    if b_first >= 0.0 && b_second <= b_first {
        return b;
    }
    let (c_first, c_second) = along_edges(c);
    if c_second >= 0.0 && c_first <= c_second {
        return c;
    }
    let weight_a = b_first * c_second - c_first * b_second;
    let weight_b = c_first * a_second - a_first * c_second;
    let weight_c = a_first * b_second - b_first * a_second;
    let (past_b, past_c) = (b_second - b_first, c_first - c_second);
    if weight_c <= 0.0 && a_first >= 0.0 && b_first <= 0.0 {
        a + first_edge * (a_first / (a_first - b_first))
    } else if weight_b <= 0.0 && a_second >= 0.0 && c_second <= 0.0 {
        a + second_edge * (a_second / (a_second - c_second))
    } else if weight_a <= 0.0 && past_b >= 0.0 && past_c >= 0.0 {
        b.lerp(c, past_b / (past_b + past_c))
    } else {
        a + (first_edge * weight_b + second_edge * weight_c) / (weight_a + weight_b + weight_c)
    }
}
