//! Marks: points and segments. They have a size on the screen and none in the world, so no ray hits them.
//!
//! Their positions are kept as they were given, in f64. Only the tree is relative to a pivot.

use std::fmt;

use fearless_simd::Simd;
use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::interface::{Content, Crossing, Geometry, Group, Mark, Piece};
use crate::pick::{
    Bounds, Cull, Error, Primitive, Ray,
    bounds::MAX_REACH,
    bvh::{self, Bits, Bvh, Child, Item, Leaves, Watcher},
};

/// So many share a leaf of the tree. Segments cost more to test, and overlap more.
const POINTS_PER_BUCKET: usize = 16;
const SEGMENTS_PER_BUCKET: usize = 8;
/// What is typical of the marks is judged by about this many.
const SAMPLE: usize = 1024;

#[derive(Clone)]
pub(crate) struct Marks {
    pub positions: Vec<DVec3>,
    /// With none, each position is a point.
    pub segments: Option<Vec<[u32; 2]>>,
    /// The numbers of the marks, bucket by bucket.
    order: Vec<u32>,
    /// Its leaves are the buckets.
    pub(in crate::pick) tree: Bvh,
    /// The point that the tree's boxes are relative to. Stray marks do not move it.
    pub(in crate::pick) pivot: DVec3,
}

impl Marks {
    pub(super) fn new(positions: Vec<DVec3>, segments: Option<Vec<[u32; 2]>>) -> Result<Self, Error> {
        let mut marks = Self { positions, segments, order: Vec::new(), tree: Bvh::default(), pivot: DVec3::ZERO };
        marks.check()?;
        marks.pivot = marks.quantile(0.5);
        let middle = |number: usize| (marks.mark(number as u32).middle() - marks.pivot).as_vec3();
        marks.order = bvh::in_buckets((0..marks.len()).map(middle), marks.bucket_size());

        let item = |bucket: usize| {
            let ends = marks.bucket(bucket).flat_map(|mark| mark.ends);
            Item::new(bucket as u32, Bounds::of(ends).moved(-marks.pivot).into())
        };
        let mut items: Vec<Item> = (0..marks.len().div_ceil(marks.bucket_size())).into_par_iter().map(item).collect();
        (marks.tree, _) = Bvh::build(&mut items, Leaves::Items);
        Ok(marks)
    }

    fn check(&self) -> Result<(), Error> {
        if self.len() > bvh::MAX_ITEMS {
            return Err(Error::TooMany("points or segments"));
        }
        for (segment, ends) in self.segments.iter().flatten().enumerate() {
            if let Some(&vertex) = ends.iter().find(|&&vertex| vertex as usize >= self.positions.len()) {
                return Err(Error::BadSegment { segment, vertex });
            }
        }
        if !self.ends().all(DVec3::is_finite) {
            return Err(Error::NotFinite("position of a vertex"));
        }
        if Bounds::of(self.ends()).reach() > MAX_REACH { Err(Error::TooLarge("shape")) } else { Ok(()) }
    }

    pub fn primitive(&self) -> Primitive {
        if self.segments.is_some() { Primitive::Line } else { Primitive::Point }
    }

    pub fn len(&self) -> usize {
        self.segments.as_ref().map_or(self.positions.len(), Vec::len)
    }

    /// The places in [`Self::positions`] of a mark's two ends. Those of a point are the same.
    #[inline(always)]
    pub fn vertices_of(&self, number: u32) -> [usize; 2] {
        self.segments.as_ref().map_or([number; 2], |segments| segments[number as usize]).map(|vertex| vertex as usize)
    }

    #[inline(always)]
    pub fn mark(&self, number: u32) -> Mark {
        let [start, end] = self.vertices_of(number);
        Mark { number, primitive: self.primitive(), ends: [self.positions[start], self.positions[end]] }
    }

    /// Both ends of every mark.
    pub fn ends(&self) -> impl Iterator<Item = DVec3> {
        (0..self.len() as u32).flat_map(|number| self.mark(number).ends)
    }

