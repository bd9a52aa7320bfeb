//! Small pieces of arithmetic for sampling an image and for stating what was measured.

/// Steps of this share of a range never fall into a pattern, whatever their number.
const GOLDEN_SHARE: f64 = 0.618_033_988_749_895;

/// Up to `count` of the numbers below `len`. Where there are more, every prefix of the result is spread evenly too.
pub(super) fn scattered(len: usize, count: usize) -> impl Iterator<Item = usize> {
    let place = move |step: usize| ((step as f64 * GOLDEN_SHARE).fract() * len as f64) as usize;
    (0..count.min(len)).map(move |step| if len <= count { step } else { place(step) })
}

/// Up to `count` of `items`, chosen as [`scattered`] does.
pub(super) fn scattered_among<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    scattered(items.len(), count).map(|place| items[place]).collect()
}

/// The indices of the four pixels beside one. At a row's end, that is the start of the next.
pub(super) fn neighbours(index: usize, [width, height]: [u32; 2]) -> impl Iterator<Item = usize> {
    let [width, height] = [width as usize, height as usize];
    let beside = [index + 1, index.wrapping_sub(1), index + width, index.wrapping_sub(width)];
    beside.into_iter().filter(move |&other| other < width * height)
}

/// The median of the values that are finite.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(&mut Vec::from_iter(values.into_iter().filter(|value| value.is_finite())), 0.5)
}

/// The value that this share of `values` lie below. It reorders them.
pub(super) fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let rank = ((share * values.len() as f64) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

/// `value` to so many significant digits.
pub(super) fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// `value` to so many decimals. Adding zero turns -0 into 0.
pub(super) fn to_decimals(value: f64, decimals: i32) -> f64 {
    let unit = 10.0_f64.powi(decimals);
    (value * unit).round() / unit + 0.0
}

/// Whether `value` is off `expected` by less than `share` of it.
pub(super) fn is_close(value: f64, expected: f64, share: f64) -> bool {
    (value / expected - 1.0).abs() < share
}

/// The number with the fewest digits that is off `value` by less than `share` of it.
pub(super) fn simplest(value: f64, share: f64) -> f64 {
    let mut roundings = (1..=f32::DIGITS as usize + 1).map(|digits| rounded(value, digits));
    roundings.find(|&short| is_close(short, value, share)).unwrap_or(value)
}
