//! Wavefront OBJ.

mod mtl;

use std::{collections::HashMap, num::NonZeroU32, ops::Range, sync::Arc};

use mtl::{Library, Paint};

use super::{
    draft::Draft,
    material::Material,
    mesh::{Loose, MeshBuilder, Vertex},
};
use crate::load::{
    error::Parsed,
    source::{Limit, Source},
    text::{self, Lines},
};
use crate::pick::Primitive;

/// Vertex colours run to 1, and a little over it from rounding. A value beyond this shows that they run to 255.
const MAX_UNIT_COLOR: f32 = 2.0;

/// A corner of a face. Its numbers count from 1, as in the file.
#[derive(Clone, Copy, PartialEq)]
struct Corner {
    position: NonZeroU32,
    uv: Option<NonZeroU32>,
    normal: Option<NonZeroU32>,
}

struct Face {
    /// Its place in [`Reader::corners`].
    corners: Range<u32>,
    /// Its place in [`Reader::material_names`].
    material: u32,
}

#[derive(Default)]
struct Group {
    name: String,
    /// For a group within an object, the object's place in [`Reader::groups`].
    object: Option<usize>,
    faces: Vec<Face>,
    marks: Vec<Marks>,
}

/// A point, or a line through several.
struct Marks {
    positions: Vec<NonZeroU32>,
    /// Its place in [`Reader::material_names`].
    material: u32,
}

/// The positions, the texture coordinates or the normals. A face may come before those that it uses.
struct List<T> {
    what: &'static str,
    values: Vec<T>,
    highest_used: usize,
    line_of_highest: usize,
}

struct Reader {
    positions: List<[f64; 3]>,
    uvs: List<[f64; 2]>,
    normals: List<[f64; 3]>,
    /// Up to the last position that has one.
    colors: Vec<Option<[f32; 3]>>,
    corners: Vec<Corner>,
    triangle_count: u64,
    /// Each object and each group within it. Each becomes a part.
    groups: Vec<Group>,
    /// The place in `groups` to which faces are added.
    group: usize,
    /// The place in `groups` of the current object's own faces.
    object: usize,
    groups_of_object: HashMap<String, usize>,
    /// Each name that `usemtl` gave, after the empty name of the faces before any.
    material_names: Vec<String>,
    materials_by_name: HashMap<String, u32>,
    material: u32,
    library: Library,
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Parsed<()> {
    let mut reader = Reader::new();
    let mut lines = Lines::new(text);
    let mut continued = String::new();
    while let Some(line) = lines.next() {
        draft.tick(lines.number(), lines.rest().len(), text.len());
        let is_last = lines.rest().is_empty();
        if line.starts_with('#') {
            continue;
        }
        if let Some(start) = line.strip_suffix('\\').filter(|_| !is_last) {
            continued.extend([start, " "]);
            continue;
        }
        let statement = if continued.is_empty() {
            line
        } else {
            continued.push_str(line);
            continued.trim_ascii()
        };
        // A face of two corners is a line, unless it is all that is left of a file's end.
        let is_cut_off = is_last && !text.ends_with('\n');
        if is_cut_off && statement.starts_with('f') && statement.split_ascii_whitespace().count() == 3 {
            return Err(lines.place("the file ends within a face"));
        }
        reader.statement(statement, lines.number(), draft).map_err(|cause| lines.place(cause))?;
        continued.clear();
    }
    reader.finish(draft)
}

impl Reader {
    fn new() -> Self {
        Self {
            positions: List::new("vertex"),
            uvs: List::new("texture coordinate"),
            normals: List::new("normal"),
            colors: Vec::new(),
            corners: Vec::new(),
            triangle_count: 0,
            groups: vec![Group::default()],
            group: 0,
            object: 0,
            groups_of_object: HashMap::new(),
            material_names: vec![String::new()],
            materials_by_name: HashMap::from([(String::new(), 0)]),
            material: 0,
            library: Library::default(),
        }
    }

