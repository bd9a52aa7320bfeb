//! OFF, Geomview's format, as text: counts, then a vertex on each line, then a face on each.

use glam::DAffine2;

use super::{
    draft::Draft,
    mesh::{Loose, MeshBuilder, Vertex},
};
use crate::load::{
    error::Parsed,
    source::Limit,
    text::{self, Lines},
};
use crate::pick::Primitive;

/// What a file's keyword, `[ST][C][N][4][n]OFF`, says of its vertices.
#[derive(Default)]
pub(super) struct Keyword<'a> {
    has_uvs: bool,
    has_colors: bool,
    has_normals: bool,
    has_other_dimensions: bool,
    /// What follows it on its line. Some writers put the counts there, with no blank before them.
    rest: &'a str,
}

impl<'a> Keyword<'a> {
    pub fn at_start_of(mut line: &'a str) -> Option<Self> {
        let mut take = |prefix: &str| line.strip_prefix(prefix).map(|rest| line = rest).is_some();
        let has_uvs = take("ST");
        let has_normals_first = take("N");
        let has_colors = take("C");
        let has_normals = has_normals_first || take("N");
        let has_other_dimensions = take("4") | take("n");
        let rest = text::strip_keyword(line, "OFF").filter(|rest| !rest.starts_with(char::is_alphabetic))?;
        Some(Self { has_uvs, has_colors, has_normals, has_other_dimensions, rest: rest.trim_ascii() })
    }
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Parsed<()> {
    let mut reader = Reader { lines: Lines::new(text), vertices: Vec::new(), faces: Vec::new(), corners: Vec::new() };
    reader.read(text.len(), draft).map_err(|cause| reader.lines.place(cause))?;
    if reader.next_line("").is_ok() {
        draft.source.warn(reader.lines.place("what follows the faces that the header counts is ignored"));
    }
    let (mesh, loose) = reader.meshes()?;
    draft.add_below(None, "", mesh, loose);
    Ok(())
}

/// Colours are kept as they are written, since only the whole file tells whether they go up to 1 or to 255.
struct Reader<'a> {
    lines: Lines<'a>,
    vertices: Vec<Vertex>,
    faces: Vec<Face>,
    /// Those of all faces, one after another.
    corners: Vec<u32>,
}

struct Face {
    corner_count: usize,
    color: Option<[f64; 4]>,
}

