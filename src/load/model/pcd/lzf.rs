//! LZF, with which PCD packs its data. The one crate for it is no longer kept.

/// A control byte below this starts a run of bytes as they are. Any other refers back to earlier ones.
const FIRST_REFERENCE: u8 = 32;
/// The top three bits of a reference give its length. If all are set, the next byte adds to it.
const LONG_REFERENCE: usize = 7;
const LEAST_REFERENCE: usize = 2;

/// It is `None` unless `packed` unpacks to just `length` bytes.
pub(super) fn unpack(mut packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some(&control) = packed.split_off_first() {
        if control < FIRST_REFERENCE {
            bytes.extend(packed.split_off(..usize::from(control) + 1)?);
        } else {
            let mut count = usize::from(control / FIRST_REFERENCE);
            if count == LONG_REFERENCE {
                count += usize::from(*packed.split_off_first()?);
            }
            let back = u16::from_be_bytes([control % FIRST_REFERENCE, *packed.split_off_first()?]);
            let start = bytes.len().checked_sub(usize::from(back) + 1)?;
            // The bytes that it refers to may be ones that it adds.
            for place in start..start + count + LEAST_REFERENCE {
                bytes.push(bytes[place]);
            }
        }
        if bytes.len() > length {
            return None;
        }
    }
    (bytes.len() == length).then_some(bytes)
}