    fn statement(&mut self, statement: &str, line: usize, draft: &mut Draft) -> Parsed<()> {
        let (keyword, rest) = text::first_word(statement);
        let words = rest.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
        match keyword {
            "v" => self.add_position(words)?,
            "vt" => {
                let [u, v, _] = up_to_three_numbers(words)?;
                self.uvs.values.push([u, v]);
            }
            "vn" => self.normals.values.push(up_to_three_numbers(words)?),
            "f" | "fo" => self.add_face(words, line)?,
            "l" | "p" => {
                if let Err(cause) = self.add_marks(keyword, words) {
                    draft.source.warn(format!("line {line}: {cause}, so it is left out"));
                }
            }
            "o" => self.begin_object(name(rest)),
            "g" => self.enter_group(name(rest)),
            "usemtl" => self.use_material(name(rest)),
            "mtllib" => self.library.open(name(rest), draft.source),
            "curv" | "curv2" | "surf" => draft.source.warn("free-form curves and surfaces are left out"),
            "" | "s" | "vp" | "mg" | "cstype" | "deg" | "parm" | "trim" | "hole" | "end" | "usemap" => {}
            _ => draft.source.warn(format!("the unknown statement {} is ignored", text::quoted(keyword))),
        }
        Ok(())
    }

    fn add_position<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Parsed<()> {
        let position = text::position(&mut words)?;
        if let [Some(red), Some(green), Some(blue)] = [words.next(), words.next(), words.next()] {
            let color = [text::number(red)?, text::number(green)?, text::number(blue)?];
            self.colors.resize(self.positions.values.len(), None);
            self.colors.push(Some(color.map(|value| value as f32)));
        }
        self.positions.values.push(position);
        Ok(())
    }

    fn add_face<'a>(&mut self, words: impl Iterator<Item = &'a str>, line: usize) -> Parsed<()> {
        let first = self.corners.len() as u32;
        for word in words {
            let corner = self.corner(word, line)?;
            self.corners.push(corner);
        }
        let corners = first..u32::try_from(self.corners.len()).map_err(|_| "too many faces")?;
        match corners.len() {
            count @ ..2 => return Err(format!("a face needs three corners, and this has {count}")),
            2 => {
                let positions = self.corners.drain(first as usize..).map(|corner| corner.position).collect();
                self.groups[self.group].marks.push(Marks { positions, material: self.material });
            }
            count => {
                self.triangle_count += count as u64 - 2;
                self.groups[self.group].faces.push(Face { corners, material: self.material });
            }
        }
        Limit::TRIANGLES.check(self.triangle_count)
    }

