//! The rows of a ray list in text.
//!
//! Answers are told apart only by their order, so no row that was meant as a ray is ever passed over.

use super::{
    cells::{self, CELLS_OF_RAY},
    columns::{self, Columns},
};
use crate::load::separator::Separator;
use crate::{
    load::{error::Parsed, text},
    pick::Ray,
};

#[derive(Default)]
pub(super) struct Table {
    /// Settled by the header, or else by the first ray.
    layout: Option<Layout>,
    /// The last comment so far that names all the columns, as NumPy writes a header.
    commented_header: Option<String>,
    /// The line of a row of empty cells. That is an error once a ray follows, and none at the end of a sheet.
    empty_row: Option<usize>,
}

enum Layout {
    /// A header says which cell is which.
    Named { columns: Columns, separator: Separator },
    /// Six numbers a line, set apart in any way. `order` says which of them is which.
    Bare { order: [usize; 6], tabs_end_cells: bool },
}

impl Table {
    /// The ray on a line, if it is a row of data.
    pub fn read_line(&mut self, line: &str, number: usize) -> Parsed<Option<Ray>> {
        let locate = |cause| format!("line {number}: {cause}");
        let (row, comment) = cells::split_comment(line);
        if row.chars().all(|character| is_separator(character) || character == '"') {
            self.pass_over(row, comment, number);
            return Ok(None);
        }
        let layout = match &self.layout {
            Some(layout) => layout,
            // Excel's line that names the separator.
            None if row.trim_matches('"').starts_with("sep=") => return Ok(None),
            None if is_header(row) => {
                let separator = Separator::of(row, CELLS_OF_RAY);
                let columns = Columns::of(&separator.split(row)).map_err(locate)?;
                self.layout = Some(Layout::Named { columns, separator });
                self.empty_row = None;
                return Ok(None);
            }
            None => self.layout.insert(Layout::of_first_row(row, self.commented_header.as_deref())),
        };
        if let Some(empty_row) = self.empty_row {
            return Err(format!("line {empty_row}: its cells are all empty; remove the row, or fill it in"));
        }
        layout.numbers(row).and_then(ray).map(Some).map_err(locate)
    }

    fn pass_over(&mut self, row: &str, comment: &str, number: usize) {
        let tabs_end_cells = self.layout.as_ref().is_some_and(Layout::tabs_end_cells);
        let has_cells = row.contains([',', ';']) || tabs_end_cells && row.split('\t').count() >= 6;
        if has_cells && comment.is_empty() {
            self.empty_row.get_or_insert(number);
        }
        if self.layout.is_none() && order_named_in(comment).is_some() {
            self.commented_header = Some(comment.into());
        }
    }
}

impl Layout {
    fn of_first_row(row: &str, commented_header: Option<&str>) -> Self {
        if let Some(header) = commented_header {
            let separator = Separator::of(row, CELLS_OF_RAY);
            if let Ok(columns) = Columns::of(&Separator::of(header, CELLS_OF_RAY).split(header))
                && columns.count > 6
                && columns.count == separator.split(row).len()
            {
                return Self::Named { columns, separator };
            }
        }
        // Tabs that line up columns come in runs, and those of a spreadsheet singly.
        let between_tabs = Vec::from_iter(row.trim_end().split('\t'));
        let tabs_end_cells = between_tabs.len() == 6 && between_tabs.iter().all(|cell| !cell.trim().is_empty());
        let order = commented_header.and_then(order_named_in).unwrap_or([0, 1, 2, 3, 4, 5]);
        Self::Bare { order, tabs_end_cells }
    }

    fn tabs_end_cells(&self) -> bool {
        matches!(self, Self::Named { separator: Separator::Each('\t'), .. } | Self::Bare { tabs_end_cells: true, .. })
    }

    fn numbers(&self, row: &str) -> Parsed<[f64; 6]> {
        match self {
            Self::Named { columns, separator } => named_numbers(row, columns, *separator),
            Self::Bare { order, tabs_end_cells } => {
                let numbers = bare_numbers(row, *tabs_end_cells)?;
                Ok(order.map(|place| numbers[place]))
            }
        }
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ',' || character == ';'
}

fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split(|character| is_separator(character) || character == '"').filter(|word| !word.is_empty())
}

