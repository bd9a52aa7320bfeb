//! What the values of a depth image measure.

use std::fmt;

/// What the values of a depth image measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DepthKind {
    /// Whichever of the others fits best.
    #[default]
    Auto,
    /// The distance along each pixel's ray.
    Distance,
    /// The distance along the view's axis, of either sign.
    ViewZ,
    /// A depth buffer as the view's projection stores it, from 0 to 1.
    Buffer,
    /// A depth buffer with 1 at the near plane and 0 at the far one.
    Reversed,
}

impl DepthKind {
    pub(crate) fn is_buffer(self) -> bool {
        matches!(self, Self::Buffer | Self::Reversed)
    }
}

impl fmt::Display for DepthKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Distance => "distance",
            Self::ViewZ => "view-z",
            Self::Buffer => "buffer",
            Self::Reversed => "reversed",
        })
    }
}
