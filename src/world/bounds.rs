//! How far a world reaches, and which part of it a first view shows.

use glam::DVec3;
use rayon::prelude::*;

use super::document::World;
use crate::pick::{Bounds, Marks, Object};

/// A scene is cut into this many slices to look for a void. One slice is about one pixel of a view of it all.
const SLICES: usize = 1000;
/// A view in which no more slices than this hold anything shows only specks.
const MOST_SLICES_OF_SPECKS: usize = 10;
/// A solid counts as much as the mesh of a box.
const TRIANGLES_OF_SOLID: usize = 12;

impl World {
    /// The tight bounds of all the objects that have bounds, hidden ones too.
    pub fn bounds(&self) -> Bounds {
        let objects = || (0..self.items.len()).into_par_iter().map(|index| self.object(index));
        // Measuring a mesh visits every vertex. An object that lies among points of the others need not be measured.
        let inner = objects().map(one_point_of).reduce(|| Bounds::EMPTY, Bounds::union);
        let outer_objects = objects().filter(|object| object.loose_bounds().union(inner) != inner);
        outer_objects.map(Object::tight_bounds).reduce(|| inner, Bounds::union)
    }

    /// What a first view should show: everything visible, unless nearly all of that is a void. Then it is the main
    /// cluster, such as a survey without its marker at the origin.
    pub fn framing_bounds(&self) -> Bounds {
        let visible = (0..self.items.len()).filter(|&index| !self.scene.is_hidden(index));
        let all = || with_room_for_a_point(self.scene.bounds_of_objects(), self.scene.has_marks());
        main_cluster(visible.map(|index| self.object(index))).unwrap_or_else(all)
    }

    /// The same for one object, whose mesh may hold both the survey and the marker.
    pub fn framing_bounds_of(&self, index: usize) -> Bounds {
        let object = self.object(index);
        let all = || with_room_for_a_point(object.loose_bounds(), object.shape().as_marks().is_some());
        main_cluster([object].into_iter()).unwrap_or_else(all)
    }
}

/// A lone point has no size but what rounding gives its bounds, so it is shown with a unit of room on each side.
fn with_room_for_a_point(bounds: Bounds, has_marks: bool) -> Bounds {
    let is_point =
        has_marks && !bounds.is_empty() && bounds.half().max_element() <= bounds.reach() * f64::from(f32::EPSILON);
    if is_point { Bounds::around(bounds.centre(), DVec3::ONE.max(bounds.half())) } else { bounds }
}

/// Bounds around one point within an object's tight bounds: a vertex, or the centre of a solid.
fn one_point_of(object: &Object) -> Bounds {
    if object.is_endless() {
        return Bounds::EMPTY;
    }
    let shape = object.shape();
    let of_marks = shape.as_marks().and_then(|marks| marks.ends().next());
    let point = shape.triangles().next().map(|corners| corners[0].into()).or(of_marks).unwrap_or(DVec3::ZERO);
    Bounds::of([object.world_from_object().transform_point3(point)])
}

/// Geometry that lies together: an object, or one island of a mesh.
struct Piece {
    bounds: Bounds,
    /// How much of the scene's content it is. Both its size and its detail count, since a marker may have either.
    weight: f64,
}

impl Piece {
    fn new(bounds: Bounds, triangles: usize) -> Self {
        Self { bounds, weight: triangles as f64 * bounds.half().length_squared() }
    }
}

/// The bounds of the cluster that holds most of the content, if a view of all `objects` would show only specks.
pub(super) fn main_cluster<'a>(objects: impl Iterator<Item = &'a Object>) -> Option<Bounds> {
    let mut pieces = Vec::new();
    for object in objects {
        add_pieces(object, &mut pieces);
    }
    pieces.retain(|piece| !piece.bounds.is_empty());

    let mut cluster = None;
    // A cluster may itself be specks in a void, if there are markers at several distances.
    while keep_heaviest_speck(&mut pieces) {
        cluster = Some(bounds_of(&pieces));
    }
    cluster
}

fn add_pieces(object: &Object, pieces: &mut Vec<Piece>) {
    let shape = object.shape();
    if let Some(marks) = shape.as_marks() {
        return add_pieces_of_marks(object, marks, pieces);
    }
    let Some(mesh) = shape.as_mesh() else {
        return pieces.push(Piece::new(object.loose_bounds(), TRIANGLES_OF_SOLID));
    };
    for island in mesh.islands().iter().filter(|island| !island.bounds().is_empty()) {
        pieces.push(Piece::new(island.bounds().transformed(&object.world_from_object()), island.triangle_count));
    }
}

/// Scans have stray points, often at the origin. Where those lie far off, the rest is a piece by itself.
fn add_pieces_of_marks(object: &Object, marks: &Marks, pieces: &mut Vec<Piece>) {
    /// So large a share on each side may be strays.
    const STRAYS: f64 = 0.02;
    let whole = object.loose_bounds();
    let [min, max] = [STRAYS, 1.0 - STRAYS].map(|share| marks.quantile(share));
    let core = Bounds { min, max }.transformed(&object.world_from_object());
    let is_speck = core.half().length() * (SLICES as f64) < whole.half().length() * MOST_SLICES_OF_SPECKS as f64 / 2.0;
    if is_speck && min != max {
        pieces.push(Piece::new(core, marks.len()));
        pieces.extend([whole.min, whole.max].map(|stray| Piece::new(Bounds::of([stray]), 0)));
    } else {
        pieces.push(Piece::new(whole, marks.len()));
    }
}

fn bounds_of(pieces: &[Piece]) -> Bounds {
    pieces.iter().map(|piece| piece.bounds).fold(Bounds::EMPTY, Bounds::union)
}

/// If the pieces are only specks along their longest axis, and one speck outweighs all the others together, this
/// drops the others and returns true. A speck is a run of slices that all hold something.
fn keep_heaviest_speck(pieces: &mut Vec<Piece>) -> bool {
    let whole = bounds_of(pieces);
    let axis = whole.half().max_position();
    let slice_at = |point: DVec3| {
        let share = (point - whole.min)[axis] / (whole.max - whole.min)[axis];
        ((share * SLICES as f64) as usize).min(SLICES - 1)
    };

    let mut is_filled = [false; SLICES];
    let mut weights = [0.0; SLICES];
    for piece in pieces.iter() {
        is_filled[slice_at(piece.bounds.min)..=slice_at(piece.bounds.max)].fill(true);
        weights[slice_at(piece.bounds.min)] += piece.weight;
    }
    let filled = Vec::from_iter((0..SLICES).filter(|&slice| is_filled[slice]));
    let specks = Vec::from_iter(filled.chunk_by(|slice, next| slice + 1 == *next));
    if filled.len() > MOST_SLICES_OF_SPECKS || specks.len() < 2 {
        return false;
    }

    let weight_of = |slices: &[usize]| slices.iter().map(|&slice| weights[slice]).sum::<f64>();
    let Some(heaviest) = specks.iter().find(|speck| weight_of(speck) > weight_of(&filled) / 2.0) else { return false };
    pieces.retain(|piece| heaviest.contains(&slice_at(piece.bounds.min)));
    true
}
