//! The sheets of the shapes that are made of flat faces: meshes and boxes.

use std::{
    collections::{BTreeMap, HashSet},
    f64::consts::SQRT_2,
};

use arrayvec::ArrayVec;
use glam::{DAffine3, DVec3};

use super::{
    sheet::{Patch, Sheet},
    square::Square,
};
use crate::{
    pick::{Bounds, Cover, Face, Geometry, Object, Piece, barycentrics, edges, position_key},
    verify::{interval::Interval, tolerance::HALF_SQUARE},
};

/// The ray of the square along which crossings are counted, as a homogeneous place on the screen. Any ray would do.
/// This one is off the centre by an irrational share, so that it meets no vertex of a regular grid.
const PROBE: DVec3 = DVec3::new(HALF_SQUARE / std::f64::consts::PI, HALF_SQUARE / std::f64::consts::E, 1.0);

/// How many times its own range of distances a face may be drawn beyond that range. A rasteriser that interpolates
/// from unsnapped corners overshoots by its snapping over the face's width, so this allows for a face of 1/1024 pixel.
/// Without a limit, a face that is exactly edge on would be a witness to anything.
const MOST_EXTRAPOLATION: f64 = 64.0;

/// A face that passes through the square.
pub(super) struct SeenFace {
    patch: Patch,
    corners: ArrayVec<Corner, 4>,
    /// Whether an earlier face has the same corners.
    is_repeat: bool,
    /// Whether it is seen from behind and culled, but is so thin that rounding may turn it over.
    is_culled: bool,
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

/// Takes an object's faces into the pixel's space.
pub(super) struct Placement<'a> {
    square: &'a Square<'a>,
    object: &'a Object,
    pixel_from_object: DAffine3,
    world_from_object: DAffine3,
}

/// The faces of one sheet, and the edges between them.
#[derive(Default)]
struct Joined<'a> {
    faces: Vec<&'a SeenFace>,
    edges: Vec<&'a Edge>,
}

pub(super) fn sheets(square: &Square, mut faces: Vec<SeenFace>) -> Vec<Sheet> {
    // A culled face that may be turned over is a witness, but is no part of any cover.
    let culled: Vec<Patch> = faces.extract_if(.., |face| face.is_culled).map(|face| face.patch).collect();
    mark_repeats(&mut faces);
    let edges = edges_in_square(square, &faces);
    let sheet_of = join(faces.len(), &edges);

    let mut groups = BTreeMap::<usize, Joined>::new();
    for (face, &sheet) in faces.iter().zip(&sheet_of) {
        groups.entry(sheet).or_default().faces.push(face);
    }
    for edge in &edges {
        groups.entry(sheet_of[edge.faces[0]]).or_default().edges.push(edge);
    }
    let sheet = |Joined { faces, edges }| {
        Sheet::new(faces.iter().map(|face| face.patch).collect(), may_end(square, &faces, &edges))
    };
    groups.into_values().map(sheet).chain([Sheet::new(culled, true)]).collect()
}

/// Whether some ray of the square may pass by a sheet.
///
/// A sheet that covers one ray of the square covers them all, unless it has an edge there with all its faces to one
/// side. That is an open edge or a silhouette.
///
/// Across a silhouette the number of crossings changes by two, so an odd number never falls to zero.
fn may_end(square: &Square, faces: &[&SeenFace], edges: &[&Edge]) -> bool {
    let has_one_sided_edge = edges.iter().any(|edge| edge.left == 0 || edge.right == 0);
    let has_open_edge = edges.iter().any(|edge| edge.distinct % 2 == 1);
    let crossings = faces.iter().filter(|face| !face.is_repeat && face.covers_probe(square)).count();
    crossings == 0 || has_one_sided_edge && (has_open_edge || crossings % 2 == 0)
}

