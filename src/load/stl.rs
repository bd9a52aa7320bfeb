//! STL, in its binary and its ASCII form.

use super::{
    error::Parsed,
    model::Draft,
    soup::{self, Soup},
    text::{self, Lines},
};

const HEADER: usize = 84;
const FACET: usize = 50;

/// The length that a binary file with this header has.
pub(super) fn claimed_size(bytes: &[u8]) -> Option<u64> {
    let count = u32::from_le_bytes(*bytes.get(..HEADER)?.last_chunk()?);
    Some(HEADER as u64 + FACET as u64 * u64::from(count))
}

pub(super) fn read_binary(bytes: &[u8], draft: &mut Draft) -> Parsed<()> {
    let size =
        claimed_size(bytes).ok_or_else(|| format!("byte {}: the file ends within the STL header", bytes.len()))?;
    let facets = bytes[HEADER..].as_chunks::<FACET>().0;
    let claimed = (size as usize - HEADER) / FACET;
    // Writers that stream leave the count at 0.
    let count = if claimed == 0 && (bytes.len() - HEADER).is_multiple_of(FACET) { facets.len() } else { claimed };
    if count > facets.len() {
        return Err(format!("byte 80: the header claims {count} triangles, but the file ends after {}", facets.len()));
    }
    if facets.len() > count {
        draft.warn(format!(
            "{} bytes after the {count} triangles of the header are ignored",
            bytes.len() - size as usize
        ));
    }
    soup::check_triangles(count)?;
    let mut soup = Soup { positions: Vec::with_capacity(3 * count), ..Soup::default() };
    for (index, facet) in facets[..count].iter().enumerate() {
        draft.tick(index, count - index, count);
        let values = facet[12..48].as_chunks().0;
        let corners = [0, 3, 6].map(|first| [0, 1, 2].map(|axis| f64::from(f32::from_le_bytes(values[first + axis]))));
        if !corners.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(format!("triangle {index} (byte {}): a position is NaN or infinite", HEADER + index * FACET));
        }
        soup.positions.extend(corners);
    }
    soup.triangles = (0..count as u32).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]).collect();
    draft.add(String::new(), soup);
    Ok(())
}

pub(super) fn read_ascii(text: &[u8], draft: &mut Draft) -> Parsed<()> {
    let mut lines = Lines::new(text);
    let mut reader = Reader::default();
    while let Some(line) = lines.next() {
        draft.tick(lines.number, lines.rest.len(), text.len());
        reader.line(line, draft).map_err(|cause| lines.place(cause))?;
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
struct Reader {
    solid: Option<(String, Soup)>,
    /// The corners of the facet that is open.
    facet: Option<Vec<u32>>,
}

impl Reader {
    fn line(&mut self, line: &[u8], draft: &mut Draft) -> Parsed<()> {
        let mut words = text::words(line);
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            let starts =
                |keyword: &str| word.get(..keyword.len()).is_some_and(|w| w.eq_ignore_ascii_case(keyword.as_bytes()));
            if is("vertex") {
                let (Some((_, soup)), Some(facet)) = (&mut self.solid, &mut self.facet) else {
                    return Err("a vertex outside a facet".into());
                };
                facet.push(soup.positions.len() as u32);
                soup.positions.push(text::position(&mut words)?);
            } else if is("facet") && self.facet.is_none() {
                self.facet = Some(Vec::with_capacity(3));
            } else if is("normal") {
                words.nth(2);
            } else if is("endfacet") {
                match (&mut self.solid, self.facet.take()) {
                    (Some((_, soup)), Some(facet)) if facet.len() >= 3 => soup.polygon(&facet),
                    _ => return Err("a facet needs three vertices".into()),
                }
            } else if (starts("solid") || starts("endsolid") || is("end")) && self.facet.is_none() {
                if let Some((name, soup)) = self.solid.take() {
                    draft.add(name, soup);
                }
                // A name fills its line, unless the whole solid is on that line.
                let facets = line.windows(12).position(|part| part.eq_ignore_ascii_case(b"facet normal"));
                let (head, rest) = line.split_at(facets.filter(|_| starts("solid")).unwrap_or(line.len()));
                let name = text::string(text::keyword(head).1).trim_matches('\0').to_owned();
                self.solid = starts("solid").then(|| (name, Soup::default()));
                return if rest.is_empty() || rest.len() == line.len() { Ok(()) } else { self.line(rest, draft) };
            } else if starts("#") || starts("//") || is("color") || word[0] == 0 {
                break;
            } else if !(is("outer") || is("loop") || is("endloop")) {
                return Err(format!("{} is out of place in an STL file", text::quoted(word)));
            }
        }
        Ok(())
    }
}
