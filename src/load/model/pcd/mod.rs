//! PCD, the format of the Point Cloud Library. Its viewpoint says where the sensor stood, and moves nothing.

mod header;
mod lzf;

use header::{Encoding, Field, Header};

use super::{
    attribute::Attribute,
    draft::Draft,
    mesh::{MeshBuilder, Vertex},
    scalar::Type,
};
use crate::{
    load::{
        error::Parsed,
        source,
        text::{self, Lines},
    },
    pick::Primitive,
};

/// The name of a field that only pads a cell.
const PADDING: &str = "_";

pub(super) fn is_first_keyword(word: &str) -> bool {
    ["VERSION", "FIELDS", "COLUMNS"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

/// Refuses a file by its header and its length alone.
pub(super) fn check_header(head: &[u8], length: u64) -> Parsed<()> {
    Header::parse(head, length).map(drop)
}

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Parsed<()> {
    let header = Header::parse(source::head(bytes), bytes.len() as u64)?;
    let mut cloud = Cloud::new(&header.fields)?;
    let body = || text::after_lines(bytes, header.lines);
    match header.encoding {
        Encoding::Ascii => {
            let text = draft.decode(bytes);
            let mut lines = Lines::new(&text);
            lines.nth(header.lines - 1);
            read_text(&header, &mut lines, &mut cloud, draft).map_err(|cause| lines.place(cause))?;
        }
        Encoding::Binary => read_binary(&header, body(), &mut cloud, draft)?,
        Encoding::Compressed => read_binary(&header, &unpacked(&header, body())?, &mut cloud, draft)?,
    }
    draft.add("", cloud.mesh);
    Ok(())
}

/// The points so far, and the places among the fields of what they are made from.
struct Cloud {
    mesh: MeshBuilder,
    position: [usize; 3],
    color: Option<usize>,
    attributes: Vec<usize>,
}

impl Cloud {
    fn new(fields: &[Field]) -> Parsed<Self> {
        let find =
            |name: &str| fields.iter().position(|field| field.count == 1 && field.name.eq_ignore_ascii_case(name));
        let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(find) else {
            return Err("its FIELDS lack x, y or z".into());
        };
        let color = find("rgb").or(find("rgba")).filter(|&place| fields[place].value.size() == 4);
        let is_attribute = |&place: &usize| {
            let is_taken = [x, y, z].contains(&place) || color == Some(place);
            !is_taken && fields[place].count == 1 && fields[place].name != PADDING
        };
        let attributes = Vec::from_iter((0..fields.len()).filter(is_attribute));
        let mut mesh = MeshBuilder::of(Primitive::Point);
        mesh.appearance.attributes = attributes.iter().map(|&place| Attribute::new(&fields[place].name)).collect();
        Ok(Self { mesh, position: [x, y, z], color, attributes })
    }

    /// `cell` has the first value of each field, and the bits of the colour. One with no position is no point.
    fn add(&mut self, cell: &[f64]) {
        let position = self.position.map(|place| cell[place]);
        if !position.iter().all(|value| value.is_finite()) {
            return;
        }
        let color = self.color.map(|place| {
            let [blue, green, red, _] = (cell[place] as i64 as u32).to_le_bytes();
            [red, green, blue, u8::MAX].map(|byte| f64::from(byte) / 255.0)
        });
        self.mesh.add_plain_vertex(Vertex::colored(position, color));
        for (attribute, &place) in self.mesh.appearance.attributes.iter_mut().zip(&self.attributes) {
            attribute.push(cell[place]);
        }
    }
}

fn read_text(header: &Header, lines: &mut Lines, cloud: &mut Cloud, draft: &Draft) -> Parsed<()> {
    let mut rows = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut cell = vec![0.0; header.fields.len()];
    let has_padding = header.fields.iter().any(|field| field.name == PADDING);
    let padded_width: usize = header.fields.iter().map(|field| field.count).sum();
    for number in 0..header.cells {
        draft.tick(number, header.cells - number, header.cells);
        let row = rows.next().ok_or_else(|| format!("the file ends after {number} of its {} points", header.cells))?;
        let mut words = row.split_ascii_whitespace();
        // PCL expects values for padding, but some writers leave them out.
        let is_padded = has_padding && words.clone().count() >= padded_width;
        let is_written = |field: &Field| field.count > 0 && (is_padded || field.name != PADDING);
        for (place, field) in header.fields.iter().enumerate().filter(|(_, field)| is_written(field)) {
            cell[place] = text::number(words.nth(field.count - 1).ok_or("it has fewer values than FIELDS names")?)?;
            if cloud.color == Some(place) && field.value == Type::F32 {
                cell[place] = bits_of_color(cell[place]).into();
            }
        }
        cloud.add(&cell);
    }
    if rows.next().is_some() {
        draft.source.warn(format!("what follows the {} points that the header counts is ignored", header.cells));
    }
    Ok(())
}

/// A colour of type F is written as the float that has its bits, or as those bits in a whole number. The float of a
/// clear or an opaque colour is tiny, negative or NaN, so the two are not confused.
fn bits_of_color(written: f64) -> u32 {
    let is_whole = f64::from(written as u32) == written;
    if is_whole { written as u32 } else { (written as f32).to_bits() }
}

/// Two lengths come first: that of the packed data, and what it unpacks to.
fn unpacked(header: &Header, mut body: &[u8]) -> Parsed<Vec<u8>> {
    let packed_length = Type::U32.read(&mut body, false)? as usize;
    let length = Type::U32.read(&mut body, false)? as usize;
    let packed = body.get(..packed_length).ok_or("the file ends within its compressed data")?;
    // Each field starts where the last one's points end, so with any other count the fields would be mixed up.
    if length as u64 != header.cell_length().saturating_mul(header.cells as u64) {
        return Err(format!("its compressed data is not the size of {} points", header.cells));
    }
    lzf::unpack(packed, length).ok_or("its compressed data is damaged".into())
}

fn read_binary(header: &Header, body: &[u8], cloud: &mut Cloud, draft: &Draft) -> Parsed<()> {
    let is_by_field = header.encoding == Encoding::Compressed;
    let mut start = 0;
    let mut columns = Vec::new();
    for (place, field) in header.fields.iter().enumerate() {
        let stride = if is_by_field { field.length() } else { header.cell_length() };
        // A colour's bits may be those of a NaN.
        let value = if cloud.color == Some(place) { Type::U32 } else { field.value };
        columns.extend((field.count == 1).then_some((place, value, start, stride)));
        start += field.length() * if is_by_field { header.cells as u64 } else { 1 };
    }
    let mut cell = vec![0.0; header.fields.len()];
    for number in 0..header.cells {
        draft.tick(number, header.cells - number, header.cells);
        for &(place, value, start, stride) in &columns {
            let mut rest = body.get((start + stride * number as u64) as usize..).unwrap_or_default();
            let locate = |cause| format!("point {number} of {}: {cause}", header.cells);
            cell[place] = value.read(&mut rest, false).map_err(locate)?;
        }
        cloud.add(&cell);
    }
    Ok(())
}
