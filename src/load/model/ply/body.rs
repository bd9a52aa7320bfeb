//! The rows of a PLY file's body, in either encoding.

use super::header::Element;
use crate::load::{
    error::Parsed,
    model::scalar::Type,
    text::{self, Lines},
};

pub(super) enum Body<'a> {
    Ascii(AsciiBody<'a>),
    Binary { rest: &'a [u8], is_big_endian: bool },
}

pub(super) struct AsciiBody<'a> {
    lines: Lines<'a>,
    /// What is left of the current line.
    line: &'a str,
    /// How many lines the row that is being read has taken.
    lines_of_row: usize,
}

/// One row of an element.
#[derive(Clone, Default)]
pub(super) struct Row {
    values: Vec<f64>,
    /// Where in `values` each property begins, and where the last ends.
    starts: Vec<usize>,
    /// Whether its line held more values than the header names.
    pub has_surplus: bool,
}

impl Row {
    pub fn list(&self, column: usize) -> &[f64] {
        &self.values[self.starts[column]..self.starts[column + 1]]
    }

    pub fn scalars<const N: usize>(&self, columns: [usize; N]) -> [f64; N] {
        columns.map(|column| self.values[self.starts[column]])
    }
}

impl<'a> Body<'a> {
    /// `lines` are those after the header.
    pub fn ascii(lines: Lines<'a>) -> Self {
        Self::Ascii(AsciiBody { lines, line: "", lines_of_row: 0 })
    }

    /// Reads the next row into `row`, whose memory is used again.
    pub fn read_row(&mut self, element: &Element, row: &mut Row) -> Parsed<()> {
        row.values.clear();
        row.starts.clear();
        for property in &element.properties {
            row.starts.push(row.values.len());
            let length = property.list.map_or(Ok(1), |kind| self.list_length(kind))?;
            for _ in 0..length {
                row.values.push(self.value(property.value)?);
            }
        }
        row.starts.push(row.values.len());
        row.has_surplus = match self {
            Self::Ascii(body) => body.end_row()?,
            Self::Binary { .. } => false,
        };
        Ok(())
    }

    /// Whether no data is left.
    pub fn is_done(&mut self) -> bool {
        match self {
            Self::Ascii(body) => body.value().is_err(),
            Self::Binary { rest, .. } => rest.trim_ascii().is_empty(),
        }
    }

    pub fn bytes_left(&self) -> usize {
        match self {
            Self::Ascii(body) => body.line.len() + body.lines.rest().len(),
            Self::Binary { rest, .. } => rest.len(),
        }
    }

    fn list_length(&mut self, kind: Type) -> Parsed<u32> {
        let length = self.value(kind)?;
        if f64::from(length as u32) != length || length as usize > self.bytes_left() {
            return Err(format!("a list claims {length} values, which the file does not hold"));
        }
        Ok(length as u32)
    }

    #[inline]
    fn value(&mut self, kind: Type) -> Parsed<f64> {
        match self {
            Self::Ascii(body) => body.value(),
            Self::Binary { rest, is_big_endian } => kind.read(rest, *is_big_endian),
        }
    }
}

impl AsciiBody<'_> {
    fn value(&mut self) -> Parsed<f64> {
        self.lines_of_row += usize::from(self.line.is_empty());
        while self.line.is_empty() || self.line.starts_with("comment") || self.line.starts_with('#') {
            self.line = self.lines.next().ok_or("the file ends here")?;
        }
        let word;
        (word, self.line) = text::first_word(self.line);
        text::number(word).map_err(|cause| self.lines.place(cause))
    }

    /// Drops what is left of a row's line, and returns whether that was any values.
    fn end_row(&mut self) -> Parsed<bool> {
        let left = std::mem::take(&mut self.line);
        let has_surplus = !left.is_empty() && !left.starts_with('#');
        // A row that ends in the middle of a later line has taken values from the next row.
        if std::mem::take(&mut self.lines_of_row) > 1 && has_surplus {
            return Err(self.lines.place("the row before has fewer values than the header names"));
        }
        Ok(has_surplus)
    }
}
