//! The cameras that a world's models have of their own.

use glam::{DAffine3, DVec3};

use super::{
    camera::{Camera, Lens},
    document::World,
    entry::Viewpoint,
};
use crate::load::Opening;

/// A camera whose right lies within this sine of level is taken to stand upright.
const LEVEL: f64 = 1e-4;

impl World {
    /// The viewpoint with this name, or else with this number.
    pub fn find_viewpoint(&self, name: &str) -> Option<usize> {
        let numbered = || name.parse().ok().filter(|&number: &usize| number < self.viewpoints.len());
        self.viewpoints.iter().position(|viewpoint| viewpoint.name() == name).or_else(numbered)
    }

    /// A camera that was at a viewpoint, without its roll. One that looks straight up or down stays as it is.
    pub fn stood_upright(&self, viewpoint: usize, camera: Camera) -> Camera {
        let upright = Camera { up: self.viewpoints[viewpoint].world_from_model.matrix3.y_axis.normalize(), ..camera };
        if upright.check().is_ok() { upright } else { camera }
    }

    /// The camera at a viewpoint, in the pose that the world is in. It orbits about the depth of the scene's middle.
    pub fn camera_at(&self, viewpoint: usize) -> Result<Camera, String> {
        let Viewpoint { own, world_from_model, animated_model } = &self.viewpoints[viewpoint];
        let posed = animated_model.and_then(|place| {
            let animated = &self.animations.models[place];
            let (animation, seconds) = animated.own_pose(self.animations.pose)?;
            Some(animated.model.place_of(own, animation, seconds))
        });
        let DAffine3 { matrix3, translation: eye } = *world_from_model * posed.unwrap_or(own.model_from_camera);
        let [right, own_up, back] = [0, 1, 2].map(|axis| matrix3.col(axis).normalize());

        let bounds = self.scene.loose_bounds();
        let distance = (eye - bounds.centre()).dot(back).max(bounds.half().length() / 10.0);
        let model_up = world_from_model.matrix3.y_axis.normalize();
        let is_upright = right.dot(model_up).abs() < LEVEL && own_up.dot(model_up) > LEVEL;
        let camera = Camera {
            eye,
            target: eye - back * if distance.is_normal() { distance } else { 1.0 },
            up: if is_upright { model_up } else { own_up },
            lens: match own.opening {
                Opening::Radians(fov) => Lens::Fov(fov.to_degrees()),
                Opening::Height(height) => Lens::Ortho(height * world_from_model.transform_vector3(DVec3::Y).length()),
            },
        };
        camera.check().map(|()| camera)
    }
}
