//! One reason why a picture does not match, or one allowance that it needed.

/// One reason why a depth image does not match, or a note on what was allowed for.
#[derive(Clone, Debug)]
pub struct Finding {
    cause: &'static str,
    explains: f64,
    message: String,
    /// What was measured, under its key in the JSON.
    pub(crate) details: Vec<(&'static str, Detail)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Detail {
    Number(f64),
    Pair([f64; 2]),
    Triple([f64; 3]),
    Text(String),
}

impl Finding {
    /// The message gets a capital letter, so it may start with the name of a part of the camera.
    pub(super) fn new(cause: &'static str, message: impl Into<String>) -> Self {
        let mut message: String = message.into();
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Self { cause, explains: 0.0, message, details: Vec::new() }
    }

    pub(super) fn with(mut self, key: &'static str, detail: Detail) -> Self {
        self.details.push((key, detail));
        self
    }

    pub(super) fn explaining(self, explains: f64) -> Self {
        Self { explains, ..self }
    }

    /// Adds a sentence to the message.
    pub(crate) fn adding(self, sentence: &str) -> Self {
        Self { message: format!("{} {sentence}", self.message), ..self }
    }

    /// Whether both have one cause, and speak of one object if they speak of any.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let name = |finding: &Self| finding.details.iter().find(|(key, _)| *key == "name").cloned();
        self.cause == other.cause && name(self) == name(other)
    }

    /// One of `flipped-y`, `flipped-x`, `pixel-offset`, `depth-kind`, `scale`, `field-of-view`, `principal-point`,
    /// `planes`, `transposed-matrix`, `inverted-matrix`, `camera-axes`, `camera-pose`, `model-axes`, `depth-offset`,
    /// `log-depth`, `lens-distortion`, `back-face-culling` and `object`. A note's is `multisampling` or `quantisation`.
    /// More may be added.
    pub fn cause(&self) -> &str {
        self.cause
    }

    /// The share of pixels, from 0 to 1, that match once all the report's findings are allowed for.
    pub fn explains(&self) -> f64 {
        self.explains
    }

    /// What is wrong and how to mend it, in a sentence.
    pub fn message(&self) -> &str {
        &self.message
    }
}
