//! How a texture is read between its texels and beyond its border.

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sampling {
    pub wrap: [Wrap; 2],
    /// Whether texels are magnified as squares.
    pub nearest: bool,
}

/// The numbers are those that `surface.wgsl` is given.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    #[default]
    Repeat = 0,
    Clamp = 1,
    Mirror = 2,
}
