//! The fields of the shaders' `Params` struct, found by reflection, with the controls that their comments ask for.

use naga::{ScalarKind, TypeInner};

use super::{error::ShaderError, joined::Joined};
use crate::{load::linear_from_srgb, world::parse_color};

/// Where the shaders declare `params`.
const BINDING: naga::ResourceBinding = naga::ResourceBinding { group: 0, binding: 1 };
/// The size of an f32, an i32 or a u32.
const SCALAR_BYTES: u8 = 4;

#[derive(Clone)]
pub(crate) struct Param {
    pub name: String,
    pub control: Control,
    pub default: Vec<f64>,
    /// The names of a choice's values, or of a vector's components.
    pub labels: Vec<String>,
    /// The comments above it and beside it.
    pub help: String,
    /// The last heading above it, if there is one.
    pub group: Option<String>,
    /// Its place in the struct, in bytes.
    offset: usize,
    scalar: ScalarKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Control {
    Slider {
        low: f64,
        high: f64,
        whole: bool,
        is_logarithmic: bool,
    },
    /// Its values are sRGB bytes, and the shader gets them in linear light.
    Color,
    Checkbox,
    /// Its value is the place of one of its labels.
    Choice,
}

/// The members of the struct that `params` is.
pub(super) fn reflect(module: &naga::Module, source: &Joined) -> Result<Vec<Param>, ShaderError> {
    let Some((_, uniform)) = module.global_variables.iter().find(|(_, global)| global.binding == Some(BINDING)) else {
        return Ok(Vec::new());
    };
    let TypeInner::Struct { members, .. } = &module.types[uniform.ty].inner else { return Ok(Vec::new()) };
    let mut from = module.types.get_span(uniform.ty).to_range().unwrap_or_default().start;
    let mut params = Vec::new();
    let mut group = None;
    for member in members {
        let name = member.name.clone().unwrap_or_default();
        let Declaration { at, comment } =
            Declaration::find(&source.text, from, &name).unwrap_or(Declaration { at: from, comment: "" });
        let Above { heading, remarks } = Above::read(&source.text[from..at]);
        group = heading.or(group);
        from = at;
        let (scalar, count) = match module.types[member.ty].inner {
            TypeInner::Scalar(scalar) if scalar.width == SCALAR_BYTES => (scalar.kind, 1),
            TypeInner::Vector { size, scalar } if scalar.width == SCALAR_BYTES => (scalar.kind, size as usize),
            _ => return Err(source.error([at], "a parameter is an f32, an i32, a u32 or a vector of them")),
        };
        let read = |comment: &str| Param::new(name.clone(), comment, member.offset as usize, scalar, count);
        // A colon may also stand within the settings, as in `default: 3`, so the whole comment is tried first.
        let param = read(comment).or_else(|cause| before_tooltip(comment).and_then(|it| read(it).ok()).ok_or(cause));
        let param = param.map_err(|cause| source.error([at], &cause))?;
        let help = [remarks.join(" ").as_str(), comment].join("\n").trim().into();
        params.push(Param { help, group: group.map(Into::into), ..param });
    }
    Ok(params)
}

/// The lines that are only a comment, between a member and the one before.
struct Above<'a> {
    /// From a line such as `// # Light`.
    heading: Option<&'a str>,
    /// The other lines, since that one.
    remarks: Vec<&'a str>,
}

impl<'a> Above<'a> {
    fn read(text: &'a str) -> Self {
        let mut above = Self { heading: None, remarks: Vec::new() };
        for comment in text.lines().filter_map(|line| line.trim().strip_prefix("//")).map(str::trim) {
            match comment.strip_prefix("# ") {
                Some(heading) => above = Self { heading: Some(heading), remarks: Vec::new() },
                None => above.remarks.push(comment),
            }
        }
        above
    }
}

/// Where a member stands in the text, and the comment on its line.
struct Declaration<'a> {
    at: usize,
    comment: &'a str,
}

