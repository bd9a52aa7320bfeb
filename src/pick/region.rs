//! Selection by a box or a lasso drawn on the screen.

use glam::DVec2;

use super::{
    Convex, Error, ObjectId, Real, Scene, View,
    polygon::{Side, edges},
    scene,
};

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

impl Scene {
    /// The objects in the box between two opposite corners, given in pixels, in the order of insertion.
    ///
    /// The geometry decides, not its bounds; only [`BoxMode::Visible`] sees a mask's holes. What the section
    /// plane cuts away does not count, and planes are never selected.
    ///
    /// # Errors
    /// If a corner is not finite.
    pub fn select_box<T: Real>(
        &self,
        view: &View,
        corners: [[T; 2]; 2],
        mode: BoxMode,
    ) -> Result<Vec<ObjectId>, Error> {
        let [a, b] = corners.map(scene::pixel);
        if !(a.is_finite() && b.is_finite()) {
            return Err(Error::NotFinite("box"));
        }
        if mode == BoxMode::Visible {
            return Ok(self.visible_within(view, a.min(b), a.max(b), |_, row| row.fill(true)));
        }
        let frustum = view.frustum(a, b);
        let region = frustum.clone().cut(self.section);
        let outsides: Vec<Convex> = frustum.outsides().map(|outside| outside.cut(self.section)).collect();
        let mut ids = Vec::new();
        self.near_region(&region, |index, side| {
            let Some((id, object)) = self.at(index) else { return };
            let contained = || !outsides.iter().any(|outside| outside.touches(object));
            if side == Side::Inside || region.touches(object) && (mode == BoxMode::Crossing || contained()) {
                ids.push(id);
            }
        });
        ids.sort_unstable();
        Ok(ids)
    }

    /// The objects that are the pick of some pixel centre within a closed outline, in the order of insertion.
    ///
    /// The outline may be concave. Where it crosses itself, the even-odd rule holds. Planes are never selected.
    ///
    /// # Errors
    /// If a point is not finite.
    pub fn select_lasso<T: Real>(&self, view: &View, outline: &[[T; 2]]) -> Result<Vec<ObjectId>, Error> {
        let outline: Vec<DVec2> = outline.iter().copied().map(scene::pixel).collect();
        if !outline.iter().all(|point| point.is_finite()) {
            return Err(Error::NotFinite("lasso"));
        }
        let low = outline.iter().copied().fold(DVec2::INFINITY, DVec2::min);
        let high = outline.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max);
        Ok(self.visible_within(view, low, high, |first, row| {
            // Each crossing flips all that lies to its right.
            row.fill(false);
            for (a, b) in edges(&outline).filter(|(a, b)| (a.y > first.y) != (b.y > first.y)) {
                let x = a.x + (first.y - a.y) / (b.y - a.y) * (b.x - a.x);
                if let Some(flip) = row.get_mut((x - first.x).ceil() as usize) {
                    *flip ^= true;
                }
            }
            (1..row.len()).for_each(|x| row[x] ^= row[x - 1]);
        }))
    }

    /// `mark` is given the first centre of each row between `low` and `high`, and marks the pixels that count.
    fn visible_within(&self, view: &View, low: DVec2, high: DVec2, mark: impl Fn(DVec2, &mut [bool])) -> Vec<ObjectId> {
        let first = (low - 0.5).ceil().max(DVec2::ZERO);
        let count = (high + 0.5).floor().min(view.extent()) - first;
        if count.min_element() < 1.0 {
            return Vec::new();
        }
        let whole = |value: DVec2| [value.x as usize, value.y as usize];
        let image = self.pick_area(view, whole(first), whole(count));
        let (mut marks, mut seen) = (vec![false; count.x as usize], vec![false; self.slots.len() + 1]);
        for (y, row) in image.objects.chunks(marks.len()).enumerate() {
            mark(first + DVec2::new(0.5, y as f64 + 0.5), &mut marks);
            row.iter().zip(&marks).for_each(|(&object, &marked)| seen[object as usize] |= marked);
        }
        let objects = (0..self.slots.len()).filter(|index| seen[index + 1]).filter_map(|index| self.at(index));
        let mut ids: Vec<_> = objects.filter(|(_, object)| !object.is_plane()).map(|(id, _)| id).collect();
        ids.sort_unstable();
        ids
    }

    /// Gives `each` the index of every visible object whose bounds may reach into `region`, but no plane.
    pub(crate) fn near_region(&self, region: &Convex, mut each: impl FnMut(usize, Side)) {
        let mut enter = |above: Side, aabb: super::bounds::Aabb| {
            Some(if above == Side::Inside { above } else { region.side(aabb.into()) })
                .filter(|&side| side != Side::Outside)
        };
        self.tree.descend(Side::Crossing, &mut enter, &mut |side, index| each(index, side));
    }
}
