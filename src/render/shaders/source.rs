//! WGSL files, built in or from a folder, and their joining by `#include`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt, fs,
    path::{Path, PathBuf},
};

use crate::{
    load::{self, LoadError},
    world::write_atomically,
};

macro_rules! built_in {
    ($($name:literal),*) => { [$((concat!($name, ".wgsl"), include_str!(concat!("../../../shaders/", $name, ".wgsl")))),*] };
}

/// The name and the text of each file.
const BUILT_IN: [(&str, &str); 18] = built_in!(
    "common",
    "debug",
    "floor",
    "guard_band",
    "instance_cell",
    "lighting",
    "mesh",
    "object",
    "outline",
    "params",
    "refinement",
    "resolve",
    "ring",
    "screen",
    "shadow",
    "sphere",
    "surface",
    "wireframe"
);

/// Starts a line after each file that only parses between declarations, so that a missing brace is found in the
/// file that lacks it and not in the next.
const END: &str = "alias end_of_file_";

/// A fault at a place in one file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ShaderError {
    file: String,
    line: usize,
    column: usize,
    source_line: String,
    message: String,
}

impl ShaderError {
    /// For a fault of a file as a whole.
    fn on_first_line(file: &str, message: String) -> Self {
        Self { file: file.into(), line: 1, column: 1, source_line: String::new(), message }
    }
}

impl fmt::Display for ShaderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, source_line, message } = self;
        write!(f, "{file}:{line}:{column}: {message}")?;
        if source_line.is_empty() { Ok(()) } else { write!(f, "\n    {source_line}\n    {:>column$}", "^") }
    }
}

/// The files of a shader folder at one moment. Any that it lacks is the built-in one.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Sources {
    folder: PathBuf,
    /// Each file's text, or why it could not be read.
    files: BTreeMap<String, Result<String, String>>,
}

impl Sources {
    pub fn read(folder: &Path) -> Result<Self, LoadError> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(folder).map_err(|error| LoadError::new(folder, error))?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".wgsl") && !name.starts_with('.') {
                files.insert(name, load::read_text(&entry.path()).map_err(|error| error.cause().into()));
            }
        }
        Ok(Self { folder: folder.into(), files })
    }

    /// A folder that has no files, or that is gone.
    pub fn none_in(folder: &Path) -> Self {
        Self { folder: folder.into(), files: BTreeMap::new() }
    }

    /// Marks the files of `earlier` that are gone. Falling back to the built-in one would hide the accident.
    pub fn missing_from(mut self, earlier: &Self) -> Self {
        let deleted = "the file was deleted; put it back, or restart to use the built-in one";
        for name in earlier.files.keys().filter(|name| BUILT_IN.iter().any(|(own, _)| own == name)) {
            self.files.entry(name.clone()).or_insert(Err(deleted.into()));
        }
        self
    }

    /// Writes the built-in files, or none of them if one there differs. Returns how many there are.
    pub fn export(folder: &Path) -> Result<usize, LoadError> {
        fs::create_dir_all(folder).map_err(|error| LoadError::new(folder, error))?;
        let there = Self::read(folder)?;
        let edited = Vec::from_iter(BUILT_IN.iter().map(|(name, _)| *name).filter(|name| !there.is_unedited(name)));
        if !edited.is_empty() {
            let cause = format!("nothing was written, since it would overwrite your edits to {}", edited.join(", "));
            return Err(LoadError::new(folder, cause));
        }
        for (name, text) in BUILT_IN.iter().filter(|(name, _)| !there.files.contains_key(*name)) {
            write_atomically(&folder.join(name), text.as_bytes())?;
        }
        Ok(BUILT_IN.len())
    }

    /// Whether a file is the built-in one, or a copy of it.
    pub(super) fn is_unedited(&self, name: &str) -> bool {
        match (self.text(name), Self::default().text(name)) {
            (Some(Ok(own)), Some(Ok(built_in))) => own.lines().eq(built_in.lines()),
            _ => false,
        }
    }

    /// One file with all that it includes, each once.
    pub(super) fn join(&self, name: &str) -> Result<Joined, ShaderError> {
        let mut joined = Joined { root: self.label(name), text: String::new(), origins: Vec::new() };
        self.append(name, &mut joined, &mut BTreeSet::new())?;
        Ok(joined)
    }

    fn append(&self, name: &str, joined: &mut Joined, seen: &mut BTreeSet<String>) -> Result<(), ShaderError> {
        let file = self.label(name);
        let is_own = self.files.contains_key(name);
        let fault = |line: usize, source_line: &str, message: &str| ShaderError {
            file: file.clone(),
            line,
            column: 1,
            source_line: source_line.into(),
            message: message.into(),
        };
        let text = self.text(name).unwrap_or(Err("there is no such file")).map_err(|cause| fault(1, "", cause))?;
        if text.trim().is_empty() {
            return Err(fault(1, "", "the file is empty"));
        }
        seen.insert(name.into());
        for (line, number) in text.lines().zip(1..) {
            let Some(rest) = line.trim_start().strip_prefix("#include") else {
                joined.text += &format!("{}\n", line.replace('\t', " "));
                joined.origins.push(Origin { file: file.clone(), line: number, is_own });
                continue;
            };
            match rest.split('"').nth(1).filter(|other| self.text(other).is_some()) {
                Some(other) if seen.contains(other) => {}
                Some(other) => self.append(other, joined, seen)?,
                None => {
                    return Err(fault(number, line, "an #include must name a .wgsl file of this folder, in quotes"));
                }
            }
        }
        joined.text += &format!("{END}{} = f32;\n", joined.origins.len());
        joined.origins.push(Origin { file, line: text.trim_end().lines().count(), is_own });
        Ok(())
    }

    /// The text of a file or why it could not be read, if the file exists.
    fn text(&self, name: &str) -> Option<Result<&str, &str>> {
        let own = self.files.get(name).map(|text| text.as_deref().map_err(String::as_str));
        own.or_else(|| BUILT_IN.iter().find(|(own, _)| *own == name).map(|(_, text)| Ok(*text)))
    }

    fn label(&self, name: &str) -> String {
        if self.files.contains_key(name) {
            self.folder.join(name).display().to_string()
        } else {
            format!("<built-in>/{name}")
        }
    }
}

