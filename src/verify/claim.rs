//! The camera that a depth image is said to be from, and the usual ways to get its matrices wrong.

use glam::{DMat4, DVec3, DVec4};

use super::Finding;
use crate::pick::{ClipDepth, Error, View};

#[derive(Clone)]
pub(crate) struct Claim {
    pub view_from_world: DMat4,
    pub clip_from_view: DMat4,
    /// `clip_from_view`, had it been written row by row.
    pub clip_from_view_by_rows: DMat4,
    pub depth: ClipDepth,
    pub size: [u32; 2],
    /// Whether the projection's planes are the renderer's, and not only stand-ins.
    pub has_planes: bool,
    /// A near and a far plane that replace the projection's.
    pub planes: [Option<f64>; 2],
}

impl Claim {
    pub fn of(view: &View, has_planes: bool) -> Self {
        Self {
            view_from_world: view.world_from_view.inverse().into(),
            clip_from_view: view.clip_from_view,
            clip_from_view_by_rows: view.clip_from_view.transpose(),
            depth: view.depth,
            size: view.size,
            has_planes,
            planes: [None; 2],
        }
    }

    pub fn view(&self) -> Result<View, Error> {
        let [view_from_world, clip_from_view] = [self.view_from_world, self.clip_from_view].map(|m| m.to_cols_array());
        let view = View::new(&view_from_world, &clip_from_view, self.depth, self.size)?;
        match (self.planes, view.planes()) {
            ([None, None], _) => Ok(view),
            ([near, far], own) => view.with_planes([near.unwrap_or(own[0]), far.unwrap_or(own[1])]),
        }
    }

    /// Whether a buffer's values can be turned into distances.
    pub fn knows_planes(&self) -> bool {
        self.has_planes || self.planes[0].is_some()
    }

    pub(super) fn is_reversed(&self) -> bool {
        self.has_planes && self.depth == ClipDepth::OneToZero
    }

    /// What the camera would be, had each usual mistake been made in writing it down.
    pub(super) fn corrections(&self) -> Vec<(Self, Finding)> {
        let (view, projection, by_rows) = (self.view_from_world, self.clip_from_view, self.clip_from_view_by_rows);
        let rotation = DMat4 { w_axis: DVec4::W, ..view }.transpose();
        let axes = |signs: DVec3| DMat4::from_scale(signs) * view;
        let transposed = |what: &str| {
            Finding::new("transposed-matrix", format!("The {what} written row by row: transpose to column-major."))
        };
        let inverted = "The view matrix is the camera's pose: invert it, so that it takes the world to the camera.";
        let opencv = "The view matrix and the projection use different camera axes, OpenCV's (y down, z forward) \
                      and OpenGL's (y up, z back): negate the view matrix's second and third rows.";
        let corrections = [
            (view.transpose(), by_rows, transposed("view and projection matrices are")),
            (view.transpose(), projection, transposed("view matrix is")),
            (view, by_rows, transposed("projection matrix is")),
            (view.inverse(), projection, Finding::new("inverted-matrix", inverted)),
            (DMat4 { w_axis: view.w_axis, ..rotation }, projection, transposed("view matrix's rotation is")),
            (axes(DVec3::new(1.0, -1.0, -1.0)), projection, Finding::new("camera-axes", opencv)),
            (
                view,
                projection.inverse(),
                Finding::new("inverted-matrix", "The projection matrix is inverted: invert it."),
            ),
        ];
        let claim = |view_from_world, clip_from_view| Self { view_from_world, clip_from_view, ..self.clone() };
        let changed = corrections.into_iter().filter(|(a, b, _)| (*a, *b) != (view, projection));
        let mut claims: Vec<_> = changed.map(|(a, b, finding)| (claim(a, b), finding)).collect();
        // A symmetric projection is its own transpose, and then only the view matrix is to blame.
        claims.dedup_by(|later, earlier| {
            let same = (later.0.view_from_world, later.0.clip_from_view)
                == (earlier.0.view_from_world, earlier.0.clip_from_view);
            same.then(|| std::mem::swap(later, earlier)).is_some()
        });
        claims
    }
}