/// A row with any number in it is data, so that a slip of the finger in the first ray does not make it a header.
fn is_header(row: &str) -> bool {
    words(row).all(|word| text::number(word).is_err() && !word.starts_with('#'))
}

/// The order of the six numbers, if a comment names each of them once among its words.
fn order_named_in(comment: &str) -> Option<[usize; 6]> {
    let cells = Separator::of(comment, CELLS_OF_RAY).split(comment);
    let names = Vec::from_iter(words(comment).filter(|word| columns::meaning(word).is_some()));
    let named_cells = Vec::from_iter(cells.into_iter().filter(|cell| columns::meaning(cell).is_some()));
    Columns::of(&named_cells).or_else(|_| Columns::of(&names)).ok().map(|columns| columns.places)
}

fn named_numbers(row: &str, columns: &Columns, separator: Separator) -> Parsed<[f64; 6]> {
    // A header that was typed above the rows may be set apart in another way than they are.
    let mut cells = separator.split(row);
    if cells.len() == 1 {
        cells = Separator::of(row, CELLS_OF_RAY).split(row);
    }
    let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    if filled > columns.count || cells.len() < columns.count {
        let hint = if filled > columns.count { comma_hint(row) } else { "" };
        return Err(format!("the header has {} columns, but here are {filled}{hint}", columns.count));
    }
    let mut numbers = [0.0; 6];
    for (number, &place) in numbers.iter_mut().zip(&columns.places) {
        if cells[place].is_empty() {
            return Err(empty_cell(place));
        }
        *number = text::finite(cells[place])?;
    }
    Ok(numbers)
}

fn bare_numbers(row: &str, tabs_end_cells: bool) -> Parsed<[f64; 6]> {
    // Empty cells after the last number shift nothing.
    let row = row.trim_end_matches(is_separator);
    let ends_of_cells: &[char] = if tabs_end_cells && !row.contains([',', ';']) { &['\t'] } else { &[',', ';'] };
    if has_decimal_comma(row) {
        return Err(format!(
            "{} has a comma within a number (a decimal comma? write a point)",
            text::quoted(row.trim())
        ));
    }
    if let Some(place) = row.split(ends_of_cells).position(|cell| words(cell).next().is_none()) {
        return Err(empty_cell(place));
    }
    let numbers = words(row).map(text::finite).collect::<Parsed<Vec<f64>>>()?;
    numbers.try_into().map_err(|numbers: Vec<f64>| {
        let hint = if numbers.len() > 6 { comma_hint(row) } else { "" };
        format!("a ray is 6 numbers, an origin and a direction, but here are {}{hint}", numbers.len())
    })
}

/// `0,5 0,5 1,0` holds six numbers if its commas part them, and three if they are decimal.
///
/// Where something else sets the fields apart, a lone comma between digits is taken to be within a number.
fn has_decimal_comma(row: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let is_from_spreadsheet = row.contains([';', '\t', '"']);
    let is_one_number = |field: &str| match field.split_once(',') {
        Some((whole, fraction)) if !fraction.contains(',') => {
            whole.ends_with(is_digit) && fraction.starts_with(is_digit) && (is_from_spreadsheet || !field.contains('.'))
        }
        _ => false,
    };
    let fields = row.split(|character: char| character.is_whitespace() || character == ';' || character == '"');
    let mut fields = fields.filter(|field| !field.is_empty());
    let has_several = fields.clone().nth(1).is_some();
    has_several && fields.any(is_one_number)
}

fn comma_hint(row: &str) -> &'static str {
    if row.contains(',') { " (a decimal comma? write a point)" } else { "" }
}

fn empty_cell(place: usize) -> String {
    format!("cell {} is empty", place + 1)
}

/// An origin and a direction.
pub(super) fn ray([x, y, z, dx, dy, dz]: [f64; 6]) -> Parsed<Ray> {
    Ray::new([x, y, z], [dx, dy, dz]).map_err(|error| error.to_string())
}
