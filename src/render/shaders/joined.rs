//! Several WGSL files as one text, and the way back from an offset in that to a place in a file.

use std::collections::BTreeSet;

use super::error::ShaderError;

/// Starts a line after each file that only parses between declarations, so that a missing brace is found in the
/// file that lacks it and not in the next.
const END: &str = "alias end_of_file_";

/// Goes before a built-in name that the user has taken.
const RENAMED: &str = "built_in_";

pub(super) struct Joined {
    /// The label of the file that the others were joined for.
    pub root: String,
    pub text: String,
    /// For each line of `text`.
    origins: Vec<Origin>,
}

#[derive(Clone)]
pub(super) struct Origin {
    pub file: String,
    pub line: usize,
    /// Whether the file is the user's, and neither built in nor an unedited copy.
    pub is_own: bool,
}

/// An error, and whether it lies in a file of the user's.
struct Located {
    error: ShaderError,
    is_own: bool,
}

impl Joined {
    pub fn new(root: String) -> Self {
        Self { root, text: String::new(), origins: Vec::new() }
    }

    pub fn push(&mut self, line: &str, origin: Origin) {
        self.text += line;
        self.text.push('\n');
        self.origins.push(origin);
    }

    pub fn end_file(&mut self, last_line: Origin) {
        self.push(&format!("{END}{} = f32;", self.origins.len()), last_line);
    }

    /// An error at the first of some offsets into the text that lies in a file of the user's. If none does,
    /// a built-in file trips over something that one of theirs lacks, and the error names that one.
    pub fn error(&self, offsets: impl IntoIterator<Item = usize>, message: &str) -> ShaderError {
        let located = offsets.into_iter().filter_map(|offset| self.locate(offset, message));
        let Some(Located { error, is_own }) = located.min_by_key(|located| !located.is_own) else {
            return ShaderError::of_file(&self.root, message);
        };
        let own_origins = self.origins.iter().filter(|origin| origin.is_own);
        let own_files: BTreeSet<&String> = own_origins.map(|origin| &origin.file).collect();
        match own_files.first() {
            Some(file) if !is_own && own_files.len() == 1 => {
                let of_own_file = ShaderError::of_file(file, &format!("it does not fit {}", error.headline));
                ShaderError { excerpt: error.excerpt, ..of_own_file }
            }
            _ => error,
        }
    }

    /// If a file of the user's declares the name at one of `places` and a built-in file at the other, this gives the
    /// built-in one another name, and returns true. So no name that a release adds can break a user's file.
    pub fn leave_name_to_user(&mut self, name: &str, places: [usize; 2]) -> bool {
        let [first, second] = places.map(|offset| self.locate(offset, "").is_some_and(|located| located.is_own));
        if first == second {
            return false;
        }
        let is_within_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut text = String::new();
        for (line, origin) in self.text.split_inclusive('\n').zip(&self.origins) {
            for word in line.split_inclusive(|letter| !is_within_name(letter)) {
                if !origin.is_own && word.trim_end_matches(|letter| !is_within_name(letter)) == name {
                    text += RENAMED;
                }
                text += word;
            }
        }
        self.text = text;
        true
    }

    /// Where a function of this name is called.
    pub fn calls_of(&self, name: &str) -> Vec<usize> {
        let is_call = |&at: &usize| {
            let before = &self.text[self.line_start(at)..at];
            let is_whole_word = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            is_whole_word && !before.contains("//") && !before.ends_with("fn ")
        };
        self.text.match_indices(&format!("{name}(")).map(|(at, _)| at).filter(is_call).collect()
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    fn locate(&self, offset: usize, message: &str) -> Option<Located> {
        let offset = self.text.floor_char_boundary(offset.min(self.text.len().saturating_sub(1)));
        let Origin { file, line, is_own } = self.origins.get(self.text[..offset].matches('\n').count())?;
        let line_start = self.line_start(offset);
        let error = if self.text[line_start..].starts_with(END) {
            ShaderError::on_line(file, *line, "the file ends within a declaration: a `}`, `)` or `;` is missing")
        } else {
            let after = self.text[offset..].lines().next()?;
            ShaderError::within(file, *line, (&self.text[line_start..offset], after), message)
        };
        Some(Located { error, is_own: *is_own })
    }
}
