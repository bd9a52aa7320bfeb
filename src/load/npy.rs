//! NumPy's array files, which hold depth images and lists of rays.

use half::f16;
use npyz::{DType, Deserialize, NpyFile, NpyHeader, TypeChar, WriteOptions, WriterBuilder};

use super::error::Parsed;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// A header is a Python literal, whose parser takes time exponential in its nesting. That of a plain array opens two
/// brackets.
const MAX_HEADER_BRACKETS: usize = 8;

/// An array whose header has been read.
pub(super) struct Array<'a> {
    header: NpyHeader,
    data: &'a [u8],
}

/// The type of an array's values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Element {
    Float { bytes: u64 },
    Signed { bytes: u64 },
    Unsigned { bytes: u64 },
    Boolean,
    Other,
}

impl<'a> Array<'a> {
    pub fn parse(bytes: &'a [u8]) -> Parsed<Self> {
        let length = header_length(bytes).ok_or("its NumPy header is cut short, or of an unknown version")?;
        let (header, data) = bytes.split_at(length);
        let mut header = header.to_vec();
        let literal_start = header.iter().rposition(|&byte| byte == 0).map_or(0, |zero| zero + 1);
        let literal = &mut header[literal_start..];
        if literal.iter().filter(|byte| b"([{".contains(byte)).count() > MAX_HEADER_BRACKETS {
            return Err("it holds records, where a plain array of numbers is needed".into());
        }
        // Python 2 wrote a shape as `(480L, 640L)`.
        literal.iter_mut().filter(|byte| **byte == b'L').for_each(|byte| *byte = b' ');
        let header = NpyHeader::from_reader(header.as_slice()).map_err(|error| {
            format!("its NumPy header is malformed ({})", error.to_string().lines().next().unwrap_or_default())
        })?;
        Ok(Self { header, data })
    }

    pub fn shape(&self) -> &[u64] {
        self.header.shape()
    }

    /// For each axis, how far apart in [`Array::values`] its neighbours lie.
    pub fn strides(&self) -> &[u64] {
        self.header.strides()
    }

    pub fn element(&self) -> Element {
        let DType::Plain(plain) = self.header.dtype() else { return Element::Other };
        let bytes = plain.size_field();
        match plain.type_char() {
            TypeChar::Float => Element::Float { bytes },
            TypeChar::Int => Element::Signed { bytes },
            TypeChar::Uint => Element::Unsigned { bytes },
            TypeChar::Bool => Element::Boolean,
            _ => Element::Other,
        }
    }

    /// NumPy's name for the type of the values, such as `'<f4'`.
    pub fn element_name(&self) -> String {
        self.header.dtype().descr()
    }

    /// All the values, in the file's order.
    pub fn values(&self) -> Parsed<Vec<f64>> {
        match self.element() {
            Element::Float { bytes: 2 } => self.converted(f16::to_f64),
            Element::Float { bytes: 4 } => self.converted::<f32>(f64::from),
            Element::Float { bytes: 8 } => self.converted::<f64>(f64::from),
            Element::Boolean => self.converted::<bool>(f64::from),
            Element::Unsigned { bytes: 1 } => self.converted::<u8>(f64::from),
            Element::Unsigned { bytes: 2 } => self.converted::<u16>(f64::from),
            Element::Unsigned { bytes: 4 } => self.converted::<u32>(f64::from),
            Element::Unsigned { bytes: 8 } => self.converted(|value: u64| value as f64),
            Element::Signed { bytes: 1 } => self.converted::<i8>(f64::from),
            Element::Signed { bytes: 2 } => self.converted::<i16>(f64::from),
            Element::Signed { bytes: 4 } => self.converted::<i32>(f64::from),
            Element::Signed { bytes: 8 } => self.converted(|value: i64| value as f64),
            _ => Err(format!("its values are {}, where floats are needed", self.element_name())),
        }
    }

    fn converted<T: Deserialize>(&self, convert: impl Fn(T) -> f64) -> Parsed<Vec<f64>> {
        let shape = self.shape();
        let needed = shape.iter().fold(size_of::<T>() as u64, |bytes, &side| bytes.saturating_mul(side));
        if needed > self.data.len() as u64 {
            let found = self.data.len();
            return Err(format!("it is cut short: its shape {shape:?} needs {needed} bytes, but {found} follow"));
        }
        let reader = NpyFile::with_header(self.header.clone(), self.data).data::<T>();
        let mut values = Vec::new();
        values.try_reserve_exact(self.header.len() as usize).map_err(|error| error.to_string())?;
        for value in reader.map_err(|error| error.to_string())? {
            values.push(convert(value.map_err(|error| error.to_string())?));
        }
        Ok(values)
    }
}

/// Where the data starts, if that is within `bytes`. The parser would take memory for whatever length is claimed.
fn header_length(bytes: &[u8]) -> Option<usize> {
    let (claimed, rest) = match *bytes.strip_prefix(MAGIC)? {
        [1, _, a, b, ref rest @ ..] => (usize::from(u16::from_le_bytes([a, b])), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]) as usize, rest),
        _ => return None,
    };
    Some(bytes.len() - rest.get(claimed..)?.len())
}

/// An array of float32 with the shape (height, width).
pub(crate) fn write(values: &[f64], [width, height]: [u32; 2]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let options = WriteOptions::<f32>::new().default_dtype().shape(&[height.into(), width.into()]);
    let written = options.writer(&mut bytes).begin_nd().and_then(|mut writer| {
        writer.extend(values.iter().map(|&value| value as f32))?;
        writer.finish()
    });
    written.expect("there is a value for each pixel, and writing to memory cannot fail");
    bytes
}
