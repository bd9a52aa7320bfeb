//! A header's names for the six numbers of a ray.

use crate::load::error::Parsed;

const NAMES: [&str; 6] = ["ox", "oy", "oz", "dx", "dy", "dz"];
/// What may stand beside the axis in the name of one of the origin's columns, as in `origin_x`, `x0` or plain `x`.
const ORIGIN_WORDS: [&str; 12] =
    ["", "o", "0", "org", "orig", "origin", "p", "pos", "position", "start", "from", "eye"];
const DIRECTION_WORDS: [&str; 4] = ["d", "dir", "direction", "v"];

/// Which column holds each of a ray's numbers.
pub(super) struct Columns {
    /// In the order of [`NAMES`].
    pub places: [usize; 6],
    /// How many columns there are, up to the last that has a name.
    pub count: usize,
}

impl Columns {
    pub fn of(header: &[&str]) -> Parsed<Self> {
        let meanings = Vec::from_iter(header.iter().map(|name| meaning(name)));
        let mut places = [0; 6];
        for (number, name) in NAMES.into_iter().enumerate() {
            let mut fitting = (0..header.len()).filter(|&place| meanings[place] == Some(number));
            places[number] = match [fitting.next(), fitting.next()] {
                [Some(place), None] => place,
                [None, _] => return Err(format!("the header has no column {name}; {}", advice())),
                _ => return Err(format!("the header has two columns for {name}; {}", advice())),
            };
        }
        Ok(Self { places, count: header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1) })
    }
}

fn advice() -> String {
    format!("name the columns {}, or put # before a line that is no part of the table", NAMES.join(","))
}

/// The place in [`NAMES`] of what a column is called. Case, punctuation and a unit in brackets do not count.
pub(super) fn meaning(name: &str) -> Option<usize> {
    let without_unit = name.split(['(', '[']).next().unwrap_or_default();
    let letters = String::from_iter(without_unit.chars().filter(|letter| letter.is_alphanumeric())).to_lowercase();
    let letters = letters.strip_prefix("ray").unwrap_or(&letters);
    for (axis, axis_letter) in ['x', 'y', 'z'].into_iter().enumerate() {
        for word in [letters.strip_suffix(axis_letter), letters.strip_prefix(axis_letter)].into_iter().flatten() {
            if ORIGIN_WORDS.contains(&word) {
                return Some(axis);
            }
            if DIRECTION_WORDS.contains(&word) {
                return Some(3 + axis);
            }
        }
    }
    None
}
