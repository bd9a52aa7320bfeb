//! Which faces are passed through from behind.

/// Which faces a query passes through when it meets their back, as a renderer that culls them does.
///
/// A triangle's front is its counter-clockwise side in its own space, so a mirroring transform keeps it outside. A
/// solid's front is its outside, and a plane's is its side of positive y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cull {
    /// Every face has two sides.
    #[default]
    None,
    /// No face has a back.
    Back,
    /// Only the triangles that are [marked as single-sided](crate::Shape::with_single_sided) have none.
    SingleSided,
}

impl Cull {
    /// The word for each, in files and on the command line.
    pub(crate) const WORDS: &[(&str, Self)] =
        &[("none", Self::None), ("back", Self::Back), ("file", Self::SingleSided)];

    /// Whether a face has no back. It is asked whether it is single-sided only if that matters.
    #[inline(always)]
    pub(crate) fn drops_back(self, is_single_sided: impl FnOnce() -> bool) -> bool {
        match self {
            Self::None => false,
            Self::Back => true,
            Self::SingleSided => is_single_sided(),
        }
    }
}
