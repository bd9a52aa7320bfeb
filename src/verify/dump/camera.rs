//! The camera that a depth image is said to be from. Its matrices may be wrong, and may make no camera at all.

use glam::DMat4;

use crate::pick::{ClipDepth, Error, View};

#[derive(Clone)]
pub(crate) struct StatedCamera {
    pub view_from_world: DMat4,
    pub clip_from_view: DMat4,
    /// `clip_from_view`, had it been written row by row.
    pub clip_from_view_by_rows: DMat4,
    pub depth: ClipDepth,
    pub size: [u32; 2],
    /// Whether the projection's planes are the renderer's, and not only stand-ins.
    pub has_planes: bool,
    /// Planes that replace the projection's.
    pub near: Option<f64>,
    pub far: Option<f64>,
}

impl StatedCamera {
    pub fn of(view: &View) -> Self {
        Self {
            view_from_world: view.world_from_view.inverse().into(),
            clip_from_view: view.clip_from_view,
            clip_from_view_by_rows: view.clip_from_view.transpose(),
            depth: view.depth,
            size: view.size,
            has_planes: true,
            near: None,
            far: None,
        }
    }

    /// The view that the matrices make, with the projection's own planes.
    fn view_of_matrices(&self) -> Result<View, Error> {
        View::new(&self.view_from_world.to_cols_array(), &self.clip_from_view.to_cols_array(), self.depth, self.size)
    }

    pub fn view(&self) -> Result<View, Error> {
        let view = self.view_of_matrices()?;
        if self.near.is_none() && self.far.is_none() {
            return Ok(view);
        }
        view.with_planes(self.planes(&view))
    }

    /// The near and the far plane, if the matrices make a camera but those planes make no view.
    pub fn unusable_planes(&self) -> Option<[f64; 2]> {
        let view = self.view_of_matrices().ok()?;
        let [near, far] = self.planes(&view);
        let suits_lens = if view.is_perspective() { near > 0.0 } else { far.is_finite() };
        let is_usable = near < far && near.is_finite() && suits_lens;
        (!is_usable).then_some([near, far])
    }

    /// The near and the far plane, where `view` is that of the matrices.
    fn planes(&self, view: &View) -> [f64; 2] {
        let [near, far] = view.planes();
        [self.near.unwrap_or(near), self.far.unwrap_or(far)]
    }

    /// Whether a buffer's values can be turned into distances.
    pub fn knows_planes(&self) -> bool {
        self.has_planes || self.near.is_some()
    }

    /// Whether the renderer's own depth buffer is known to be reversed.
    pub fn is_reversed(&self) -> bool {
        self.has_planes && self.depth == ClipDepth::OneToZero
    }
}
