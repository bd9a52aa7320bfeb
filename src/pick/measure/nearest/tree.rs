//! An object's tree in world space, opened only as far as a search goes.
//!
//! A branch starts with its own box. Once that has been tested about as often as fitting a tighter one would cost, it
//! gets one. So a quick search reads few triangles, and one between wide parallel faces soon has boxes with no thickness.

use std::{borrow::Cow, ops::Range};

use glam::DAffine3;

use super::{hull::Hull, triangle::Triangle};
use crate::pick::{
    Object, Shape,
    geometry::{Content, Geometry, Group, Piece},
};

pub(super) const ROOT: usize = 0;
/// Fitting a hull to so many triangles costs about as much as opening a branch against another.
const TRIANGLES_PER_VISIT: usize = 32;
/// Beyond this many nodes, branches are forgotten after use, which bounds the memory.
const MOST_NODES: usize = 1 << 18;

pub(super) struct Tree<'a> {
    shape: Cow<'a, Shape>,
    world_from_object: DAffine3,
    nodes: Vec<Node>,
}

struct Node {
    hull: Hull,
    holds: Holds,
}

enum Holds {
    Triangle(Triangle),
    Branch(Branch),
}

struct Branch {
    /// The root has none.
    group: Option<Group>,
    children: Option<Range<usize>>,
    /// A guess, as if the tree were even.
    triangle_count: usize,
    visits: usize,
}

impl<'a> Tree<'a> {
    /// There is none for an object that is empty.
    pub fn new(object: &'a Object) -> Option<Self> {
        let shape = object.shape();
        let world_from_object = object.world_from_object();
        let bounds = Some(shape.0.bounds(&DAffine3::IDENTITY)).filter(|bounds| !bounds.is_empty())?;
        let triangle_count = shape.as_marks().map_or(shape.indices().len(), |marks| marks.len());
        let holds = Holds::Branch(Branch { group: None, children: None, triangle_count, visits: 0 });
        let root = Node { hull: Hull::placed(bounds, &world_from_object), holds };
        Some(Self { shape, world_from_object, nodes: vec![root] })
    }

    pub fn hull(&self, node: usize) -> &Hull {
        &self.nodes[node].hull
    }

    pub fn triangle(&self, node: usize) -> Option<&Triangle> {
        if let Holds::Triangle(triangle) = &self.nodes[node].holds { Some(triangle) } else { None }
    }

    /// Notes that a node's hull did not rule it out, and fits a tighter one when that is due.
    pub fn visit(&mut self, node: usize) {
        let Holds::Branch(branch) = &mut self.nodes[node].holds else { return };
        branch.visits += 1;
        if branch.visits != 2 + branch.triangle_count / TRIANGLES_PER_VISIT {
            return;
        }
        let mut pending = vec![branch.group];
        let mut triangles = Vec::new();
        while let Some(group) = pending.pop() {
            self.shape.0.open(group, &mut |content| match content {
                Content::Group(group, _) => pending.push(Some(group)),
                Content::Piece(piece) => self.add_triangles(&piece, &mut triangles),
            });
        }
        if !triangles.is_empty() {
            let fitted = Hull::fitted(&triangles);
            let hull = &mut self.nodes[node].hull;
            if fitted.half.element_product() <= hull.half.element_product() {
                *hull = fitted;
            }
        }
    }

    /// The nodes below one. Call [`Self::close`] when done with them.
    pub fn open(&mut self, node: usize) -> Range<usize> {
        let Holds::Branch(branch) = &self.nodes[node].holds else { return 0..0 };
        if let Some(children) = &branch.children {
            return children.clone();
        }
        let mut groups = Vec::new();
        let mut triangles = Vec::new();
        self.shape.0.open(branch.group, &mut |content| match content {
            Content::Group(group, bounds) => groups.push((group, bounds)),
            Content::Piece(piece) => self.add_triangles(&piece, &mut triangles),
        });
        let triangle_count = branch.triangle_count / groups.len().max(1);

        let start = self.nodes.len();
        for (group, bounds) in groups {
            let holds = Holds::Branch(Branch { group: Some(group), children: None, triangle_count, visits: 0 });
            self.nodes.push(Node { hull: Hull::placed(bounds, &self.world_from_object), holds });
        }
        for triangle in triangles {
            self.nodes.push(Node { hull: Hull::fitted(&[triangle]), holds: Holds::Triangle(triangle) });
        }
        let children = start..self.nodes.len();
        if let Holds::Branch(branch) = &mut self.nodes[node].holds {
            branch.children = Some(children.clone());
        }
        children
    }

    /// Forgets what is below a node if it lies past the limit. All that was added after it is below the node too.
    pub fn close(&mut self, node: usize) {
        if let Holds::Branch(branch) = &mut self.nodes[node].holds
            && let Some(children) = branch.children.take_if(|children| children.start >= MOST_NODES)
        {
            self.nodes.truncate(children.start);
        }
    }

    fn add_triangles(&self, piece: &Piece, triangles: &mut Vec<Triangle>) {
        let placed = |corners: [_; 3]| Triangle(corners.map(|corner| self.world_from_object.transform_point3(corner)));
        match piece {
            Piece::Face(face) => {
                let fan = face.corners[1..].windows(2).map(|edge| [face.corners[0], edge[0], edge[1]]);
                triangles.extend(fan.map(placed));
            }
            Piece::Mark(mark) => triangles.push(placed([mark.ends[0], mark.ends[1], mark.ends[1]])),
            Piece::Ball { .. } | Piece::Plane => {}
        }
    }
}
