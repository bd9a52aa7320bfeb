//! The commonest questions as methods of the scene itself, with no options.

use super::{image::PickImage, region::BoxMode, snap::Snap, trace::Trace};
use crate::pick::{Error, Hit, ObjectId, Ray, Real, Scene, View};

impl Scene {
    /// What is drawn at `pixel`: see [`Query::pick`](crate::Query::pick).
    #[inline]
    pub fn pick<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>) -> Option<Hit> {
        self.query().pick(view, pixel)
    }

    /// The nearest hit. It allocates nothing.
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        self.query().nearest(ray)
    }

    /// The nearest hit among the objects that `filter` accepts.
    pub fn cast_filtered(&self, ray: &Ray, filter: impl FnMut(ObjectId) -> bool) -> Option<Hit> {
        self.query().nearest_where(ray, filter)
    }

    /// The first hit on every object along the ray, nearest first.
    pub fn cast_all(&self, ray: &Ray) -> Vec<Hit> {
        self.query().all(ray)
    }

    /// Whether the ray hits anything. It stops at the first surface that it finds.
    pub fn hits_any(&self, ray: &Ray) -> bool {
        self.query().any(ray)
    }

    /// [`Scene::cast`], with a record of the work that it took.
    pub fn trace(&self, ray: &Ray) -> Trace {
        self.query().trace(ray)
    }

    /// Every pixel's pick: see [`Query::image`](crate::Query::image).
    pub fn pick_image(&self, view: &View) -> PickImage {
        self.query().image(view)
    }

    /// A pick with a tolerance: see [`Query::pick_near`](crate::Query::pick_near).
    pub fn pick_near<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>, radius: f64) -> Option<Hit> {
        self.query().pick_near(view, pixel, radius)
    }

    /// The nearest corner or edge: see [`Query::snap`](crate::Query::snap).
    pub fn snap<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>, radius: f64) -> Option<Snap> {
        self.query().snap(view, pixel, radius)
    }

    /// The objects in a box on the screen: see [`Query::in_box`](crate::Query::in_box).
    ///
    /// # Errors
    /// If a corner is not finite.
    pub fn select_box<T: Real>(
        &self,
        view: &View,
        corners: [impl Into<[T; 2]>; 2],
        mode: BoxMode,
    ) -> Result<Vec<ObjectId>, Error> {
        self.query().in_box(view, corners, mode)
    }

    /// The objects that are seen within an outline: see [`Query::in_lasso`](crate::Query::in_lasso).
    ///
    /// # Errors
    /// If a point is not finite.
    pub fn select_lasso<T: Real>(
        &self,
        view: &View,
        outline: &[impl Into<[T; 2]> + Copy],
    ) -> Result<Vec<ObjectId>, Error> {
        self.query().in_lasso(view, outline)
    }
}
