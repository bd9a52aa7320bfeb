//! Lists of rays: six numbers a line.

use super::{error::Parsed, text};
use crate::pick::Ray;

/// Numbers are set apart by commas, semicolons or blanks, may be quoted, and `#` starts a comment.
pub(crate) fn parse(bytes: &[u8]) -> Parsed<Vec<Ray>> {
    let text = text::unwrapped(bytes);
    let mut lines = text::Lines::new(&text);
    let mut rays = Vec::new();
    while let Some(line) = lines.next() {
        // A spreadsheet's `#N/A` or `#DIV/0!` is a ray gone wrong, and no comment.
        let first = line.split(is_separator).next().unwrap_or_default();
        let is_error_cell = first == b"#N/A" || matches!(first, [b'#', b'A'..=b'Z', .., b'!' | b'?']);
        let line = line.split(|&byte| byte == b'#' && !is_error_cell).next().unwrap_or_default().trim_ascii();
        if !line.iter().all(is_separator) {
            rays.push(ray(line).map_err(|cause| lines.place(cause))?);
        }
    }
    Ok(rays)
}

fn is_separator(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || b",;\"".contains(byte)
}

fn ray(line: &[u8]) -> Parsed<Ray> {
    let is_gap = |byte: &u8| is_separator(byte) && *byte != b',';
    let fields = || line.split(is_gap).filter(|field| !field.is_empty());
    let words: Vec<_> = line.split(is_separator).filter(|word| !word.is_empty()).collect();
    // `0,5 0,5 1,0` holds six numbers if its commas part them, and three if they are decimal.
    let is_decimal = |field: &[u8]| {
        let halves: Vec<_> = field.split(|&byte| byte == b',').collect();
        matches!(halves[..], [[.., a], [b, ..]] if a.is_ascii_digit() && b.is_ascii_digit()) && !field.contains(&b'.')
    };
    if fields().count() > 1 && fields().any(is_decimal) {
        return Err(format!("{} has a decimal comma, where a point is needed", text::quoted(line)));
    }
    let numbers = words.into_iter().map(text::finite).collect::<Parsed<Vec<f64>>>()?;
    let [x, y, z, dx, dy, dz] = numbers[..] else {
        let hint = if numbers.len() > 6 && line.contains(&b',') { " (a decimal comma? write a point)" } else { "" };
        return Err(format!("a ray is 6 numbers, an origin and a direction, but here are {}{hint}", numbers.len()));
    };
    Ray::new([x, y, z], [dx, dy, dz]).map_err(|error| error.to_string())
}
