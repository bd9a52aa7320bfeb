//! The classes of pixel, and their counts.

use std::ops::{AddAssign, Index};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    /// The picture has the surface that the pixel's centre ray hits, or both have nothing.
    Agree,
    /// It has something else that rounding could have put there.
    Edge,
    /// It has another object that lies at the same distance.
    Tie,
    /// It has what no right renderer could have drawn.
    Mismatch,
    /// A mask leaves it out. It is in no count.
    Masked,
}

impl Class {
    /// Those of the pixels that are judged.
    pub const ALL: [Self; 4] = [Self::Agree, Self::Edge, Self::Tie, Self::Mismatch];

    pub fn name(self) -> &'static str {
        match self {
            Self::Agree => "agree",
            Self::Edge => "edge",
            Self::Tie => "tie",
            Self::Mismatch => "mismatch",
            Self::Masked => "masked",
        }
    }
}

/// How many pixels there are of each class.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counts([usize; Class::ALL.len()]);

impl Counts {
    pub fn of(classes: impl IntoIterator<Item = Class>) -> Self {
        let mut counts = Self::default();
        classes.into_iter().filter(|&class| class != Class::Masked).for_each(|class| counts.0[class as usize] += 1);
        counts
    }

    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }
}

impl Index<Class> for Counts {
    type Output = usize;

    fn index(&self, class: Class) -> &usize {
        &self.0[class as usize]
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }
}
