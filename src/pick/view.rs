//! A camera and its viewport.

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4};

use super::{Convex, Error, Matrix, Ray, Real, input, matrix::has_inverse};

/// The depths that a projection matrix gives to its near and far planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipDepth {
    /// Near is 0 and far is 1: Direct3D, Metal, Vulkan and wgpu.
    ZeroToOne,
    /// Near is -1 and far is 1: OpenGL and WebGL.
    MinusOneToOne,
    /// Near is 1 and far is 0: reversed Z.
    OneToZero,
}

impl ClipDepth {
    pub(crate) fn near_and_far(self) -> (f64, f64) {
        match self {
            Self::ZeroToOne => (0.0, 1.0),
            Self::MinusOneToOne => (-1.0, 1.0),
            Self::OneToZero => (1.0, 0.0),
        }
    }
}

/// A camera and its viewport: what turns a pixel into a ray.
///
/// Pixels are continuous and count from the viewport's top left corner, so the first pixel's centre is
/// `[0.5, 0.5]`. Clip-space y points up; for a Vulkan projection with y down, negate its second row.
///
/// ```
/// use raypick::{ClipDepth, View};
///
/// let at_origin = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];
/// // 90 degrees, reversed Z, the near plane at 0.1 and no far plane.
/// let lens = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.1, 0.0];
/// let view = View::new(&at_origin, &lens, ClipDepth::OneToZero, [600, 600])?;
/// assert_eq!(view.ray([300.0, 300.0])?.direction(), [0.0, 0.0, -1.0]);
/// assert_eq!(view.project([1.0, 1.0, -2.0]), Some([450.0, 150.0, 0.05]));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub(crate) world_from_view: DAffine3,
    pub(crate) clip_from_view: DMat4,
    pub(crate) depth: ClipDepth,
    pub(crate) size: [u32; 2],
    /// An offset is a world position less the camera's, so no large translation enters these.
    clip_from_offset: DMat4,
    offset_from_ndc: DMat3,
    direction_from_ndc: DMat3,
    /// The near and far planes, over offsets. An infinite far plane has no normal, and keeps everything.
    planes: [DVec4; 2],
}

impl View {
    /// A view from the matrices that the renderer uses, and the viewport's size in pixels.
    ///
    /// Any projection will do: perspective or orthographic, off-centre, of either handedness, with a finite
    /// or an infinite far plane.
    ///
    /// # Errors
    /// If a matrix is not finite or has no inverse, the view matrix is not affine, or a side is 0. A transposed
    /// projection or a wrong `depth` makes another camera, and no error: [`compare_depth`](crate::compare_depth)
    /// finds those.
    pub fn new(
        view_from_world: &impl Matrix,
        clip_from_view: &impl Matrix,
        depth: ClipDepth,
        size: [u32; 2],
    ) -> Result<Self, Error> {
        let view_from_world = input::affine(view_from_world, "view matrix")?;
        if !has_inverse(&view_from_world.matrix3) {
            return Err(Error::Singular("view matrix"));
        }
        Self::placed(view_from_world.inverse(), input::matrix(clip_from_view, "projection matrix")?, depth, size)
    }

    /// The same picture with `factor` times fewer pixels on each side.
    #[cfg(feature = "app")]
    pub(crate) fn shrunk(&self, factor: u32) -> Self {
        Self { size: self.size.map(|side| side.div_ceil(factor)), ..self.clone() }
    }

    /// Rays come from the projection's x, y and w rows alone, so the far plane costs them no precision.
    pub(crate) fn placed(
        world_from_view: DAffine3,
        clip_from_view: DMat4,
        depth: ClipDepth,
        size: [u32; 2],
    ) -> Result<Self, Error> {
        if size.contains(&0) {
            return Err(Error::NotPositive("viewport's size"));
        }
        if !(world_from_view.is_finite() && clip_from_view.is_finite()) {
            return Err(Error::NotFinite("camera"));
        }
        let clip_from_offset = clip_from_view * DMat4::from_mat3(world_from_view.matrix3.inverse());
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_offset.row(row));
        let (near, far) = depth.near_and_far();
        let planes = [z - w * near, w * far - z].map(|plane| plane * (far - near).signum());

