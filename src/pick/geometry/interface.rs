//! The few questions that every kind of shape answers, in its own space. Queries ask these, and never what kind it is.

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use glam::{DAffine3, DVec3};

use crate::pick::{
    Bounds, Cull, Primitive, Ray,
    bundle::{Bundle, Distances, span_of},
    bvh::{Child, Surroundings, Watcher},
};

pub(crate) trait Geometry {
    /// Bounds that hold the shape once it is placed in the world. They are empty if it is endless.
    fn bounds(&self, world_from_shape: &DAffine3) -> Bounds;

    /// The first crossing within the ray's range that `cull` keeps. This is what a pick's time is spent in.
    ///
    /// The ray's direction need not have length 1. `simd` and `watcher` serve only a shape that has a tree.
    fn first_crossing<S: Simd>(&self, simd: S, ray: &Ray, cull: Cull, watcher: &mut impl Watcher) -> Option<Crossing>;

    /// Gives `each` every crossing within the ray's range, front or back, in any order.
    fn crossings(&self, ray: &Ray, each: &mut dyn FnMut(Crossing));

    /// Gives `each` the pieces that the surface is made of, on which regions, snapping, the closest point and `verify`
    /// work. A shape with many pieces gives groups in their place, and is asked again for each group that matters.
    fn open(&self, group: Option<Group>, each: &mut dyn FnMut(Content));

    /// The same or smaller, for the scene's tree. A camera frames [`Self::bounds`], so those may never change.
    fn snug_bounds(&self, world_from_shape: &DAffine3) -> Bounds {
        self.bounds(world_from_shape)
    }

    /// No point of the placed shape is further than this from `point`. The less it is, the fewer rays are tested.
    fn reach_from(&self, _world_from_shape: &DAffine3, _point: DVec3) -> f64 {
        f64::INFINITY
    }

    /// Sets the `t` of the first crossing for each ray in the [span](span_of) of the `chosen`. Those that are not chosen
    /// may be called misses, and the rays may be left changed.
    #[inline(always)]
    fn first_distances<S: Simd>(&self, simd: S, rays: &mut Bundle, chosen: u64, cull: Cull, distances: &mut Distances) {
        for index in span_of(chosen) {
            let crossing = self.first_crossing(simd, &rays.ray(index), cull, &mut ());
            distances[index] = crossing.map_or(f64::NAN, |crossing| crossing.t);
        }
    }

    /// Gives `each` at least the pieces that come within `radius` of a point. It returns the radius from then on.
    fn pieces_near<S: Simd>(&self, _: S, _: &Surroundings, _radius: f64, each: &mut dyn FnMut(Piece) -> f64) {
        self.open(None, &mut |content| {
            if let Content::Piece(piece) = content {
                each(piece);
            }
        });
    }

    /// Whether no bounds can hold it.
    #[inline(always)]
    fn is_endless(&self) -> bool {
        false
    }

    /// Whether [`Cull::SingleSided`] takes away the back of a face.
    fn is_single_sided(&self, _face: u32) -> bool {
        false
    }

    /// Whether a mask may cut holes in it.
    fn has_holes(&self) -> bool {
        false
    }

    /// How its holes leave a convex region of a face, whose outline is given in barycentrics.
    fn cover(&self, _face: u32, _outline: &[[f64; 3]]) -> Cover {
        Cover::Solid
    }

    /// The texture coordinates at a crossing.
    fn uv(&self, _crossing: &Crossing) -> Option<[f64; 2]> {
        None
    }
}

/// Where a ray passes through a surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub t: f64,
    /// The number of the [`Face`] there, or of the wall of a [`Piece::Ball`].
    pub face: u32,
    /// It may have any length and either sign. It is zero for a ray that starts inside a solid.
    pub normal: DVec3,
    pub is_front: bool,
    /// On a mesh, the weights of the triangle's second and third vertices.
    pub weights: Option<[f64; 2]>,
}

impl Crossing {
    /// Of two on one shape at the same distance, the lower face comes first.
    #[inline(always)]
    pub fn is_before(&self, other: &Self) -> bool {
        (self.t, self.face) < (other.t, other.face)
    }
}

pub(crate) enum Content {
    Piece(Piece),
    /// Further pieces, with bounds that hold them.
    Group(Group, Bounds),
}

/// A branch of one of a shape's trees.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub tree: usize,
    pub branch: Child,
}

/// What queries know how to measure. A surface that is curved in another way is given as many narrow faces.
#[derive(Clone)]
pub(crate) enum Piece {
    Face(Face),
    /// The sphere about the origin.
    Ball {
        radius: f64,
    },
    /// The endless plane y = 0.
    Plane,
    Mark(Mark),
}

/// A point or a segment.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub number: u32,
    pub primitive: Primitive,
    /// Those of a point are the same.
    pub ends: [DVec3; 2],
}

impl Mark {
    pub fn middle(&self) -> DVec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    #[inline(always)]
    pub fn transformed(&self, by: &DAffine3) -> Self {
        Self { ends: [by.transform_point3(self.ends[0]), by.transform_point3(self.ends[1])], ..*self }
    }
}

/// The wall of a ball through which a ray enters, and the one through which it leaves.
pub(crate) const NEAR_WALL: u32 = 0;
pub(crate) const FAR_WALL: u32 = 1;

/// A flat, convex face with three or four corners.
#[derive(Clone)]
pub(crate) struct Face {
    /// Several faces may share a number, if crossings do not tell them apart.
    pub number: u32,
    /// They run counter-clockwise as seen from the front.
    pub corners: ArrayVec<DVec3, 4>,
    /// The point that the corners are stored relative to, in f32. It is the origin unless they lie far from that.
    pub pivot: DVec3,
}

impl Face {
    /// It points to the front, and may have any length.
    pub fn normal(&self) -> DVec3 {
        (self.corners[1] - self.corners[0]).cross(self.corners[2] - self.corners[0])
    }
}

/// How a mask covers a region of a face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cover {
    Solid,
    Hole,
    Mixed,
}

impl Cover {
    /// From whether the region is solid at each of some points. It reads no more of them than it needs.
    pub fn of(mut solids: impl Iterator<Item = bool>) -> Self {
        let is_solid = solids.next().unwrap_or(true);
        if solids.any(|other| other != is_solid) {
            Self::Mixed
        } else if is_solid {
            Self::Solid
        } else {
            Self::Hole
        }
    }
}
