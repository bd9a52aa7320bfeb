//! Wavefront OBJ.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::{
    error::Parsed,
    material::Material,
    model::Draft,
    mtl::Library,
    soup::{Soup, Vertex},
    text::{self, Lines},
};

const ABSENT: u32 = u32::MAX;
const KINDS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

/// Indices of a position, a texture coordinate and a normal.
type Corner = [u32; 3];

struct Face {
    corners: Range<u32>,
    material: u32,
}

#[derive(Default)]
struct Reader {
    positions: Vec<[f64; 3]>,
    /// Up to the last position that has one.
    colors: Vec<Option<[f32; 3]>>,
    uvs: Vec<[f64; 2]>,
    normals: Vec<[f64; 3]>,
    corners: Vec<Corner>,
    /// For each kind of index, one more than the highest, and its line. A face may precede its vertices.
    highest: [(usize, usize); 3],
    parts: Vec<(String, Vec<Face>)>,
    part: usize,
    /// The part of the current object, and those of its groups by name.
    object: usize,
    groups: HashMap<String, usize>,
    /// The number of each name that `usemtl` gave. The empty name is 0.
    materials: HashMap<String, u32>,
    material: u32,
    library: Library,
}

pub(super) fn read(text: &[u8], draft: &mut Draft) -> Parsed<()> {
    let mut reader =
        Reader { parts: vec![Default::default()], materials: [(String::new(), 0)].into(), ..Reader::default() };
    let mut lines = Lines::new(text);
    let mut joined = Vec::new();
    while let Some(line) = lines.next() {
        draft.tick(lines.number, lines.rest.len(), text.len());
        if line.starts_with(b"#") {
            continue;
        }
        // A face of two corners is a line, unless it is all that is left of a file's end.
        if lines.rest.is_empty()
            && !text.ends_with(b"\n")
            && line.starts_with(b"f")
            && text::words(line).count() == 3
            && joined.is_empty()
        {
            return Err(lines.place("the file ends within a face"));
        }
        if let Some(start) = line.strip_suffix(b"\\").filter(|_| !lines.rest.is_empty()) {
            joined.extend_from_slice(start);
            joined.push(b' ');
            continue;
        }
        if !joined.is_empty() {
            joined.extend_from_slice(line);
        }
        let statement = if joined.is_empty() { line } else { joined.trim_ascii() };
        reader.statement(statement, lines.number, draft).map_err(|cause| lines.place(cause))?;
        joined.clear();
    }
    reader.finish(draft)
}

impl Reader {
    fn statement(&mut self, line: &[u8], number: usize, draft: &mut Draft) -> Parsed<()> {
        let (keyword, rest) = text::keyword(line);
        let mut words = text::words(rest).take_while(|word| word[0] != b'#');
        let name = || {
            let comment = rest.windows(3).position(|w| w[0].is_ascii_whitespace() && w[1] == b'#' && w[2] == b' ');
            text::string(rest[..comment.unwrap_or(rest.len())].trim_ascii()).into_owned()
        };
        match keyword {
            b"v" => {
                self.positions.push(text::position(&mut words)?);
                if let (Some(red), Some(green), Some(blue)) = (words.next(), words.next(), words.next()) {
                    self.colors.resize(self.positions.len() - 1, None);
                    let color = [text::number(red)?, text::number(green)?, text::number(blue)?];
                    self.colors.push(Some(color.map(|value| value as f32)));
                }
            }
            b"vt" | b"vn" => {
                let mut next = || words.next().map_or(Ok(0.0), text::number);
                let [x, y, z] = [next()?, next()?, next()?];
                if keyword == b"vt" { self.uvs.push([x, y]) } else { self.normals.push([x, y, z]) }
            }
            b"f" | b"fo" => {
                let first = self.corners.len() as u32;
                words.try_for_each(|word| self.corner(word, number))?;
                let corners = first..u32::try_from(self.corners.len()).map_err(|_| "too many faces")?;
                match corners.len() {
                    count @ ..2 => return Err(format!("a face needs three corners, and this has {count}")),
                    2 => draft.lines += 1,
                    _ => self.parts[self.part].1.push(Face { corners, material: self.material }),
                }
            }
            b"l" => draft.lines += words.count().saturating_sub(1),
            b"p" => draft.points += words.count(),
            b"o" => {
                (self.part, self.object) = (self.parts.len(), self.parts.len());
                self.parts.push((name(), Vec::new()));
                self.groups.clear();
            }
            b"g" if name().is_empty() || name() == "default" && self.object > 0 => self.part = self.object,
            b"g" => {
                self.part = *self.groups.entry(name()).or_insert(self.parts.len());
                self.parts.extend((self.part == self.parts.len()).then(|| (name(), Vec::new())));
            }
            b"usemtl" => {
                let next = self.materials.len() as u32;
                self.material = *self.materials.entry(name()).or_insert(next);
            }
            b"mtllib" => self.library.open(&name(), draft),
            b"curv" | b"curv2" | b"surf" => draft.warn("free-form curves and surfaces are left out".into()),
            b"" | b"s" | b"vp" | b"mg" | b"cstype" | b"deg" | b"parm" | b"trim" | b"hole" | b"end" | b"usemap" => {}
            _ => draft.warn(format!("the unknown statement {} is ignored", text::quoted(keyword))),
        }
        Ok(())
    }

