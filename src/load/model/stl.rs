//! STL, in its binary and its ASCII form.

use super::{draft::Draft, mesh::MeshBuilder};
use crate::load::{
    error::Parsed,
    source::Limit,
    text::{self, Lines, first_word, strip_keyword},
};

/// Eighty bytes of any text, and the count of triangles.
const HEADER_LENGTH: usize = 84;
/// A normal and three corners, each three float32, and two spare bytes.
const FACET_LENGTH: usize = 50;
const NORMAL_LENGTH: usize = 12;

fn claimed_triangles(head: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*head.get(..HEADER_LENGTH)?.last_chunk()?).into())
}

/// The length that a binary file with this header has.
pub(super) fn claimed_size(head: &[u8]) -> Option<u64> {
    Some(HEADER_LENGTH as u64 + FACET_LENGTH as u64 * claimed_triangles(head)?)
}

/// Refuses a binary file by its header and its length alone.
pub(super) fn check_header(head: &[u8], length: u64) -> Parsed<()> {
    triangle_count(head, length).map(drop)
}

fn triangle_count(head: &[u8], length: u64) -> Parsed<usize> {
    let claimed =
        claimed_triangles(head).ok_or_else(|| format!("byte {length}: the file ends within the STL header"))?;
    let body = length.saturating_sub(HEADER_LENGTH as u64);
    let held = body / FACET_LENGTH as u64;
    // Writers that stream leave the count at 0.
    let count = if claimed == 0 && body.is_multiple_of(FACET_LENGTH as u64) { held } else { claimed };
    if count > held {
        return Err(format!("byte 80: the header claims {count} triangles, but the file ends after {held}"));
    }
    Limit::TRIANGLES.check(count)?;
    Ok(count as usize)
}

pub(super) fn read_binary(bytes: &[u8], draft: &mut Draft) -> Parsed<()> {
    let count = triangle_count(bytes, bytes.len() as u64)?;
    let (facets, surplus) = bytes[HEADER_LENGTH..].split_at(count * FACET_LENGTH);
    if surplus.len() >= FACET_LENGTH {
        draft.source.warn(format!("{} bytes after the {count} triangles of the header are ignored", surplus.len()));
    }
    let mut mesh = MeshBuilder { positions: Vec::with_capacity(3 * count), ..MeshBuilder::default() };
    for (index, facet) in facets.as_chunks::<FACET_LENGTH>().0.iter().enumerate() {
        draft.tick(index, count - index, count);
        let floats = facet[NORMAL_LENGTH..].as_chunks().0;
        for corner in floats.as_chunks::<3>().0 {
            let position = corner.map(|bytes| f64::from(f32::from_le_bytes(bytes)));
            if !position.iter().all(|value| value.is_finite()) {
                let byte = HEADER_LENGTH + index * FACET_LENGTH;
                return Err(format!("triangle {index} (byte {byte}): a position is NaN or infinite"));
            }
            mesh.positions.push(position);
        }
    }
    mesh.triangles = (0..count as u32).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]).collect();
    draft.add("", mesh);
    Ok(())
}

/// A line may hold any number of statements, up to the whole file.
pub(super) fn read_ascii(text: &str, draft: &mut Draft) -> Parsed<()> {
    let mut lines = Lines::new(text);
    let mut reader = AsciiReader::default();
    while let Some(mut rest) = lines.next() {
        draft.tick(lines.number(), lines.rest().len(), text.len());
        while !rest.is_empty() {
            rest = reader.statement(rest, draft).map_err(|cause| lines.place(cause))?;
        }
    }
    if reader.facet.is_some() {
        return Err(lines.place("the file ends within a facet"));
    }
    match reader.solid {
        Some(_) => Err(lines.place("the file ends before `endsolid`, so it may be cut short")),
        None => Ok(()),
    }
}

#[derive(Default)]
struct AsciiReader<'a> {
    solid: Option<Solid<'a>>,
    /// The corners of the facet that is open.
    facet: Option<Vec<u32>>,
    /// The name of a solid that the last `endsolid` seems to be followed by, on its line. That may also be the end of
    /// the old solid's name, so the new one is opened only if a facet comes next.
    next_name: Option<&'a str>,
}

struct Solid<'a> {
    name: &'a str,
    mesh: MeshBuilder,
}

