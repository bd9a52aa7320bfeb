//! How large input may be. Each limit is checked against what a file claims, before memory is taken for it.

use crate::load::error::Parsed;

#[derive(Clone, Copy)]
pub(crate) struct Limit {
    most: u64,
    /// What is counted, in the plural.
    what: &'static str,
}

impl Limit {
    /// In all the meshes of one file, each counted once. Their corners can then be numbered in 32 bits.
    pub const TRIANGLES: Self = Self { most: 200_000_000, what: "triangles" };
    /// In one file. So many take 8 GB.
    pub const MARKS: Self = Self { most: 200_000_000, what: "points and segments" };
    /// In a model or a whole scene. So many take several gigabytes.
    pub const OBJECTS: Self = Self { most: 20_000_000, what: "objects" };
    /// In all the animations of one file. Each takes 8 bytes.
    pub const NUMBERS_OF_KEYS: Self = Self { most: 32_000_000, what: "numbers in keys" };
    /// The vertices that animations deform in one file, each counted once more for each of its morph targets.
    pub const DEFORMED_VERTICES: Self = Self { most: 64_000_000, what: "vertices of skins and morph targets" };
    /// In a depth dump. It is a square of the largest side that GPUs commonly draw.
    pub const PIXELS: Self = Self { most: 16_384 * 16_384, what: "pixels" };
    /// Only clipping ears copes with such a face, and so many corners take it a few seconds at worst.
    pub const CORNERS_OF_CROSSED_FACE: Self = Self { most: 20_000, what: "corners in a face that crosses itself" };

    pub const fn most(self) -> u64 {
        self.most
    }

    pub fn check(self, count: u64) -> Parsed<()> {
        if count > self.most {
            return Err(format!("{count} {} are over the limit of {}", self.what, self.most));
        }
        Ok(())
    }
}
