//! XYZ and PTS: a point on each line, with its position first. PTS has a count before each scan.

use super::{
    attribute::Attribute,
    draft::Draft,
    mesh::{MeshBuilder, Vertex},
};
use crate::{
    load::{
        error::Parsed,
        separator::Separator,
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

/// Whether a point stands on one of the first lines, after at most a header and a count.
pub(super) fn starts_with_points(text: &str) -> bool {
    let is_point = |line: &str| text::position(&mut separator_of(line).cells(line)).is_ok();
    Lines::new(text).filter(|line| !line.is_empty() && comment_in(line).is_none()).take(3).any(is_point)
}

fn comment_in(line: &str) -> Option<&str> {
    let line = line.trim_start_matches('"');
    line.strip_prefix('#').or(line.strip_prefix("//"))
}

/// Commas between blanks are decimal ones, which a cell then reports.
fn separator_of(line: &str) -> Separator {
    let words = Separator::Blanks.split(line);
    let has_decimal_commas = words.len() >= AXES && !words.iter().any(|word| word.ends_with([',', ';']));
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
    has_names: bool,
    separator: Separator,
    /// The values of the row at hand.
    row: Vec<f64>,
    rows: u64,
}

impl<'a> Reader<'a> {
    fn line(&mut self, line: &'a str) -> Parsed<()> {
        // A spreadsheet pads short rows with empty cells.
        let line = line.trim_end_matches([',', ';', '\t', ' ']);
        if line.is_empty() {
            return Ok(());
        }
        let is_header = || !separator_of(line).cells(line).any(|cell| text::number(cell).is_ok() || cell.contains(','));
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
        let width = separator.cells(line).count().max(AXES);
        let names = self.header.map(|header| Separator::of(header, AXES).split(header)).filter(|it| it.len() == width);
        let find = |axis: &str| names.as_ref()?.iter().position(|name| name.eq_ignore_ascii_case(axis));
        let (position, names) = match ["x", "y", "z"].map(find) {
            [Some(x), Some(y), Some(z)] => ([x, y, z], names),
            _ => ([0, 1, 2], None),
        };
        for column in (0..width).filter(|column| !position.contains(column)) {
            let name = names.as_ref().map_or_else(|| format!("column {}", column + 1), |names| names[column].into());
            self.mesh.appearance.attributes.push(Attribute::new(&name));
        }
        Table { position, has_names: names.is_some(), separator, row: vec![0.0; width], rows: 0 }
    }

    /// A row whose position is NaN is no point.
    fn add_row(&mut self, line: &str) -> Parsed<()> {
        let mut table = self.table.take().unwrap_or_else(|| self.begin_table(line));
        let width = table.row.len();
        let mut cells = table.separator.cells(line);
        for (column, value) in table.row.iter_mut().enumerate() {
            *value = text::number(cells.next().ok_or_else(|| format!("it has {column} values, and needs {width}"))?)?;
        }
        if cells.next().is_some_and(|cell| !cell.starts_with('#')) {
            return Err(format!("it has more values than the {width} of the first point"));
        }
        table.rows += 1;
        Limit::MARKS.check(table.rows)?;

        let position = table.position.map(|column| table.row[column]);
        if position.iter().all(|value| value.is_finite()) {
            self.mesh.add_plain_vertex(Vertex::colored(position, None));
            let others = (0..width).filter(|column| !table.position.contains(column));
            self.mesh
                .appearance
                .attributes
                .iter_mut()
                .zip(others)
                .for_each(|(own, column)| own.push(table.row[column]));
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
