//! Selection by a box or a lasso drawn on the screen.

use std::cell::Cell;

use glam::{DVec2, DVec3};

use super::options::Query;
use crate::pick::{
    Bounds, Convex, Cull, Error, Object, ObjectId, Piece, Real, View,
    bvh::Bits,
    input,
    polygon::{Side, edges},
};

/// A click with no drag makes a box of this many pixels a side. With no area, rounding would decide what crosses it.
const LEAST_BOX: f64 = 1e-6;
/// For a box, a plane ends this far from its origin, in its own units.
const PLANE_REACH: f64 = 1e9;

/// Which objects a box selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoxMode {
    /// Those that are the pick of some pixel centre in the box.
    #[default]
    Visible,
    /// Those of which any part lies in the box, behind others or not.
    Crossing,
    /// Those that lie wholly in the box.
    Inside,
}

/// The exact test of one object against a box, in a mode other than [`BoxMode::Visible`].
pub(crate) struct BoxTest<'a> {
    query: &'a Query<'a>,
    view: &'a View,
    region: Convex,
    /// What an object must not reach into.
    outsides: Vec<Convex>,
}

impl<'a> BoxTest<'a> {
    pub fn new(query: &'a Query, view: &'a View, [a, b]: [DVec2; 2], mode: BoxMode) -> Self {
        let section = query.scene.section;
        let frustum = view.frustum(a.min(b), a.max(b).max(a.min(b) + LEAST_BOX));
        let outsides = match mode {
            BoxMode::Inside => frustum.outsides().map(|outside| outside.cut(section)).collect(),
            BoxMode::Crossing | BoxMode::Visible => Vec::new(),
        };
        Self { query, view, region: frustum.cut(section), outsides }
    }

    pub fn selects(&self, object: &Object) -> bool {
        self.reaches_into(&self.region, object)
            && !self.outsides.iter().any(|outside| self.reaches_into(outside, object))
    }

    fn reaches_into(&self, region: &Convex, object: &Object) -> bool {
        let region = region.local(&object.world_from_object());
        let touches = |piece: &Piece| match piece {
            Piece::Face(face) => !region.clip(&face.corners).is_empty(),
            Piece::Ball { radius } => region.touches_ball(*radius),
            Piece::Mark(mark) => region.clip_segment(mark.ends).is_some(),
            Piece::Plane => {
                let corners = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].map(|corner| corner * PLANE_REACH);
                !region.clip(&corners).is_empty()
            }
        };
        let is_found = Cell::new(false);
        let may_reach = |bounds: Bounds| !is_found.get() && region.side(bounds) != Side::Outside;
        object.pieces_within(may_reach, |piece| {
            is_found.set(is_found.get() || touches(&piece) && !self.query.is_culled(object, &piece, self.view));
        });
        is_found.get()
    }
}

