//! Running work on all cores without the GIL, so that Ctrl+C still gets through.

use std::{
    fmt::Display,
    ops::Range,
    process,
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use pyo3::{
    exceptions::{PyOSError, PyRuntimeError, PyValueError},
    prelude::*,
};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

/// One thread takes this many rays or points from input to output, which then stay in its cache.
pub(crate) const CHUNK: usize = 1024;
/// Signals are looked at about this often.
const PATIENCE: Duration = Duration::from_millis(50);

/// Matrices are given row by row here, unlike in Rust.
pub(crate) fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(
        cause.to_string().replace("matrices are column-major", "the translation goes in the last column"),
    )
}

/// A forked process, such as a data loader's worker, has none of its parent's threads, and so gets a pool of its own.
pub(crate) fn pool() -> PyResult<Arc<ThreadPool>> {
    static POOLS: Mutex<Vec<(u32, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = pools.last().filter(|(owner, _)| *owner == process::id()) {
        return Ok(pool.clone());
    }
    let pool = Arc::new(ThreadPoolBuilder::new().build().map_err(|error| PyOSError::new_err(error.to_string()))?);
    pools.push((process::id(), pool.clone()));
    Ok(pool)
}

/// Gives `job` the numbers up to `count` in chunks, each with the next of `outputs`. An error is that of the first chunk to fail.
pub(crate) fn for_each_chunk<T: Send>(
    py: Python,
    count: usize,
    outputs: impl Iterator<Item = T>,
    job: impl Fn(Range<usize>, T) -> PyResult<()> + Sync,
) -> PyResult<()> {
    let pool = pool()?;
    let mut chunks = (0..count).step_by(CHUNK).map(|start| start..count.min(start + CHUNK)).zip(outputs).peekable();
    let mut batch_size = pool.current_num_threads();
    while chunks.peek().is_some() {
        let batch = Vec::from_iter(chunks.by_ref().take(batch_size));
        let start = Instant::now();
        let first_error =
            || batch.into_par_iter().with_max_len(1).find_map_first(|(numbers, output)| job(numbers, output).err());
        py.detach(|| pool.install(first_error)).map_or(Ok(()), Err)?;
        py.check_signals()?;
        batch_size = if start.elapsed() < PATIENCE / 2 {
            2 * batch_size
        } else {
            pool.current_num_threads().max(batch_size / 2)
        };
    }
    Ok(())
}

/// An answer for each number up to `count`, of which `find` gives those for some numbers.
pub(crate) fn answers<T: Send>(
    py: Python,
    count: usize,
    find: impl Fn(Range<usize>) -> PyResult<Vec<T>> + Sync,
) -> PyResult<Vec<T>> {
    let mut chunks = Vec::from_iter((0..count.div_ceil(CHUNK)).map(|_| Vec::new()));
    for_each_chunk(py, count, chunks.iter_mut(), |numbers, chunk| find(numbers).map(|found| *chunk = found))?;
    Ok(chunks.into_iter().flatten().collect())
}

/// For work that cannot be cut up. After Ctrl+C it runs to its end in the background, and its result is dropped.
pub(crate) fn apart<T: Send + 'static>(py: Python, job: impl FnOnce() -> PyResult<T> + Send + 'static) -> PyResult<T> {
    let pool = pool()?;
    let (sender, mut receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || drop(sender.send(pool.install(job))))?;
    loop {
        // A receiver may move to another thread, but not be shared with one.
        let own = &mut receiver;
        match py.detach(move || (*own).recv_timeout(PATIENCE)) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("raypick failed; please report it"));
            }
        }
    }
}