        // A point lies on a pixel's ray where x = u w and y = v w. One more equation fixes a point of that ray: w = 1
        // in perspective, and in an orthographic view, where w is constant, that of the plane through the eye.
        let is_perspective = w.truncate() != DVec3::ZERO;
        let third = if is_perspective { w } else { world_from_view.matrix3.inverse().row(2).extend(0.0) };
        let rows = DMat3::from_cols(x.truncate(), y.truncate(), third.truncate());
        if !has_inverse(&rows) || !clip_from_view.inverse().is_finite() {
            return Err(Error::Singular("projection matrix"));
        }
        let solve = rows.transpose().inverse();
        let apex = solve * -DVec3::new(x.w, y.w, third.w);
        let constant = |value: DVec3| DMat3::from_cols(DVec3::ZERO, DVec3::ZERO, value);
        let (offset_from_ndc, direction_from_ndc) = if is_perspective {
            (constant(apex), solve)
        } else {
            let away = solve.z_axis * planes[0].truncate().dot(solve.z_axis).signum();
            (DMat3::from_cols(solve.x_axis * w.w, solve.y_axis * w.w, apex), constant(away))
        };
        Ok(Self {
            world_from_view,
            clip_from_view,
            depth,
            size,
            clip_from_offset,
            offset_from_ndc,
            direction_from_ndc,
            planes,
        })
    }

    /// The viewport's width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The ray through `pixel`, limited to the near and far planes.
    ///
    /// It starts at the eye, or in an orthographic view on the plane through the eye.
    ///
    /// # Errors
    /// If the pixel is not finite.
    #[inline]
    pub fn ray<T: Real>(&self, pixel: impl Into<[T; 2]>) -> Result<Ray, Error> {
        let ray = self.ray_through(input::pixel(pixel));
        if ray.direction.is_finite() && ray.origin.is_finite() { Ok(ray) } else { Err(Error::NotFinite("pixel")) }
    }

    #[inline(always)]
    pub(crate) fn ray_through(&self, pixel: DVec2) -> Ray {
        let ndc = self.ndc(pixel).extend(1.0);
        let offset = self.offset_from_ndc * ndc;
        let direction = self.direction_from_ndc * ndc;
        let direction = direction / direction.length();
        let near = if self.is_perspective() { 0.0 } else { f64::MIN };
        let mut ray =
            Ray { origin: offset, direction, near, far: f64::INFINITY, hits_insides: false, takes_any_hit: false };
        ray.cut(self.planes[0]);
        ray.cut(self.planes[1]);
        ray.origin += self.eye();
        ray
    }

    /// A world point's pixel and clip depth, or `None` unless it is in front of a perspective eye.
    pub fn project<T: Real>(&self, point: impl Into<[T; 3]>) -> Option<[f64; 3]> {
        let clip = self.clip(point.into().map(Into::into).into());
        let [x, y] = self.pixel_of(clip).into();
        (clip.w > 0.0).then_some([x, y, clip.z / clip.w])
    }

    /// The world point at a pixel and a clip depth, or `None` if that is at infinity or behind a perspective eye.
    pub fn unproject<T: Real>(&self, pixel_and_depth: impl Into<[T; 3]>) -> Option<[f64; 3]> {
        let [x, y, depth] = pixel_and_depth.into().map(Into::into);
        let ray = self.ray_through(DVec2::new(x, y));
        let t = self.distance_at_depth(&ray, depth);
        (t.is_finite() && (t > 0.0 || !self.is_perspective())).then(|| ray.at(t).into())
    }

    /// How far along one of this view's rays the clip depth is `depth`.
    #[inline]
    pub(crate) fn distance_at_depth(&self, ray: &Ray, depth: f64) -> f64 {
        let plane = self.clip_from_offset.row(2) - self.clip_from_offset.row(3) * depth;
        -plane.dot((ray.origin - self.eye()).extend(1.0)) / plane.truncate().dot(ray.direction)
    }

    /// How far along the view's axis the near and far planes lie.
    pub(crate) fn planes(&self) -> [f64; 2] {
        let ray = self.ray_through(self.extent() / 2.0);
        [ray.near, ray.far].map(|t| t * ray.direction.dot(self.forward()))
    }

    /// The same rays between other planes, with a depth of 1 at the near plane and 0 at the far one. Its view
    /// space is in world units, with x to the right of the image, y up and z towards the viewer.
    pub(crate) fn with_planes(&self, [near, far]: [f64; 2]) -> Result<Self, Error> {
        let back = -self.forward();
        let sign = self.clip_from_offset.row(3).dot((-back).extend(1.0)).signum();
        let [x, y] = [0, 1].map(|row| self.clip_from_offset.row(row).truncate() * sign);
        let right = x.reject_from_normalized(back).normalize();
        let up = back.cross(right) * back.cross(right).dot(y).signum();
        let axes = DMat3::from_cols(right, up, back);
        let [x, y, w] = [0, 1, 3].map(|row| (self.clip_from_offset * DMat4::from_mat3(axes)).row(row));
        let (unit, z, w) = if self.is_perspective() {
            let scale = near / (1.0 - near / far);
            (-w.z, DVec4::new(0.0, 0.0, scale / far, scale), DVec4::NEG_Z)
        } else {
            (w.w, DVec4::new(0.0, 0.0, 1.0, far) / (far - near), DVec4::W)
        };
        let clip_from_view = DMat4::from_cols(x / unit, y / unit, z, w).transpose();
        Self::placed(DAffine3::from_mat3_translation(axes, self.eye()), clip_from_view, ClipDepth::OneToZero, self.size)
    }

    /// From a point's offset from the eye to the space of one pixel. There z is the distance along the pixel's ray at
    /// which the point's depth is reached. x and y are its offset from the pixel on the screen, to the right and up,
    /// in pixels; in perspective they are multiplied by z, which keeps the map affine.
    pub(crate) fn pixel_from_offset(&self, pixel: DVec2) -> DAffine3 {
        let ndc = self.ndc(pixel);
        let [x, y, w] = [0, 1, 3].map(|row| self.clip_from_offset.row(row));
        let direction = (self.direction_from_ndc * ndc.extend(1.0)).normalize();
        let (unit, distance) = if self.is_perspective() {
            let unit = w.truncate().dot(direction);
            (unit, w / unit)
        } else {
            let axis = self.offset_from_ndc.x_axis.cross(self.offset_from_ndc.y_axis);
            (w.w, axis.extend(-axis.dot(self.offset_from_ndc.z_axis)) / axis.dot(direction))
        };
        let scale = self.extent() / (2.0 * unit);
        let rows = DMat4::from_cols((x - w * ndc.x) * scale.x, (y - w * ndc.y) * scale.y, distance, DVec4::W);
        DAffine3::from_mat4(rows.transpose())
    }

    /// The height of an orthographic view in world units, and zero in perspective.
    pub(crate) fn orthographic_height(&self) -> f64 {
        2.0 * self.offset_from_ndc.y_axis.length()
    }

    /// The length of a pixel's diagonal at a depth of 1 in perspective, and zero in an orthographic view.
    pub(crate) fn pixel_diagonal_slope(&self) -> f64 {
        let DMat3 { x_axis, y_axis, z_axis } = self.direction_from_ndc;
        2.0 * (x_axis / self.extent().x + y_axis / self.extent().y).length() / z_axis.dot(self.forward())
    }

    /// The view's axis, of length 1.
    #[inline]
    pub(crate) fn forward(&self) -> DVec3 {
        let axis = self.world_from_view.matrix3.z_axis;
        axis.normalize() * axis.dot(self.direction_from_ndc.z_axis).signum()
    }

    #[inline]
    pub(crate) fn eye(&self) -> DVec3 {
        self.world_from_view.translation
    }

    #[inline]
    pub(crate) fn is_perspective(&self) -> bool {
        self.direction_from_ndc.x_axis != DVec3::ZERO
    }

    pub(crate) fn pixel_count(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// The centre of the pixel at `index` of an image stored top row first.
    #[inline]
    pub(crate) fn centre_of(&self, index: usize) -> DVec2 {
        let width = self.size[0] as usize;
        DVec2::new((index % width) as f64, (index / width) as f64) + 0.5
    }

    #[inline]
    pub(crate) fn clip(&self, point: DVec3) -> DVec4 {
        self.clip_from_offset * (point - self.eye()).extend(1.0)
    }

    #[inline]
    pub(crate) fn pixel_of(&self, clip: DVec4) -> DVec2 {
        DVec2::new(1.0 + clip.x / clip.w, 1.0 - clip.y / clip.w) * self.extent() / 2.0
    }

    /// What is seen between two opposite corners, given in pixels.
    pub(crate) fn frustum(&self, a: DVec2, b: DVec2) -> Convex {
        let (a, b) = (self.ndc(a), self.ndc(b));
        let (low, high) = (a.min(b), a.max(b));
        let [x, y, w] = [0, 1, 3].map(|row| self.clip_from_offset.row(row));
        let sides = [x - w * low.x, w * high.x - x, y - w * low.y, w * high.y - y];
        Convex::new(self.eye(), sides.into_iter().chain(self.planes))
    }

    /// What lies between the near and the far plane.
    pub(crate) fn clip_range(&self) -> Convex {
        Convex::new(self.eye(), self.planes)
    }

    #[inline]
    pub(crate) fn extent(&self) -> DVec2 {
        DVec2::new(self.size[0].into(), self.size[1].into())
    }

    #[inline]
    fn ndc(&self, pixel: DVec2) -> DVec2 {
        (2.0 * pixel - self.extent()) / self.extent() * DVec2::new(1.0, -1.0)
    }
}
