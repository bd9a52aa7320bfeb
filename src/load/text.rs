//! Text as editors and exporters really save it: any line end, a byte order mark, UTF-16 or Latin-1.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use super::error::Parsed;

/// The text without its byte order mark, and as UTF-8 if it was UTF-16.
pub(super) fn unwrapped(bytes: &[u8]) -> Cow<'_, [u8]> {
    let from_utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
    };
    match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => Cow::Borrowed(rest),
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        _ => Cow::Borrowed(bytes),
    }
}

/// UTF-8, or failing that Latin-1.
pub(super) fn string(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), Cow::Borrowed)
}

/// Reads text, whatever its line ends.
pub(crate) fn read_text(path: &std::path::Path) -> Result<String, super::LoadError> {
    Ok(string(&unwrapped(&super::source::read(path)?)).replace("\r\n", "\n").replace('\r', "\n"))
}

/// The start of some text, fit to be shown in a message.
pub(super) fn quoted(bytes: &[u8]) -> String {
    format!("{:?}", string(&bytes[..bytes.len().min(40)]))
}

pub(crate) fn json<T: DeserializeOwned>(bytes: &[u8]) -> Parsed<T> {
    let bytes = unwrapped(bytes);
    let text = string(&bytes);
    serde_json::from_str(text.trim_end_matches(['\0', '\x1a'])).map_err(|error| {
        let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default().as_bytes();
        let around = line.get(error.column().saturating_sub(3)..error.column()).unwrap_or_default();
        let comma = matches!(around, [a, b',', b] if a.is_ascii_digit() && b.is_ascii_digit()) && error.is_syntax();
        match line.get(error.column().saturating_sub(1)..) {
            _ if comma => format!("{error} (a decimal comma? write a point)"),
            Some(rest @ [_, ..]) if error.is_syntax() => {
                format!("{error}, where it has {}", quoted(rest.trim_ascii_end()))
            }
            _ => error.to_string(),
        }
    })
}

/// Lines that end in LF, CRLF or CR.
pub(super) struct Lines<'a> {
    pub rest: &'a [u8],
    /// Of the line last given, from 1.
    pub number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, number: 0 }
    }

    /// Says where `cause` was met.
    pub fn place(&self, cause: impl std::fmt::Display) -> String {
        format!("line {}: {cause}", self.number)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        if self.rest.iter().all(|byte| matches!(byte, 0 | 0x1a)) {
            return None;
        }
        let end = self.rest.iter().position(|&byte| byte == b'\n' || byte == b'\r').unwrap_or(self.rest.len());
        let (line, rest) = self.rest.split_at(end);
        self.rest = match rest {
            [b'\r', b'\r', b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] | [_, rest @ ..] | rest => rest,
        };
        self.number += 1;
        // Files that were joined have a byte order mark where each began.
        Some(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii())
    }
}

pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// A line's first word, and the rest.
pub(super) fn keyword(line: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
    (word, rest.trim_ascii())
}

/// Any number, NaN and infinity too.
pub(super) fn number(word: &[u8]) -> Parsed<f64> {
    fast_float2::parse(word).or_else(|_| {
        // How older Microsoft libraries print what is not finite: 1.#INF, -1.#IND, -nan(ind).
        if word.windows(3).any(|part| part == b"1.#" || part == b"nan") {
            Ok(f64::NAN)
        } else if word.contains(&b',') {
            Err(format!("{} has a decimal comma, where a point is needed", quoted(word)))
        } else {
            Err(format!("{} is not a number", quoted(word)))
        }
    })
}

pub(super) fn finite(word: &[u8]) -> Parsed<f64> {
    Some(number(word)?).filter(|value| value.is_finite()).ok_or_else(|| format!("{} is NaN or infinite", quoted(word)))
}

/// The next three words as a position.
pub(super) fn position<'a>(words: &mut impl Iterator<Item = &'a [u8]>) -> Parsed<[f64; 3]> {
    let mut next = || finite(words.next().ok_or("a position needs three numbers")?);
    Ok([next()?, next()?, next()?])
}
