//! What a mesh holds, and how it is built and deformed.

use std::{
    fmt,
    ops::Range,
    sync::{Arc, OnceLock},
};

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::{
    block::has_area,
    clusters,
    island::{Island, Source, pivot_for},
    mask::Mask,
};
use crate::pick::{
    Error,
    bounds::{Bounds, MAX_REACH},
    bvh,
};

#[derive(Clone)]
pub(crate) struct Mesh {
    /// Each is relative to the pivot of the island that uses it.
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex, whether a triangle has it. The others may be anything.
    is_used: Vec<bool>,
    /// There is one pair for each vertex, or none at all.
    pub uvs: Vec<[f32; 2]>,
    pub(super) mask: Option<Arc<dyn Mask>>,
    /// Ranges of triangles, in order, of which no two overlap.
    single_sided: Vec<Range<usize>>,
    islands: Islands,
    /// Whether it encloses a volume but for cracks, once that has been asked.
    pub(super) solid: OnceLock<bool>,
}

#[derive(Clone)]
enum Islands {
    /// It is held in place, which spares a pick one fetch from memory.
    One(Island),
    Many {
        islands: Vec<Island>,
        of_vertex: Vec<u8>,
    },
}

impl Mesh {
    /// `vertex` gives the position of each of `vertex_count` vertices.
    pub(in crate::pick) fn new(
        vertex_count: usize,
        vertex: impl Fn(usize) -> DVec3,
        triangles: Vec<[u32; 3]>,
        mask: Option<Arc<dyn Mask>>,
    ) -> Result<Self, Error> {
        if triangles.len() > bvh::MAX_ITEMS {
            return Err(Error::TooMany("triangles"));
        }
        let is_used = used_vertices(vertex_count, &triangles)?;
        let bounds = checked_bounds(&vertex, &is_used)?;
        let (positions, islands) = build(vertex_count, &vertex, &triangles, bounds);
        Ok(Self {
            positions,
            triangles,
            is_used,
            uvs: Vec::new(),
            mask,
            single_sided: Vec::new(),
            islands,
            solid: OnceLock::new(),
        })
    }

    /// The bounds that the mesh would have with these vertices.
    pub(in crate::pick) fn check_vertices(
        &self,
        count: usize,
        vertex: &impl Fn(usize) -> DVec3,
    ) -> Result<Bounds, Error> {
        self.check_vertex_count(count)?;
        checked_bounds(vertex, &self.is_used)
    }

    pub(in crate::pick) fn check_vertex_count(&self, found: usize) -> Result<(), Error> {
        let expected = self.positions.len();
        if found == expected { Ok(()) } else { Err(Error::VertexCount { expected, found }) }
    }

    /// Moves the vertices, for which [`Self::check_vertices`] gave `bounds`. The tree is refitted where it can be.
    pub(in crate::pick) fn set_vertices(&mut self, vertex: &impl Fn(usize) -> DVec3, bounds: Bounds) {
        self.solid.take();
        if let Islands::One(island) = &mut self.islands
            && clusters::find(&self.triangles, vertex, bounds).is_empty()
        {
            let pivot = pivot_for(bounds);
            for (index, position) in self.positions.iter_mut().enumerate() {
                *position = relative(vertex(index), pivot);
            }
            if island.refit(pivot, Source { positions: &self.positions, triangles: &self.triangles }) {
                return;
            }
        }
        (self.positions, self.islands) = build(self.positions.len(), vertex, &self.triangles, bounds);
    }

    pub(in crate::pick) fn set_single_sided(&mut self, triangles: impl IntoIterator<Item = Range<usize>>) {
        let mut ranges: Vec<Range<usize>> = triangles.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        self.single_sided.clear();
        for range in ranges {
            match self.single_sided.last_mut() {
                Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
                _ => self.single_sided.push(range),
            }
        }
    }

    pub(super) fn is_marked_single_sided(&self, triangle: usize) -> bool {
        let first_unfinished = self.single_sided.partition_point(|range| range.end <= triangle);
        self.single_sided.get(first_unfinished).is_some_and(|range| range.contains(&triangle))
    }

