//! Matrices in JSON.

use glam::{DMat3, DMat4};
use serde::Deserialize;
use serde_json::Value;

use crate::load::error::Parsed;

/// One flat list.
pub(super) fn exactly<const N: usize>(list: &Value, key: &str) -> Parsed<[f64; N]> {
    let numbers = Vec::<f64>::deserialize(list).map_err(|_| format!("{key:?} must be one flat list of {N} numbers"))?;
    of_length(numbers, key)
}

fn of_length<const N: usize>(numbers: Vec<f64>, key: &str) -> Parsed<[f64; N]> {
    numbers.try_into().map_err(|numbers: Vec<f64>| {
        let is_square = numbers.len().isqrt().pow(2) == numbers.len();
        let hint = if numbers.len() > N && !is_square { " (a decimal comma? write a point)" } else { "" };
        format!("{key:?} has {} numbers, not {N}{hint}", numbers.len())
    })
}

/// A list of rows, or one list that runs row after row.
fn by_rows(rows: &Value, key: &str) -> Parsed<Vec<f64>> {
    let nested = Vec::<Vec<f64>>::deserialize(rows).map(|rows| rows.concat());
    nested.or_else(|_| Vec::deserialize(rows)).map_err(|_| format!("{key:?} must be a list of rows of numbers"))
}

pub(super) fn three_rows(rows: &Value, key: &str) -> Parsed<DMat3> {
    Ok(DMat3::from_cols_array(&of_length(by_rows(rows, key)?, key)?).transpose())
}

/// The last row may be left out.
pub(super) fn four_rows(rows: &Value, key: &str) -> Parsed<DMat4> {
    const THREE_ROWS: usize = 12;
    let mut numbers = by_rows(rows, key)?;
    if numbers.len() == THREE_ROWS {
        numbers.extend([0.0, 0.0, 0.0, 1.0]);
    }
    Ok(DMat4::from_cols_array(&of_length(numbers, key)?).transpose())
}

/// The inverse of a matrix that takes the camera to the world.
pub(super) fn inverted_pose(rows: &Value, key: &str) -> Parsed<DMat4> {
    Some(four_rows(rows, key)?.inverse()).filter(DMat4::is_finite).ok_or_else(|| format!("{key:?} has no inverse"))
}

/// Some tools write a size as floats.
pub(super) fn size(width: f64, height: f64) -> Parsed<[u32; 2]> {
    let is_side = |side: f64| side >= 1.0 && side.fract() == 0.0 && side <= f64::from(u32::MAX);
    if !(is_side(width) && is_side(height)) {
        return Err("its width and height must be whole numbers greater than zero".into());
    }
    Ok([width as u32, height as u32])
}