    /// An `l` is one line, and a `p` has any number of points. A fault in them must not cost the file its faces.
    fn add_marks<'a>(&mut self, keyword: &str, words: impl Iterator<Item = &'a str>) -> Parsed<()> {
        let position = |word: &str| {
            let index = integer(word.split('/').next().unwrap_or(word).as_bytes());
            let number = self.positions.number(index.ok_or_else(|| format!("{} is not an index", text::quoted(word)))?);
            number?.ok_or_else(|| "vertex index 0 is out of range".into())
        };
        let positions = words.map(position).collect::<Parsed<Vec<_>>>()?;
        let length = if keyword == "p" { 1 } else { positions.len().max(2) };
        let each = positions.chunks_exact(length).map(|run| Marks { positions: run.into(), material: self.material });
        self.groups[self.group].marks.extend(each);
        Ok(())
    }

    /// Reads `position`, `position/uv`, `position//normal` or `position/uv/normal`.
    fn corner(&mut self, word: &str, line: usize) -> Parsed<Corner> {
        let mut fields = word.as_bytes().splitn(3, |&byte| byte == b'/');
        let mut next_index = || match fields.next() {
            // Some exporters write 0 for "none", so an absent index is read as that.
            None | Some([]) => Ok(0),
            Some(field) => integer(field).ok_or_else(|| format!("{} is not an index", text::quoted(word))),
        };
        Ok(Corner {
            position: self.positions.refer(next_index()?, line)?.ok_or("vertex index 0 is out of range")?,
            uv: self.uvs.refer(next_index()?, line)?,
            normal: self.normals.refer(next_index()?, line)?,
        })
    }

    fn begin_object(&mut self, name: &str) {
        self.object = self.groups.len();
        self.group = self.object;
        self.groups.push(Group { name: name.into(), ..Group::default() });
        self.groups_of_object = HashMap::new();
    }

    fn enter_group(&mut self, name: &str) {
        if name.is_empty() || name == "default" && self.object > 0 {
            self.group = self.object;
            return;
        }
        // Names that could not be read may look alike and yet differ, so such a group is never taken up again.
        if name.contains(char::REPLACEMENT_CHARACTER) {
            self.groups_of_object.remove(name);
        }
        self.group = *self.groups_of_object.entry(name.into()).or_insert_with(|| {
            // The first of `groups` holds the faces before any object, and is no parent.
            let object = (self.object > 0).then_some(self.object);
            self.groups.push(Group { name: name.into(), object, ..Group::default() });
            self.groups.len() - 1
        });
    }

    fn use_material(&mut self, name: &str) {
        self.material = *self.materials_by_name.entry(name.into()).or_insert_with(|| {
            self.material_names.push(name.into());
            self.material_names.len() as u32 - 1
        });
    }

    fn finish(mut self, draft: &mut Draft) -> Parsed<()> {
        self.positions.check()?;
        for fault in [self.uvs.check(), self.normals.check()].into_iter().filter_map(Result::err) {
            draft.source.warn(fault);
        }
        self.scale_colors_to_one();
        if self.groups.iter().all(|group| group.faces.is_empty() && group.marks.is_empty()) {
            let objects = Vec::from_iter(self.groups.iter().map(|group| &group.name).filter(|name| !name.is_empty()));
            draft.add(if let [only] = objects[..] { only } else { "" }, self.cloud());
            return Ok(());
        }
        let paints = self.paints(draft.source);

        let mut last_made = vec![None; self.positions.values.len()];
        let mut nodes: Vec<Option<usize>> = Vec::new();
        for (number, group) in std::mem::take(&mut self.groups).into_iter().enumerate() {
            let mesh = self.mesh(&group.faces, number as u32, &paints, &mut last_made)?;
            let parent = group.object.and_then(|object| nodes[object]);
            nodes.push(draft.add_below(parent, &group.name, mesh, self.loose(&group.marks, &paints, draft.source)));
        }
        Ok(())
    }

    fn cloud(&self) -> MeshBuilder {
        let mut cloud = MeshBuilder::of(Primitive::Point);
        for place in 0..self.positions.values.len() {
            cloud.add_plain_vertex(self.plain_vertex(place));
        }
        cloud
    }

    fn loose(&self, marks: &[Marks], paints: &[Paint], source: &Source) -> Loose {
        let count = self.positions.values.len();
        let mut loose = Loose::default();
        for Marks { positions, material } in marks {
            if let Some(beyond) = positions.iter().find(|number| number.get() as usize > count) {
                source.warn(format!("a line or point is left out: vertex index {beyond} is out of range of {count}"));
                continue;
            }
            let vertices = positions.iter().map(|&number| self.plain_vertex(place(number)));
            loose.add(vertices).paint(&paints[*material as usize].material);
        }
        loose
    }

    fn scale_colors_to_one(&mut self) {
        if self.colors.iter().flatten().flatten().any(|&value| value > MAX_UNIT_COLOR) {
            self.colors.iter_mut().flatten().flatten().for_each(|value| *value /= 255.0);
        }
    }

    fn paints(&self, source: &Source) -> Vec<Paint> {
        let plain = Arc::new(Material::plain(!self.colors.is_empty()));
        self.library.paints(&self.material_names, &plain, source)
    }

    /// `last_made` has, for each position, the last vertex made from it. That joins most repeats, with no hashing.
    fn mesh(
        &self,
        faces: &[Face],
        group: u32,
        paints: &[Paint],
        last_made: &mut [Option<Made>],
    ) -> Parsed<MeshBuilder> {
        let mut mesh = MeshBuilder::default();
        let mut polygon = Vec::new();
        for face in faces {
            let paint = &paints[face.material as usize];
            polygon.clear();
            for &corner in &self.corners[face.corners.start as usize..face.corners.end as usize] {
                let key = VertexKey { corner, group, material: face.material };
                let slot = &mut last_made[place(corner.position)];
                let made = match *slot {
                    Some(made) if made.key == key => made,
                    _ => {
                        let vertex = mesh.add_vertex(self.vertex(corner), &paint.uv_transform);
                        *slot.insert(Made { key, vertex })
                    }
                };
                polygon.push(made.vertex);
            }
            mesh.add_polygon(&polygon)?;
            mesh.paint(&paint.material);
        }
        Ok(mesh)
    }

    fn vertex(&self, corner: Corner) -> Vertex {
        let plain = self.plain_vertex(place(corner.position));
        Vertex { normal: self.normals.get(corner.normal), uv: self.uvs.get(corner.uv), ..plain }
    }

    fn plain_vertex(&self, place: usize) -> Vertex {
        let color = self.colors.get(place).copied().flatten();
        Vertex::colored(
            self.positions.values[place],
            color.map(|[red, green, blue]| [red, green, blue, 1.0].map(f64::from)),
        )
    }
}

