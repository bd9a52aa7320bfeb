//! A scene, its edits and its queries.

use std::{
    fs::File,
    path::PathBuf,
    sync::{Arc, PoisonError, RwLock},
};

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::{exceptions::PyOSError, prelude::*};
use raypick::{DepthCheck, Error, Model, ObjectId, Shape};

use crate::{
    arrays::{Flat, HitArrays, Rays, Table, hit_arrays},
    camera::{Camera, cull_named, kind_named},
    report::Report,
    work::{answers, apart, pool, value_error},
};

/// Column by column.
type Matrix = [f64; 16];

/// A query keeps the scene as it was when it began. An edit in the meantime is made to a copy, which shares its meshes.
#[pyclass(frozen, module = "raypick._native")]
#[derive(Default)]
pub(crate) struct Scene(RwLock<Arc<Content>>);

#[derive(Clone, Default)]
struct Content {
    scene: raypick::Scene,
    /// Of each object, by its index. None is ever removed.
    names: Vec<String>,
}

impl Content {
    fn add(&mut self, shape: Shape, transform: &Matrix, name: Option<String>) -> Result<usize, Error> {
        let index = self.scene.insert(shape, transform)?.index();
        self.names.push(name.unwrap_or_else(|| format!("mesh {index}")));
        Ok(index)
    }

    fn id(&self, index: usize) -> Result<ObjectId, Error> {
        self.scene.id_at(index).ok_or(Error::UnknownObject)
    }
}

/// The options of [`Scene::verify`], by their keys in a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    kind: Option<String>,
    cull: Option<String>,
    scale: Option<f64>,
    near: Option<f64>,
    far: Option<f64>,
    pixel_offset: Option<[f64; 2]>,
    max_error: Option<f64>,
}

impl Scene {
    fn now(&self) -> Arc<Content> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn edit<T: Send>(&self, py: Python, change: impl FnOnce(&mut Content) -> Result<T, Error> + Send) -> PyResult<T> {
        let pool = pool()?;
        // The lock is taken outside the pool, whose threads might take up a second edit and so wait for themselves.
        let changed = py.detach(|| {
            let mut content = self.0.write().unwrap_or_else(PoisonError::into_inner);
            let content = Arc::make_mut(&mut content);
            pool.install(|| change(content))
        });
        changed.map_err(value_error)
    }
}

#[pymethods]
impl Scene {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Returns the warnings too.
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<(Self, Vec<String>)> {
        // This gives Python's own error for a file that is missing or forbidden.
        File::open(&path).map_err(|error| {
            PyOSError::new_err((error.raw_os_error(), error.to_string(), path.display().to_string()))
        })?;
        apart(py, move || {
            let model = Model::open(&path).map_err(value_error)?;
            let mut content = Content::default();
            let mut warnings = model.warnings().to_vec();
            for part in model.parts() {
                if let Err(error) = content.add(part.shape().clone(), &part.transform(), Some(part.name().into())) {
                    warnings.push(format!("{} is left out: {error}", part.name()));
                }
            }
            Ok((Self(RwLock::new(Arc::new(content))), warnings))
        })
    }

    fn names(&self) -> Vec<String> {
        self.now().names.clone()
    }

    fn count(&self) -> usize {
        self.now().names.len()
    }

    fn add_mesh(
        &self,
        py: Python,
        vertices: Table,
        faces: PyReadonlyArray2<u32>,
        transform: Matrix,
        name: Option<String>,
    ) -> PyResult<usize> {
        let vertices = vertices.rows().all::<3>();
        let faces = Vec::from_iter(faces.as_array().outer_iter().map(|face| [face[0], face[1], face[2]]));
        let shape = apart(py, move || Shape::mesh(&vertices, faces).map_err(value_error))?;
        self.edit(py, |content| content.add(shape, &transform, name))
    }

    fn transform(&self, index: usize) -> PyResult<Matrix> {
        let content = self.now();
        content.id(index).and_then(|id| content.scene.transform(id)).map_err(value_error)
    }

    fn set_transform(&self, py: Python, index: usize, transform: Matrix) -> PyResult<()> {
        self.edit(py, |content| content.scene.set_transform(content.id(index)?, &transform))
    }

