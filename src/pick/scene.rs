//! The scene's objects, and the edits that keep their tree current.

use std::{
    collections::HashSet,
    fmt,
    sync::atomic::{AtomicU64, Ordering},
};

use fearless_simd::Level;
use glam::{DMat4, DVec3, DVec4};
use rayon::prelude::*;

use super::{
    Convex, Error, Matrix, Object, ObjectId, Ray, Real, Shape,
    bounds::{Aabb, Bounds},
    bvh::{self, DynamicBvh, Item},
    caps::LazyCaps,
    input,
    polygon::Side,
};

/// A face that lies in the section plane is kept whole, so the cut allows for rounding, as a share of the distance.
/// For a pixel's ray that is the GPU's, and `is_cut` in `object.wgsl` is its twin. For any other ray it is f64's.
pub(super) const DRAWN_SECTION_SLACK: f64 = 4e-6;
const EXACT_SECTION_SLACK: f64 = 1e-14;
/// The tree is built afresh once more than one in so many objects were put into it one by one. That keeps it good, at
/// a constant cost for each.
const REBUILD_SHARE: usize = 3;
/// The layers that an object starts in.
const FIRST_LAYER: u32 = 1;

/// Shared by all scenes, so that an id from another scene is caught too.
static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);

#[derive(Clone)]
pub(super) struct Slot {
    serial: u64,
    pub object: Object,
}

