//! The output: a copy of the picture, with the hovered object's outline. It is all that a move of the mouse redraws.

use super::{
    outline::{Mark, Outline},
    picture::PicturePass,
};
use crate::render::{Latest, recorder::Recorder, targets::Targets};

/// All that the pass depends on.
#[derive(PartialEq)]
struct Key {
    /// The version of the picture pass.
    picture: u64,
    hovered: Option<usize>,
}

#[derive(Default)]
pub(in crate::render) struct HoverPass {
    drawn: Latest<Key>,
    outline: Outline,
}

impl HoverPass {
    /// Returns whether it drew.
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        targets: &Targets,
        picture: &PicturePass,
    ) -> bool {
        let frame = recorder.frame;
        // A selected object keeps the selection's colour, so that a click shows at once.
        let is_selected = |index: &usize| frame.selection.is_some_and(|selection| selection.indices().contains(index));
        let hovered = frame.hovered.filter(|index| !is_selected(index));
        let is_stale = self.drawn.update(Key { picture: picture.version(), hovered });
        if is_stale {
            let from = targets.picture.texture();
            let to = targets.output.texture();
            recorder.encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
            self.outline.draw(recorder, targets, Mark::Hovered, hovered.into_iter());
        }
        is_stale
    }
}
