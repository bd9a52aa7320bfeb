//! The keys of a file's animations.

use std::{collections::HashMap, sync::Arc};

use super::{
    data::Data,
    schema::{self, item},
};
use crate::load::{
    error::Parsed,
    model::animation::{
        Animation, Channel, Property,
        keys::{Interpolation, Keys},
    },
    source::Limit,
};

/// The numbers of each accessor are read once, since many channels share their times.
struct Numbers<'a, 'd> {
    data: &'a Data<'d>,
    known: HashMap<usize, Arc<[f64]>>,
    count: u64,
}

pub(super) fn read(animations: &[schema::Animation], data: &Data) -> Parsed<Vec<Animation>> {
    let mut numbers = Numbers { data, known: HashMap::new(), count: 0 };
    let read_one =
        |(index, animation)| numbers.animation(animation).map_err(|cause| format!("animation {index}: {cause}"));
    animations.iter().enumerate().map(read_one).collect()
}

/// The node that a channel moves, and how. There is none if it changes something else, such as a material.
pub(super) fn target_of(channel: &schema::Channel) -> Option<(usize, Property)> {
    let property = match channel.target.path.as_str() {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::Weights,
        _ => return None,
    };
    Some((channel.target.node?, property))
}

impl Numbers<'_, '_> {
    fn animation(&mut self, animation: &schema::Animation) -> Parsed<Animation> {
        let mut seconds: f64 = 0.0;
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
            let times = self.of(sampler.input)?;
            let Some(&last_time) = times.last() else { continue };
            seconds = seconds.max(last_time);
            if let Some((node, property)) = target_of(channel) {
                item(&self.data.document.nodes, node, "node")?;
                channels.push(Channel { node, property, keys: self.keys(sampler, times, property)? });
            }
        }
        Ok(Animation { name: animation.name.clone(), seconds, channels })
    }

    fn keys(&mut self, sampler: &schema::AnimationSampler, times: Arc<[f64]>, property: Property) -> Parsed<Keys> {
        let interpolation = match sampler.interpolation.as_deref().unwrap_or("LINEAR") {
            "STEP" => Interpolation::Step,
            "LINEAR" => Interpolation::Linear,
            "CUBICSPLINE" => Interpolation::Cubic,
            other => return Err(format!("{other:?} is not an interpolation")),
        };
        if !times.is_sorted() {
            return Err(format!("the times of accessor {} are out of order", sampler.input));
        }
        let numbers = self.of(sampler.output)?;
        let values = times.len() * interpolation.values_per_key();
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => numbers.len() / values,
        };
        if width == 0 || numbers.len() != values * width {
            return Err(format!(
                "accessor {} has too few or too many values for its {} keys",
                sampler.output,
                times.len()
            ));
        }
        Ok(Keys { times, numbers, width, interpolation })
    }

    fn of(&mut self, accessor: usize) -> Parsed<Arc<[f64]>> {
        if !self.known.contains_key(&accessor) {
            let table = self.data.table(accessor, 0)?;
            self.count += table.len as u64 * table.width as u64;
            Limit::NUMBERS_OF_KEYS.check(self.count)?;
            let numbers: Arc<[f64]> =
                (0..table.len).flat_map(|row| table.row::<4>(row).into_iter().take(table.width)).collect();
            if !numbers.iter().all(|number| number.is_finite()) {
                return Err(format!("accessor {accessor} has a NaN or an infinity"));
            }
            self.known.insert(accessor, numbers);
        }
        Ok(self.known[&accessor].clone())
    }
}