impl<'a> Reader<'a> {
    /// The next line that has more than a comment.
    fn next_line(&mut self, awaited: &str) -> Parsed<&'a str> {
        let mut statements = self.lines.by_ref().map(|line| line.split('#').next().unwrap_or_default().trim_ascii());
        statements.find(|line| !line.is_empty()).ok_or_else(|| format!("the file ends before {awaited}"))
    }

    fn read(&mut self, length: usize, draft: &mut Draft) -> Parsed<()> {
        let first = self.next_line("its header")?;
        let keyword = Keyword::at_start_of(first).unwrap_or(Keyword { rest: first, ..Keyword::default() });
        if keyword.has_other_dimensions || keyword.rest.starts_with("BINARY") {
            return Err("OFF is read only as text, and in three dimensions".into());
        }
        let counts = if keyword.rest.is_empty() { self.next_line("its counts")? } else { keyword.rest };
        let mut counts = counts.split_ascii_whitespace();
        let vertex_count = whole_number(counts.next(), "the count of vertices")?;
        let face_count = whole_number(counts.next(), "the count of faces")?;
        Limit::TRIANGLES.check(face_count.into())?;

        for number in 0..vertex_count {
            draft.tick(number as usize, self.lines.rest().len(), length);
            let line = self.next_line("all the vertices that its header counts")?;
            self.vertices.push(vertex(line, &keyword)?);
        }
        for number in 0..face_count {
            draft.tick(number as usize, self.lines.rest().len(), length);
            let line = self.next_line("all the faces that its header counts")?;
            self.add_face(line)?;
        }
        Ok(())
    }

    fn add_face(&mut self, line: &str) -> Parsed<()> {
        let mut words = line.split_ascii_whitespace();
        let corner_count = whole_number(words.next(), "the count of a face's corners")?;
        for _ in 0..corner_count {
            let corner = whole_number(words.next(), "a face's corner")?;
            if corner as usize >= self.vertices.len() {
                return Err(format!("vertex {corner} is out of range; the file has {}", self.vertices.len()));
            }
            self.corners.push(corner);
        }
        let rest = words.map(text::number).collect::<Parsed<Vec<f64>>>()?;
        self.faces.push(Face { corner_count: corner_count as usize, color: color(&rest) });
        Ok(())
    }

    /// A file with no faces is a cloud.
    fn meshes(self) -> Parsed<(MeshBuilder, Loose)> {
        let colors = self.vertices.iter().map(|vertex| vertex.color).chain(self.faces.iter().map(|face| face.color));
        let full_scale = if colors.flatten().flatten().any(|value| value > 1.0) { 255.0 } else { 1.0 };
        let scaled = |vertex: Vertex| {
            let color =
                vertex.color.map(|[red, green, blue, _]| [red, green, blue, full_scale].map(|it| it / full_scale));
            Vertex { color, ..vertex }
        };
        let add = |mesh: &mut MeshBuilder, vertex: Vertex| mesh.add_vertex(scaled(vertex), &DAffine2::IDENTITY);
        let mut mesh = MeshBuilder::of(if self.faces.is_empty() { Primitive::Point } else { Primitive::Surface });
        let mut loose = Loose::default();
        for &vertex in &self.vertices {
            add(&mut mesh, vertex);
        }
        let mut rest = &self.corners[..];
        for Face { corner_count, color } in self.faces {
            let corners;
            (corners, rest) = rest.split_at(corner_count);
            if let [_] | [_, _] = corners {
                let vertices = corners.iter().map(|&corner| self.vertices[corner as usize]);
                loose.add(vertices.map(|vertex| scaled(Vertex { color: color.or(vertex.color), ..vertex })));
            } else if color.is_some() {
                // A face with a colour of its own needs vertices of its own.
                let own = |&corner: &u32| add(&mut mesh, Vertex { color, ..self.vertices[corner as usize] });
                let own_corners = Vec::from_iter(corners.iter().map(own));
                mesh.add_polygon(&own_corners)?;
            } else {
                mesh.add_polygon(corners)?;
            }
        }
        Ok((mesh, loose))
    }
}

/// After the position come a normal, a colour and texture coordinates, as far as the keyword names them.
fn vertex(line: &str, keyword: &Keyword) -> Parsed<Vertex> {
    let mut words = line.split_ascii_whitespace();
    let position = text::position(&mut words)?;
    let numbers = words.map(text::number).collect::<Parsed<Vec<f64>>>()?;
    let mut rest = &numbers[..];
    let normal = keyword.has_normals.then(|| rest.split_off(..3)?.try_into().ok()).flatten();
    let uv = keyword.has_uvs.then(|| rest.split_off(rest.len().checked_sub(2)?..)?.try_into().ok()).flatten();
    Ok(Vertex { position, normal, uv, second_uv: None, color: color(rest).filter(|_| keyword.has_colors) })
}

/// One number is a place in a colour map, which no file carries. An alpha is left out.
fn color(numbers: &[f64]) -> Option<[f64; 4]> {
    if let [red, green, blue] | [red, green, blue, _] = *numbers { Some([red, green, blue, 1.0]) } else { None }
}

fn whole_number(word: Option<&str>, what: &str) -> Parsed<u32> {
    let word = word.ok_or_else(|| format!("{what} is missing"))?;
    word.parse().map_err(|_| format!("{what} is {}, not a whole number", text::quoted(word)))
}
