//! A PCD file's header.

use crate::load::{
    error::Parsed,
    model::scalar::Type,
    source::Limit,
    text::{self, Lines},
};

pub(super) struct Header {
    pub fields: Vec<Field>,
    /// The cells of the file, of which some may be no points.
    pub cells: usize,
    pub encoding: Encoding,
    /// How many lines it takes.
    pub lines: usize,
}

pub(super) struct Field {
    pub name: String,
    pub value: Type,
    /// How many values each cell has of it.
    pub count: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Ascii,
    /// Cell after cell.
    Binary,
    /// Field after field, packed with LZF.
    Compressed,
}

/// The words after each keyword.
struct Entries<'a>(Vec<(&'a str, Vec<&'a str>)>);

impl Header {
    /// Reads the header at the start of a file that is `length` bytes long.
    pub fn parse(head: &[u8], length: u64) -> Parsed<Self> {
        let text = text::decode(head).text;
        let mut lines = Lines::new(&text);
        let mut entries = Entries(Vec::new());
        while entries.0.last().is_none_or(|(keyword, _)| !keyword.eq_ignore_ascii_case("DATA")) {
            let (keyword, rest) = text::first_word(lines.next().ok_or("the header has no DATA")?);
            entries.0.push((keyword, rest.split_ascii_whitespace().collect()));
        }
        let header = Self {
            fields: entries.fields()?,
            cells: entries.cells()?,
            encoding: entries.encoding()?,
            lines: lines.number(),
        };
        Limit::MARKS.check(header.cells as u64)?;
        if header.least_cell_length().saturating_mul(header.cells as u64) > length {
            return Err(format!("the header claims {} points, more than {length} bytes hold", header.cells));
        }
        Ok(header)
    }

    /// In either binary encoding.
    pub fn cell_length(&self) -> u64 {
        self.fields.iter().map(Field::length).sum()
    }

    fn least_cell_length(&self) -> u64 {
        match self.encoding {
            // A digit and a blank for each of x, y and z.
            Encoding::Ascii => 6,
            Encoding::Binary => self.cell_length(),
            Encoding::Compressed => 0,
        }
    }
}

impl Field {
    pub fn length(&self) -> u64 {
        self.value.size() * self.count as u64
    }
}

impl Entries<'_> {
    fn get(&self, keyword: &str) -> Option<&[&str]> {
        self.0.iter().find(|(own, _)| own.eq_ignore_ascii_case(keyword)).map(|(_, words)| &words[..])
    }

    /// The oldest files name only their columns, which are then floats.
    fn fields(&self) -> Parsed<Vec<Field>> {
        let names = self.get("FIELDS").or(self.get("COLUMNS")).ok_or("the header has no FIELDS")?;
        let word = |keyword: &str, place: usize, default: &'static str| match self.get(keyword) {
            None => Ok(default),
            Some(words) if words.len() == names.len() => Ok(words[place]),
            Some(words) => Err(format!("{keyword} has {} values, but FIELDS has {}", words.len(), names.len())),
        };
        let field = |(place, name): (usize, &&str)| {
            let value = parse_type(word("TYPE", place, "F")?, word("SIZE", place, "4")?)?;
            Ok(Field { name: (*name).into(), value, count: count("COUNT", word("COUNT", place, "1")?)? })
        };
        names.iter().enumerate().map(field).collect()
    }

    fn cells(&self) -> Parsed<usize> {
        let number = |keyword: &str| self.get(keyword).map(|words| count(keyword, &words.join(" "))).transpose();
        match (number("POINTS")?, number("WIDTH")?) {
            (Some(points), _) => Ok(points),
            (None, Some(width)) => Ok(width.saturating_mul(number("HEIGHT")?.unwrap_or(1))),
            (None, None) => Err("the header has neither POINTS nor WIDTH".into()),
        }
    }

    fn encoding(&self) -> Parsed<Encoding> {
        match self.get("DATA").unwrap_or_default().join(" ").to_ascii_lowercase().as_str() {
            "ascii" => Ok(Encoding::Ascii),
            "binary" => Ok(Encoding::Binary),
            "binary_compressed" => Ok(Encoding::Compressed),
            other => Err(format!("DATA is {}, and not ascii, binary or binary_compressed", text::quoted(other))),
        }
    }
}

fn count(keyword: &str, word: &str) -> Parsed<usize> {
    let count =
        word.parse::<u32>().map_err(|_| format!("{keyword} is {}, which is not a count", text::quoted(word)))?;
    Ok(count as usize)
}

fn parse_type(letter: &str, size: &str) -> Parsed<Type> {
    Ok(match (letter.to_ascii_uppercase().as_str(), size) {
        ("I", "1") => Type::I8,
        ("U", "1") => Type::U8,
        ("I", "2") => Type::I16,
        ("U", "2") => Type::U16,
        ("I", "4") => Type::I32,
        ("U", "4") => Type::U32,
        ("I", "8") => Type::I64,
        ("U", "8") => Type::U64,
        ("F", "4") => Type::F32,
        ("F", "8") => Type::F64,
        _ => return Err(format!("there is no TYPE {} of SIZE {}", text::quoted(letter), text::quoted(size))),
    })
}
