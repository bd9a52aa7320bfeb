//! A triangle mesh with its tree.

use fearless_simd::Simd;
use glam::{DVec3, Vec3, Vec3A};
use rayon::prelude::*;

use super::{
    Error, Ray, Real,
    bounds::{Aabb, Bounds, MAX_REACH},
    bvh::{self, Bvh, Item, Leaves, Probe, Watcher},
    hit::{Contact, barycentrics},
    mask::Mask,
    triangle::{Block, Shear},
};

pub(crate) struct Mesh {
    /// Relative to `offset`.
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// Zero, unless the mesh lies further from its origin than it is large.
    pub offset: DVec3,
    pub(super) tree: Bvh,
    pub(super) blocks: Vec<Block>,
    pub(super) mask: Option<Box<dyn Mask>>,
}

impl Mesh {
    pub(super) fn new<T: Real>(
        positions: &[impl Into<[T; 3]> + Copy],
        triangles: Vec<[u32; 3]>,
        mask: Option<Box<dyn Mask>>,
    ) -> Result<Self, Error> {
        if triangles.len() > bvh::MAX_ITEMS {
            return Err(Error::TooMany("triangles"));
        }
        let mut used = vec![false; positions.len()];
        for (triangle, corners) in triangles.iter().enumerate() {
            for &vertex in corners {
                *used.get_mut(vertex as usize).ok_or(Error::BadIndex { triangle, vertex })? = true;
            }
        }
        let points = || positions.iter().map(|&position| DVec3::from(position.into().map(Into::into)));
        let corners = || points().zip(&used).filter_map(|(point, &used)| used.then_some(point));
        if !corners().all(DVec3::is_finite) {
            return Err(Error::NotFinite("position of a vertex"));
        }
        let bounds = Bounds::of(corners());
        if bounds.reach() > MAX_REACH {
            return Err(Error::TooLarge("mesh"));
        }
        let offset = offset_for(bounds);
        let positions = points().map(|point| (point - offset).as_vec3().into()).collect();
        let mut mesh = Self { positions, triangles, offset, tree: Bvh::default(), blocks: Vec::new(), mask };
        mesh.build();
        Ok(mesh)
    }

    fn build(&mut self) {
        let stored = |number: u32| self.triangles[number as usize].map(|vertex| self.positions[vertex as usize]);
        let item = |number: u32| {
            let [a, b, c] = stored(number).map(Vec3A::from);
            let has_area = (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3()) != DVec3::ZERO;
            Item::new(if has_area { number } else { u32::MAX }, Aabb { min: a.min(b).min(c), max: a.max(b).max(c) })
        };
        let numbers = (0..self.triangles.len() as u32).into_par_iter().with_min_len(bvh::PARALLEL);
        let mut items: Vec<Item> = numbers.map(item).collect();
        items.retain(|item| item.number() != u32::MAX);
        let (tree, groups) = Bvh::build(&mut items, Leaves::Groups);
        let groups = groups.into_par_iter().with_min_len(bvh::PARALLEL / bvh::WIDTH);
        let block = |items: &[Item]| Block::new(items.iter().map(|item| (item.number(), stored(item.number()))));
        self.blocks = groups.map(|group| block(&items[group])).collect();
        self.tree = tree;
    }

    /// A triangle's corners in the shape's space.
    pub(crate) fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|vertex| Vec3::from(self.positions[vertex as usize]).as_dvec3() + self.offset)
    }

    /// The nearest hit of a ray in the shape's space, and of equals the lowest triangle.
    #[inline(always)]
    pub(super) fn cast<S: Simd>(&self, simd: S, ray: &Ray, watcher: &mut impl Watcher) -> Option<Contact> {
        let mut ray = Ray { origin: ray.origin - self.offset, ..*ray };
        let (probe, shear) = (Probe::new(&ray, self.tree.reach()), Shear::new(&ray, self.tree.reach()));
        let mut best = None;
        self.tree.walk(
            simd,
            &probe,
            ray.far,
            &self.blocks,
            watcher,
            #[inline(always)]
            |leaf, watcher| {
                let block = &self.blocks[leaf.number];
                watcher.tests(|| block.numbers.iter().filter(|&&number| number != u32::MAX).count());
                self.test(simd, block, &shear, &mut ray, &mut best);
                ray.far
            },
        );
        best
    }

    /// Improves `best` with the triangles of `block`, and shortens `ray` to it.
    #[inline(always)]
    pub(super) fn test<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        shear: &Shear,
        ray: &mut Ray,
        best: &mut Option<Contact>,
    ) {
        for lane in bvh::Bits(shear.candidates(simd, block)) {
            if let Some(contact) = shear.confirm(block, lane)
                && ray.spans(contact.t)
                && best.as_ref().is_none_or(|best| contact.t < best.t || contact.face < best.face)
                && self.is_solid(&contact)
            {
                ray.far = contact.t;
                *best = Some(contact);
            }
        }
    }

    #[inline(always)]
    fn is_solid(&self, contact: &Contact) -> bool {
        match (&self.mask, contact.weights) {
            (Some(mask), Some(weights)) => mask.is_solid(contact.face as usize, barycentrics(weights)),
            _ => true,
        }
    }
}

/// On each axis where the mesh is further out than it is large, the bound nearer to zero. All coordinates
/// there are within a factor of two of it, so subtracting it is exact, even for f32 input.
fn offset_for(bounds: Bounds) -> DVec3 {
    if bounds.is_empty() {
        return DVec3::ZERO;
    }
    let nearest = DVec3::ZERO.clamp(bounds.min, bounds.max);
    let size = DVec3::splat((bounds.max - bounds.min).max_element());
    DVec3::select(nearest.abs().cmpgt(size), nearest, DVec3::ZERO)
}
