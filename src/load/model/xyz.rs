//! XYZ and PTS: a point on each line, with its position first. PTS has a count before each scan.

use super::{
    attribute::Attribute,
    draft::Draft,
    mesh::{MeshBuilder, Vertex},
};
use crate::{
    load::{
        error::Parsed,
        separator::{Separator, first_cell, is_spreadsheet_error},
        source::Limit,
        text::{self, Lines},
    },
    pick::Primitive,
};

const AXES: usize = 3;
const COLOR_NAMES: [&[&str]; 3] = [&["r", "red", "rf"], &["g", "green", "gf"], &["b", "blue", "bf"]];
const NORMAL_NAMES: [&str; 3] = ["nx", "ny", "nz"];
/// A normal's squared length is off 1 by less than this, however few digits it is written with.
const UNIT_TOLERANCE: f64 = 0.05;

/// A point stands on one of so many first lines, after a title, a header and a count.
const FIRST_LINES: usize = 8;

/// Whether a point stands on one of the first lines. Decimal commas count, so that the reader can report them.
pub(super) fn starts_with_points(text: &str) -> bool {
    let is_point = |line: &str| separator_of(line).cells(line).filter(|cell| is_numeric(cell)).count() >= AXES;
    Lines::new(text).filter(|line| !line.is_empty() && comment_in(line).is_none()).take(FIRST_LINES).any(is_point)
}

/// Whether a cell is a number, with a decimal point or a decimal comma.
fn is_numeric(cell: &str) -> bool {
    text::number(&cell.replacen(',', ".", 1)).is_ok()
}

fn comment_in(line: &str) -> Option<&str> {
    let line = line.trim_start_matches('"');
    let is_error_cell = is_spreadsheet_error(first_cell(line));
    line.strip_prefix('#').filter(|_| !is_error_cell).or(line.strip_prefix("//"))
}

/// Commas between blanks are decimal ones, which a cell then reports.
fn separator_of(line: &str) -> Separator {
    let words = Separator::Blanks.split(line);
    let is_whole_cell = |word: &&str| is_numeric(word) && !word.starts_with(',') && !word.ends_with(',');
    let has_decimal_commas = words.get(..AXES).is_some_and(|first| first.iter().all(is_whole_cell));
    match Separator::of(line, AXES) {
        Separator::Each(',') if has_decimal_commas => Separator::Blanks,
        separator => separator,
    }
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Parsed<()> {
    let mut reader = Reader { mesh: MeshBuilder::of(Primitive::Point), header: None, table: None, counted: None };
    let mut lines = Lines::new(text);
    while let Some(line) = lines.next() {
        draft.tick(lines.number(), lines.rest().len(), text.len());
        reader.line(line).map_err(|cause| lines.place(cause))?;
    }
    let rows = reader.table.as_ref().map_or(0, |table| table.rows);
    if let Some(counted) = reader.counted.filter(|&counted| counted != rows) {
        draft.source.warn(format!("it has {rows} points, but its count says {counted}"));
    }
    draft.add("", reader.finish());
    Ok(())
}

struct Reader<'a> {
    mesh: MeshBuilder,
    /// The last line of words before the first point, which may name the columns.
    header: Option<&'a str>,
    table: Option<Table>,
    /// The sum of the counts of a PTS.
    counted: Option<u64>,
}

/// What the first point shows of all.
struct Table {
    /// The places of x, y and z among the columns.
    position: [usize; AXES],
    /// Those of the attributes. A named column that starts with text, such as a remark, is not among them.
    attributes: Vec<usize>,
    has_names: bool,
    separator: Separator,
    /// The values of the row at hand. It has `None` for each column that is passed over.
    row: Vec<Option<f64>>,
    rows: u64,
}

impl<'a> Reader<'a> {
    fn line(&mut self, line: &'a str) -> Parsed<()> {
        // A spreadsheet pads short rows with empty cells.
        let line = line.trim_end_matches([',', ';', '\t', ' ']);
        if line.is_empty() {
            return Ok(());
        }
        let is_header = || !separator_of(line).cells(line).any(is_numeric) && !line.starts_with(char::is_numeric);
        if let Some(comment) = comment_in(line) {
            self.header = Some(comment.trim_start());
        } else if let Ok(count) = line.trim_matches('"').parse::<u32>() {
            *self.counted.get_or_insert(0) += u64::from(count);
        } else if self.table.is_none() && is_header() {
            self.header = Some(line);
        } else {
            self.add_row(line)?;
        }
        Ok(())
    }

