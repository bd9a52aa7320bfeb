//! Text for the terminal.

use std::io::Write;

/// Writes a message to standard error. A closed one is no reason to stop.
pub(crate) fn log(message: &str) {
    let lines: Vec<_> = message.split('\n').map(printable).collect();
    drop(writeln!(std::io::stderr(), "{}", lines.join("\n")));
}

/// Text from a file, with any control character spelled out, so that it cannot drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}
