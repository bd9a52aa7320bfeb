//! The errors of the picking library.

/// Why the library refused an input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The named value holds a NaN or an infinity.
    #[error("the {0} is NaN or infinite")]
    NotFinite(&'static str),
    /// The named value is zero or negative.
    #[error("the {0} must be greater than zero")]
    NotPositive(&'static str),
    /// The named vector has no length.
    #[error("the {0} is zero")]
    ZeroVector(&'static str),
    /// The named matrix has no inverse.
    #[error("the {0} has no inverse")]
    Singular(&'static str),
    /// The last row of the named matrix is not `0 0 0 1`.
    #[error("the last row of the {0} is not 0 0 0 1 (matrices are column-major)")]
    NotAffine(&'static str),
    /// The named geometry reaches further than 1e24 from its origin.
    #[error("the {0} reaches further than 1e24 from the origin")]
    TooLarge(&'static str),
    /// The named items are more than the library can number.
    #[error("too many {0}")]
    TooMany(&'static str),
    /// A triangle refers to a vertex that the mesh does not have.
    #[non_exhaustive]
    #[error("triangle {triangle} refers to vertex {vertex}, which does not exist")]
    BadIndex {
        /// The triangle's position in the list.
        triangle: usize,
        /// The vertex that it refers to.
        vertex: u32,
    },
    /// An image does not have one value for each pixel of its view.
    #[non_exhaustive]
    #[error("the image has {found} values, but the view has {expected} pixels")]
    ImageSize {
        /// The view's width times its height.
        expected: usize,
        /// The number of values given.
        found: usize,
    },
    /// The id is of an object that was removed, or that belongs to another scene.
    #[error("the object is not in this scene")]
    UnknownObject,
    /// What was asked of a shape can be done only with a mesh.
    #[error("the shape is not a mesh")]
    NotAMesh,
    /// A list does not have one item for each vertex of its mesh.
    #[error("{found} values were given, but the mesh has {expected} vertices")]
    #[non_exhaustive]
    VertexCount {
        /// The mesh's number of vertices.
        expected: usize,
        /// The number of items given.
        found: usize,
    },
    /// A segment refers to a vertex that the lines do not have.
    #[non_exhaustive]
    #[error("segment {segment} refers to vertex {vertex}, which does not exist")]
    BadSegment {
        /// The segment's position in the list.
        segment: usize,
        /// The vertex that it refers to.
        vertex: u32,
    },
    /// A depth buffer's values were asked of a camera whose near plane is not known.
    #[error("a depth buffer needs the camera's near and far planes")]
    NoPlanes,
}
