//! A benchmark counts only if the libraries give the same answers.

/// The peers work in f32 and leak, so a few rays may differ. More than one in a thousand is a broken benchmark.
pub fn check(what: &str, pairs: impl ExactSizeIterator<Item = (f32, f32)>) -> Result<(), String> {
    let (count, mut hits) = (pairs.len(), 0);
    let differing = pairs
        .inspect(|(own, _)| hits += usize::from(own.is_finite()))
        .filter(|(a, b)| a != b && (a - b).abs() > 1e-3 * a.min(*b))
        .count();
    if differing * 1000 > count || hits == 0 {
        Err(format!("{what}: {differing} of {count} rays differ, and {hits} hit"))
    } else {
        Ok(())
    }
}
