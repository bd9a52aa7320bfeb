//! The types of number that the headers of PLY and PCD name.

use crate::load::error::Parsed;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Type {
    /// Takes one off the front of `rest`.
    #[inline]
    pub fn read(self, rest: &mut &[u8], is_big_endian: bool) -> Parsed<f64> {
        Ok(match self {
            Self::I8 => i8::from_le_bytes(take(rest, is_big_endian)?).into(),
            Self::U8 => u8::from_le_bytes(take(rest, is_big_endian)?).into(),
            Self::I16 => i16::from_le_bytes(take(rest, is_big_endian)?).into(),
            Self::U16 => u16::from_le_bytes(take(rest, is_big_endian)?).into(),
            Self::I32 => i32::from_le_bytes(take(rest, is_big_endian)?).into(),
            Self::U32 => u32::from_le_bytes(take(rest, is_big_endian)?).into(),
            Self::I64 => i64::from_le_bytes(take(rest, is_big_endian)?) as f64,
            Self::U64 => u64::from_le_bytes(take(rest, is_big_endian)?) as f64,
            Self::F32 => f32::from_le_bytes(take(rest, is_big_endian)?).into(),
            Self::F64 => f64::from_le_bytes(take(rest, is_big_endian)?),
        })
    }

    pub fn size(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The value of a colour channel at full strength.
    pub fn full_strength(self) -> f64 {
        match self {
            Self::F32 | Self::F64 => 1.0,
            Self::U16 => 65535.0,
            _ => 255.0,
        }
    }
}

/// Takes the next `N` bytes, and puts them in little-endian order.
#[inline]
fn take<const N: usize>(rest: &mut &[u8], is_big_endian: bool) -> Result<[u8; N], &'static str> {
    let (&(mut bytes), after) = rest.split_first_chunk::<N>().ok_or("the file ends here")?;
    *rest = after;
    if is_big_endian {
        bytes.reverse();
    }
    Ok(bytes)
}
