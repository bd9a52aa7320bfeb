//! A mesh's triangles around a hit. Neighbours are found by position in the mesh's tree, so it need not be welded.

use std::collections::{HashMap, VecDeque};

use glam::{DAffine3, DVec3};

use crate::pick::{Bounds, Hit, Object, Piece, geometry::Mesh, matrix::most_stretch};

/// An eighth of a turn with room for rounding. Facets that differ by more meet at an edge of the part.
pub(super) const MOST_TURN: f64 = 46_f64.to_radians();
/// How far a vertex may be from where it belongs, as a share of its coordinates: a few roundings to f32.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;
/// All the searches around one hit together open at most this many branches of the tree.
const MOST_BRANCHES: usize = 50_000;

/// A triangle in world units, relative to the hit.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub number: usize,
    pub corners: [DVec3; 3],
}

impl Facet {
    /// The ends of the edge that starts at a corner, and then the opposite corner.
    pub fn turned_to(&self, edge: usize) -> [DVec3; 3] {
        [0, 1, 2].map(|step| self.corners[(edge + step) % 3])
    }

    pub fn edge(&self, edge: usize) -> DVec3 {
        let [start, end, _] = self.turned_to(edge);
        end - start
    }
}

pub(super) struct Surface<'a> {
    object: &'a Object,
    mesh: &'a Mesh,
    hit_from_object: DAffine3,
    /// The triangle that was hit.
    pub start: Facet,
    /// How far rounding may have moved a vertex, in world units.
    pub rounding: f64,
    own_rounding: f64,
    /// By triangle and edge.
    neighbours: HashMap<(usize, usize), Option<Facet>>,
    branches_left: usize,
}

impl<'a> Surface<'a> {
    pub fn around(object: &'a Object, hit: &Hit) -> Option<Self> {
        let mesh = object.regular_mesh()?;
        let number = hit.triangle().filter(|&triangle| triangle < mesh.triangles.len())?;
        let world_from_object = object.world_from_object();
        let hit_from_object = DAffine3 { translation: world_from_object.translation - hit.point, ..world_from_object };
        let own_rounding = ROUNDING * rounded_reach(mesh, number);
        Some(Self {
            object,
            mesh,
            hit_from_object,
            start: facet(mesh, &hit_from_object, number),
            rounding: own_rounding * most_stretch(&world_from_object.matrix3),
            own_rounding,
            neighbours: HashMap::new(),
            branches_left: MOST_BRANCHES,
        })
    }

    /// The triangle that carries the surface on smoothly across an edge, however it is wound.
    pub fn across(&mut self, facet: &Facet, edge: usize) -> Option<Facet> {
        if let Some(&known) = self.neighbours.get(&(facet.number, edge)) {
            return known;
        }
        let [start, end, behind] = facet.turned_to(edge);
        let normal = (end - start).cross(behind - start);
        let turn_to = |other: &Facet| {
            let from_ends = |corner: &DVec3| corner.distance(start).min(corner.distance(end));
            let ahead = other.corners.into_iter().max_by(|a, b| from_ends(a).total_cmp(&from_ends(b)));
            ahead.map_or(f64::NAN, |ahead| angle_between(normal, (ahead - start).cross(end - start)))
        };
        let others = self.sharing(facet, &[edge, (edge + 1) % 3]).into_iter().map(|other| (turn_to(&other), other));
        let smoothest = others.filter(|&(turn, _)| turn <= MOST_TURN).min_by(|a, b| a.0.total_cmp(&b.0));
        let neighbour = smoothest.map(|(_, other)| other);
        self.neighbours.insert((facet.number, edge), neighbour);
        neighbour
    }

    /// The other triangles that have all of some corners of one.
    pub fn sharing(&mut self, of: &Facet, corners: &[usize]) -> Vec<Facet> {
        let own = self.mesh.corners(of.number);
        let points = || corners.iter().map(|&corner| own[corner]);
        let slack = DVec3::splat(self.own_rounding);
        let mut found = Vec::new();
        let is_wanted = |bounds: Bounds| {
            let widened = Bounds { min: bounds.min - slack, max: bounds.max + slack };
            let is_wanted = self.branches_left > 0 && points().all(|point| widened.contains(point));
            self.branches_left -= usize::from(is_wanted);
            is_wanted
        };
        self.object.pieces_within(is_wanted, |piece| {
            if let Piece::Face(face) = piece
                && face.number as usize != of.number
                && points().all(|point| face.corners.iter().any(|corner| corner.abs_diff_eq(point, self.own_rounding)))
            {
                found.push(facet(self.mesh, &self.hit_from_object, face.number as usize));
            }
        });
        found
    }

    /// Up to `most` triangles that join the start smoothly, in the order of the edges crossed to reach them.
    pub fn patch(&mut self, most: usize) -> Vec<Facet> {
        let mut patch = vec![self.start];
        let mut pending = VecDeque::from([self.start]);
        while let Some(facet) = pending.pop_front() {
            for edge in 0..3 {
                if patch.len() < most
                    && let Some(next) = self.across(&facet, edge)
                    && patch.iter().all(|known| known.number != next.number)
                {
                    patch.push(next);
                    pending.push_back(next);
                }
            }
        }
        patch
    }
}

/// Unlike an arc cosine, this is precise for small angles. It is NaN if either vector is zero.
pub(super) fn angle_between(a: DVec3, b: DVec3) -> f64 {
    let [a, b] = [a, b].map(DVec3::normalize);
    a.cross(b).length().atan2(a.dot(b))
}

fn facet(mesh: &Mesh, hit_from_object: &DAffine3, number: usize) -> Facet {
    Facet { number, corners: mesh.corners(number).map(|corner| hit_from_object.transform_point3(corner)) }
}

/// The largest coordinate of a triangle as it was rounded: in a file of f32, or else where it is stored.
fn rounded_reach(mesh: &Mesh, triangle: usize) -> f64 {
    let corners = mesh.corners(triangle);
    let is_f32 = corners.iter().all(|&corner| corner.as_vec3().as_dvec3() == corner);
    let pivot = if is_f32 { DVec3::ZERO } else { mesh.islands()[mesh.island_of(triangle)].pivot };
    Bounds::of(corners).moved(-pivot).reach()
}
