//! A PLY file's header.

use crate::load::{
    error::Parsed,
    model::scalar::Type,
    source::Limit,
    text::{self, Lines},
};

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The images that `TextureFile` comments name, in order.
    pub textures: Vec<String>,
    /// How many lines it takes.
    pub lines: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

pub(super) struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

pub(super) struct Property {
    pub name: String,
    pub value: Type,
    /// The type of its length, if it is a list.
    pub list: Option<Type>,
}

impl Header {
    /// Reads the header at the start of a file that is `length` bytes long.
    pub fn parse(head: &[u8], length: u64) -> Parsed<Self> {
        let text = text::decode(head).text;
        let mut lines = Lines::new(&text);
        let mut header = Self { encoding: Encoding::Ascii, elements: Vec::new(), textures: Vec::new(), lines: 0 };
        let mut format = String::new();
        loop {
            let line = lines.next().ok_or_else(|| lines.place("the header has no `end_header`"))?;
            if line.eq_ignore_ascii_case("end_header") {
                break;
            }
            header.add_line(line, &mut format).map_err(|cause| lines.place(cause))?;
        }
        header.lines = lines.number();
        header.encoding = Encoding::parse(&format)?;
        header.check_counts(length)?;
        Ok(header)
    }

    /// Whether it has faces, strips or edges. If not, its vertices are a cloud.
    pub fn joins_vertices(&self) -> bool {
        let is_joining = |name: &str| matches!(name, "face" | "tristrips" | "edge");
        self.elements.iter().any(|element| element.count > 0 && is_joining(&element.name))
    }

    /// Lines that are not understood are passed over, since old exporters wrote remarks without `comment`.
    fn add_line(&mut self, line: &str, format: &mut String) -> Parsed<()> {
        match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["format", name, ..] => *format = name.into(),
            ["element", name, count, ..] => {
                let count = count.parse().map_err(|_| format!("{} is not a count", text::quoted(count)))?;
                self.elements.push(Element { name: name.into(), count, properties: Vec::new() });
            }
            ["property", "list", length, value, name, ..] => {
                self.add_property(name, value, Some(parse_type(length)?))?
            }
            ["property", value, name, ..] => self.add_property(name, value, None)?,
            ["element" | "property", ..] => return Err(format!("{} is incomplete", text::quoted(line))),
            ["comment", "texturefile", ..] => {
                let (_, after_comment) = text::first_word(line);
                let (_, name) = text::first_word(after_comment);
                self.textures.push(name.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn add_property(&mut self, name: &str, value: &str, list: Option<Type>) -> Parsed<()> {
        let element = self.elements.last_mut().ok_or("a property before any element")?;
        element.properties.push(Property { name: name.into(), value: parse_type(value)?, list });
        Ok(())
    }

    /// Refuses counts that are over the limit, or that a file of this length cannot hold.
    fn check_counts(&self, length: u64) -> Parsed<()> {
        let mut room = length;
        for Element { name, count, properties } in &self.elements {
            if name == "face" {
                Limit::TRIANGLES.check(*count as u64)?;
            }
            if name == "vertex" && !self.joins_vertices() || name == "edge" {
                Limit::MARKS.check(*count as u64)?;
            }
            let row_length: u64 = properties.iter().map(|property| self.least_length(property)).sum();
            room = room
                .checked_sub(row_length.saturating_mul(*count as u64))
                .ok_or_else(|| format!("the header claims {count} of {name:?}, more than {length} bytes hold"))?;
        }
        Ok(())
    }

    fn least_length(&self, property: &Property) -> u64 {
        match self.encoding {
            // A digit and a blank.
            Encoding::Ascii => 2,
            _ => property.list.unwrap_or(property.value).size(),
        }
    }
}

impl Encoding {
    fn parse(name: &str) -> Parsed<Self> {
        match name {
            "ascii" => Ok(Self::Ascii),
            "binary_little_endian" => Ok(Self::LittleEndian),
            "binary_big_endian" => Ok(Self::BigEndian),
            _ => Err(format!("the header's format {name:?} is not ascii or binary_little_endian or binary_big_endian")),
        }
    }
}

fn parse_type(word: &str) -> Parsed<Type> {
    Ok(match word {
        "char" | "int8" => Type::I8,
        "uchar" | "uint8" => Type::U8,
        "short" | "int16" => Type::I16,
        "ushort" | "uint16" => Type::U16,
        "int" | "int32" => Type::I32,
        "uint" | "uint32" => Type::U32,
        "int64" => Type::I64,
        "uint64" => Type::U64,
        "float" | "float32" => Type::F32,
        "double" | "float64" => Type::F64,
        _ => return Err(format!("{} is not a PLY type", text::quoted(word))),
    })
}
