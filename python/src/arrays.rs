//! Rows of arrays to the library's values, and hits to arrays.

use std::ops::Range;

use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray2, ndarray::ArrayView2};
use pyo3::prelude::*;
use raypick::{Hit, Ray};

use crate::work::{CHUNK, for_each_chunk, value_error};

/// What a miss has for its object and its index.
const NONE: i64 = -1;

pub(crate) type Flat<'py, T> = Bound<'py, PyArray1<T>>;
/// `t`, points, normals, objects, indices and fronts.
pub(crate) type HitArrays<'py> =
    (Flat<'py, f64>, Flat<'py, f64>, Flat<'py, f64>, Flat<'py, i64>, Flat<'py, i64>, Flat<'py, bool>);

/// Both types are read where they lie, since a copy of a million rays takes a good share of the time to cast them.
#[derive(FromPyObject)]
pub(crate) enum Table<'py> {
    Double(PyReadonlyArray2<'py, f64>),
    Single(PyReadonlyArray2<'py, f32>),
}

/// A table as threads without the GIL see it.
pub(crate) enum Rows<'a> {
    Double(ArrayView2<'a, f64>),
    Single(ArrayView2<'a, f32>),
}

impl Table<'_> {
    pub fn rows(&self) -> Rows<'_> {
        match self {
            Self::Double(array) => Rows::Double(array.as_array()),
            Self::Single(array) => Rows::Single(array.as_array()),
        }
    }
}

impl Rows<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Double(array) => array.nrows(),
            Self::Single(array) => array.nrows(),
        }
    }

    pub fn get<const N: usize>(&self, number: usize) -> [f64; N] {
        match self {
            Self::Double(array) => std::array::from_fn(|column| array[[number, column]]),
            Self::Single(array) => std::array::from_fn(|column| array[[number, column]].into()),
        }
    }

    pub fn all<const N: usize>(&self) -> Vec<[f64; N]> {
        (0..self.len()).map(|number| self.get(number)).collect()
    }
}

/// Origins, directions, and the least and the greatest `t` of each ray.
pub(crate) struct Rays<'a>([Rows<'a>; 3]);

impl<'a> Rays<'a> {
    pub fn of(tables: &'a [Table; 3]) -> Self {
        Self(tables.each_ref().map(Table::rows))
    }

    pub fn len(&self) -> usize {
        self.0[0].len()
    }

    pub fn some(&self, numbers: Range<usize>) -> PyResult<Vec<Ray>> {
        let [origins, directions, ranges] = &self.0;
        let mut rays = Vec::with_capacity(numbers.len());
        for number in numbers {
            let [near, far] = ranges.get(number);
            let ray =
                Ray::new(origins.get::<3>(number), directions.get::<3>(number)).and_then(|ray| ray.within(near, far));
            rays.push(ray.map_err(|error| value_error(format!("ray {number}: {error}")))?);
        }
        Ok(rays)
    }
}

/// The arrays of `count` hits, of which `find` gives those with some numbers.
pub(crate) fn hit_arrays(
    py: Python,
    count: usize,
    find: impl Fn(Range<usize>) -> PyResult<Vec<Option<Hit>>> + Sync,
) -> PyResult<HitArrays> {
    let (t, points, normals) = (zeros(py, count)?, zeros(py, 3 * count)?, zeros(py, 3 * count)?);
    let (objects, indices, fronts) = (zeros(py, count)?, zeros(py, count)?, zeros(py, count)?);
    {
        let [mut t, mut points, mut normals] = [&t, &points, &normals].map(PyArrayMethods::readwrite);
        let [mut objects, mut indices] = [&objects, &indices].map(PyArrayMethods::readwrite);
        let mut fronts = fronts.readwrite();
        let mut rest = HitSlices {
            t: t.as_slice_mut()?,
            points: points.as_slice_mut()?.as_chunks_mut().0,
            normals: normals.as_slice_mut()?.as_chunks_mut().0,
            objects: objects.as_slice_mut()?,
            indices: indices.as_slice_mut()?,
            fronts: fronts.as_slice_mut()?,
        };
        let chunks = std::iter::from_fn(|| rest.split_off(CHUNK.min(rest.t.len())));
        for_each_chunk(py, count, chunks, |numbers, slices| find(numbers).map(|hits| slices.write(&hits)))?;
    }
    Ok((t, points, normals, objects, indices, fronts))
}

/// NumPy's own function raises a `MemoryError` where the crate's would panic.
fn zeros<T: Element>(py: Python, count: usize) -> PyResult<Flat<T>> {
    Ok(py.import("numpy")?.call_method1("zeros", (count, T::get_dtype(py)))?.cast_into()?)
}

struct HitSlices<'a> {
    t: &'a mut [f64],
    points: &'a mut [[f64; 3]],
    normals: &'a mut [[f64; 3]],
    objects: &'a mut [i64],
    indices: &'a mut [i64],
    fronts: &'a mut [bool],
}

impl HitSlices<'_> {
    fn split_off(&mut self, count: usize) -> Option<Self> {
        Some(Self {
            t: self.t.split_off_mut(..count)?,
            points: self.points.split_off_mut(..count)?,
            normals: self.normals.split_off_mut(..count)?,
            objects: self.objects.split_off_mut(..count)?,
            indices: self.indices.split_off_mut(..count)?,
            fronts: self.fronts.split_off_mut(..count)?,
        })
    }

    fn write(self, hits: &[Option<Hit>]) {
        for (number, hit) in hits.iter().map(Option::as_ref).enumerate() {
            self.t[number] = hit.map_or(f64::INFINITY, Hit::t);
            self.points[number] = hit.map_or([f64::NAN; 3], Hit::point);
            self.normals[number] = hit.map_or([f64::NAN; 3], Hit::normal);
            self.objects[number] = hit.map_or(NONE, |hit| hit.object().index() as i64);
            self.indices[number] = hit.and_then(Hit::index).map_or(NONE, |index| index as i64);
            self.fronts[number] = hit.is_some_and(Hit::front);
        }
    }
}
