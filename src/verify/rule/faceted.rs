//! The sheets of the shapes that are made of flat faces: meshes and boxes.

use std::collections::{BTreeMap, HashSet};

use arrayvec::ArrayVec;
use glam::{DAffine3, DVec3};

use super::{
    sheet::{Patch, Sheet},
    square::Square,
};
use crate::{
    pick::{Bounds, Cover, Object, edges, position_key},
    verify::{
        interval::Interval,
        tolerance::{HALF_SQUARE, ROUNDING},
    },
};

/// The ray of the square along which crossings are counted, as a homogeneous place on the screen. Any ray would do.
/// This one is off the centre by an irrational share, so that it meets no vertex of a regular grid.
const PROBE: DVec3 = DVec3::new(HALF_SQUARE / std::f64::consts::PI, HALF_SQUARE / std::f64::consts::E, 1.0);

/// How many times its own range of distances a face may be drawn beyond that range. A rasteriser that interpolates
/// from unsnapped corners overshoots by its snapping over the face's width, so this allows for a face of 1/1024 pixel.
/// Without a limit, a face that is exactly edge on would be a witness to anything.
const MOST_EXTRAPOLATION: f64 = 64.0;

/// A face that passes through the square.
struct Face {
    patch: Patch,
    corners: ArrayVec<Corner, 4>,
    /// Whether an earlier face has the same corners.
    is_repeat: bool,
}

#[derive(Clone, Copy)]
struct Corner {
    /// In the pixel's space.
    position: DVec3,
    /// How far f32 may move it, in world units.
    rounding: f64,
}

/// An edge that crosses the square, with the faces that meet there.
#[derive(Default)]
struct Edge {
    faces: Vec<usize>,
    /// How many of them lie to its left on the screen, and to its right, and how many there are, repeats aside.
    left: usize,
    right: usize,
    distinct: usize,
}

/// Takes an object's points into the pixel's space.
struct Placement {
    pixel_from_object: DAffine3,
    world_from_object: DAffine3,
    pivot: DVec3,
    pivot_distance: f64,
}

pub(super) fn sheets(square: &Square, object: &Object) -> Vec<Sheet> {
    let mut faces = faces_in_square(square, object);
    mark_repeats(&mut faces);
    let edges = edges_in_square(square, &faces);
    let sheet_of = join(faces.len(), &edges);

    let mut groups = BTreeMap::<usize, (Vec<&Face>, Vec<&Edge>)>::new();
    for (face, &sheet) in faces.iter().zip(&sheet_of) {
        groups.entry(sheet).or_default().0.push(face);
    }
    for edge in &edges {
        groups.entry(sheet_of[edge.faces[0]]).or_default().1.push(edge);
    }
    let sheet = |(faces, edges): (Vec<&Face>, Vec<&Edge>)| {
        Sheet::new(faces.iter().map(|face| face.patch).collect(), may_end(square, &faces, &edges))
    };
    groups.into_values().map(sheet).collect()
}

/// Whether some ray of the square may pass by a sheet.
///
/// A sheet covers the whole square unless it has an edge with all its faces to one side. That is an open edge or a
/// silhouette. Across a silhouette the number of crossings changes by two, so an odd number never falls to zero.
fn may_end(square: &Square, faces: &[&Face], edges: &[&Edge]) -> bool {
    let has_one_sided_edge = edges.iter().any(|edge| edge.left == 0 || edge.right == 0);
    let has_open_edge = edges.iter().any(|edge| edge.distinct % 2 == 1);
    let crossings = || faces.iter().filter(|face| !face.is_repeat && face.covers_probe(square)).count();
    has_one_sided_edge && (has_open_edge || crossings() % 2 == 0)
}

fn faces_in_square(square: &Square, object: &Object) -> Vec<Face> {
    let placement = Placement::new(square, object);
    let may_reach = |bounds: Bounds| {
        square.may_reach(bounds.transformed(&placement.pixel_from_object), placement.rounding_within(bounds))
    };
    let mut faces = Vec::new();
    object.faces_within(may_reach, |number, corners| {
        let corners = corners.iter().map(|&corner| placement.corner(corner)).collect();
        faces.extend(Face::in_square(square, object, number, corners));
    });
    faces
}

fn mark_repeats(faces: &mut [Face]) {
    if faces.len() < 2 {
        return;
    }
    let mut known = HashSet::new();
    for face in faces {
        let mut keys: ArrayVec<_, 4> = face.corners.iter().map(|corner| position_key(corner.position)).collect();
        keys.sort_unstable();
        face.is_repeat = !known.insert(keys);
    }
}