    fn vertices<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Flat<'py, f64>> {
        let content = self.now();
        let shape = content.id(index).and_then(|id| content.scene.shape(id)).map_err(value_error)?;
        Ok(Vec::from_iter(shape.vertices().flatten()).into_pyarray(py))
    }

    fn set_vertices(&self, py: Python, index: usize, vertices: Table) -> PyResult<()> {
        let vertices = vertices.rows().all::<3>();
        self.edit(py, |content| content.scene.set_vertices(content.id(index)?, &vertices))
    }

    fn set_hidden(&self, py: Python, index: usize, hidden: bool) -> PyResult<()> {
        self.edit(py, |content| content.scene.set_hidden(content.id(index)?, hidden))
    }

    fn cast<'py>(&self, py: Python<'py>, rays: [Table; 3], cull: &str) -> PyResult<HitArrays<'py>> {
        let (content, rays) = (self.now(), Rays::of(&rays));
        let query = content.scene.query().cull(cull_named(cull)?);
        hit_arrays(py, rays.len(), |numbers| Ok(query.nearest_many(&rays.some(numbers)?)))
    }

    fn occluded<'py>(&self, py: Python<'py>, rays: [Table; 3], cull: &str) -> PyResult<Flat<'py, bool>> {
        let (content, rays) = (self.now(), Rays::of(&rays));
        let query = content.scene.query().cull(cull_named(cull)?);
        let find = |numbers| Ok(rays.some(numbers)?.iter().map(|ray| query.any(ray)).collect());
        Ok(answers(py, rays.len(), find)?.into_pyarray(py))
    }

    /// Returns how many crossings each ray has, and all of them.
    fn crossings<'py>(
        &self,
        py: Python<'py>,
        rays: [Table; 3],
        cull: &str,
    ) -> PyResult<(Flat<'py, i64>, HitArrays<'py>)> {
        let (content, rays) = (self.now(), Rays::of(&rays));
        let query = content.scene.query().cull(cull_named(cull)?);
        let find = |numbers| Ok(rays.some(numbers)?.iter().map(|ray| query.crossings(ray)).collect());
        let of_each_ray = answers(py, rays.len(), find)?;
        let counts = Vec::from_iter(of_each_ray.iter().map(|crossings| crossings.len() as i64));
        let all = Vec::from_iter(of_each_ray.into_iter().flatten().map(Some));
        Ok((counts.into_pyarray(py), hit_arrays(py, all.len(), |numbers| Ok(all[numbers].into()))?))
    }

    fn closest_point<'py>(&self, py: Python<'py>, points: Table) -> PyResult<HitArrays<'py>> {
        let (content, points) = (self.now(), points.rows());
        let query = content.scene.query();
        let find = |number: usize| query.closest_point(points.get::<3>(number));
        hit_arrays(py, points.len(), |numbers| Ok(numbers.map(find).collect()))
    }

    fn pick<'py>(&self, py: Python<'py>, camera: &Camera, pixels: Table, cull: &str) -> PyResult<HitArrays<'py>> {
        let (content, pixels) = (self.now(), pixels.rows());
        let query = content.scene.query().cull(cull_named(cull)?);
        let view = camera.0.view().map_err(value_error)?;
        let find = |number: usize| query.pick(&view, pixels.get::<2>(number));
        hit_arrays(py, pixels.len(), |numbers| Ok(numbers.map(find).collect()))
    }

    fn depth<'py>(&self, py: Python<'py>, camera: &Camera, kind: &str, cull: &str) -> PyResult<Flat<'py, f64>> {
        let (content, camera, kind, cull) = (self.now(), camera.0.clone(), kind_named(kind)?, cull_named(cull)?);
        let depths = apart(py, move || camera.depth(&content.scene.query().cull(cull), kind).map_err(value_error))?;
        Ok(depths.into_pyarray(py))
    }

    fn verify(
        &self,
        py: Python,
        camera: &Camera,
        depths: PyReadonlyArray1<f64>,
        mask: PyReadonlyArray1<bool>,
        options: Options,
    ) -> PyResult<Report> {
        let (content, camera) = (self.now(), camera.0.clone());
        let (depths, mask) = (depths.as_array().to_vec(), mask.as_array().to_vec());
        apart(py, move || {
            let check = DepthCheck::of_camera(content.scene.query(), &camera);
            let check = check.names(|id| content.names[id.index()].clone()).mask(&mask).with_heat_map();
            options.applied_to(check)?.compare(&depths).map(Report).map_err(value_error)
        })
    }
}

impl Options {
    fn applied_to<'a>(&self, check: DepthCheck<'a>) -> PyResult<DepthCheck<'a>> {
        let kind = self.kind.as_deref().map(kind_named).transpose()?;
        let check = kind.into_iter().fold(check, DepthCheck::kind);
        let cull = self.cull.as_deref().map(cull_named).transpose()?;
        let check = cull.into_iter().fold(check, DepthCheck::cull);
        let check = self.scale.into_iter().fold(check, DepthCheck::scale);
        let check = self.near.into_iter().fold(check, DepthCheck::near);
        let check = self.far.into_iter().fold(check, DepthCheck::far);
        let check = self.pixel_offset.into_iter().fold(check, DepthCheck::pixel_offset);
        Ok(self.max_error.into_iter().fold(check, DepthCheck::sensor))
    }
}
