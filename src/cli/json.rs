//! The one way in which commands print JSON.

use std::fmt::Write;

use serde::Serialize;

/// One line of JSON with its line end. No control character is left raw, so a name cannot drive a terminal.
///
/// JSON itself escapes only those below U+0020. The others can stand only inside a string, where an escape means
/// the same.
pub(super) fn line(value: &impl Serialize) -> String {
    let plain = serde_json::to_string(value).expect("every key is a string");
    if plain.is_ascii() && !plain.contains('\x7f') {
        return plain + "\n";
    }
    let mut line = String::with_capacity(plain.len() + 1);
    for character in plain.chars() {
        if character.is_control() {
            write!(line, "\\u{:04x}", u32::from(character)).expect("writing to a string cannot fail");
        } else {
            line.push(character);
        }
    }
    line + "\n"
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn every_control_character_is_escaped_and_decodes_to_itself() {
        let value = json!({"a\u{9b}": ["\u{1b}[0m", "\\\u{7f}ü\u{85}"]});
        let line = super::line(&value);
        assert_eq!(line, "{\"a\\u009b\":[\"\\u001b[0m\",\"\\\\\\u007fü\\u0085\"]}\n");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&line).unwrap(), value);
    }
}
