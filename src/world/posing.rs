//! Puts a world's objects into a pose, and back to rest.

use std::sync::Arc;

use glam::DAffine3;

use super::{
    animation::{Pose, PosedObject},
    document::World,
};
use crate::pick::Object;

impl World {
    /// If a model cannot take the pose, nothing changes.
    pub fn set_pose(&mut self, pose: Option<Pose>) -> Result<(), String> {
        if pose == self.animations.pose {
            return Ok(());
        }
        self.explode(0.0);
        let posed = self.posed_objects(pose)?;
        let mut objects = Vec::with_capacity(posed.len());
        for PosedObject { index, mesh, world_from_object } in &posed {
            let object = Object::new(mesh.shape.clone(), *world_from_object);
            objects
                .push(object.map_err(|error| format!("{:?} cannot take this pose: {error}", self.items[*index].name))?);
        }
        let rests = posed.iter().map(|object| (object.index, self.rest_place(object.index)));
        self.animations.rests = rests.filter(|_| pose.is_some()).collect();
        self.animations.pose = pose;

        let model_of = |world: &Self, index: usize| world.items[index].model.expect("it shows a part of a model");
        for (PosedObject { index, mesh, world_from_object }, object) in posed.iter().zip(objects) {
            let is_deformed = !Arc::ptr_eq(&mesh.appearance, &self.models[model_of(self, *index)].appearance);
            if is_deformed || *world_from_object != self.object(*index).world_from_object() {
                self.edit_objects(&[*index]).replace(*index, object);
            }
        }
        for PosedObject { index, mesh, .. } in posed {
            let model = model_of(self, index);
            self.models[model] = mesh;
        }
        Ok(())
    }

    /// Ends any pose or exploded view.
    pub fn rest(&mut self) {
        self.explode(0.0);
        self.set_pose(None).expect("each object has stood at rest before");
    }

    /// Where an object stands when there is neither.
    pub(super) fn rest_place(&self, index: usize) -> DAffine3 {
        self.animations.rests.get(&index).copied().unwrap_or_else(|| self.assembled_place(index))
    }

    fn posed_objects(&self, pose: Option<Pose>) -> Result<Vec<PosedObject>, String> {
        let mut objects = Vec::new();
        for animated in &self.animations.models {
            let posed = animated.own_pose(pose).map(|(animation, seconds)| animated.model.posed(animation, seconds));
            let posed = posed.transpose().map_err(|error| error.to_string())?;
            let resting = animated.model.parts();
            for &(index, part) in &animated.objects {
                let entry = self.items[index].source.expect("a file gave it").entry;
                let posed = posed.as_ref().map_or(&resting[part], |parts| &parts[part]);
                let world_from_entry = self.entries[entry].world_from_entry;
                objects.push(PosedObject::new(index, world_from_entry, self.rest_place(index), &resting[part], posed));
            }
        }
        Ok(objects)
    }
}