impl<'a> Declaration<'a> {
    /// Finds the next `name:` outside a comment, from the offset `from` on.
    fn find(text: &'a str, from: usize, name: &str) -> Option<Self> {
        for (offset, _) in text[from..].match_indices(name) {
            let at = from + offset;
            let before = text[..at].rsplit('\n').next()?;
            let after = text[at + name.len()..].lines().next()?;
            let is_whole_word = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            if is_whole_word && !before.contains("//") && after.trim_start().starts_with(':') {
                return Some(Self { at, comment: after.split_once("//").map_or("", |(_, comment)| comment.trim()) });
            }
        }
        None
    }
}

/// The words and numbers of a comment or a value, in lower case and without what separates them.
fn words(text: &str) -> Vec<String> {
    let text = text.replace("..", " ");
    let words = text.split(|c: char| c.is_whitespace() || ",;:=()[]\"".contains(c));
    words.filter(|word| !word.is_empty() && *word != "to").map(str::to_lowercase).collect()
}

/// All the words that follow `key`, if it is there.
fn words_after<'a>(words: &'a [String], key: &str) -> Option<&'a [String]> {
    words.iter().position(|word| word == key).map(|at| &words[at + 1..])
}

/// What stands before a comment's first colon, if that has settings.
fn before_tooltip(comment: &str) -> Option<&str> {
    let (settings, _) = comment.split_once(':')?;
    words(settings).iter().any(|word| word == "default" || word == "range").then_some(settings)
}

/// The parts of a comment before its free text, which follows a colon.
fn clauses(comment: &str) -> impl Iterator<Item = &str> {
    comment.split(':').next().unwrap_or_default().split([',', ';']).map(str::trim)
}

fn clause_after<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    clauses(comment).find_map(|clause| clause.strip_prefix(key)).map(str::trim)
}

/// The names in a clause such as `choices plain|ink`.
fn names_after(comment: &str, key: &str) -> Option<Vec<String>> {
    let names = clause_after(comment, key).filter(|names| names.contains('|'))?;
    Some(names.split('|').map(|name| name.trim().into()).collect())
}

/// A number in a comment may end a sentence.
fn number(word: &str) -> Option<f64> {
    word.trim_end_matches('.').parse().ok().filter(|number: &f64| number.is_finite())
}

impl Control {
    /// The control that a comment asks for, or `None` if its range is badly written.
    fn of(comment: &str, scalar: ScalarKind, count: usize) -> Option<Self> {
        let words = &words(comment);
        let is_logarithmic =
            clauses(comment).any(|clause| matches!(clause.rsplit(' ').next(), Some("log" | "logarithmic")));
        let default = words_after(words, "default").unwrap_or_default();
        let whole = scalar != ScalarKind::Float;
        match default.first().map(String::as_str) {
            Some("true" | "false") if count == 1 => return Some(Self::Checkbox),
            Some(color) if color.starts_with('#') && count >= 3 && !whole => return Some(Self::Color),
            _ => {}
        }
        match words_after(words, "range") {
            Some([low, high, ..]) => {
                let low = number(low)?;
                let high = number(high)?;
                (low < high).then_some(Self::Slider { low, high, whole, is_logarithmic })
            }
            Some(_) => None,
            None if whole && count == 1 && names_after(comment, "choices").is_some() => Some(Self::Choice),
            None => {
                // With no range given, the slider spans 0 to 1 and twice the default.
                let doubled = default.iter().map_while(|word| number(word)).map(|number| 2.0 * number);
                Some(Self::Slider {
                    low: doubled.clone().fold(0.0, f64::min),
                    high: doubled.fold(1.0, f64::max),
                    whole,
                    is_logarithmic,
                })
            }
        }
    }
}

