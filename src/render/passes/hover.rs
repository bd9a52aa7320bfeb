//! The output: a copy of the picture, with the hovered object's outline. It is all that a move of the mouse redraws.

use super::{
    inputs::StepInputs,
    outline::{Mark, Outline},
    picture::PicturePass,
};
use crate::render::{Area, Latest, recorder::Recorder, shaders::Step, targets::Targets};

/// All that the pass depends on. It also draws again when there is time for a smoother outline.
#[derive(PartialEq)]
struct Key {
    /// The version of the picture pass.
    picture: u64,
    hovered: Option<usize>,
    /// They count only while something is hovered.
    inputs: Option<StepInputs>,
}

#[derive(Default)]
pub(in crate::render) struct HoverPass {
    drawn: Latest<Key>,
    outline: Option<Outline>,
}

impl HoverPass {
    pub fn is_finished(&self) -> bool {
        self.outline.is_none_or(|outline| outline.is_finished)
    }

    /// Returns the part of the output that has changed.
    pub fn update(&mut self, recorder: &mut Recorder, targets: &Targets, picture: &PicturePass) -> Option<Area> {
        let frame = recorder.frame;
        let hovered = Mark::Hovered.objects(frame).next();
        let inputs = hovered.map(|_| StepInputs::of(Step::Outline, recorder));
        let is_new_picture = self.drawn.get().is_none_or(|key| key.picture != picture.version());
        let can_improve = !self.is_finished() && frame.effort.redraws;
        if !self.drawn.update(Key { picture: picture.version(), hovered, inputs }) && !can_improve {
            return None;
        }
        let from = targets.picture.texture();
        let to = targets.output.texture();
        recorder.encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        let before = self.outline;
        self.outline = Outline::draw(recorder, targets, Mark::Hovered, &targets.output);
        if is_new_picture {
            return Some(Area::whole(targets.size));
        }
        before.into_iter().chain(self.outline).map(|outline| outline.area).reduce(Area::union)
    }
}
