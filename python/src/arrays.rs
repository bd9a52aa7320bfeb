//! Rows of arrays to the library's values, and hits to arrays.

use std::ops::Range;

use numpy::{IntoPyArray, PyArray1, ndarray::ArrayView2};
use pyo3::prelude::*;
use rayon::prelude::*;
use raypick::{Hit, Ray};

use crate::work::value_error;

/// What a miss has for its object and its index.
const NONE: i64 = -1;

pub(crate) type Flat<'py, T> = Bound<'py, PyArray1<T>>;
/// `t`, points, normals, objects, indices and fronts.
pub(crate) type HitArrays<'py> =
    (Flat<'py, f64>, Flat<'py, f64>, Flat<'py, f64>, Flat<'py, i64>, Flat<'py, i64>, Flat<'py, bool>);

pub(crate) fn row<T: Copy, const N: usize>(array: &ArrayView2<T>, number: usize) -> [T; N] {
    std::array::from_fn(|column| array[[number, column]])
}

pub(crate) fn rows<T: Copy, const N: usize>(array: &ArrayView2<T>) -> Vec<[T; N]> {
    (0..array.nrows()).map(|number| row(array, number)).collect()
}

/// Origins, directions, and the least and the greatest `t` of each ray.
pub(crate) struct Rays<'a>(pub [ArrayView2<'a, f64>; 3]);

impl Rays<'_> {
    pub fn len(&self) -> usize {
        self.0[0].nrows()
    }

    pub fn some(&self, numbers: Range<usize>) -> PyResult<Vec<Ray>> {
        let [origins, directions, ranges] = &self.0;
        let ray = |number: usize| {
            let [near, far] = row(ranges, number);
            let ray = Ray::new(row::<f64, 3>(origins, number), row::<f64, 3>(directions, number));
            ray.and_then(|ray| ray.within(near, far)).map_err(|error| value_error(format!("ray {number}: {error}")))
        };
        numbers.into_par_iter().map(ray).collect()
    }
}

pub(crate) struct HitColumns {
    t: Vec<f64>,
    points: Vec<[f64; 3]>,
    normals: Vec<[f64; 3]>,
    objects: Vec<i64>,
    indices: Vec<i64>,
    fronts: Vec<bool>,
}

impl HitColumns {
    pub fn with_room_for(count: usize) -> Self {
        Self {
            t: Vec::with_capacity(count),
            points: Vec::with_capacity(count),
            normals: Vec::with_capacity(count),
            objects: Vec::with_capacity(count),
            indices: Vec::with_capacity(count),
            fronts: Vec::with_capacity(count),
        }
    }

    pub fn extend(&mut self, hits: &[Option<Hit>]) {
        fn fill<T: Copy + Send + Sync>(
            column: &mut Vec<T>,
            hits: &[Option<Hit>],
            of_miss: T,
            of_hit: impl Fn(&Hit) -> T + Sync,
        ) {
            column.par_extend(hits.par_iter().map(|hit| hit.as_ref().map_or(of_miss, &of_hit)));
        }
        fill(&mut self.t, hits, f64::INFINITY, Hit::t);
        fill(&mut self.points, hits, [f64::NAN; 3], Hit::point);
        fill(&mut self.normals, hits, [f64::NAN; 3], Hit::normal);
        fill(&mut self.objects, hits, NONE, |hit| hit.object().index() as i64);
        fill(&mut self.indices, hits, NONE, |hit| hit.index().map_or(NONE, |index| index as i64));
        fill(&mut self.fronts, hits, false, Hit::front);
    }

    pub fn into_arrays(self, py: Python) -> HitArrays {
        (
            self.t.into_pyarray(py),
            self.points.into_flattened().into_pyarray(py),
            self.normals.into_flattened().into_pyarray(py),
            self.objects.into_pyarray(py),
            self.indices.into_pyarray(py),
            self.fronts.into_pyarray(py),
        )
    }
}
