//! Looking up a name that may have been saved in an encoding other than UTF-8.
//!
//! Each letter outside ASCII in such a name is read as U+FFFD, the replacement character. So that the name can still
//! be found, that character matches any letter outside ASCII, on either side of the comparison.

use std::{collections::HashMap, fmt};

const UNREADABLE: char = char::REPLACEMENT_CHARACTER;

/// A list of names, indexed for looking them up.
pub(crate) struct Names<'a> {
    names: Vec<&'a str>,
    /// The first place in the list of each name.
    places: HashMap<&'a str, usize>,
    /// The places of the names that have letters outside ASCII, by what is left when those letters are blanked out.
    places_by_outline: HashMap<String, Vec<usize>>,
}

/// Why a name gave no single match.
#[derive(Debug, PartialEq)]
pub(crate) enum NoMatch {
    Missing,
    /// Unreadable letters let it match each of these two names.
    Ambiguous([String; 2]),
}

impl<'a> Names<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names = Vec::from_iter(names);
        let mut places = HashMap::with_capacity(names.len());
        let mut places_by_outline = HashMap::<String, Vec<usize>>::new();
        for (place, &name) in names.iter().enumerate() {
            let is_first = *places.entry(name).or_insert(place) == place;
            if is_first && !name.is_ascii() {
                places_by_outline.entry(outline(name)).or_default().push(place);
            }
        }
        Self { names, places, places_by_outline }
    }

    /// The place in the list of the name that is `wanted`, or else of the only one that it could be.
    pub fn find(&self, wanted: &str) -> Result<usize, NoMatch> {
        if let Some(&place) = self.places.get(wanted) {
            return Ok(place);
        }
        let alike = self.places_by_outline.get(&outline(wanted)).ok_or(NoMatch::Missing)?;
        let mut matches = alike.iter().copied().filter(|&place| could_be_equal(self.names[place], wanted));
        match [matches.next(), matches.next()] {
            [Some(first), Some(second)] => {
                Err(NoMatch::Ambiguous([first, second].map(|place| self.names[place].to_owned())))
            }
            [only, _] => only.ok_or(NoMatch::Missing),
        }
    }
}

impl fmt::Display for NoMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => write!(f, "nothing has that name"),
            Self::Ambiguous([first, second]) => {
                write!(f, "it could be {first:?} or {second:?}, since some letters were not saved as UTF-8")
            }
        }
    }
}

fn outline(name: &str) -> String {
    name.chars().map(|letter| if letter.is_ascii() { letter } else { UNREADABLE }).collect()
}

/// Compares two names that have the same outline.
fn could_be_equal(first: &str, second: &str) -> bool {
    first.chars().zip(second.chars()).all(|(a, b)| a == b || a == UNREADABLE || b == UNREADABLE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_character_matches_one_letter_outside_ascii() {
        let names = Names::new(["Tor", "T\u{fffd}r", "Maß", "Bär", "Bör", "Tür"]);
        assert_eq!(names.find("Tür"), Ok(5));
        assert_eq!(names.find("Tär"), Ok(1));
        assert_eq!(names.find("Ma\u{fffd}"), Ok(2));
        for missing in ["Tar", "Tüür", "Maä", "T\u{fffd}"] {
            assert_eq!(names.find(missing), Err(NoMatch::Missing), "{missing}");
        }
        assert_eq!(names.find("B\u{fffd}r"), Err(NoMatch::Ambiguous(["Bär".into(), "Bör".into()])));
    }
}