/// All that two corners must share to be one vertex.
#[derive(Clone, Copy, PartialEq)]
struct VertexKey {
    corner: Corner,
    group: u32,
    material: u32,
}

/// A vertex that has been added to a mesh, and what it was made from.
#[derive(Clone, Copy)]
struct Made {
    key: VertexKey,
    vertex: u32,
}

impl<T: Copy> List<T> {
    fn new(what: &'static str) -> Self {
        Self { what, values: Vec::new(), highest_used: 0, line_of_highest: 0 }
    }

    /// The number that an index stands for. A negative one counts back from the last value so far, and 0 is none.
    fn number(&self, index: i64) -> Parsed<Option<NonZeroU32>> {
        if index == 0 {
            return Ok(None);
        }
        let number = if index < 0 { self.values.len() as i64 + 1 + index } else { index };
        let number = u32::try_from(number).ok().and_then(NonZeroU32::new);
        number.map(Some).ok_or_else(|| format!("{} index {index} is out of range", self.what))
    }

    /// The same for a face, whose indices [`Self::check`] holds to the length of the list.
    fn refer(&mut self, index: i64, line: usize) -> Parsed<Option<NonZeroU32>> {
        let Some(number) = self.number(index)? else { return Ok(None) };
        if number.get() as usize > self.highest_used {
            self.highest_used = number.get() as usize;
            self.line_of_highest = line;
        }
        Ok(Some(number))
    }

    fn check(&self) -> Parsed<()> {
        let Self { what, values, highest_used, line_of_highest } = self;
        if *highest_used > values.len() {
            let count = values.len();
            return Err(format!(
                "line {line_of_highest}: {what} index {highest_used} is out of range; the file has {count}"
            ));
        }
        Ok(())
    }

    fn get(&self, number: Option<NonZeroU32>) -> Option<T> {
        self.values.get(place(number?)).copied()
    }
}

/// The index from 0 of a number that counts from 1.
fn place(number: NonZeroU32) -> usize {
    number.get() as usize - 1
}

/// A name runs to the end of its line, or to a comment. A `#` that touches a word is part of the name.
fn name(rest: &str) -> &str {
    let comment = [" # ", "\t# "].into_iter().filter_map(|start| rest.find(start)).min();
    rest[..comment.unwrap_or(rest.len())].trim_ascii()
}

/// Those that are absent are zero.
fn up_to_three_numbers<'a>(mut words: impl Iterator<Item = &'a str>) -> Parsed<[f64; 3]> {
    let mut next = || words.next().map_or(Ok(0.0), text::number);
    Ok([next()?, next()?, next()?])
}

/// Parses an integer from bytes, which spares the hottest loop of this reader a check for UTF-8.
fn integer(field: &[u8]) -> Option<i64> {
    /// So many digits cannot overflow.
    const MAX_DIGITS: usize = 18;
    let (sign, digits) = match field {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let is_valid = (1..=MAX_DIGITS).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    is_valid.then(|| sign * digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0')))
}
