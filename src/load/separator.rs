//! Splits a line of a table into its cells.

/// What stands between the cells of a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// Each one ends a cell, so two in a row have an empty cell between them.
    Each(char),
    /// Any run of spaces and tabs.
    Blanks,
}

impl Separator {
    /// The one that cuts a line into at least `cells`. A comma within a line of semicolons or tabs is part of its cell.
    pub fn of(line: &str, cells: usize) -> Self {
        let marks = [';', '\t', ','].into_iter().filter(|&mark| line.trim_ascii().contains(mark));
        marks.map(Self::Each).find(|separator| separator.split(line).len() >= cells).unwrap_or(Self::Blanks)
    }

    /// The cells, without the blanks and quotes around them. A separator between quotes is part of its cell.
    pub fn cells(self, line: &str) -> impl Iterator<Item = &str> {
        let mut is_quoted = false;
        let is_end_of_cell = move |character: char| {
            is_quoted ^= character == '"';
            let separates = match self {
                Self::Each(mark) => character == mark,
                Self::Blanks => character.is_whitespace(),
            };
            separates && !is_quoted
        };
        let cells = line.split(is_end_of_cell).filter(move |cell| self != Self::Blanks || !cell.is_empty());
        cells.map(|cell| cell.trim().trim_matches('"').trim())
    }

    pub fn split(self, line: &str) -> Vec<&str> {
        self.cells(line).collect()
    }
}

pub(super) fn first_cell(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '"']).split([' ', '\t', '"', ',', ';']).next().unwrap_or_default()
}

/// Whether a cell is like `#N/A`, `#DIV/0!` or `#NAME?`.
pub(super) fn is_spreadsheet_error(cell: &str) -> bool {
    let Some(name) = cell.strip_prefix('#') else { return false };
    let is_in_capitals = name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    name == "N/A" || is_in_capitals && name.ends_with(['!', '?'])
}
