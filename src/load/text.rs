//! Bytes to text, and text to lines, words, numbers and JSON.

use std::{borrow::Cow, fmt, path::Path};

use serde::de::DeserializeOwned;

use super::{
    error::{LoadError, Parsed},
    source,
};

/// What old tools put after the end of a text: NUL, and the end-of-file mark of DOS.
pub(super) const PADDING: [char; 2] = ['\0', '\x1a'];

/// So many characters are enough to recognise some text by, in a message.
const QUOTED_LENGTH: usize = 40;

pub(crate) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    has_bad_bytes: bool,
}

/// Reads UTF-8, or UTF-16 after its byte order mark. Bytes that are neither become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
    Decoded { text, has_bad_bytes }
}

impl Decoded<'_> {
    /// What to tell the user, if some bytes were not text.
    pub fn warning(&self) -> Option<String> {
        if !self.has_bad_bytes {
            return None;
        }
        let first = Lines::new(&self.text).position(|line| line.contains(char::REPLACEMENT_CHARACTER))?;
        Some(bad_bytes_warning(first + 1))
    }
}

pub(super) fn bad_bytes_warning(line: usize) -> String {
    format!("line {line}: some bytes are not UTF-8 text, and are read as \u{fffd}; save the file in the UTF-8 encoding")
}

/// Reads a text file, and makes each of its line ends a line feed.
pub(crate) fn read_text(path: &Path) -> Result<String, LoadError> {
    Ok(decode(&source::read(path)?).text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The start of some text, fit to be shown in a message.
pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", String::from_iter(text.chars().take(QUOTED_LENGTH)))
}

/// Parses a JSON file in which no name or path is looked up, so that bytes that are not text do no harm.
pub(crate) fn json<T: DeserializeOwned>(bytes: &[u8]) -> Parsed<T> {
    parse_json(&decode(bytes).text)
}

pub(crate) fn parse_json<T: DeserializeOwned>(text: &str) -> Parsed<T> {
    serde_json::from_str(text.trim_end_matches(PADDING)).map_err(|error| explain_json_error(text, &error))
}

/// Adds to a syntax error what stands at its place.
fn explain_json_error(text: &str, error: &serde_json::Error) -> String {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let (before, rest) = line.split_at_checked(error.column().saturating_sub(1)).unwrap_or_default();
    let is_digit = |character: char| character.is_ascii_digit();
    let follows_digit_and_comma = before.strip_suffix(',').is_some_and(|before| before.ends_with(is_digit));
    if !error.is_syntax() || rest.is_empty() {
        error.to_string()
    } else if follows_digit_and_comma && rest.starts_with(is_digit) {
        format!("{error} (a decimal comma? write a point)")
    } else {
        format!("{error}, where it has {}", quoted(rest.trim_ascii_end()))
    }
}

/// Lines that end in LF, CRLF or CR, without the blanks around them.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.trim_end_matches(PADDING), number: 0 }
    }

    /// The number of the line last given, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The text after the line last given.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Says where `cause` was met.
    pub fn place(&self, cause: impl fmt::Display) -> String {
        format!("line {}: {cause}", self.number)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, rest) = split_line(self.rest.as_bytes());
        let line = &self.rest[..line.len()];
        self.rest = &self.rest[self.rest.len() - rest.len()..];
        self.number += 1;
        // Files that were joined have a byte order mark where each began.
        Some(line.strip_prefix('\u{feff}').unwrap_or(line).trim_ascii())
    }
}

/// The first line, and what follows its line end.
pub(super) fn split_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    let length = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(bytes.len());
    let (line, rest) = bytes.split_at(length);
    match rest {
        // CRLF that was written to a stream in Windows's text mode has its CR twice.
        [b'\r', b'\r', b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] | [_, rest @ ..] | rest => (line, rest),
    }
}

/// What follows a header of text that takes `count` lines.
pub(super) fn after_lines(bytes: &[u8], count: usize) -> &[u8] {
    (0..count).fold(bytes, |rest, _| split_line(rest).1)
}

/// A line's first word, and the rest.
pub(super) fn first_word(line: &str) -> (&str, &str) {
    let length = line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(line.len());
    let (word, rest) = line.split_at(length);
    (word, rest.trim_ascii())
}

/// What follows `prefix`, which is matched in either case.
pub(super) fn strip_keyword<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Any number, NaN and infinity too.
pub(super) fn number(word: &str) -> Parsed<f64> {
    match fast_float2::parse(word) {
        Ok(number) => Ok(number),
        Err(_) if is_not_finite_in_c(word) => Ok(f64::NAN),
        Err(_) if word.contains(',') && fast_float2::parse::<f64, _>(word.replacen(',', ".", 1)).is_ok() => {
            Err(format!("{} has a decimal comma, where a point is needed", quoted(word)))
        }
        Err(_) => Err(format!("{} is not a number", quoted(word))),
    }
}

/// Whether this is how some C library prints NaN or infinity, as `-nan(ind)`, `NaNQ` and `1.#INF00` are.
fn is_not_finite_in_c(word: &str) -> bool {
    let word = word.strip_prefix(['-', '+']).unwrap_or(word).to_ascii_lowercase();
    let has_payload = word.starts_with("nan(") && word.ends_with(')');
    // Microsoft's spellings are cut or rounded to the digits asked for, so that `1.#J` is infinity to two places.
    has_payload || word.starts_with("1.#") || matches!(word.as_str(), "nanq" | "nans" | "qnan" | "snan")
}

pub(super) fn finite(word: &str) -> Parsed<f64> {
    let value = number(word)?;
    if value.is_finite() { Ok(value) } else { Err(format!("{} is NaN or infinite", quoted(word))) }
}

/// The next three words as a position.
pub(super) fn position<'a>(words: &mut impl Iterator<Item = &'a str>) -> Parsed<[f64; 3]> {
    let mut next = || finite(words.next().ok_or("a position needs three numbers")?);
    Ok([next()?, next()?, next()?])
}