impl<'a> AsciiReader<'a> {
    /// Reads the statement at the start of `line`, and returns what is left of the line.
    fn statement(&mut self, line: &'a str, draft: &mut Draft) -> Parsed<&'a str> {
        let (word, mut rest) = first_word(line);
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        let mut arguments = std::iter::from_fn(|| {
            let argument;
            (argument, rest) = first_word(rest);
            (!argument.is_empty()).then_some(argument)
        });
        let is_between_facets = self.facet.is_none();

        if is("vertex") {
            self.add_vertex(text::position(&mut arguments)?)?;
        } else if is("outer") || is("loop") || is("endloop") {
            // A facet has one loop, so these say nothing.
        } else if is("facet") && is_between_facets {
            if let Some(name) = self.next_name {
                self.open_solid(name, draft);
            }
            self.facet = Some(Vec::with_capacity(3));
        } else if is("normal") {
            arguments.take(3).try_for_each(|argument| text::number(argument).map(drop))?;
        } else if is("endfacet") {
            match (&mut self.solid, self.facet.take()) {
                (Some(solid), Some(facet)) if facet.len() >= 3 => solid.mesh.add_polygon(&facet)?,
                _ => return Err("a facet needs three vertices".into()),
            }
        } else if let Some(after) = strip_keyword(line, "solid")
            && is_between_facets
        {
            // Some exporters run their own name into the keyword, as in `solidworks`.
            let name;
            (name, rest) = split_name(after.trim_start_matches(|letter: char| !letter.is_whitespace()).trim_start());
            self.open_solid(name.trim_matches('\0'), draft);
        } else if let Some(after) = strip_keyword(line, "endsolid").or(is("end").then_some(rest))
            && is_between_facets
        {
            let closing;
            (closing, rest) = split_name(after.trim_ascii());
            let after_keyword = if is("end") { strip_keyword(closing, "solid").unwrap_or(closing) } else { closing };
            let old_name = self.close_solid(draft);
            self.next_name = name_of_next_solid(after_keyword.trim_ascii(), old_name);
        } else if is("color") {
            while text::number(first_word(rest).0).is_ok() {
                rest = first_word(rest).1;
            }
        } else if word.starts_with(['#', '\0']) || word.starts_with("//") {
            rest = "";
        } else {
            return Err(format!("{} is out of place in an STL file", text::quoted(word)));
        }
        Ok(rest)
    }

    fn add_vertex(&mut self, position: [f64; 3]) -> Parsed<()> {
        let (Some(solid), Some(facet)) = (&mut self.solid, &mut self.facet) else {
            return Err("a vertex outside a facet".into());
        };
        facet.push(solid.mesh.positions.len() as u32);
        solid.mesh.positions.push(position);
        Ok(())
    }

    fn open_solid(&mut self, name: &'a str, draft: &mut Draft) {
        self.close_solid(draft);
        self.solid = Some(Solid { name, mesh: MeshBuilder::default() });
        self.next_name = None;
    }

    /// Returns its name.
    fn close_solid(&mut self, draft: &mut Draft) -> &'a str {
        let Some(Solid { name, mesh }) = self.solid.take() else { return "" };
        draft.add(name, mesh);
        name
    }
}

/// A name fills its line, whatever words it holds, unless a facet or an `endsolid` follows it there.
fn split_name(line: &str) -> (&str, &str) {
    let mut rest = line;
    while !rest.is_empty() && !begins_statement(rest) {
        rest = first_word(rest).1;
    }
    (line[..line.len() - rest.len()].trim_ascii(), rest)
}

fn begins_statement(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    let [first, second, third] = [(); 3].map(|()| words.next().unwrap_or_default());
    let has_normal = second.eq_ignore_ascii_case("normal") && text::number(third).is_ok();
    let has_loop = second.eq_ignore_ascii_case("outer") && third.eq_ignore_ascii_case("loop");
    first.eq_ignore_ascii_case("endsolid") || first.eq_ignore_ascii_case("facet") && (has_normal || has_loop)
}

/// `closing` follows an `endsolid`. It is the old name or some other, and then perhaps `solid` and a new name.
fn name_of_next_solid<'a>(closing: &'a str, old_name: &str) -> Option<&'a str> {
    let after_old_name = closing.strip_prefix(old_name).filter(|rest| !rest.is_empty());
    [after_old_name, Some(closing)].into_iter().flatten().find_map(|mut rest| {
        while !rest.is_empty() {
            let word;
            (word, rest) = first_word(rest);
            if word.eq_ignore_ascii_case("solid") {
                return Some(rest);
            }
        }
        None
    })
}
