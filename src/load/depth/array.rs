//! Depth in a NumPy array.

use super::dump::{Dump, EIGHT_BITS, Storage, checked_size};
use crate::load::{
    error::Parsed,
    npy::{Array, Element},
};

/// An axis no longer than this may be the channels of an image, as RGBA is.
const MAX_CHANNELS: u64 = 4;

/// Which axes of an array are which.
struct Axes {
    rows: usize,
    columns: usize,
    /// The axis along which the array holds several images, if it does.
    images: Option<usize>,
}

/// Refuses an array by its header alone, which is at the start of `head`.
pub(super) fn check_header(head: &[u8]) -> Parsed<()> {
    let array = Array::parse(head)?;
    Axes::of(array.shape())?.size(array.shape()).map(drop)
}

/// `wanted` is the number of one image among several.
pub(super) fn read(bytes: &[u8], wanted: Option<&str>) -> Parsed<Dump> {
    let array = Array::parse(bytes)?;
    image_of(&array, storage(&array)?, wanted)
}

/// An array of any type of number, or of booleans.
pub(super) fn read_mask(bytes: &[u8]) -> Parsed<Dump> {
    image_of(&Array::parse(bytes)?, Storage::Whole, None)
}

fn image_of(array: &Array, storage: Storage, wanted: Option<&str>) -> Parsed<Dump> {
    let shape = array.shape();
    let axes = Axes::of(shape)?;
    let size = axes.size(shape)?;
    let values = array.values()?;
    let stride = |axis: usize| array.strides()[axis] as usize;
    let image_at = |start: usize| {
        Dump::from_fn(size, storage, |x, y| values[start + y * stride(axes.rows) + x * stride(axes.columns)])
    };

    let Some(axis) = axes.images else { return image_at(0) };
    let count = shape[axis] as usize;
    let number = match wanted {
        None => 0,
        Some(wanted) => wanted.parse().ok().filter(|&number| number < count).ok_or_else(|| {
            format!("it has no channel {wanted}; choose one of 0 to {} with --depth-channel", count - 1)
        })?,
    };
    let dump = image_at(number * stride(axis))?;
    // A last axis holds channels, of which the first is the depth. A first axis may as well hold frames.
    if wanted.is_none() && axis < axes.rows {
        for other in 1..count {
            let other = image_at(other * stride(axis))?;
            if dump.values.iter().zip(other.values).any(|(own, other)| own.to_bits() != other.to_bits()) {
                return Err(format!(
                    "its shape is {shape:?}, which is {count} different images; save one, or choose one of 0 to {} \
                     with --depth-channel",
                    count - 1
                ));
            }
        }
    }
    Ok(Dump { channel: Some(number.to_string()), ..dump })
}

impl Axes {
    fn of(shape: &[u64]) -> Parsed<Self> {
        // A batch of one is no axis of the image.
        let first = usize::from(matches!(shape, [1, _, _, _]));
        let if_several = |axis: usize| (shape[axis] > 1).then_some(axis);
        let channels_last = || Self { rows: first, columns: first + 1, images: if_several(first + 2) };
        match shape[first..] {
            [_, _] => Ok(Self { rows: 0, columns: 1, images: None }),
            [_, _, 1] => Ok(channels_last()),
            [1..=MAX_CHANNELS, _, _] => Ok(Self { rows: first + 1, columns: first + 2, images: if_several(first) }),
            [_, _, 2..=MAX_CHANNELS] => Ok(channels_last()),
            _ => Err(format!("its shape is {shape:?}, but a depth image is (height, width), or that with a channel")),
        }
    }

    fn size(&self, shape: &[u64]) -> Parsed<[u32; 2]> {
        checked_size(shape[self.columns], shape[self.rows])
    }
}

fn storage(array: &Array) -> Parsed<Storage> {
    match array.element() {
        Element::Float { bytes: 2 } => Ok(Storage::Half),
        Element::Float { bytes: 4 | 8 } => Ok(Storage::Float),
        Element::Unsigned { bytes: 1 } | Element::Signed { bytes: 1 } => Err(EIGHT_BITS.into()),
        Element::Unsigned { .. } | Element::Signed { .. } => Ok(Storage::Whole),
        _ => Err(format!("its values are {}, but a depth is a float or a whole number", array.element_name())),
    }
}
