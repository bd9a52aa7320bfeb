//! An accessor's values, decoded only as they are asked for.
//!
//! Many primitives may each use a little of one large accessor, so nothing here costs time for the whole of it.

use std::{borrow::Cow, collections::HashMap};

use crate::load::error::Parsed;

/// Rows of numbers, all of one width.
pub(super) struct Table<'a> {
    pub len: usize,
    pub width: usize,
    /// With none, the values are zero.
    pub rows: Option<Rows<'a>>,
    pub replacements: Option<Replacements<'a>>,
    /// The integer that stands for 1, if the values are normalised.
    pub full_scale: Option<f64>,
}

/// The rows that a sparse accessor gives in place of others.
pub(super) struct Replacements<'a> {
    /// For each row that is replaced, its place in `rows`.
    pub places: &'a HashMap<usize, usize>,
    pub rows: Rows<'a>,
}

/// Rows as a buffer stores them.
pub(super) struct Rows<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub stride: usize,
    pub component: Component,
}

#[derive(Clone, Copy)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Table<'_> {
    /// The first `N` numbers of a row, filled up with ones.
    #[inline]
    pub fn row<const N: usize>(&self, row: usize) -> [f64; N] {
        let replaced = self.replacements.as_ref().and_then(|new| Some((&new.rows, *new.places.get(&row)?)));
        let stored = replaced.or(self.rows.as_ref().map(|rows| (rows, row)));
        std::array::from_fn(|column| match stored {
            _ if column >= self.width => 1.0,
            Some((rows, row)) => self.scaled(rows.value(row, column)),
            None => 0.0,
        })
    }

    #[inline]
    fn scaled(&self, value: f64) -> f64 {
        self.full_scale.map_or(value, |full| (value / full).max(-1.0))
    }
}

impl Rows<'_> {
    #[inline]
    pub fn value(&self, row: usize, column: usize) -> f64 {
        let bytes = &self.bytes[row * self.stride + column * self.component.size()..];
        match self.component {
            Component::I8 => i8::from_le_bytes([bytes[0]]).into(),
            Component::U8 => bytes[0].into(),
            Component::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Component::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Component::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Component::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

impl Component {
    /// The codes are OpenGL's.
    pub fn from_code(code: u32) -> Parsed<Self> {
        match code {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(format!("{code} is not a component type")),
        }
    }

    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that stands for 1, for the types that can be normalised.
    pub fn full_scale(self) -> Option<f64> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 | Self::F32 => None,
        }
    }
}
