//! Numbers as the commands print them for people.

/// This many digits show a millimetre at 5,000 km, and hide the rounding of f64.
const DIGITS: f64 = 10.0;
/// Values below this are printed as if they were this large, which keeps the number of decimals finite.
const LEAST_MAGNITUDE: f64 = 1e-30;

/// The values with commas between them. The largest gets ten digits, and the others as many decimals as it has.
pub(super) fn listed<const N: usize>(values: [f64; N]) -> String {
    let largest = values.map(f64::abs).into_iter().fold(LEAST_MAGNITUDE, f64::max);
    let whole_digits = largest.log10().floor() + 1.0;
    let decimals = (DIGITS - whole_digits).max(0.0) as usize;
    values.map(|value| rounded(value, decimals).to_string()).join(",")
}

fn rounded(value: f64, decimals: usize) -> f64 {
    let rounded: f64 = format!("{value:.decimals$}").parse().unwrap_or(value);
    // Adding zero turns a negative zero into a plain one.
    rounded + 0.0
}
