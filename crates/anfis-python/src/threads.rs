//! Running jobs without the interpreter lock, on threads that survive a fork.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anfis::Observer;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::exception;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_THREADS: isize = 1024;

/// A forked child has none of its parent's threads, so pools are kept by process as well as size.
/// The lock is only taken under the interpreter's, and so is never held across a fork.
static POOLS: Mutex<Vec<((u32, usize), &'static ThreadPool)>> = Mutex::new(Vec::new());

/// `n_jobs` counts as in scikit-learn, except that `None` means every core.
fn pool(n_jobs: Option<isize>) -> PyResult<&'static ThreadPool> {
    let threads = match n_jobs {
        None | Some(-1) => 0,
        Some(count @ 1..=MAX_THREADS) => count.unsigned_abs(),
        Some(spare @ ..=-2) => {
            std::thread::available_parallelism()?.get().saturating_add_signed(spare + 1).max(1)
        }
        Some(count) => {
            return Err(PyValueError::new_err(format!(
                "`n_jobs` must be negative or from 1 to 1024, but is {count}"
            )));
        }
    };
    let key = (std::process::id(), threads);
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = pools.iter().find(|(known, _)| *known == key) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = Box::leak(Box::new(pool.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?));
    pools.push((key, pool));
    Ok(pool)
}

/// For a job too short to need cancelling.
pub fn run<T: Send>(
    py: Python,
    n_jobs: Option<isize>,
    job: impl FnOnce() -> anfis::Result<T> + Send,
) -> PyResult<T> {
    let pool = pool(n_jobs)?;
    py.detach(|| pool.install(job)).map_err(exception)
}

/// The calling thread watches for Ctrl-C while the pool works.
pub fn run_interruptibly<T: Send>(
    py: Python,
    n_jobs: Option<isize>,
    job: impl FnOnce(&dyn Observer) -> anfis::Result<T> + Send,
) -> PyResult<T> {
    let pool = pool(n_jobs)?;
    let stopped = AtomicBool::new(false);
    let observer = |_| if stopped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            // After an interrupt, nobody waits for the result.
            scope.spawn(move |_| drop(sender.send(job(&observer))));
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(outcome) => return outcome.map_err(exception),
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err("the job ended without a result"));
                    }
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| stopped.store(true, Relaxed))?,
                }
            }
        })
    })
}
