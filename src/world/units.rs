//! What a world's lengths mean, and how they are written.

use crate::load::Unit;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Units {
    /// What 1 stands for in the world's coordinates, if that is known.
    pub own: Option<Unit>,
    /// Lengths are shown in this, and not in their own.
    pub shown: Option<Unit>,
}

impl Units {
    /// A length, an area or a volume as it is shown. `power` is 1, 2 or 3.
    pub fn converted(self, value: f64, power: i32) -> f64 {
        match (self.own, self.shown) {
            (Some(own), Some(shown)) => value * (own.micrometres() / shown.micrometres()).powi(power),
            _ => value,
        }
    }

    /// It is empty if the unit is not known.
    pub fn symbol(self) -> &'static str {
        self.own.map_or("", |own| self.shown.unwrap_or(own).symbol())
    }
}
