//! The library's ways to check a depth image that is in memory.

use std::fmt;

use super::{
    camera::Camera,
    check::{CheckedDump, Demand, check_dump},
    dump::{DepthImage, DepthKind, NumberType, StatedDump, Statement},
    report::DepthReport,
};
use crate::pick::{Cull, Error, ObjectId, Query, Real, Scene, View};

/// Compares a renderer's depth image with the pick through each pixel's centre, and diagnoses a failure.
///
/// `depths` has one value for each pixel of `view`, top row first. Zero, -1, NaN, infinity, a huge value or
/// the far value mean background. The tolerance follows the precision that the values show. Where an
/// orthographic near plane lies behind the eye, what lies behind the eye has depths of the other sign.
///
/// ```
/// # use glam::{Mat4, Vec3, camera::rh};
/// # use raypick::{ClipDepth, DepthKind, Scene, Shape, View, compare_depth};
/// # let mut scene = Scene::new();
/// # scene.insert(Shape::sphere(1.0)?, &Mat4::from_translation(Vec3::new(0.4, 0.7, -4.0)).to_cols_array())?;
/// # let lens = rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0).to_cols_array();
/// # let view = View::new(&Mat4::IDENTITY.to_cols_array(), &lens, ClipDepth::ZeroToOne, [128, 128])?;
/// # let picks = scene.pick_image(&view);
/// # let bottom_row_first: Vec<f64> = picks.distances().rchunks(128).flatten().copied().collect();
/// let report = compare_depth(&scene, &view, &bottom_row_first, DepthKind::Auto)?;
/// assert!(!report.passed());
/// assert_eq!(report.diagnosis()[0].cause(), "flipped-y");
/// # Ok::<(), raypick::Error>(())
/// ```
///
/// [`DepthCheck`] does the same with options.
///
/// # Errors
/// If the number of values is not the view's number of pixels.
pub fn compare_depth(scene: &Scene, view: &View, depths: &[impl Real], kind: DepthKind) -> Result<DepthReport, Error> {
    DepthCheck::new(scene.query(), view).kind(kind).compare(depths)
}

/// [`compare_depth`] with the options of a query, and those of `raypick verify --depth`.
///
/// ```
/// # use glam::{Mat4, Vec3, camera::rh};
/// # use raypick::{ClipDepth, Cull, DepthCheck, DepthKind, Scene, Shape, View};
/// # let mut scene = Scene::new();
/// # scene.insert(Shape::sphere(1.0)?, &Mat4::from_translation(Vec3::new(0.4, 0.7, -4.0)).to_cols_array())?;
/// # let lens = rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0).to_cols_array();
/// # let view = View::new(&Mat4::IDENTITY.to_cols_array(), &lens, ClipDepth::ZeroToOne, [64, 64])?;
/// # let millimetres: Vec<f64> = scene.pick_image(&view).distances().iter().map(|t| (t * 1e3).round()).collect();
/// let check = DepthCheck::new(scene.query().cull(Cull::Back), &view).kind(DepthKind::Distance).scale(0.001);
/// assert!(check.compare(&millimetres)?.passed());
/// # Ok::<(), raypick::Error>(())
/// ```
#[must_use]
pub struct DepthCheck<'a> {
    query: Query<'a>,
    stated: Statement,
    mask: Vec<bool>,
    demand: Demand,
    name_of: Box<dyn Fn(ObjectId) -> String + Send + Sync + 'a>,
    wants_heat_map: bool,
}

impl<'a> DepthCheck<'a> {
    /// For images of what `query` sees through `view`.
    pub fn new(query: Query<'a>, view: &View) -> Self {
        Self::of_camera(query, &view.into())
    }

    /// For images through a camera that may itself be wrong. What it says of their kind, scale and culling holds.
    pub fn of_camera(query: Query<'a>, camera: &Camera) -> Self {
        Self {
            query,
            stated: camera.stated.clone(),
            mask: Vec::new(),
            demand: Demand::default(),
            name_of: Box::new(|id| format!("object {}", id.index())),
            wants_heat_map: false,
        }
    }

