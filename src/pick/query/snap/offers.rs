//! The curves of a piece that may be edges: its sides, its cut, and where it meets other objects.

use super::{
    patch::{Patch, Segment},
    round::{Ball, Ring},
    seams::Seams,
    survey::{Among, Kept, Survey, size_of_bounds},
};
use crate::pick::{ObjectId, query::nearest_first::PlacedPiece};

/// Opening a face is about as much work as looking at this many.
const WORK_OF_OPENING: usize = 12;
/// Pieces within this share of each other's size count as equally large.
const SIZE_MARGIN: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(super) enum Curve {
    Side(Segment),
    /// Where two faces pass through each other.
    Meeting(Segment),
    /// A long stretch of the line in which a plane is cut or meets another.
    Endless(Segment),
    Mark(Segment),
    /// Only an arc of it may lie on the surfaces.
    Ring(Ring),
}

#[derive(Clone, Copy)]
pub(super) struct Offer {
    /// The piece's object, and the one that it meets or else itself again.
    pub objects: [ObjectId; 2],
    pub curve: Curve,
}

/// What comes of opening a piece.
#[derive(Default)]
pub(super) struct Opened {
    pub offers: Vec<Offer>,
    /// The pieces of other objects that it may meet.
    pub neighbours: Vec<Kept>,
}

/// Sides that `seams` has had before are not offered again.
pub(super) fn open(survey: &Survey, seams: &mut Seams, placed: &PlacedPiece) -> Opened {
    let Some(kept) = survey.kept(placed) else { return Opened::default() };
    let own = |curve: Curve| Offer { objects: [placed.id; 2], curve };
    let mut offers = Vec::new();
    match &kept {
        &Kept::Mark(ends) => return Opened { offers: vec![own(Curve::Mark(ends))], neighbours: Vec::new() },
        Kept::Patch(patch) if patch.is_endless => offers.extend(patch.sides().map(Curve::Endless).map(own)),
        Kept::Patch(patch) => {
            offers.extend(patch.sides().filter(|&side| seams.add(patch, side)).map(Curve::Side).map(own));
        }
        Kept::Ball(ball) => offers.extend(cut_of(survey, ball).map(Curve::Ring).map(own)),
    }
    survey.add_work(WORK_OF_OPENING);
    let neighbours = larger_neighbours(survey, placed, &kept);
    offers.extend(neighbours.iter().filter_map(|neighbour| meeting(&kept, neighbour)));
    Opened { offers, neighbours }
}

fn cut_of(survey: &Survey, ball: &Ball) -> Option<Ring> {
    let plane = survey.section?;
    let normal = plane.truncate();
    ball.ring_in(ball.centre - normal * plane.dot(ball.centre.extend(1.0)), normal)
}

/// Both pieces of a meeting are opened before it has its turn, so it is left to the smaller. That way a floor need not
/// look at all the faces that stand on it.
fn larger_neighbours(survey: &Survey, placed: &PlacedPiece, kept: &Kept) -> Vec<Kept> {
    let bounds = if let Kept::Patch(patch) = kept { patch.bounds } else { placed.object.loose_bounds() };
    let least_size = size_of_bounds(bounds) * (1.0 - SIZE_MARGIN);
    let mut neighbours = Vec::new();
    survey.pieces_at(bounds, least_size, Among::AllBut(placed.id), |other| {
        if !survey.query.is_culled(other.object, &other.piece, survey.view) {
            neighbours.extend(survey.kept(&other));
        }
    });
    neighbours
}

fn meeting(piece: &Kept, other: &Kept) -> Option<Offer> {
    let ring = |ball: &Ball, patch: &Patch| ball.ring_in(patch.corners[0], patch.normal).map(Curve::Ring);
    let (objects, curve) = match (piece, other) {
        (Kept::Patch(a), Kept::Patch(b)) if a.is_endless && b.is_endless => {
            ([a.object, b.object], Curve::Endless(a.meeting(b)?))
        }
        (Kept::Patch(a), Kept::Patch(b)) => ([a.object, b.object], Curve::Meeting(a.meeting(b)?)),
        (Kept::Patch(patch), Kept::Ball(ball)) => ([patch.object, ball.object], ring(ball, patch)?),
        (Kept::Ball(ball), Kept::Patch(patch)) => ([ball.object, patch.object], ring(ball, patch)?),
        (Kept::Ball(a), Kept::Ball(b)) => ([a.object, b.object], Curve::Ring(a.meeting(b)?)),
        (Kept::Mark(_), _) | (_, Kept::Mark(_)) => return None,
    };
    Some(Offer { objects, curve })
}
