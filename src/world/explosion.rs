//! The exploded view, in which each object stands further out from the middle of all. Like a pose, it is no edit.

use glam::DAffine3;
use rayon::prelude::*;

use super::document::{Explosion, World};
use crate::pick::{Bounds, Object};

impl World {
    pub fn explosion(&self) -> f64 {
        self.explosion.amount
    }

    /// It ends any pose.
    pub fn explode(&mut self, amount: f64) {
        if amount == self.explosion.amount {
            return;
        }
        if self.explosion.amount == 0.0 {
            self.rest();
        }
        let assembled: Vec<Object> = (0..self.items.len()).into_par_iter().map(|index| self.assembled(index)).collect();
        let middle = assembled.iter().map(Object::loose_bounds).fold(Bounds::EMPTY, Bounds::union).centre();
        let places = assembled.iter().map(Object::world_from_object).filter(|_| amount != 0.0).collect();
        self.explosion = Explosion { amount, assembled: places };

        let moved_out = |object: Object| {
            let shift = DAffine3::from_translation((object.loose_bounds().centre() - middle) * amount);
            // One that is endless, or at the limit of the world's size, stays where it is.
            let moved = (!object.is_endless()).then(|| shift * object.world_from_object());
            moved.and_then(|place| Object::new(object.shape().into_owned(), place).ok()).unwrap_or(object)
        };
        let changes: Vec<_> = (assembled.into_par_iter().enumerate())
            .map(|(index, object)| (index, Some(moved_out(object)), self.scene.is_hidden(index)))
            .collect();
        self.edit_objects(&Vec::from_iter(0..changes.len())).change_all(changes.into_iter());
    }

    /// Where an object stands when the view is not exploded.
    pub(super) fn assembled_place(&self, index: usize) -> DAffine3 {
        let own = self.object(index);
        self.explosion
            .assembled
            .get(index)
            .copied()
            .filter(|_| !own.is_endless())
            .unwrap_or_else(|| own.world_from_object())
    }

    pub(super) fn assembled(&self, index: usize) -> Object {
        let shape = self.object(index).shape().into_owned();
        Object::new(shape, self.assembled_place(index)).expect("it has stood there before")
    }
}