    /// What the values measure. Without this, it is the kind that fits best.
    pub fn kind(mut self, kind: DepthKind) -> Self {
        self.stated.kind = kind;
        self
    }

    /// What the renderer culls, in place of what the query or the camera says.
    pub fn cull(mut self, cull: Cull) -> Self {
        self.stated.cull = Some(cull);
        self
    }

    /// Multiplies the values: 0.001 for millimetres in a scene of metres.
    pub fn scale(mut self, factor: f64) -> Self {
        self.stated.scale = Some(factor);
        self
    }

    /// Where the renderer samples, in pixels from each pixel's centre, with y down. Without this it is the centre, or
    /// the first of four samples.
    pub fn pixel_offset(mut self, offset: [f64; 2]) -> Self {
        self.stated.camera.sample = Some(offset.into());
        self
    }

    /// Leaves out each pixel at which `mask` is false. It has a value for each pixel, top row first.
    pub fn mask(self, mask: &[bool]) -> Self {
        Self { mask: mask.into(), ..self }
    }

    /// For a scanned or learned map: it passes if the median of its relative errors is at most `bound`.
    pub fn sensor(mut self, bound: f64) -> Self {
        self.demand.sensor_bound = Some(bound);
        self
    }

    /// The renderer's near plane, in place of the view's.
    pub fn near(mut self, distance: f64) -> Self {
        self.stated.camera.near = Some(distance);
        self
    }

    /// The renderer's far plane, in place of the view's. In perspective it may be infinite.
    pub fn far(mut self, distance: f64) -> Self {
        self.stated.camera.far = Some(distance);
        self
    }

    /// What a diagnosis calls an object. Without this, it goes by its index.
    pub fn names(self, name_of: impl Fn(ObjectId) -> String + Send + Sync + 'a) -> Self {
        Self { name_of: Box::new(name_of), ..self }
    }

    /// Makes each report carry a [heat map](DepthReport::heat_map).
    pub fn with_heat_map(self) -> Self {
        Self { wants_heat_map: true, ..self }
    }

    /// Checks one image, which is given as for [`compare_depth`].
    ///
    /// # Errors
    /// If the values or the mask do not have the view's number of pixels, the scale is not positive, or the camera makes no view
    /// for a reason that is not known.
    pub fn compare(&self, depths: &[impl Real]) -> Result<DepthReport, Error> {
        self.compare_values(depths.iter().map(|&depth| depth.into()).collect())
    }

    fn compare_values(&self, values: Vec<f64>) -> Result<DepthReport, Error> {
        if self.stated.scale.is_some_and(|scale| !(scale > 0.0 && scale.is_finite())) {
            return Err(Error::NotPositive("scale of the depths"));
        }
        self.stated.camera.check_planes_for(self.stated.kind)?;
        let view = self.stated.camera.view().ok();
        let expected = self.stated.camera.size.map(|side| side as usize).iter().product();
        if values.len() != expected {
            return Err(Error::ImageSize { expected, found: values.len() });
        }
        if !self.mask.is_empty() && self.mask.len() != values.len() {
            return Err(Error::ImageSize { expected: values.len(), found: self.mask.len() });
        }
        let dump = StatedDump {
            query: &self.query,
            stated: &self.stated,
            image: &DepthImage::new(values, self.mask.clone(), NumberType::Float, &self.query, view.as_ref()),
            name_of: &|index| self.query.scene.id_at(index).map(&self.name_of).unwrap_or_default(),
        };
        let CheckedDump { report, comparison, corrected } = check_dump(dump, self.demand)?;
        let heat_map = comparison.filter(|_| self.wants_heat_map).map(|comparison| comparison.heat_map());
        Ok(DepthReport { heat_map, corrected: corrected.map(|stated| Camera { stated }), ..report })
    }
}

impl fmt::Debug for DepthCheck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DepthCheck")
            .field("query", &self.query)
            .field("kind", &self.stated.kind)
            .finish_non_exhaustive()
    }
}