/// Faces share an edge if they share the positions of its ends, since files repeat vertices.
fn edges_in_square(square: &Square, faces: &[Face]) -> Vec<Edge> {
    let mut found = BTreeMap::<_, Edge>::new();
    for (index, face) in faces.iter().enumerate() {
        for (side, (start, end)) in edges(&face.corners).enumerate() {
            let mut ends = [start.position, end.position];
            ends.sort_unstable_by_key(|&end| position_key(end));
            if !square.frustum(start.rounding.max(end.rounding)).touches_segment(ends) {
                continue;
            }
            let edge = found.entry(ends.map(position_key)).or_default();
            edge.faces.push(index);
            if !face.is_repeat {
                let tip = face.corners[(side + 2) % face.corners.len()].position;
                let turn = turn(square, ends, square.on_screen(tip));
                edge.left += usize::from(turn > 0.0);
                edge.right += usize::from(turn < 0.0);
                edge.distinct += 1;
            }
        }
    }
    found.into_values().collect()
}

/// For each face, the number of one face of its sheet that stands for all of them.
fn join(face_count: usize, edges: &[Edge]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut face: usize) -> usize {
        while parents[face] != face {
            parents[face] = parents[parents[face]];
            face = parents[face];
        }
        face
    }
    let mut parents: Vec<usize> = (0..face_count).collect();
    for edge in edges {
        let first = root(&mut parents, edge.faces[0]);
        for &face in &edge.faces[1..] {
            let other = root(&mut parents, face);
            parents[other] = first;
        }
    }
    (0..face_count).map(|face| root(&mut parents, face)).collect()
}

/// Positive if a homogeneous `place` on the screen lies to the left of an edge, and negative if to its right.
fn turn(square: &Square, [start, end]: [DVec3; 2], place: DVec3) -> f64 {
    square.on_screen(start).cross(square.on_screen(end)).dot(place)
}

impl Face {
    /// The face, unless it passes the square by, or is cut away or masked out there.
    fn in_square(square: &Square, object: &Object, number: u32, corners: ArrayVec<Corner, 4>) -> Option<Self> {
        let positions: ArrayVec<DVec3, 4> = corners.iter().map(|corner| corner.position).collect();
        let rounding = corners.iter().map(|corner| corner.rounding).fold(0.0, f64::max);
        if !square.may_reach(Bounds::of(positions.iter().copied()), rounding) {
            return None;
        }
        let outline = square.frustum(rounding).clip(&positions);
        let triangle = [positions[0], positions[1], positions[2]];
        let normal = normal_of(triangle).try_normalize().filter(|_| !outline.is_empty())?;
        let distances = Interval::of(outline.iter().map(|point| point.z)).widened(square.margin(rounding).z);
        let plane_distances = square.plane_distances(normal, outline[0], rounding);
        let whole = Interval::of(positions.iter().map(|position| position.z));
        let reach = whole.widened(MOST_EXTRAPOLATION * (whole.far - whole.near));
        let mut patch = Patch::kept(square, number, distances, plane_distances.intersection(reach))?;

        match object.cover(number, outline.iter().map(|&point| barycentrics(triangle, point))) {
            Cover::Hole => return None,
            Cover::Mixed => patch.is_cut = true,
            Cover::Solid => {}
        }
        Some(Self { patch, corners, is_repeat: false })
    }

    fn covers_probe(&self, square: &Square) -> bool {
        let is_to_the_left = |(start, end): (Corner, Corner)| turn(square, [start.position, end.position], PROBE) > 0.0;
        let lefts = edges(&self.corners).filter(|&edge| is_to_the_left(edge)).count();
        lefts == 0 || lefts == self.corners.len()
    }
}

fn normal_of([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// The weights of a triangle's corners at a point of its plane.
fn barycentrics([a, b, c]: [DVec3; 3], point: DVec3) -> [f64; 3] {
    let whole = normal_of([a, b, c]);
    let axis = whole.abs().max_position();
    [[point, b, c], [a, point, c], [a, b, point]].map(|part| normal_of(part)[axis] / whole[axis])
}

impl Placement {
    fn new(square: &Square, object: &Object) -> Self {
        let world_from_object = object.world_from_object();
        let pivot = object.pivot();
        Self {
            pixel_from_object: square.pixel_from(world_from_object),
            world_from_object,
            pivot,
            pivot_distance: world_from_object.transform_point3(pivot).distance(square.view.eye()),
        }
    }

    fn corner(&self, corner: DVec3) -> Corner {
        Corner {
            position: self.pixel_from_object.transform_point3(corner),
            rounding: self.rounding_within(Bounds::of([corner])),
        }
    }

    /// A renderer adds a vertex's offset from its pivot to the pivot's offset from the eye, and rounds in proportion
    /// to both. So a face is judged by its own corners, and not by what else its mesh holds.
    fn rounding_within(&self, bounds: Bounds) -> f64 {
        let offset = (bounds.max - self.pivot).max(self.pivot - bounds.min);
        ROUNDING * (self.pivot_distance + (self.world_from_object.matrix3.abs() * offset).length())
    }
}