impl Param {
    /// The comment reads `default 3, range 0..8`, `default #ff8800` or `default true`, and then anything.
    fn new(name: String, comment: &str, offset: usize, scalar: ScalarKind, count: usize) -> Result<Self, String> {
        let words = words(comment);
        let Some(control) = Control::of(comment, scalar, count) else {
            return Err(format!("write the range of `{name}` from low to high, like `range 0..8`"));
        };
        let start = if let Control::Slider { low, high, .. } = control { 0.0_f64.clamp(low, high) } else { 0.0 };
        let labels = match control {
            Control::Choice => names_after(comment, "choices").unwrap_or_default(),
            _ => names_after(comment, "labels").unwrap_or_default(),
        };
        let default = vec![start; count];
        let mut param = Self { name, control, default, labels, help: String::new(), group: None, offset, scalar };
        if let Some(name) = clause_after(comment, "default").filter(|_| control == Control::Choice) {
            param.default = param.parse(name)?;
        } else if let Some(given) = words_after(&words, "default") {
            let length = if matches!(control, Control::Slider { .. }) { count } else { 1 };
            let given = given.iter().take(length).take_while(|word| *word != "range");
            let text: Vec<_> = given.map(|word| word.trim_end_matches('.')).collect();
            param.default = param.parse(&text.join(" "))?;
        }
        Ok(param)
    }

    /// Reads a value for this field, as a comment, `--set` or the settings file gives it.
    pub(super) fn parse(&self, text: &str) -> Result<Vec<f64>, String> {
        let words = words(text);
        let only_word = if let [word] = &words[..] { word.as_str() } else { "" };
        let count = self.default.len();
        let numbers = match self.control {
            Control::Checkbox => match only_word {
                "true" | "1" => Some(vec![1.0]),
                "false" | "0" => Some(vec![0.0]),
                _ => None,
            },
            Control::Color => parse_color(only_word).map(|color| color.map(f64::from)[..count].to_vec()),
            Control::Choice => {
                let named = self.labels.iter().position(|label| self::words(label) == words);
                let numbered = || (0..self.labels.len()).find(|&place| number(only_word) == Some(place as f64));
                named.or_else(numbered).map(|place| vec![place as f64])
            }
            Control::Slider { low, high, whole, .. } => {
                let fits = |number: &f64| (low..=high).contains(number) && (!whole || number.fract() == 0.0);
                words.iter().map(|word| word.parse().ok().filter(fits)).collect()
            }
        };
        let numbers = numbers.filter(|numbers| numbers.len() == count);
        numbers.ok_or_else(|| format!("`{}` is {}, not {text:?}", self.name, self.values_in_words()))
    }

    fn values_in_words(&self) -> String {
        match self.control {
            Control::Checkbox => "true or false".into(),
            Control::Color => "a colour like #ff8800".into(),
            Control::Choice => format!("one of {}", self.labels.join(", ")),
            Control::Slider { low, high, whole, .. } => {
                let count = self.default.len();
                let kind = if whole { "whole " } else { "" };
                let plural = if count == 1 { "" } else { "s" };
                format!("{count} {kind}number{plural} from {low} to {high}")
            }
        }
    }

    /// Writes a value at this field's place in the bytes of the struct.
    pub(super) fn write(&self, numbers: &[f64], bytes: &mut [u8]) {
        const ALPHA: usize = 3;
        let slots = bytes.get_mut(self.offset..).unwrap_or_default().as_chunks_mut().0;
        for (channel, (slot, &number)) in slots.iter_mut().zip(numbers).enumerate() {
            *slot = match (self.control, self.scalar) {
                (Control::Color, _) if channel == ALPHA => (number as f32 / 255.0).to_le_bytes(),
                (Control::Color, _) => linear_from_srgb(number as f32 / 255.0).to_le_bytes(),
                (_, ScalarKind::Float) => (number as f32).to_le_bytes(),
                _ => (number as i64 as u32).to_le_bytes(),
            };
        }
    }
}
