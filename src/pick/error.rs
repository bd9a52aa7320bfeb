use std::fmt;

/// Why the library refused an input.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The named value holds a NaN or an infinity.
    NotFinite(&'static str),
    /// The named value is zero or negative.
    NotPositive(&'static str),
    /// The named vector has no length.
    ZeroVector(&'static str),
    /// The named matrix has no inverse.
    Singular(&'static str),
    /// The last row of the named matrix is not `0 0 0 1`.
    NotAffine(&'static str),
    /// The named geometry reaches further than 1e24 from its origin.
    TooLarge(&'static str),
    /// The named items are more than the library can number.
    TooMany(&'static str),
    /// A triangle refers to a vertex that the mesh does not have.
    #[non_exhaustive]
    BadIndex {
        /// The triangle's position in the list.
        triangle: usize,
        /// The vertex that it refers to.
        vertex: u32,
    },
    /// An image does not have one value for each pixel of its view.
    #[non_exhaustive]
    ImageSize {
        /// The view's width times its height.
        expected: usize,
        /// The number of values given.
        found: usize,
    },
    /// The id is of an object that was removed, or that belongs to another scene.
    UnknownObject,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite(what) => write!(f, "the {what} is NaN or infinite"),
            Self::NotPositive(what) => write!(f, "the {what} must be greater than zero"),
            Self::ZeroVector(what) => write!(f, "the {what} is zero"),
            Self::Singular(what) => write!(f, "the {what} has no inverse"),
            Self::NotAffine(what) => {
                write!(f, "the last row of the {what} is not 0 0 0 1 (matrices are column-major)")
            }
            Self::TooLarge(what) => write!(f, "the {what} reaches further than 1e24 from the origin"),
            Self::TooMany(what) => write!(f, "too many {what}"),
            Self::BadIndex { triangle, vertex } => {
                write!(f, "triangle {triangle} refers to vertex {vertex}, which does not exist")
            }
            Self::ImageSize { expected, found } => {
                write!(f, "the image has {found} values, but the view has {expected} pixels")
            }
            Self::UnknownObject => write!(f, "the object is not in this scene"),
        }
    }
}

impl std::error::Error for Error {}
