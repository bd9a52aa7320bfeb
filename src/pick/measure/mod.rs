//! What an engineer measures on parts: area and volume, the gap between two, and the diameter of a bore.
//!
//! Each is a method of [`Object`](super::Object), in world units. Masks and section planes take nothing away.

mod ball;
mod bulk;
mod nearest;
mod round;

#[cfg(feature = "app")]
#[cfg(test)]
mod tests;
