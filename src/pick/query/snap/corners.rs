//! The search for the nearest corner.

use glam::{DVec2, DVec3};

use super::{
    answer::{Snap, SnapKind},
    creases::is_corner,
    offers::{Curve, Offer, Opened, open},
    patch::Segment,
    seams::Seams,
    sight::is_seen,
    survey::{Kept, Survey},
};
use crate::pick::{
    ObjectId, Piece,
    polygon::{PositionKey, position_key, position_of},
    query::{
        cursor::{Cursor, Goal},
        nearest_first::PlacedPiece,
    },
};

pub(super) fn nearest_corner(cursor: &mut Cursor) -> Option<Snap> {
    cursor.find(Corners { survey: Survey::new(cursor), seams: Seams::default(), last_tried: None })
}

/// A world-space point that may be a corner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    object: ObjectId,
    position: PositionKey,
    source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// A point or the end of a segment, which always counts.
    Mark,
    Vertex,
    Meeting,
}

struct Corners<'a> {
    survey: Survey<'a>,
    seams: Seams,
    /// The sides around a vertex all offer it, and those offers come out one after the other.
    last_tried: Option<Candidate>,
}

impl<'a> Goal<'a> for Corners<'a> {
    type Candidate = Candidate;
    type Answer = Snap;

    fn candidates(&mut self, cursor: &Cursor, placed: &PlacedPiece<'a>, add: &mut dyn FnMut(DVec2, Candidate)) {
        let mut add_point = |point: DVec3, source: Source| {
            if cursor.uncut_region.contains(point) {
                add(cursor.pixel(point), Candidate { object: placed.id, position: position_key(point), source });
            }
        };
        let Opened { offers, neighbours } = open(&self.survey, &mut self.seams, placed);
        for Offer { curve, .. } in &offers {
            match curve {
                Curve::Mark(ends) => ends.iter().for_each(|&end| add_point(end, Source::Mark)),
                Curve::Side(ends) => ends.iter().for_each(|&end| add_point(end, Source::Vertex)),
                Curve::Meeting(ends) => ends.iter().for_each(|&end| add_point(end, Source::Meeting)),
                Curve::Endless(_) | Curve::Ring(_) => {}
            }
        }
        if !neighbours.is_empty() {
            self.piercings(placed, &offers, &neighbours, &mut |point| add_point(point, Source::Meeting));
        }
    }

    fn test(&mut self, cursor: &mut Cursor, candidate: Candidate) -> Option<Snap> {
        let Candidate { object, position, source } = candidate;
        let point = position_of(position);
        let is_flat = source == Source::Vertex && self.seams.is_flat_around(object, point);
        if is_flat || self.last_tried.replace(candidate) == Some(candidate) {
            return None;
        }
        let is_taken = is_seen(cursor, object, point) && (source == Source::Mark || is_corner(&self.survey, point));
        // A look that ran out of work has missed faces.
        (is_taken && !self.is_spent()).then(|| Snap::new(SnapKind::Vertex, object, point))
    }

    fn is_spent(&self) -> bool {
        self.survey.is_spent()
    }
}

impl Corners<'_> {
    /// The corners that are no end of an offer: where a side passes through a ball, and where three objects meet.
    fn piercings(&self, placed: &PlacedPiece, offers: &[Offer], neighbours: &[Kept], each: &mut dyn FnMut(DVec3)) {
        if let Piece::Ball { .. } = placed.piece
            && let Some(ball) = self.survey.kept(placed)
        {
            for neighbour in neighbours {
                if let Kept::Patch(patch) = neighbour {
                    patch.sides().for_each(|side| pierce(&ball, side, each));
                }
            }
        }
        for offer in offers {
            if self.is_spent() {
                return;
            }
            self.survey.add_work(neighbours.len());
            for neighbour in neighbours {
                match (offer.curve, neighbour) {
                    (Curve::Meeting(_), Kept::Patch(patch)) if offer.objects.contains(&patch.object) => {}
                    (Curve::Meeting(ends), _) | (Curve::Side(ends), Kept::Ball(_)) => pierce(neighbour, ends, each),
                    _ => {}
                }
            }
        }
    }
}

fn pierce(piece: &Kept, segment: Segment, each: &mut dyn FnMut(DVec3)) {
    match piece {
        Kept::Patch(patch) => patch.piercing(segment).into_iter().for_each(each),
        Kept::Ball(ball) => ball.piercings(segment).for_each(each),
        Kept::Mark(_) => {}
    }
}
