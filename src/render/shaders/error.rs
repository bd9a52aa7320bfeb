//! What is wrong with a shader, and where.

use std::fmt;

use unicode_width::UnicodeWidthStr;

/// A fault at a place in one file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ShaderError {
    /// The file, the line, the column and the cause.
    pub headline: String,
    pub excerpt: Option<Excerpt>,
}

/// A line of code, cut in two at the fault.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Excerpt {
    pub before: String,
    pub after: String,
}

impl ShaderError {
    /// For a fault of a file as a whole.
    pub(super) fn of_file(file: &str, message: &str) -> Self {
        Self::on_line(file, 1, message)
    }

    pub(super) fn on_line(file: &str, line: usize, message: &str) -> Self {
        Self { headline: format!("{file}:{line}:1: {message}"), excerpt: None }
    }

    /// The fault lies between the two parts of its line.
    pub(super) fn within(file: &str, line: usize, (before, after): (&str, &str), message: &str) -> Self {
        let column = before.chars().count() + 1;
        let [before, after] = [before, after].map(|part| part.replace('\t', " "));
        Self { headline: format!("{file}:{line}:{column}: {message}"), excerpt: Some(Excerpt { before, after }) }
    }
}

impl fmt::Display for ShaderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.headline)?;
        let Some(Excerpt { before, after }) = &self.excerpt else { return Ok(()) };
        write!(f, "\n    {before}{after}\n    {}^", " ".repeat(before.width()))
    }
}
