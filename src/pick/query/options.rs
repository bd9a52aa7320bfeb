//! A scene together with the options that every question is asked under.

use std::{fmt, sync::Arc};

use glam::DVec3;

use crate::pick::{Caps, Cull, Geometry, MarkSizes, Object, ObjectId, Piece, Ray, Scene, View};

/// Questions about a scene, under options that are set once and hold for all of them.
///
/// ```
/// use raypick::{Cull, Ray, Scene, Shape};
///
/// let at = |x: f64| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, 0.0, 0.0, 1.0];
/// let mut scene = Scene::new();
/// let _room = scene.insert(Shape::cuboid([4.0; 3])?, &at(0.0))?;
/// let dragged = scene.insert(Shape::sphere(1.0)?, &at(5.0))?;
/// let target = scene.insert(Shape::sphere(1.0)?, &at(9.0))?;
///
/// let query = scene.query().cull(Cull::Back).filter(|id| id != dragged);
/// let ray = Ray::new([0.0, 0.0, 0.0], [1.0, 0.0, 0.0])?;
/// assert_eq!(query.nearest(&ray).map(|hit| hit.object()), Some(target));
/// assert_eq!(query.closest_point([6.5, 0.0, 0.0]).map(|hit| hit.t()), Some(1.5));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Query<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) cull: Cull,
    pub(crate) sizes: MarkSizes,
    /// They are made when the query is, before any of its work is spread over threads.
    pub(crate) caps: Option<&'a Caps>,
    layers: Option<u32>,
    filter: Option<Arc<dyn Fn(ObjectId) -> bool + Send + Sync + 'a>>,
}

impl Scene {
    /// A query that sees every object that is not hidden, from both sides.
    #[inline]
    pub fn query(&self) -> Query<'_> {
        Query { scene: self, cull: Cull::None, sizes: MarkSizes::USUAL, caps: self.caps(), layers: None, filter: None }
    }
}

impl<'a> Query<'a> {
    /// Passes through the backs of faces, as a renderer that culls them does.
    pub fn cull(self, cull: Cull) -> Self {
        Self { cull, ..self }
    }

    /// Picks each [point](crate::Shape::points) as a square of this many pixels a side. It starts as 3.
    /// Unless it is positive, no point is picked.
    pub fn point_size(self, pixels: f64) -> Self {
        Self { sizes: MarkSizes { point: pixels, ..self.sizes }, ..self }
    }

    /// Picks [lines](crate::Shape::lines) as this many pixels wide. It starts as 2. Unless it is positive, no line
    /// is picked.
    pub fn line_width(self, pixels: f64) -> Self {
        Self { sizes: MarkSizes { line: pixels, ..self.sizes }, ..self }
    }

    #[cfg(feature = "app")]
    pub(crate) fn sized(self, sizes: MarkSizes) -> Self {
        Self { sizes, ..self }
    }

    /// Sees only the objects that are [in one of the layers](Scene::set_layers) whose bits are set in `layers`.
    pub fn layers(self, layers: u32) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Sees only the objects that `filter` accepts, and that any earlier filter does.
    pub fn filter(self, filter: impl Fn(ObjectId) -> bool + Send + Sync + 'a) -> Self {
        let earlier = self.filter;
        let both = move |id| earlier.as_ref().is_none_or(|earlier| earlier(id)) && filter(id);
        Self { filter: Some(Arc::new(both)), ..self }
    }

    /// The object with this index, if the layers and the filter accept it. The scene's trees hold no hidden objects,
    /// so it is not asked whether it is one.
    #[inline(always)]
    pub(crate) fn accepted(&self, index: usize) -> Option<(ObjectId, &'a Object)> {
        let (id, object) = self.scene.at(index)?;
        let is_in_layers = self.layers.is_none_or(|layers| layers & self.scene.layers_at(index) != 0);
        (is_in_layers && self.filter.as_ref().is_none_or(|filter| filter(id))).then_some((id, object))
    }

    /// The endless objects that are accepted.
    #[inline(always)]
    pub(crate) fn endless(&self) -> impl Iterator<Item = (ObjectId, &'a Object)> {
        self.scene.endless().filter_map(|index| self.accepted(index))
    }

    /// Whether the back of an object's face is passed through.
    pub(crate) fn drops_back(&self, object: &Object, face: u32) -> bool {
        self.cull.drops_back(|| object.shape().0.is_single_sided(face))
    }

    /// Whether `view` sees only the back of a piece, and that is passed through.
    pub(crate) fn is_culled(&self, object: &Object, piece: &Piece, view: &View) -> bool {
        let face = if let Piece::Face(face) = piece { face.number } else { 0 };
        if !self.drops_back(object, face) {
            return false;
        }
        let centre: Ray = view.ray_through(view.extent() / 2.0);
        let towards = |point: DVec3| match view.is_perspective() {
            true => object.world_from_object().transform_point3(point) - centre.origin,
            false => centre.direction,
        };
        match piece {
            Piece::Face(face) => !object.meets_front(face.normal(), towards(face.corners[0])),
            Piece::Plane => !object.meets_front(DVec3::Y, towards(DVec3::ZERO)),
            Piece::Ball { radius } => view.is_perspective() && object.local_ray(&centre).origin.length() < *radius,
            Piece::Mark(_) => false,
        }
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("cull", &self.cull).field("layers", &self.layers).finish_non_exhaustive()
    }
}