    /// The middles of some marks from all over.
    pub fn sample(&self) -> impl Iterator<Item = DVec3> {
        (0..self.len() as u32).step_by(self.len() / SAMPLE + 1).map(|number| self.mark(number).middle())
    }

    /// On each axis, about this share of the marks lies below the point.
    pub fn quantile(&self, share: f64) -> DVec3 {
        let mut sample = Vec::from_iter(self.sample());
        let Some(last) = sample.len().checked_sub(1) else { return DVec3::ZERO };
        let place = (share * last as f64).round() as usize;
        [0, 1, 2].map(|axis| sample.select_nth_unstable_by(place, |a, b| a[axis].total_cmp(&b[axis])).1[axis]).into()
    }

    /// The marks of a leaf of the tree.
    fn bucket(&self, leaf: usize) -> impl Iterator<Item = Mark> {
        self.order[leaf * self.bucket_size()..].iter().take(self.bucket_size()).map(|&number| self.mark(number))
    }

    /// The numbers in each full bucket of points, for a walk to prefetch. Segments have none.
    #[inline(always)]
    pub(in crate::pick) fn full_buckets(&self) -> &[[u32; POINTS_PER_BUCKET]] {
        if self.segments.is_some() { &[] } else { self.order.as_chunks().0 }
    }

    /// The marks of a leaf, less some of the points that `may_matter` refuses. It is given them relative to the pivot.
    ///
    /// A bucket's positions lie all over memory. With no branch between the reads, they are all under way at once.
    #[inline(always)]
    pub(in crate::pick) fn screened_bucket(
        &self,
        leaf: usize,
        may_matter: impl Fn(DVec3) -> bool,
    ) -> impl Iterator<Item = Mark> {
        let numbers = &self.order[leaf * self.bucket_size()..];
        let mut kept = (1 << numbers.len().min(self.bucket_size())) - 1;
        if let Some(full) = self.full_buckets().get(leaf) {
            let mut axes = [[0.0; POINTS_PER_BUCKET]; 3];
            for (place, &number) in full.iter().enumerate() {
                [axes[0][place], axes[1][place], axes[2][place]] = self.positions[number as usize].into();
            }
            for (place, ((&x, &y), &z)) in axes[0].iter().zip(&axes[1]).zip(&axes[2]).enumerate() {
                kept ^= u64::from(!may_matter(DVec3::new(x, y, z) - self.pivot)) << place;
            }
        }
        Bits(kept).map(move |place| self.mark(numbers[place]))
    }

    #[inline(always)]
    fn bucket_size(&self) -> usize {
        if self.segments.is_some() { SEGMENTS_PER_BUCKET } else { POINTS_PER_BUCKET }
    }
}

impl Geometry for Marks {
    fn bounds(&self, world_from_shape: &DAffine3) -> Bounds {
        let world_from_tree = *world_from_shape * DAffine3::from_translation(self.pivot);
        self.tree.top().map(|aabb| Bounds::from(aabb).transformed(&world_from_tree)).fold(Bounds::EMPTY, Bounds::union)
    }

    #[inline(always)]
    fn first_crossing<S: Simd>(&self, _: S, _: &Ray, _: Cull, _: &mut impl Watcher) -> Option<Crossing> {
        None
    }

    fn crossings(&self, _: &Ray, _: &mut dyn FnMut(Crossing)) {}

    fn open(&self, group: Option<Group>, each: &mut dyn FnMut(Content)) {
        match group.map_or(Child::ROOT, |group| group.branch) {
            Child::Node(node) => {
                for (branch, aabb) in self.tree.children(node) {
                    each(Content::Group(Group { tree: 0, branch }, Bounds::from(aabb).moved(self.pivot)));
                }
            }
            Child::Leaf(leaf) => self.bucket(leaf).for_each(|mark| each(Content::Piece(Piece::Mark(mark)))),
        }
    }
}

impl fmt::Debug for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Marks({} {}s)", self.len(), self.primitive().name())
    }
}
