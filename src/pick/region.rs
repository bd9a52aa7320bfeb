//! Selection by a box or a lasso drawn on the screen.

use std::cell::Cell;

use glam::DVec2;

use super::{
    Convex, Error, Object, ObjectId, Real, Scene, View,
    bounds::{Aabb, Bounds},
    bvh::Bits,
    input,
    polygon::{Side, edges},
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

/// The exact test of one object against a box, in a mode other than [`BoxMode::Visible`].
pub(crate) struct BoxTest {
    region: Convex,
    /// What an object must not reach into.
    outsides: Vec<Convex>,
}

impl BoxTest {
    pub fn new(scene: &Scene, view: &View, [a, b]: [DVec2; 2], mode: BoxMode) -> Self {
        // A click with no drag has no area, and rounding would decide what crosses it.
        let frustum = view.frustum(a.min(b), a.max(b).max(a.min(b) + 1e-6));
        let outsides =
            frustum.outsides().filter(|_| mode == BoxMode::Inside).map(|outside| outside.cut(scene.section)).collect();
        Self { region: frustum.cut(scene.section), outsides }
    }

    pub fn selects(&self, object: &Object) -> bool {
        self.region.touches(object) && !self.outsides.iter().any(|outside| outside.touches(object))
    }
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
        let (mut inside, mut near) = (Vec::new(), Vec::new());
        self.near_region(&test.region, |index, side| {
            if side == Side::Inside { &mut inside } else { &mut near }.push(index as u32)
        });
        inside.extend(
            near.into_iter().filter(|&index| self.at(index as usize).is_some_and(|(_, object)| test.selects(object))),
        );
        Ok(self.in_order(inside))
    }

    /// The ids of the objects with these indices, in the order of insertion, and with no plane among them.
    fn in_order(&self, indices: impl IntoIterator<Item = u32>) -> Vec<ObjectId> {
        // Bits put the indices in order faster than a sort does, and that is nearly always the ids' order too.
        let mut marks = vec![0_u64; self.slots.len().div_ceil(64)];
        indices.into_iter().for_each(|index| marks[index as usize / 64] |= 1 << (index % 64));
        self.planes.iter().for_each(|&index| marks[index as usize / 64] &= !(1 << (index % 64)));
        let indices = marks.into_iter().enumerate().flat_map(|(word, bits)| Bits(bits).map(move |bit| 64 * word + bit));
        let mut ids: Vec<_> = indices.filter_map(|index| self.at(index)).map(|(id, _)| id).collect();
        ids.sort_unstable();
        ids
    }

    /// The objects that are the pick of some pixel centre within a closed outline, in the order of insertion.
    ///
    /// The outline may be concave. Where it crosses itself, the even-odd rule holds. Planes are never selected.
    ///
    /// # Errors
    /// If a point is not finite.
    pub fn select_lasso<T: Real>(
        &self,
        view: &View,
        outline: &[impl Into<[T; 2]> + Copy],
    ) -> Result<Vec<ObjectId>, Error> {
        let outline: Vec<DVec2> = outline.iter().copied().map(input::pixel).collect();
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
        let (mut marks, mut seen) = (vec![false; count.x as usize], Vec::new());
        for (y, row) in image.objects.chunks(marks.len()).enumerate() {
            mark(first + DVec2::new(0.5, y as f64 + 0.5), &mut marks);
            seen.extend(
                row.iter().zip(&marks).filter(|(_, marked)| **marked).filter_map(|(object, _)| object.checked_sub(1)),
            );
        }
        self.in_order(seen)
    }

    /// The indices of the visible objects, except for groups of them whose bounds `wanted` refuses. Planes have no
    /// bounds, and are always among them.
    pub(crate) fn objects_within(&self, mut wanted: impl FnMut(Bounds) -> bool) -> Vec<usize> {
        let mut indices: Vec<usize> = self.planes.iter().map(|&plane| plane as usize).collect();
        self.tree.descend((), &mut |(), aabb| wanted(aabb.into()).then_some(()), &mut |(), index| indices.push(index));
        indices
    }

    /// How far before or behind an orthographic eye anything in view may lie. Nothing outside the view bears on it.
    pub(crate) fn depth_reach(&self, view: &View) -> f64 {
        let mut reach = self.depth_of_objects(view);
        // A plane is deepest at a corner of the view. One that lies along the rays is not in view.
        for (_, plane) in self.planes.iter().filter_map(|&index| self.at(index as usize)) {
            for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE] {
                let ray = view.ray_through(corner * view.extent());
                let local = plane.local_ray(&ray);
                let t = -local.origin.y / local.direction.y;
                if t.is_finite() {
                    reach = reach.max((t.max(ray.near).min(ray.far) * ray.direction.dot(view.forward())).abs());
                }
            }
        }
        reach
    }

    /// The same for any view, of the objects that have bounds.
    pub(crate) fn depth_of_objects(&self, view: &View) -> f64 {
        let forward = view.forward();
        let reach = Cell::new(0.0_f64);
        let extend_to = |depth: f64| reach.set(reach.get().max(depth));
        let frustum = view.frustum(DVec2::ZERO, view.extent());
        let mut enter = |_, aabb: Aabb| {
            let bounds = Bounds::from(aabb);
            let depth = (bounds.centre() - view.eye()).dot(forward).abs() + bounds.half().dot(forward.abs());
            match frustum.side(bounds) {
                Side::Crossing if depth > reach.get() => return Some(depth),
                Side::Inside => extend_to(depth),
                _ => {}
            }
            None
        };
        self.tree.descend(0.0, &mut enter, &mut |depth, _| extend_to(depth));
        reach.get()
    }

    /// Gives `each` the index of every visible object whose bounds may reach into `region`, but no plane.
    pub(crate) fn near_region(&self, region: &Convex, mut each: impl FnMut(usize, Side)) {
        let mut enter = |above: Side, aabb: Aabb| {
            Some(if above == Side::Inside { above } else { region.side(aabb.into()) })
                .filter(|&side| side != Side::Outside)
        };
        self.tree.descend(Side::Crossing, &mut enter, &mut |side, index| each(index, side));
    }
}