/// A file with all that it includes, and where each line of that came from.
pub(super) struct Joined {
    root: String,
    pub text: String,
    /// For each line of `text`.
    origins: Vec<Origin>,
}

struct Origin {
    file: String,
    line: usize,
    /// Whether the file is the user's, and not built in.
    is_own: bool,
}

/// An error, and whether it lies in a file of the user's.
struct Located {
    error: ShaderError,
    is_own: bool,
}

impl Joined {
    /// An error at the first of some offsets into the text that lies in a file of the user's. If none does,
    /// a built-in file trips over something that one of theirs lacks, and the error names that one.
    pub fn error(&self, offsets: impl IntoIterator<Item = usize>, message: &str) -> ShaderError {
        let located = offsets.into_iter().filter_map(|offset| self.locate(offset, message));
        let Some(Located { error, is_own }) = located.min_by_key(|located| !located.is_own) else {
            return ShaderError::on_first_line(&self.root, message.into());
        };
        let own_origins = self.origins.iter().filter(|origin| origin.is_own);
        let own_files: BTreeSet<&String> = own_origins.map(|origin| &origin.file).collect();
        match own_files.first() {
            Some(file) if !is_own && own_files.len() == 1 => {
                ShaderError::on_first_line(file, format!("it does not fit {error}"))
            }
            _ => error,
        }
    }

    fn locate(&self, offset: usize, message: &str) -> Option<Located> {
        let offset = self.text.floor_char_boundary(offset.min(self.text.len().saturating_sub(1)));
        let before = &self.text[..offset];
        let origin = self.origins.get(before.matches('\n').count())?;
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let source_line = self.text[line_start..].lines().next()?;
        let error = if source_line.starts_with(END) {
            let message = "the file ends within a declaration: a `}`, `)` or `;` is missing";
            ShaderError { line: origin.line, ..ShaderError::on_first_line(&origin.file, message.into()) }
        } else {
            ShaderError {
                file: origin.file.clone(),
                line: origin.line,
                column: before[line_start..].chars().count() + 1,
                source_line: source_line.into(),
                message: message.into(),
            }
        };
        Some(Located { error, is_own: origin.is_own })
    }
}