    fn begin_table(&mut self, line: &str) -> Table {
        let separator = separator_of(line);
        let cells = Vec::from_iter(separator.cells(line).take_while(|cell| comment_in(cell).is_none()));
        let width = cells.len().max(AXES);
        let names = self.header.map(|header| Separator::of(header, AXES).split(header)).filter(|it| it.len() == width);
        let find = |axis: &str| names.as_ref()?.iter().position(|name| name.eq_ignore_ascii_case(axis));
        let (position, names) = match ["x", "y", "z"].map(find) {
            [Some(x), Some(y), Some(z)] => ([x, y, z], names),
            _ => ([0, 1, 2], None),
        };
        let is_text = |column: usize| names.is_some() && !is_numeric(cells[column]);
        let attributes = Vec::from_iter((0..width).filter(|&column| !position.contains(&column) && !is_text(column)));
        for &column in &attributes {
            let name = names.as_ref().map_or_else(|| format!("column {}", column + 1), |names| names[column].into());
            self.mesh.appearance.attributes.push(Attribute::new(&name));
        }
        let mut row = vec![None; width];
        position.iter().chain(&attributes).for_each(|&column| row[column] = Some(0.0));
        Table { position, attributes, has_names: names.is_some(), separator, row, rows: 0 }
    }

    /// A row whose position is NaN is no point.
    fn add_row(&mut self, line: &str) -> Parsed<()> {
        let mut table = self.table.take().unwrap_or_else(|| self.begin_table(line));
        let width = table.row.len();
        let mut cells = table.separator.cells(line);
        for (column, value) in table.row.iter_mut().enumerate() {
            let cell = cells.next();
            if let Some(value) = value {
                *value = text::number(
                    cell.ok_or_else(|| format!("it has too few values: column {} is missing", column + 1))?,
                )?;
            }
        }
        if cells.next().is_some_and(|cell| comment_in(cell).is_none()) {
            return Err(format!("it has more values than the {width} of the first point"));
        }
        table.rows += 1;
        Limit::MARKS.check(table.rows)?;

        let value = |column: usize| table.row[column].unwrap_or(f64::NAN);
        let position = table.position.map(value);
        if position.iter().all(|value| value.is_finite()) {
            self.mesh.add_plain_vertex(Vertex::colored(position, None));
            for (attribute, &column) in self.mesh.appearance.attributes.iter_mut().zip(&table.attributes) {
                attribute.push(value(column));
            }
        }
        self.table = Some(table);
        Ok(())
    }

    /// Turns three of the attributes into colours, if they are that.
    fn finish(mut self) -> MeshBuilder {
        let attributes = &mut self.mesh.appearance.attributes;
        if self.table.is_some_and(|table| !table.has_names) {
            guess_names(attributes, self.counted.is_some());
        }
        let places = COLOR_NAMES.map(|names| attributes.iter().position(|attribute| attribute.is_one_of(names)));
        let [Some(red), Some(green), Some(blue)] = places else { return self.mesh };
        let channels = [red, green, blue].map(|place| &attributes[place]);
        let full_scale = match channels.iter().flat_map(|channel| channel.values()).fold(0.0, f64::max) {
            ..=1.0 => 1.0,
            ..=255.0 => 255.0,
            _ => 65535.0,
        };
        let color = |point: usize| {
            let [red, green, blue] =
                channels.map(|it| (it.get(point).unwrap_or(0.0) / full_scale * 255.0).round() as u8);
            [red, green, blue, u8::MAX]
        };
        self.mesh.appearance.colors = (0..self.mesh.positions.len()).map(color).collect();
        attributes.retain(|attribute| !COLOR_NAMES.iter().any(|names| attribute.is_one_of(names)));
        self.mesh
    }
}

/// With no header, three columns in a row are a normal if their length is 1, and a colour if they are bytes or shares.
/// PTS has an intensity before its colour, and other writers have it after.
fn guess_names(columns: &mut [Attribute], is_pts: bool) {
    let mut start = usize::from(is_pts && columns.len() % 3 == 1);
    let mut has_color = false;
    while let Some(three) = columns.get_mut(start..start + 3) {
        let are_shares = three.iter().all(|column| column.values().all(|value| (0.0..=1.0).contains(&value)));
        let squares = three[0].values().zip(three[1].values()).zip(three[2].values());
        let names = if squares.map(|((x, y), z)| x * x + y * y + z * z).all(|sum| (sum - 1.0).abs() < UNIT_TOLERANCE) {
            NORMAL_NAMES
        } else if !has_color && (are_shares || three.iter().all(Attribute::holds_bytes)) {
            has_color = true;
            COLOR_NAMES.map(|names| names[0])
        } else {
            start += 1;
            continue;
        };
        three.iter_mut().zip(names).for_each(|(column, name)| column.name = name.into());
        start += 3;
    }
    if let Some(first_unknown) = columns.iter_mut().find(|column| column.name.starts_with("column")) {
        first_unknown.name = "intensity".into();
    }
}
