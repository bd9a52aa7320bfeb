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
    time::Duration,
};

use pyo3::{
    exceptions::{PyOSError, PyRuntimeError, PyValueError},
    prelude::*,
};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Signals are looked at after this many rays or points, and this often during other work.
const BATCH: usize = 1 << 16;
const PATIENCE: Duration = Duration::from_millis(50);

pub(crate) fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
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

/// Gives `job` the numbers up to `count`, some at a time.
pub(crate) fn in_batches(
    py: Python,
    count: usize,
    mut job: impl FnMut(Range<usize>) -> PyResult<()> + Send,
) -> PyResult<()> {
    let pool = pool()?;
    for start in (0..count).step_by(BATCH) {
        py.detach(|| pool.install(|| job(start..count.min(start + BATCH))))?;
        py.check_signals()?;
    }
    Ok(())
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