/// The objects that rays are cast against.
///
/// Every edit takes effect at once. Queries take `&self`, so they can run on many threads. Of hits at the
/// same distance the earliest object wins, and then its lowest triangle.
///
/// ```
/// use raypick::{Ray, Scene, Shape};
///
/// let at = |x: f64| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, 0.0, 0.0, 1.0];
/// let mut scene = Scene::new();
/// let ball = scene.insert(Shape::sphere(1.0)?, &at(5.0))?;
/// let ray = Ray::new([0.0, 0.0, 0.0], [1.0, 0.0, 0.0])?;
/// assert_eq!(scene.cast(&ray).map(|hit| (hit.object(), hit.t())), Some((ball, 4.0)));
///
/// scene.set_transform(ball, &at(-5.0))?;
/// assert!(scene.cast(&ray).is_none());
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone)]
pub struct Scene {
    pub(super) slots: Vec<Option<Slot>>,
    free: Vec<u32>,
    hidden: HashSet<u32>,
    background: HashSet<u32>,
    /// These two grow only as far as the last object that was given one, so that other scenes pay nothing for them.
    tags: Vec<u64>,
    layers: Vec<u32>,
    /// The visible objects that have bounds.
    pub(super) tree: DynamicBvh,
    /// The visible objects that have none.
    endless: Vec<u32>,
    /// The objects that are points or lines, hidden or not.
    marks: HashSet<u32>,
    /// Insertions since the tree was last built whole.
    inserted: usize,
    pub(crate) section: Option<DVec4>,
    /// The indices of the endless objects that the section leaves whole.
    pub(crate) spared: Vec<usize>,
    /// Whatever changes the tree or the section drops them.
    pub(super) caps: LazyCaps,
    pub(super) level: Level,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            hidden: HashSet::new(),
            background: HashSet::new(),
            tags: Vec::new(),
            layers: Vec::new(),
            tree: DynamicBvh::default(),
            endless: Vec::new(),
            marks: HashSet::new(),
            inserted: 0,
            section: None,
            spared: Vec::new(),
            caps: LazyCaps::default(),
            level: Level::new(),
        }
    }

    /// Adds `shape` under any affine matrix: stretched, sheared or mirrored.
    ///
    /// Each time the scene has grown by half, this builds its tree afresh.
    ///
    /// # Errors
    /// If the matrix is not finite, not affine or has no inverse. Only a mesh, lines or points may be flattened by one
    /// zero scale.
    pub fn insert(&mut self, shape: Shape, world_from_object: &impl Matrix) -> Result<ObjectId, Error> {
        let id = self.occupy(Object::new(shape, input::affine(world_from_object, "transform")?)?)?;
        self.settle(&[id]);
        Ok(id)
    }

    /// Adds many objects, several times faster than one by one, and returns their ids in order.
    ///
    /// # Errors
    /// As [`Scene::insert`]. Then none is added.
    pub fn insert_all<M: Matrix>(
        &mut self,
        objects: impl IntoIterator<Item = (Shape, M)>,
    ) -> Result<Vec<ObjectId>, Error> {
        let objects = objects.into_iter();
        self.slots.reserve(objects.size_hint().0.saturating_sub(self.free.len()));
        let mut ids = Vec::with_capacity(objects.size_hint().0);
        for (shape, matrix) in objects {
            let object = input::affine(&matrix, "transform").and_then(|matrix| Object::new(shape, matrix));
            match object.and_then(|object| self.occupy(object)) {
                Ok(id) => ids.push(id),
                Err(error) => {
                    ids.into_iter().rev().try_for_each(|id| self.remove(id))?;
                    return Err(error);
                }
            }
        }
        self.settle(&ids);
        Ok(ids)
    }

    /// Takes an object out of the scene.
    ///
    /// # Errors
    /// If it is not in the scene.
    pub fn remove(&mut self, id: ObjectId) -> Result<(), Error> {
        self.set_tag(id, 0)?;
        self.set_layers(id, FIRST_LAYER)?;
        self.set_background(id, false)?;
        self.unlink(id.slot);
        self.slots[id.index()] = None;
        self.hidden.remove(&id.slot);
        self.marks.remove(&id.slot);
        self.free.push(id.slot);
        Ok(())
    }

    /// Moves an object. Only the part of the tree around it is touched. To make it vanish, use
    /// [`Scene::set_hidden`] and not a scale of zero.
    ///
    /// # Errors
    /// If it is not in the scene, or as [`Scene::insert`]. Then it stays where it was.
    pub fn set_transform(&mut self, id: ObjectId, world_from_object: &impl Matrix) -> Result<(), Error> {
        let shape = self.object(id)?.shape().into_owned();
        self.replace(id.index(), Object::new(shape, input::affine(world_from_object, "transform")?)?);
        Ok(())
    }

    /// Puts another object in the place of the one with this index, under the same id.
    pub(crate) fn replace(&mut self, index: usize, object: Object) {
        self.unlink(index as u32);
        if let Some(slot) = &mut self.slots[index] {
            slot.object = object;
        }
        self.link(index as u32);
    }

    /// Gives objects new places, or hides or shows them. If they are many, the tree is built afresh just once.
    #[cfg(feature = "app")]
    pub(crate) fn change_all(&mut self, changes: impl ExactSizeIterator<Item = (usize, Option<Object>, bool)>) {
        /// Building takes about this many times less for an object than putting it in does.
        const BUILD_GAIN: usize = 16;
        let are_many = changes.len() * BUILD_GAIN > self.slots.len();
        for (index, object, is_hidden) in changes {
            if !are_many {
                self.unlink(index as u32);
            }
            if let (Some(slot), Some(object)) = (&mut self.slots[index], object) {
                slot.object = object;
            }
            set_member(&mut self.hidden, index as u32, is_hidden);
            if !are_many {
                self.link(index as u32);
            }
        }
        if are_many {
            self.rebuild();
        }
    }

    /// An object's `world_from_object` matrix, column-major.
    ///
    /// # Errors
    /// If it is not in the scene.
    pub fn transform(&self, id: ObjectId) -> Result<[f64; 16], Error> {
        Ok(DMat4::from(self.object(id)?.world_from_object()).to_cols_array())
    }

    /// Hides an object from every query, or shows it again.
    ///
    /// # Errors
    /// If it is not in the scene.
    pub fn set_hidden(&mut self, id: ObjectId, hidden: bool) -> Result<(), Error> {
        self.object(id)?;
        self.unlink(id.slot);
        set_member(&mut self.hidden, id.slot, hidden);
        self.link(id.slot);
        Ok(())
    }

    /// Moves the vertices of an object's mesh. Its triangles stay, and its tree is refitted, which is many times faster
    /// than building one. It is built afresh only once the mesh has bent so far that picks would slow by about half, or
    /// a triangle that had no area gains one. Other objects that shared the mesh keep the old one.
    ///
    /// # Errors
    /// If the object is not in the scene or is no mesh, the number of vertices differs, or one in use is not finite.
    /// Then nothing changes.
    pub fn set_vertices<T: Real>(&mut self, id: ObjectId, positions: &[impl Into<[T; 3]> + Copy]) -> Result<(), Error> {
        self.object(id)?;
        if let Some(slot) = &mut self.slots[id.index()] {
            slot.object.set_vertices(positions.len(), &|vertex| input::point(positions[vertex]))?;
        }
        self.unlink(id.slot);
        self.link(id.slot);
        Ok(())
    }

    /// An object's shape as it is now.
    ///
    /// # Errors
    /// If it is not in the scene.
    pub fn shape(&self, id: ObjectId) -> Result<Shape, Error> {
        Ok(self.object(id)?.shape().into_owned())
    }

    /// Gives an object a number of your own, such as an entity's, which comes back [in each hit](crate::Hit::tag). It
    /// starts as 0.
    ///
    /// # Errors
    /// If it is not in the scene.
    pub fn set_tag(&mut self, id: ObjectId, tag: u64) -> Result<(), Error> {
        self.object(id)?;
        set_sparse(&mut self.tags, id.index(), tag, 0);
        Ok(())
    }

    /// Puts an object in the layers whose bits are set, for [`Query::layers`](crate::Query::layers). It starts in the
    /// layer of the lowest bit.
    ///
    /// # Errors
    /// If it is not in the scene.
    pub fn set_layers(&mut self, id: ObjectId, layers: u32) -> Result<(), Error> {
        self.object(id)?;
        set_sparse(&mut self.layers, id.index(), layers, FIRST_LAYER);
        Ok(())
    }

    /// Makes an object background, or an ordinary one. Rays hit background, but no region selects it, and a pick with
    /// a tolerance prefers anything else. Only planes start as background.
    ///
    /// # Errors
    /// If it is not in the scene.
    pub fn set_background(&mut self, id: ObjectId, is_background: bool) -> Result<(), Error> {
        self.object(id)?;
        set_member(&mut self.background, id.slot, is_background);
        Ok(())
    }

    /// Cuts the scene with the plane `[a, b, c, d]`: queries see only where `ax + by + cz + d >= 0`. Cuts
    /// are not capped, so a ray through one finds the inner wall.
    ///
    /// # Errors
    /// If the plane is not finite or its normal is zero.
    pub fn set_section(&mut self, plane: Option<[f64; 4]>) -> Result<(), Error> {
        let plane = plane.map(DVec4::from);
        match plane {
            Some(plane) if !plane.is_finite() => return Err(Error::NotFinite("section plane")),
            Some(plane) if plane.truncate() == DVec3::ZERO => return Err(Error::ZeroVector("section plane's normal")),
            _ => self.section = plane,
        }
        self.caps.forget();
        Ok(())
    }

    /// The object that now has this [index](ObjectId::index), if any does.
    pub fn id_at(&self, index: usize) -> Option<ObjectId> {
        self.at(index).map(|(id, _)| id)
    }

    /// The number of objects, hidden ones included.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn object(&self, id: ObjectId) -> Result<&Object, Error> {
        match self.slots.get(id.index()) {
            Some(Some(slot)) if slot.serial == id.serial => Ok(&slot.object),
            _ => Err(Error::UnknownObject),
        }
    }

    /// The object whose id has this index.
    #[inline(always)]
    pub(crate) fn at(&self, index: usize) -> Option<(ObjectId, &Object)> {
        let slot = self.slots.get(index)?.as_ref()?;
        Some((ObjectId { serial: slot.serial, slot: index as u32 }, &slot.object))
    }

    pub(crate) fn is_hidden(&self, index: usize) -> bool {
        self.hidden.contains(&(index as u32))
    }

    pub(crate) fn is_background(&self, index: usize) -> bool {
        self.background.contains(&(index as u32))
    }

    /// The indices of the objects that are background, in any order.
    pub(crate) fn background(&self) -> impl ExactSizeIterator<Item = usize> {
        self.background.iter().map(|&slot| slot as usize)
    }

    /// The indices of the visible objects that no bounds can hold.
    #[inline(always)]
    pub(crate) fn endless(&self) -> impl Iterator<Item = usize> {
        self.endless.iter().map(|&slot| slot as usize)
    }

    /// Whether any object is points or lines. If none is, a pick is its ray's nearest hit.
    #[inline(always)]
    pub(crate) fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    /// The indices of the visible objects that are points or lines, in any order.
    #[cfg(feature = "app")]
    pub(crate) fn marks(&self) -> impl Iterator<Item = usize> {
        self.marks.difference(&self.hidden).map(|&slot| slot as usize)
    }

    #[inline(always)]
    pub(super) fn tag_at(&self, index: usize) -> u64 {
        self.tags.get(index).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn layers_at(&self, index: usize) -> u32 {
        self.layers.get(index).copied().unwrap_or(FIRST_LAYER)
    }

    /// Whether there is a section, and it leaves the endless object with this index whole.
    #[inline(always)]
    pub(crate) fn spares(&self, index: usize) -> bool {
        self.section.is_some() && self.spared.contains(&index)
    }

    /// `ray` without what the section plane cuts away.
    #[inline(always)]
    pub(crate) fn sectioned(&self, mut ray: Ray) -> Ray {
        if let Some(plane) = self.section {
            let slack = if ray.hits_insides { EXACT_SECTION_SLACK } else { DRAWN_SECTION_SLACK };
            let height = plane.dot(ray.origin.extend(1.0));
            let slope = plane.truncate().dot(ray.direction) + slack * plane.truncate().length();
            ray.keep(height + slack * height.abs(), slope);
        }
        ray
    }

    /// The indices of the visible objects, except for groups of them whose bounds `wanted` refuses.
    pub(crate) fn objects_within(&self, mut wanted: impl FnMut(Bounds) -> bool) -> Vec<usize> {
        let mut indices: Vec<usize> = self.endless().collect();
        self.tree.descend((), &mut |(), aabb| wanted(aabb.into()).then_some(()), &mut |(), index| indices.push(index));
        indices
    }

    /// Gives `each` the index of every visible object that has bounds which may reach into `region`.
    pub(crate) fn near_region(&self, region: &Convex, mut each: impl FnMut(usize, Side)) {
        let mut enter = |parent: Side, aabb: Aabb| {
            let side = if parent == Side::Inside { parent } else { region.side(aabb.into()) };
            (side != Side::Outside).then_some(side)
        };
        self.tree.descend(Side::Crossing, &mut enter, &mut |side, index| each(index, side));
    }

    /// The indices of the visible objects that have bounds, in groups of at most `most` that lie together.
    pub(crate) fn neighbourhoods(&self, most: usize) -> Vec<Vec<usize>> {
        self.tree.subtrees(most)
    }

    /// Holds every visible object that is not endless.
    pub(crate) fn loose_bounds(&self) -> Bounds {
        self.tree.top().map(Bounds::from).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The same from each object's [`Object::loose_bounds`], so that it does not change with how snug the tree is.
    #[cfg(feature = "app")]
    pub(crate) fn bounds_of_objects(&self) -> Bounds {
        let visible = (0..self.slots.len()).filter(|&index| !self.is_hidden(index)).filter_map(|index| self.at(index));
        let each = visible.map(|(_, object)| object.loose_bounds()).filter(|bounds| !bounds.is_empty());
        each.map(|bounds| Bounds::from(Aabb::from(bounds))).fold(Bounds::EMPTY, Bounds::union)
    }

    fn occupy(&mut self, object: Object) -> Result<ObjectId, Error> {
        if self.len() >= bvh::MAX_ITEMS {
            return Err(Error::TooMany("objects"));
        }
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        if object.is_endless() {
            self.background.insert(slot);
        }
        if object.shape().as_marks().is_some() {
            self.marks.insert(slot);
        }
        self.slots[slot as usize] = Some(Slot { serial, object });
        Ok(ObjectId { serial, slot })
    }

    /// Links new objects, or builds the tree afresh.
    fn settle(&mut self, ids: &[ObjectId]) {
        self.inserted += ids.len();
        if self.inserted * REBUILD_SHARE > self.slots.len() {
            self.rebuild();
        } else {
            // Should one of them bring on a rebuild, that takes in the rest.
            for id in ids {
                if self.inserted > 0 {
                    self.link(id.slot);
                }
            }
        }
    }

    fn rebuild(&mut self) {
        self.caps.forget();
        let visible = |index: usize| self.at(index).filter(|_| !self.is_hidden(index)).map(|(_, object)| object);
        let item = |index: usize| match visible(index) {
            Some(object) => object.item(index as u32),
            None => Item::new(index as u32, Aabb::EMPTY),
        };
        let mut items: Vec<Item> =
            (0..self.slots.len()).into_par_iter().with_min_len(bvh::PARALLEL).map(item).collect();
        let unbounded = items.extract_if(.., |item| item.aabb().is_empty()).map(|item| item.number());
        self.endless = unbounded.filter(|&slot| visible(slot as usize).is_some_and(Object::is_endless)).collect();
        self.tree = DynamicBvh::build(&mut items, self.slots.len());
        self.inserted = 0;
    }

    fn link(&mut self, slot: u32) {
        self.caps.forget();
        let Some((_, object)) = self.at(slot as usize).filter(|_| !self.is_hidden(slot as usize)) else { return };
        let item = object.item(slot);
        if !item.aabb().is_empty() {
            self.tree.insert(item);
            if self.tree.is_too_deep() {
                self.rebuild();
            }
        } else if object.is_endless() {
            self.endless.push(slot);
        }
    }

    fn unlink(&mut self, slot: u32) {
        self.caps.forget();
        if !self.tree.remove(slot) {
            self.endless.retain(|&other| other != slot);
        }
    }
}

fn set_member(set: &mut HashSet<u32>, slot: u32, is_member: bool) {
    if is_member {
        set.insert(slot);
    } else {
        set.remove(&slot);
    }
}

/// Sets one value of a list in which all past its end are `default`.
fn set_sparse<T: Copy + PartialEq>(values: &mut Vec<T>, index: usize, value: T, default: T) {
    if index >= values.len() && value != default {
        values.resize(index + 1, default);
    }
    if let Some(own) = values.get_mut(index) {
        *own = value;
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("len", &self.len()).finish_non_exhaustive()
    }
}
