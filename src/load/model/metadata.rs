//! What a file records about itself or a node, as names and values.

use std::sync::Arc;

/// Later ones are left out.
const MOST_PROPERTIES: usize = 256;
/// In bytes. Longer texts are cut short.
const LONGEST_NAME: usize = 200;
const LONGEST_VALUE: usize = 2_000;

/// In the file's order. Instances share theirs.
pub(super) type Properties = Arc<[(String, String)]>;

/// Gathers properties, up to the limits.
#[derive(Default)]
pub(super) struct Metadata(Vec<(String, String)>);

impl Metadata {
    /// A blank value is left out.
    pub fn add(&mut self, name: &str, value: &str) {
        let value = value.trim();
        if !value.is_empty() && !self.is_full() {
            self.0.push((shortened(name, LONGEST_NAME), shortened(value, LONGEST_VALUE)));
        }
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_PROPERTIES
    }

    /// There are none unless some were added.
    pub fn finish(self) -> Option<Properties> {
        (!self.0.is_empty()).then(|| self.0.into())
    }
}

/// The name of something nested in `outer`, which may be empty.
pub(super) fn nested_name(outer: &str, inner: &str) -> String {
    if outer.is_empty() { inner.into() } else { format!("{}.{inner}", shortened(outer, LONGEST_NAME)) }
}

fn shortened(text: &str, longest: usize) -> String {
    if text.len() <= longest { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(longest)]) }
}
