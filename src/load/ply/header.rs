//! A PLY file's header, and the values of its body in either encoding.

use crate::load::{
    error::Parsed,
    text::{self, Lines},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

pub(super) struct Property {
    pub name: String,
    pub value: Type,
    /// The type of a list's length.
    pub list: Option<Type>,
}

pub(super) struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

pub(super) struct Header {
    pub elements: Vec<Element>,
    pub texture: Option<String>,
}

pub(super) enum Body<'a> {
    /// `taken` counts the lines of the row that is being read.
    Ascii {
        lines: Lines<'a>,
        line: &'a [u8],
        taken: usize,
    },
    Binary {
        rest: &'a [u8],
        big_endian: bool,
    },
}

impl Type {
    fn parse(word: &str) -> Parsed<Self> {
        Ok(match word {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "int64" => Self::I64,
            "uint64" => Self::U64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return Err(format!("{} is not a PLY type", text::quoted(word.as_bytes()))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The value of a colour channel at full strength.
    pub fn full(self) -> f64 {
        match self {
            Self::F32 | Self::F64 => 1.0,
            Self::U16 => 65535.0,
            _ => 255.0,
        }
    }
}

pub(super) fn parse(bytes: &[u8]) -> Parsed<(Header, Body<'_>)> {
    let mut lines = Lines::new(bytes);
    let mut header = Header { elements: Vec::new(), texture: None };
    let mut format = String::new();
    loop {
        let line = lines.next().ok_or_else(|| lines.place("the file ends before `end_header`"))?;
        if line.eq_ignore_ascii_case(b"end_header") {
            break;
        }
        header.line(&text::string(line), &mut format).map_err(|cause| lines.place(cause))?;
    }
    let end = lines.rest;
    let body = match format.as_str() {
        "ascii" => Body::Ascii { lines, line: &[], taken: 0 },
        "binary_little_endian" => Body::Binary { rest: end, big_endian: false },
        "binary_big_endian" => Body::Binary { rest: end, big_endian: true },
        _ => {
            return Err(format!(
                "the header's format {format:?} is not ascii or binary_little_endian or binary_big_endian"
            ));
        }
    };
    let mut room = end.len() + 1;
    for Element { name, count, properties } in &header.elements {
        let size = |p: &Property| if format == "ascii" { 2 } else { p.list.unwrap_or(p.value).size() };
        let least = count.saturating_mul(properties.iter().map(size).sum());
        let fault =
            || format!("the header claims {count} of {name:?}, more than the {} bytes after it hold", end.len());
        room = room.checked_sub(least).ok_or_else(fault)?;
    }
    Ok((header, body))
}

impl Header {
    /// Lines that are not understood are passed over, since old exporters wrote remarks without `comment`.
    fn line(&mut self, line: &str, format: &mut String) -> Parsed<()> {
        let lower = line.to_lowercase();
        let mut property = |name: &str, value: &str, list: Option<&str>| {
            let property =
                Property { name: name.into(), value: Type::parse(value)?, list: list.map(Type::parse).transpose()? };
            self.elements.last_mut().ok_or("a property before any element")?.properties.push(property);
            Ok(())
        };
        match lower.split_whitespace().collect::<Vec<_>>()[..] {
            ["format", name, ..] => *format = name.into(),
            ["element", name, count, ..] => {
                let count = count.parse().map_err(|_| format!("{} is not a count", text::quoted(count.as_bytes())))?;
                self.elements.push(Element { name: name.into(), count, properties: Vec::new() });
            }
            ["property", "list", length, value, name, ..] => return property(name, value, Some(length)),
            ["property", value, name, ..] => return property(name, value, None),
            ["element" | "property", ..] => return Err(format!("{} is incomplete", text::quoted(line.as_bytes()))),
            ["comment", "texturefile", ..] => {
                self.texture = Some(text::string(text::keyword(text::keyword(line.as_bytes()).1).1).into());
            }
            _ => {}
        }
        Ok(())
    }
}

impl Body<'_> {
    #[inline]
    pub fn next(&mut self, kind: Type) -> Parsed<f64> {
        match self {
            Self::Ascii { lines, line, taken } => {
                *taken += usize::from(line.is_empty());
                while line.is_empty() || line.starts_with(b"comment") || line[0] == b'#' {
                    *line = lines.next().ok_or("the file ends here")?;
                }
                let word;
                (word, *line) = text::keyword(line);
                text::number(word).map_err(|cause| lines.place(cause))
            }
            Self::Binary { rest, big_endian } => {
                macro_rules! take {
                    ($type:ty) => {{
                        let bytes;
                        (bytes, *rest) = rest.split_first_chunk().ok_or("the file ends here")?;
                        (if *big_endian { <$type>::from_be_bytes(*bytes) } else { <$type>::from_le_bytes(*bytes) })
                            as f64
                    }};
                }
                Ok(match kind {
                    Type::I8 => take!(i8),
                    Type::U8 => take!(u8),
                    Type::I16 => take!(i16),
                    Type::U16 => take!(u16),
                    Type::I32 => take!(i32),
                    Type::U32 => take!(u32),
                    Type::I64 => take!(i64),
                    Type::U64 => take!(u64),
                    Type::F32 => take!(f32),
                    Type::F64 => take!(f64),
                })
            }
        }
    }

    /// Drops what is left of a row's line, and returns whether that was any values.
    pub fn end_row(&mut self) -> Parsed<bool> {
        let Self::Ascii { lines, line, taken } = self else { return Ok(false) };
        match (!matches!(std::mem::take(line), [] | [b'#', ..]), std::mem::take(taken)) {
            (true, 2..) => Err(lines.place("the row before has fewer values than the header names")),
            (has_surplus, _) => Ok(has_surplus),
        }
    }

    /// Whether no data is left.
    pub fn is_done(&mut self) -> bool {
        match self {
            Self::Ascii { .. } => self.next(Type::F64).is_err(),
            Self::Binary { rest, .. } => rest.trim_ascii().is_empty(),
        }
    }

    pub fn left(&self) -> usize {
        match self {
            Self::Ascii { lines, .. } => lines.rest.len(),
            Self::Binary { rest, .. } => rest.len(),
        }
    }
}
