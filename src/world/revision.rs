//! Numbers that tell whether something has changed, with no need to compare it.

use std::sync::atomic::{AtomicU64, Ordering};

/// A number that has never been given before.
pub(super) fn next_revision() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    COUNT.fetch_add(1, Ordering::Relaxed)
}
