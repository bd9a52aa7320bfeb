//! The camera that a depth image is said to be from. Its matrices may be wrong, and may make no camera at all.

use glam::{DAffine2, DMat4, DVec2};

use super::{format::CameraFormat, kind::DepthKind};
use crate::{
    pick::{ClipDepth, Error, View},
    verify::optics::{Distortion, Optics},
};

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
    /// Where the renderer samples, in pixels from each pixel's centre, if that is known.
    pub sample: Option<DVec2>,
    pub distortion: Distortion,
    pub format: CameraFormat,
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
            sample: None,
            distortion: Distortion::default(),
            format: CameraFormat::Matrices,
        }
    }

    /// The projection whose image has at each pixel what this one's has at `warp` of it.
    pub(in crate::verify) fn warped_projection(&self, warp: DAffine2) -> DMat4 {
        let half = DVec2::new(self.size[0].into(), self.size[1].into()) / 2.0;
        let pixel_from_ndc = DAffine2::from_scale_angle_translation(half * DVec2::new(1.0, -1.0), 0.0, half);
        let DAffine2 { matrix2, translation } = pixel_from_ndc.inverse() * warp.inverse() * pixel_from_ndc;
        let in_clip_space = |column: DVec2| column.extend(0.0).extend(0.0);
        let change = DMat4 {
            x_axis: in_clip_space(matrix2.x_axis),
            y_axis: in_clip_space(matrix2.y_axis),
            w_axis: in_clip_space(translation).with_w(1.0),
            ..DMat4::IDENTITY
        };
        change * self.clip_from_view
    }

    /// The projection whose pixels' centres lie where the renderer samples.
    fn sampled_projection(&self) -> DMat4 {
        self.sample.map_or(self.clip_from_view, |sample| self.warped_projection(DAffine2::from_translation(sample)))
    }

    pub fn optics(&self) -> Result<Optics, Error> {
        Ok(Optics::distorted(self.view()?, self.sampled_projection(), self.distortion))
    }

    /// The view that the matrices make, with the projection's own planes.
    fn view_of_matrices(&self) -> Result<View, Error> {
        View::new(
            &self.view_from_world.to_cols_array(),
            &self.sampled_projection().to_cols_array(),
            self.depth,
            self.size,
        )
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

    /// Whether there is a far plane, which a logarithmic depth needs.
    pub fn knows_far_plane(&self) -> bool {
        let has_far_plane = || self.view().is_ok_and(|view| view.planes()[1].is_finite());
        (self.has_planes || self.far.is_some()) && has_far_plane()
    }

    /// Refuses planes that make no view, or by which values of `kind` cannot be read.
    pub fn check_planes_for(&self, kind: DepthKind) -> Result<(), Error> {
        if (self.near.is_some() || self.far.is_some()) && self.unusable_planes().is_some() {
            return Err(Error::NotPositive("range from the near plane to the far one"));
        }
        if kind.is_buffer() && kind != DepthKind::Log && !self.knows_planes() {
            return Err(Error::NoPlanes);
        }
        if kind.is_logarithmic() && !(self.view()?.is_perspective() && self.knows_far_plane()) {
            return Err(Error::NotFinite("far plane of a logarithmic depth in perspective"));
        }
        Ok(())
    }

    /// What `kind` stands for with this camera, whose own buffer may be reversed.
    pub fn own_kind(&self, kind: DepthKind) -> DepthKind {
        if kind == DepthKind::Buffer && self.is_reversed() { DepthKind::Reversed } else { kind }
    }

    /// Whether the renderer's own depth buffer is known to be reversed.
    pub fn is_reversed(&self) -> bool {
        self.has_planes && self.depth == ClipDepth::OneToZero
    }
}