    fn corner(&mut self, word: &[u8], line: usize) -> Parsed<()> {
        let counts = [self.positions.len(), self.uvs.len(), self.normals.len()];
        let mut corner = [ABSENT; 3];
        for (kind, field) in word.splitn(3, |&byte| byte == b'/').enumerate() {
            if field.is_empty() && kind > 0 {
                continue;
            }
            let given = integer(field).ok_or_else(|| format!("{} is not an index", text::quoted(word)))?;
            let index = if given < 0 { counts[kind] as i64 + given } else { given - 1 };
            corner[kind] = match u32::try_from(index) {
                Ok(index) => index,
                // Some exporters write 0 for "none".
                Err(_) if kind > 0 && given == 0 => continue,
                Err(_) => return Err(format!("{} index {given} is out of range", KINDS[kind])),
            };
            if index as usize >= self.highest[kind].0 {
                self.highest[kind] = (index as usize + 1, line);
            }
        }
        self.corners.push(corner);
        Ok(())
    }

    fn finish(mut self, draft: &mut Draft) -> Parsed<()> {
        let counts = [self.positions.len(), self.uvs.len(), self.normals.len()];
        for (kind, ((highest, line), count)) in self.highest.into_iter().zip(counts).enumerate() {
            if highest > count {
                let fault =
                    format!("line {line}: {} index {highest} is out of range; the file has {count}", KINDS[kind]);
                if kind == 0 { return Err(fault) } else { draft.warn(fault) }
            }
        }
        if self.corners.is_empty() && draft.lines + draft.points == 0 {
            draft.points = self.positions.len();
        }
        let mut names = Vec::from_iter(std::mem::take(&mut self.materials));
        names.sort_by_key(|&(_, number)| number);
        let plain = Arc::new(Material::plain(!self.colors.is_empty()));
        let materials: Vec<_> = names.iter().map(|(name, _)| self.library.material(name, &plain, draft)).collect();
        let color_scale = if self.colors.iter().flatten().flatten().any(|&value| value > 2.0) { 255.0 } else { 1.0 };

        // For each position, the last vertex made from it. That joins most repeats, with no hashing.
        let mut made = vec![((usize::MAX, [ABSENT; 3], ABSENT), 0); self.positions.len()];
        let mut polygon = Vec::new();
        for (part, (name, faces)) in self.parts.into_iter().enumerate() {
            let mut soup = Soup::default();
            for face in faces {
                let (material, placement) = &materials[face.material as usize];
                polygon.clear();
                for &corner in &self.corners[face.corners.start as usize..face.corners.end as usize] {
                    let [position, uv, normal] = corner.map(|index| index as usize);
                    if made[position].0 != (part, corner, face.material) {
                        let color = self.colors.get(position).copied().flatten();
                        let vertex = Vertex {
                            position: self.positions[position],
                            normal: self.normals.get(normal).copied(),
                            uv: self.uvs.get(uv).map(|&uv| placement.transform_point2(uv.into()).into()),
                            color: color
                                .map(|[r, g, b]| [r, g, b, color_scale].map(|value| (value / color_scale).into())),
                        };
                        made[position] = ((part, corner, face.material), soup.vertex(vertex));
                    }
                    polygon.push(made[position].1);
                }
                soup.polygon(&polygon);
                soup.paint(material);
            }
            draft.add(name, soup);
        }
        Ok(())
    }
}

fn integer(field: &[u8]) -> Option<i64> {
    let (sign, digits) = match field {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let valid = (1..=18).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    valid.then(|| sign * digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0')))
}
