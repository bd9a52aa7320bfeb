//! What a shape is made of, and how large points and lines are drawn.

/// What a shape is made of, and so what a [`Hit`](crate::Hit) lies on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Primitive {
    /// A triangle, or the surface of a solid or a plane.
    #[default]
    Surface,
    /// A segment of [`Shape::lines`](crate::Shape::lines).
    Line,
    /// A point of [`Shape::points`](crate::Shape::points).
    Point,
}

impl Primitive {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Surface => "surface",
            Self::Line => "line",
            Self::Point => "point",
        }
    }
}

/// In pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MarkSizes {
    /// The side of a point's square.
    pub point: f64,
    pub line: f64,
}

impl MarkSizes {
    pub const USUAL: Self = Self { point: 3.0, line: 2.0 };

    /// How far from its middle a point or a line is drawn.
    pub fn half(self, primitive: Primitive) -> f64 {
        match primitive {
            Primitive::Surface => 0.0,
            Primitive::Line => self.line / 2.0,
            Primitive::Point => self.point / 2.0,
        }
    }

    pub fn greatest_half(self) -> f64 {
        self.point.max(self.line) / 2.0
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { point: self.point * factor, line: self.line * factor }
    }
}
