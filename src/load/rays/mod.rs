//! Lists of rays, as text or as a NumPy array, from a file or a pipe.

mod cells;
mod columns;
mod table;

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use table::Table;

use super::{
    error::{LoadError, Parsed},
    npy::{self, Array},
    text,
};
use crate::pick::Ray;

/// No row of rays is near this long, so a stream that never ends a line is given up here.
const MAX_LINE_LENGTH: usize = 1 << 20;
/// An array is read whole, as it may be stored by columns. This many bytes hold 22 million rays.
const MAX_ARRAY_LENGTH: u64 = 1 << 30;
/// So many bytes are read at once, which is what a pipe holds.
const PIECE_LENGTH: usize = 64 << 10;

/// Gives the rays of a list as they arrive, and ends with the first error.
pub(crate) struct RayList {
    name: PathBuf,
    input: BufReader<Box<dyn Read>>,
    stage: Stage,
    ready: VecDeque<Parsed<Ray>>,
    warning: Option<String>,
}

enum Stage {
    Unread,
    Text(Box<TextReader>),
    Ended,
}

impl RayList {
    /// The path `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        if path == Path::new("-") {
            return Ok(Self::new(Path::new("standard input"), Box::new(io::stdin())));
        }
        let file = File::open(path).map_err(|error| LoadError::new(path, error))?;
        Ok(Self::new(path, Box::new(file)))
    }

    pub fn new(name: &Path, input: Box<dyn Read>) -> Self {
        Self {
            name: name.into(),
            input: BufReader::with_capacity(PIECE_LENGTH, input),
            stage: Stage::Unread,
            ready: VecDeque::new(),
            warning: None,
        }
    }

    /// Waits for one ray, and gives it with those that have arrived too, up to `most`. It gives none at the list's end.
    pub fn next_batch(&mut self, most: usize) -> Result<Vec<Ray>, LoadError> {
        let mut rays = Vec::from_iter(self.next().transpose()?);
        while rays.len() < most
            && let Some(Ok(ray)) = self.ready.pop_front_if(|ray| ray.is_ok())
        {
            rays.push(ray);
        }
        Ok(rays)
    }

    /// What to tell the user about the text that has been read.
    pub fn warning(&self) -> Option<String> {
        self.warning.as_ref().map(|warning| format!("{}: {warning}", self.name.display()))
    }

    /// Waits for some input, and makes its rays ready.
    fn read_more(&mut self) -> Parsed<()> {
        let piece = self.input.fill_buf().map_err(|error| error.to_string())?;
        match &mut self.stage {
            // No text begins with this byte, so it is enough to tell by.
            Stage::Unread if piece.first() == npy::MAGIC.first() => {
                self.stage = Stage::Ended;
                read_array(&mut self.input, &mut self.ready)?;
            }
            Stage::Unread => self.stage = Stage::Text(Box::new(TextReader::new())),
            Stage::Text(reader) => {
                let length = piece.len();
                reader.read(piece, &mut self.ready)?;
                self.input.consume(length);
                self.warning = reader.first_bad_line.map(text::bad_bytes_warning);
                if length == 0 {
                    self.stage = Stage::Ended;
                }
            }
            Stage::Ended => {}
        }
        Ok(())
    }
}

impl Iterator for RayList {
    type Item = Result<Ray, LoadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !matches!(self.stage, Stage::Ended) {
            if let Err(cause) = self.read_more() {
                self.ready.push_back(Err(cause));
                self.stage = Stage::Ended;
            }
        }
        Some(self.ready.pop_front()?.map_err(|cause| LoadError::new(&self.name, cause)))
    }
}

/// Turns pieces of a stream, which may end anywhere, into lines for a [`Table`].
struct TextReader {
    decoder: encoding_rs::Decoder,
    /// The start of a line whose end has not arrived.
    line: String,
    line_number: usize,
    /// Whether the last character was a CR, so that an LF ends no further line.
    is_after_return: bool,
    first_bad_line: Option<usize>,
    table: Table,
}

impl TextReader {
    fn new() -> Self {
        Self {
            decoder: encoding_rs::UTF_8.new_decoder(),
            line: String::new(),
            line_number: 0,
            is_after_return: false,
            first_bad_line: None,
            table: Table::default(),
        }
    }

    /// An empty piece is the end of the stream.
    fn read(&mut self, piece: &[u8], rays: &mut VecDeque<Parsed<Ray>>) -> Parsed<()> {
        let is_last = piece.is_empty();
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(piece.len()).unwrap_or_default());
        let _ = self.decoder.decode_to_string(piece, &mut text, is_last);
        for character in text.chars() {
            match character {
                '\n' if self.is_after_return => {}
                '\n' | '\r' => self.end_line(rays)?,
                _ => self.line.push(character),
            }
            self.is_after_return = character == '\r';
        }
        if self.line.len() > MAX_LINE_LENGTH {
            return Err(format!("line {}: it is over the limit of {MAX_LINE_LENGTH} bytes", self.line_number + 1));
        }
        if is_last { self.end_line(rays) } else { Ok(()) }
    }

    fn end_line(&mut self, rays: &mut VecDeque<Parsed<Ray>>) -> Parsed<()> {
        self.line_number += 1;
        if self.line.contains(char::REPLACEMENT_CHARACTER) {
            self.first_bad_line.get_or_insert(self.line_number);
        }
        let line = self.line.trim_start_matches('\u{feff}').trim_end_matches(text::PADDING);
        rays.extend(self.table.read_line(line, self.line_number)?.map(Ok));
        self.line.clear();
        Ok(())
    }
}

fn read_array(input: &mut impl Read, rays: &mut VecDeque<Parsed<Ray>>) -> Parsed<()> {
    let mut bytes = Vec::new();
    input.take(MAX_ARRAY_LENGTH).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 == MAX_ARRAY_LENGTH {
        return Err("an array of rays is over the limit of 1 GiB; split it, or write it as text".into());
    }
    let array = Array::parse(&bytes)?;
    let (&[count, 6], &[row_stride, column_stride]) = (array.shape(), array.strides()) else {
        return Err(format!("its shape is {:?}, but a list of rays is (N, 6)", array.shape()));
    };
    let values = array.values()?;
    rays.try_reserve(count as usize).map_err(|error| error.to_string())?;
    for row in 0..count {
        let numbers = std::array::from_fn(|column| values[(row * row_stride + column as u64 * column_stride) as usize]);
        rays.push_back(Ok(table::ray(numbers).map_err(|cause| format!("row {row}: {cause}"))?));
    }
    Ok(())
}
