//! The search along edges, from the point that is drawn nearest to the cursor outwards.

use glam::{DVec2, DVec3};

use super::{
    answer::{Snap, SnapKind},
    creases::creases_at,
    offers::{Curve, Offer, open},
    seams::Seams,
    sight::is_seen,
    survey::{Among, MOST_WORK, Survey},
    whole::{WholeEdge, whole_edge},
};
use crate::pick::{
    ObjectId, Piece, Primitive,
    polygon::{PositionKey, position_key, position_of},
    query::{
        cursor::{Cursor, Goal},
        nearest_first::PlacedPiece,
    },
};

/// A ring is divided into arcs of this share of the cursor's radius.
const ARC_SHARE: f64 = 1.0 / 16.0;

pub(super) fn nearest_on_edge(cursor: &mut Cursor) -> Option<Snap> {
    search_edges(cursor, Effort::FULL, |cursor, survey, offer, point| {
        let object = offer.objects[0];
        let is_on_edge = || match offer.curve {
            Curve::Mark(_) => true,
            _ => !creases_at(survey, point, Among::Pair(offer.objects)).is_empty() && !survey.is_spent(),
        };
        (is_seen(cursor, object, point) && is_on_edge()).then(|| Snap::new(SnapKind::Edge, object, point))
    })
}

pub(super) fn nearest_whole_edge(cursor: &mut Cursor) -> Option<(ObjectId, WholeEdge)> {
    search_edges(cursor, Effort::FULL, |cursor, survey, offer, point| {
        let object = offer.objects[0];
        if is_seen(cursor, object, point) { Some((object, whole_edge(survey, offer, point)?)) } else { None }
    })
}

/// How thorough a search is.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many points of a straight offer are visited. The nearest is the first.
    pub most_points: usize,
    /// No further point is visited after this much of the survey's work.
    pub most_work: usize,
}

impl Effort {
    pub const FULL: Self = Self { most_points: usize::MAX, most_work: MOST_WORK };
}

/// Visits points of the curves that may be edges, nearest first, until `visit` gives an answer or the effort is spent.
pub(super) fn search_edges<T>(
    cursor: &mut Cursor,
    effort: Effort,
    visit: impl FnMut(&mut Cursor, &Survey, &Offer, DVec3) -> Option<T>,
) -> Option<T> {
    cursor.find(Edges { survey: Survey::new(cursor), seams: Seams::default(), offers: Vec::new(), effort, visit })
}

struct Edges<'a, F> {
    survey: Survey<'a>,
    seams: Seams,
    offers: Vec<Offer>,
    effort: Effort,
    visit: F,
}

/// A world-space point of an offer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    object: ObjectId,
    position: PositionKey,
    /// A place in [`Edges::offers`].
    offer: usize,
}

impl<'a, T, F: FnMut(&mut Cursor, &Survey, &Offer, DVec3) -> Option<T>> Goal<'a> for Edges<'a, F> {
    type Candidate = Candidate;
    type Answer = T;

    fn candidates(&mut self, cursor: &Cursor, placed: &PlacedPiece<'a>, add: &mut dyn FnMut(DVec2, Candidate)) {
        if matches!(placed.piece, Piece::Mark(mark) if mark.primitive == Primitive::Point) {
            return self.survey.add_work(1);
        }
        for offer in open(&self.survey, &mut self.seams, placed).offers {
            let add_point = |point: DVec3| {
                self.survey.add_work(1);
                let position = position_key(point);
                add(cursor.pixel(point), Candidate { object: placed.id, position, offer: self.offers.len() });
            };
            match offer.curve {
                Curve::Ring(ring) => ring.points_around(cursor, ARC_SHARE * cursor.radius, add_point),
                Curve::Side(ends) | Curve::Meeting(ends) | Curve::Endless(ends) | Curve::Mark(ends) => {
                    let seen = cursor.uncut_region.clip_segment(ends).filter(|_| ends[0] != ends[1]);
                    let Some([start, end]) = seen else { continue };
                    cursor.points_along(start, end).take(self.effort.most_points).for_each(add_point);
                }
            }
            self.offers.push(offer);
        }
    }

    fn test(&mut self, cursor: &mut Cursor, candidate: Candidate) -> Option<T> {
        let offer = &self.offers[candidate.offer];
        if matches!(offer.curve, Curve::Side(side) if self.seams.is_flat(candidate.object, side)) {
            return None;
        }
        (self.visit)(cursor, &self.survey, offer, position_of(candidate.position))
    }

    fn is_spent(&self) -> bool {
        self.survey.work() > self.effort.most_work
    }
}
