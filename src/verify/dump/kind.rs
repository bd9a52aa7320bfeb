//! What the values of a depth image measure.

use std::fmt;

/// What the values of a depth image measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DepthKind {
    /// Whichever of the next four fits best.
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
    /// log(1 + z) / log(1 + far), as three.js stores with `logarithmicDepthBuffer`. `Auto` never stands for it.
    Log,
    /// log(z / near) / log(far / near). `Auto` never stands for it.
    LogRange,
}

impl DepthKind {
    pub(crate) const STATED: [Self; 6] =
        [Self::ViewZ, Self::Distance, Self::Buffer, Self::Reversed, Self::Log, Self::LogRange];

    /// Whether its values run from 0 to 1 between the planes.
    pub(crate) fn is_buffer(self) -> bool {
        matches!(self, Self::Buffer | Self::Reversed) || self.is_logarithmic()
    }

    pub(crate) fn is_logarithmic(self) -> bool {
        matches!(self, Self::Log | Self::LogRange)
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
            Self::Log => "log",
            Self::LogRange => "log-range",
        })
    }
}