    #[inline(always)]
    pub fn islands(&self) -> &[Island] {
        match &self.islands {
            Islands::One(island) => std::slice::from_ref(island),
            Islands::Many { islands, .. } => islands,
        }
    }

    /// The place in [`Self::islands`] of the one that holds a triangle.
    pub fn island_of(&self, triangle: usize) -> usize {
        self.island_of_vertex(self.triangles[triangle][0] as usize)
    }

    fn island_of_vertex(&self, vertex: usize) -> usize {
        match &self.islands {
            Islands::One(_) => 0,
            Islands::Many { of_vertex, .. } => of_vertex[vertex].into(),
        }
    }

    /// Whether a triangle can be hit at all.
    pub fn has_area(&self, triangle: usize) -> bool {
        has_area(Source { positions: &self.positions, triangles: &self.triangles }.corners(triangle as u32))
    }

    /// A vertex in the shape's space.
    pub fn vertex(&self, vertex: usize) -> DVec3 {
        Vec3::from(self.positions[vertex]).as_dvec3() + self.islands()[self.island_of_vertex(vertex)].pivot
    }

    /// A triangle's corners in the shape's space.
    pub fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|vertex| self.vertex(vertex as usize))
    }
}

fn used_vertices(vertex_count: usize, triangles: &[[u32; 3]]) -> Result<Vec<bool>, Error> {
    let mut is_used = vec![false; vertex_count];
    for (triangle, corners) in triangles.iter().enumerate() {
        for &vertex in corners {
            *is_used.get_mut(vertex as usize).ok_or(Error::BadIndex { triangle, vertex })? = true;
        }
    }
    Ok(is_used)
}

/// The bounds of the vertices that are used.
fn checked_bounds(vertex: impl Fn(usize) -> DVec3, is_used: &[bool]) -> Result<Bounds, Error> {
    let mut are_finite = true;
    let used = (0..is_used.len()).filter(|&index| is_used[index]).map(vertex);
    let bounds = Bounds::of(used.inspect(|position| are_finite &= position.is_finite()));
    if !are_finite {
        return Err(Error::NotFinite("position of a vertex"));
    }
    if bounds.reach() > MAX_REACH { Err(Error::TooLarge("mesh")) } else { Ok(bounds) }
}

/// The stored positions, and the islands with their trees.
fn build(
    vertex_count: usize,
    vertex: &impl Fn(usize) -> DVec3,
    triangles: &[[u32; 3]],
    bounds: Bounds,
) -> (Vec<[f32; 3]>, Islands) {
    let clusters = clusters::find(triangles, vertex, bounds);
    if clusters.is_empty() {
        let pivot = pivot_for(bounds);
        let positions: Vec<_> = (0..vertex_count).map(|index| relative(vertex(index), pivot)).collect();
        let source = Source { positions: &positions, triangles };
        let island = Island::new(pivot, (0..triangles.len() as u32).into_par_iter(), source);
        return (positions, Islands::One(island));
    }

    let mut of_vertex = vec![0; vertex_count];
    let mut pivots = Vec::new();
    for (number, cluster) in (0_u8..).zip(&clusters) {
        let vertices = || cluster.iter().flat_map(|&triangle| triangles[triangle as usize]).map(|index| index as usize);
        vertices().for_each(|index| of_vertex[index] = number);
        pivots.push(pivot_for(Bounds::of(vertices().map(vertex))));
    }
    let stored = |index: usize| relative(vertex(index), pivots[usize::from(of_vertex[index])]);
    let positions: Vec<_> = (0..vertex_count).map(stored).collect();
    let source = Source { positions: &positions, triangles };
    let islands = clusters.into_iter().zip(pivots);
    let islands = islands.map(|(cluster, pivot)| Island::new(pivot, cluster.into_par_iter(), source)).collect();
    (positions, Islands::Many { islands, of_vertex })
}

fn relative(position: DVec3, pivot: DVec3) -> [f32; 3] {
    (position - pivot).as_vec3().into()
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles)", self.triangles.len())
    }
}