fn mark_repeats(faces: &mut [SeenFace]) {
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
fn edges_in_square(square: &Square, faces: &[SeenFace]) -> Vec<Edge> {
    let mut found = BTreeMap::<_, Edge>::new();
    for (index, face) in faces.iter().enumerate() {
        for (side, (start, end)) in edges(&face.corners).enumerate() {
            let mut ends = [start.position, end.position];
            ends.sort_unstable_by_key(|&end| position_key(end));
            if square.frustum(start.rounding.max(end.rounding)).clip_segment(ends).is_none() {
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

impl SeenFace {
    fn covers_probe(&self, square: &Square) -> bool {
        let is_to_the_left = |(start, end): (Corner, Corner)| turn(square, [start.position, end.position], PROBE) > 0.0;
        let lefts = edges(&self.corners).filter(|&edge| is_to_the_left(edge)).count();
        lefts == 0 || lefts == self.corners.len()
    }
}

impl<'a> Placement<'a> {
    pub fn new(square: &'a Square, object: &'a Object) -> Self {
        let world_from_object = object.world_from_object();
        Self { square, object, pixel_from_object: square.pixel_from(world_from_object), world_from_object }
    }

    /// Whether a face within these bounds, which are in the object's space, may pass through the square.
    pub fn may_reach(&self, bounds: Bounds) -> bool {
        let pivot = self.object.pivot_near(bounds.centre());
        self.square.may_reach(bounds.transformed(&self.pixel_from_object), self.rounding_within(bounds, pivot))
    }

    /// The face, unless it passes the square by, or is cut away, masked out or culled there.
    pub fn in_square(&self, face: &Face) -> Option<SeenFace> {
        let square = self.square;
        let positions: ArrayVec<DVec3, 4> =
            face.corners.iter().map(|&it| self.pixel_from_object.transform_point3(it)).collect();
        let rounding = self.rounding_within(Bounds::of(face.corners.iter().copied()), face.pivot);
        let bounds = Bounds::of(positions.iter().copied());
        if !square.may_reach(bounds, rounding) {
            return None;
        }
        let outline = square.frustum(rounding).clip(&positions);
        let triangle = [positions[0], positions[1], positions[2]];
        let normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).try_normalize()?;

        let whole = Interval { near: bounds.min.z, far: bounds.max.z };
        let drawable = whole.widened(MOST_EXTRAPOLATION * (whole.far - whole.near));
        let plane_distances = square.plane_distances(normal, *outline.first()?, rounding).intersection(drawable);
        let distances = Interval::of(outline.iter().map(|point| point.z)).widened(square.margin(rounding).z);
        let mut patch = Patch::kept(square, face.number, distances, plane_distances)?;

        let places: Vec<[f64; 3]> = outline.iter().map(|&point| barycentrics(triangle, point)).collect();
        match self.object.shape().0.cover(face.number, &places) {
            Cover::Hole => return None,
            Cover::Mixed => patch.is_cut = true,
            Cover::Solid => {}
        }
        let is_culled = square.query.is_culled(self.object, &Piece::Face(face.clone()), square.view);
        if is_culled && !may_turn_over(square, &positions, rounding) {
            return None;
        }
        let corner = |(&position, &own): (&DVec3, &DVec3)| Corner {
            position,
            rounding: self.rounding_within(Bounds::of([own]), face.pivot),
        };
        Some(SeenFace {
            patch,
            corners: positions.iter().zip(&face.corners).map(corner).collect(),
            is_repeat: false,
            is_culled,
        })
    }

    fn rounding_within(&self, bounds: Bounds, pivot: DVec3) -> f64 {
        self.square.rounding_within(&self.world_from_object, bounds, pivot)
    }
}

/// Whether rounding can turn a face over on the screen. That takes a corner that may be moved across the opposite
/// side, by its own rounding and that of the side.
fn may_turn_over(square: &Square, positions: &[DVec3], rounding: f64) -> bool {
    let places = [0, 1, 2].map(|corner| square.on_screen(positions[corner]));
    let nearest = places.iter().map(|place| place.z.abs()).fold(f64::INFINITY, f64::min);
    let most_move = SQRT_2 * (HALF_SQUARE + square.margin(rounding).truncate().max_element() / nearest);

    let [a, b, c] = places.map(|place| place.truncate() / place.z);
    let longest_side = a.distance(b).max(b.distance(c)).max(c.distance(a));
    let least_height = (b - a).perp_dot(c - a).abs() / longest_side;
    least_height.is_nan() || least_height <= 2.0 * most_move
}
