//! One reason why a picture does not match.

/// One reason why a depth image does not match.
#[derive(Clone, Debug)]
pub struct Finding {
    cause: &'static str,
    explains: f64,
    message: String,
    /// What was measured, under its key in the JSON.
    pub(crate) details: Vec<(&'static str, Detail)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Detail {
    Number(f64),
    Pair([f64; 2]),
    Text(String),
}

impl Finding {
    pub(super) fn new(cause: &'static str, message: impl Into<String>) -> Self {
        Self { cause, explains: 0.0, message: message.into(), details: Vec::new() }
    }

    pub(super) fn with(mut self, key: &'static str, detail: Detail) -> Self {
        self.details.push((key, detail));
        self
    }

    pub(super) fn explaining(self, explains: f64) -> Self {
        Self { explains, ..self }
    }

    /// One of `flipped-y`, `flipped-x`, `pixel-offset`, `depth-kind`, `scale`, `field-of-view`, `principal-point`,
    /// `planes`, `transposed-matrix`, `inverted-matrix`, `camera-axes` and `object`. More may be added.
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
