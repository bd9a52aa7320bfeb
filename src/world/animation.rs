//! The animations of a world's models, and the pose that it is in.
//!
//! A pose is no edit: a world is saved, and its objects are moved, as they stand at rest.

use std::{collections::HashMap, sync::Arc};

use glam::DAffine3;

use crate::load::{Model, ModelMesh, Part};

/// The animations of one name in all the models, which play together.
#[derive(Clone)]
pub(crate) struct Clip {
    pub name: String,
    pub seconds: f64,
    /// How many animations of this name come before it in a model.
    repeat: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    /// A place in [`Animations::clips`].
    pub clip: usize,
    pub seconds: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Animations {
    pub clips: Vec<Clip>,
    /// With none, each model is in its file's default pose.
    pub(super) pose: Option<Pose>,
    pub(super) models: Vec<Arc<AnimatedModel>>,
    /// Where each object of those models stands at rest, while there is a pose.
    pub(super) rests: HashMap<usize, DAffine3>,
}

#[derive(Clone)]
pub(super) struct AnimatedModel {
    pub model: Model,
    /// The clip of each of its animations.
    pub clips: Vec<usize>,
    /// The index of each object that shows one of its parts, and the number of that part.
    pub objects: Vec<(usize, usize)>,
}

impl AnimatedModel {
    /// The number of its own animation that a pose plays, if it has one, and the time.
    pub fn own_pose(&self, pose: Option<Pose>) -> Option<(usize, f64)> {
        let Pose { clip, seconds } = pose?;
        Some((self.clips.iter().position(|&own| own == clip)?, seconds))
    }
}

impl Animations {
    pub(super) fn place_of(&self, model: &Model) -> Option<usize> {
        self.models.iter().rposition(|known| std::ptr::eq(known.model.animations(), model.animations()))
    }

    pub fn pose(&self) -> Option<Pose> {
        self.pose
    }

    /// The clip with this name, or else with this number.
    pub fn find(&self, name: &str) -> Option<usize> {
        let numbered = || name.parse().ok().filter(|&number: &usize| number < self.clips.len());
        self.clips.iter().position(|clip| clip.name == name).or_else(numbered)
    }

    /// Takes note that an object shows a part of a model, if that has animations.
    pub(super) fn add(&mut self, model: &Model, object: usize, part: usize) {
        if model.animations().is_empty() {
            return;
        }
        let place = self.place_of(model).unwrap_or_else(|| {
            let clips = self.add_clips(model);
            self.models.push(Arc::new(AnimatedModel { model: model.clone(), clips, objects: Vec::new() }));
            self.models.len() - 1
        });
        Arc::make_mut(&mut self.models[place]).objects.push((object, part));
    }

    fn add_clips(&mut self, model: &Model) -> Vec<usize> {
        let mut places: HashMap<(String, usize), usize> =
            self.clips.iter().enumerate().map(|(place, clip)| ((clip.name.clone(), clip.repeat), place)).collect();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut own_places = Vec::new();
        for animation in model.animations() {
            let repeat = *counts.entry(animation.name()).and_modify(|count| *count += 1).or_default();
            let place = *places.entry((animation.name().into(), repeat)).or_insert_with(|| {
                self.clips.push(Clip { name: animation.name().into(), seconds: 0.0, repeat });
                self.clips.len() - 1
            });
            self.clips[place].seconds = self.clips[place].seconds.max(animation.seconds());
            own_places.push(place);
        }
        own_places
    }
}

/// What a pose makes of one object.
pub(super) struct PosedObject {
    pub index: usize,
    pub mesh: ModelMesh,
    pub world_from_object: DAffine3,
}

impl PosedObject {
    /// `rest` is where the object stands when its part is `resting`.
    pub fn new(index: usize, world_from_entry: DAffine3, rest: DAffine3, resting: &Part, posed: &Part) -> Self {
        let world_from_object = if posed.model_from_part == resting.model_from_part {
            rest
        } else if rest == world_from_entry * resting.model_from_part {
            world_from_entry * posed.model_from_part
        } else {
            // The user has moved it, and its motion goes with it.
            rest * resting.model_from_part.inverse() * posed.model_from_part
        };
        Self { index, mesh: posed.mesh.clone(), world_from_object }
    }
}
