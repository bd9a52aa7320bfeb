//! Tells the comments of a list of rays from its data.

use crate::load::{
    separator::{Separator, first_cell, is_spreadsheet_error},
    text,
};

/// An origin and a direction.
pub(super) const CELLS_OF_RAY: usize = 6;

/// A line's data, and its comment without the `#`.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    if begins_with_error_cell(line) {
        return (line, "");
    }
    // A spreadsheet puts quotes around a comment that holds its separator.
    if let Some(comment) = line.trim_start().strip_prefix("\"#") {
        return ("", comment);
    }
    let mut is_quoted = false;
    let is_start_of_comment = |character: char| {
        is_quoted ^= character == '"';
        character == '#' && !is_quoted
    };
    let (data, comment) = line.split_once(is_start_of_comment).unwrap_or((line, ""));
    if is_spreadsheet_error(first_cell(&line[data.len()..])) { (line, "") } else { (data, comment) }
}

/// A spreadsheet's error cell is a ray gone wrong, and no comment.
fn begins_with_error_cell(line: &str) -> bool {
    let first = first_cell(line);
    // Other languages spell these in many ways, such as `#NV`. There the five numbers after it tell.
    let is_in_capitals = first.starts_with('#') && first[1..].starts_with(char::is_uppercase);
    let is_too_narrow = first.len() > 1 && first.bytes().all(|byte| byte == b'#');
    let has_five_numbers = || {
        let cells = Separator::of(line, CELLS_OF_RAY).split(line);
        cells.len() == CELLS_OF_RAY && cells[1..].iter().all(|cell| cell.starts_with('#') || text::number(cell).is_ok())
    };
    is_spreadsheet_error(first) || (is_in_capitals || is_too_narrow && !line.contains(' ')) && has_five_numbers()
}
