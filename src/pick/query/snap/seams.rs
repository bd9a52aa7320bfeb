//! A short cut for fine, flat meshes: the sides that two of the faces opened so far share, and do not bend at.
//!
//! A search opens every face at a point before that point has its turn. So most of what divides a flat face can be
//! passed over by a look in a table.

use std::collections::HashMap;

use glam::DVec3;

use super::patch::{LEAST_BEND, Patch, Segment};
use crate::pick::{ObjectId, polygon::PositionKey, position_key};

/// A side by the positions of its ends, since files repeat vertices.
type SideKey = (ObjectId, [PositionKey; 2]);

/// What is known of a side, with the first face that has it.
struct Seam {
    normal: DVec3,
    inwards: DVec3,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// All its faces lie to one side.
    Open,
    Flat,
    Bent,
}

#[derive(Default)]
pub(super) struct Seams {
    seams: HashMap<SideKey, Seam>,
    /// How many sides at each vertex are not known to be flat.
    unsettled: HashMap<(ObjectId, PositionKey), isize>,
}

impl Seams {
    /// Notes a side of a patch, and returns whether it has only now come to be a possible edge.
    pub fn add(&mut self, patch: &Patch, side: Segment) -> bool {
        let inwards = patch.normal.cross(side[1] - side[0]);
        let mut was_possible = false;
        let join = |seam: &mut Seam| {
            was_possible = seam.state != State::Flat;
            if seam.normal.cross(patch.normal).length() > LEAST_BEND {
                seam.state = State::Bent;
            } else if seam.state == State::Open && seam.inwards.dot(inwards) < 0.0 {
                seam.state = State::Flat;
            }
        };
        let first = Seam { normal: patch.normal, inwards, state: State::Open };
        let seam = self.seams.entry(key_of(patch.object, side)).and_modify(join).or_insert(first);
        let change = isize::from(seam.state != State::Flat) - isize::from(was_possible);
        if change != 0 {
            for end in side {
                *self.unsettled.entry((patch.object, position_key(end))).or_default() += change;
            }
        }
        change > 0
    }

    pub fn is_flat(&self, object: ObjectId, side: Segment) -> bool {
        self.seams.get(&key_of(object, side)).is_some_and(|seam| seam.state == State::Flat)
    }

    /// Whether a point is a vertex all of whose sides are flat.
    pub fn is_flat_around(&self, object: ObjectId, point: DVec3) -> bool {
        self.unsettled.get(&(object, position_key(point))) == Some(&0)
    }
}

fn key_of(object: ObjectId, side: Segment) -> SideKey {
    let mut ends = side.map(position_key);
    ends.sort_unstable();
    (object, ends)
}