impl Query<'_> {
    /// The objects in the box between two opposite corners, given in pixels, in the order of insertion.
    ///
    /// The geometry decides, not its bounds; only [`BoxMode::Visible`] sees a mask's holes. What the section
    /// plane cuts away does not count, and background is never selected.
    ///
    /// # Errors
    /// If a corner is not finite.
    pub fn in_box<T: Real>(
        &self,
        view: &View,
        corners: [impl Into<[T; 2]>; 2],
        mode: BoxMode,
    ) -> Result<Vec<ObjectId>, Error> {
        let [a, b] = corners.map(input::pixel);
        if !(a.is_finite() && b.is_finite()) {
            return Err(Error::NotFinite("box"));
        }
        if mode == BoxMode::Visible {
            return Ok(self.visible_within(view, a.min(b), a.max(b), |_, row| row.fill(true)));
        }
        let test = BoxTest::new(self, view, [a, b], mode);
        let mut selected = Vec::new();
        let mut doubtful: Vec<usize> = self.scene.endless().collect();
        self.scene.near_region(&test.region, |index, side| {
            // An object whose bounds lie in the box needs no test, unless it may show nothing but backs.
            let is_sure = side == Side::Inside && self.cull == Cull::None;
            if is_sure { selected.push(index) } else { doubtful.push(index) }
        });
        doubtful.retain(|&index| self.scene.at(index).is_some_and(|(_, object)| test.selects(object)));
        Ok(self.selectable_in_order(selected.into_iter().chain(doubtful)))
    }

    /// The objects that are the pick of some pixel centre within a closed outline, in the order of insertion.
    ///
    /// The outline may be concave. Where it crosses itself, the even-odd rule holds. Background is never selected.
    ///
    /// # Errors
    /// If a point is not finite.
    pub fn in_lasso<T: Real>(&self, view: &View, outline: &[impl Into<[T; 2]> + Copy]) -> Result<Vec<ObjectId>, Error> {
        let outline: Vec<DVec2> = outline.iter().copied().map(input::pixel).collect();
        if !outline.iter().all(|point| point.is_finite()) {
            return Err(Error::NotFinite("lasso"));
        }
        let low = outline.iter().copied().fold(DVec2::INFINITY, DVec2::min);
        let high = outline.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max);
        Ok(self.visible_within(view, low, high, |first, row| mark_within_outline(&outline, first, row)))
    }

    /// `mark` is given the first centre of each row between `low` and `high`, and marks the pixels that count.
    fn visible_within(&self, view: &View, low: DVec2, high: DVec2, mark: impl Fn(DVec2, &mut [bool])) -> Vec<ObjectId> {
        let corner = (low - 0.5).ceil().max(DVec2::ZERO);
        let size = (high + 0.5).floor().min(view.extent()) - corner;
        if size.min_element() < 1.0 {
            return Vec::new();
        }
        let size = size.as_usizevec2();
        let image = self.image_of(view, size, |pixel| corner + pixel.as_uvec2().as_dvec2() + 0.5);
        let mut marks = vec![false; size.x];
        let mut seen = Vec::new();
        for y in 0..size.y {
            mark(corner + DVec2::new(0.5, y as f64 + 0.5), &mut marks);
            seen.extend((0..size.x).filter(|&x| marks[x]).filter_map(|x| image.object_at(y * size.x + x)));
        }
        self.selectable_in_order(seen)
    }

    /// The ids of those of some objects that are accepted and are no background, each once, in the order of insertion.
    fn selectable_in_order(&self, indices: impl IntoIterator<Item = usize>) -> Vec<ObjectId> {
        // Bits put the indices in order faster than a sort does, and that is nearly always the ids' order too.
        const WORD: usize = u64::BITS as usize;
        let mut words = vec![0_u64; self.scene.slots.len().div_ceil(WORD)];
        for index in indices {
            words[index / WORD] |= 1 << (index % WORD);
        }
        for index in self.scene.background() {
            words[index / WORD] &= !(1 << (index % WORD));
        }
        let indices =
            words.into_iter().enumerate().flat_map(|(word, bits)| Bits(bits).map(move |bit| WORD * word + bit));
        let mut ids: Vec<ObjectId> = indices.filter_map(|index| self.accepted(index)).map(|(id, _)| id).collect();
        ids.sort_unstable();
        ids
    }
}

/// Marks the pixels of a row that lie within an outline. `first` is the centre of the row's first pixel.
fn mark_within_outline(outline: &[DVec2], first: DVec2, row: &mut [bool]) {
    // Each place where the outline crosses the row flips all that lies to its right.
    row.fill(false);
    for (a, b) in edges(outline).filter(|(a, b)| (a.y > first.y) != (b.y > first.y)) {
        let x = a.x + (first.y - a.y) / (b.y - a.y) * (b.x - a.x);
        if let Some(flip) = row.get_mut((x - first.x).ceil() as usize) {
            *flip ^= true;
        }
    }
    for x in 1..row.len() {
        row[x] ^= row[x - 1];
    }
}
