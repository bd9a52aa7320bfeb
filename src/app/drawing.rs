//! Draws the scene, and the scene from above, for the panels to show.

use super::{application::App, pace::Activity};
use crate::render::{Detail, Frame};

/// Outlines are this much thinner in the small view from above.
const OVERVIEW_SCALE: f64 = 0.5;

impl App {
    pub(super) fn draw_scene(&mut self) {
        let (time, has_input) = self.ctx.input(|input| (input.time, !input.events.is_empty()));
        let Self { renderer, stage, painter, state, .. } = self;
        let Some(frame) = state.frame(self.clock.time) else { return };
        let now = Activity { time, has_moved: false, has_input, is_dragging: state.is_dragging() };

        let drawn = stage.draw(renderer, painter, &Frame { inspection: self.inspecting.inspection(), ..frame }, now);
        if !stage.pace.shows_draft() {
            self.compare.request(&renderer.gpu, &stage.full, state, drawn.is_new_scene);
            self.inspecting.request(&renderer.gpu, &stage.full, frame.cursor, drawn.changed.is_some());
        }
        if let Some(pinned) = &mut self.pinned {
            pinned.draw(renderer, painter, &frame, now);
        }
        if let Some(above) = &self.panels.from_above {
            let from_above = Frame {
                selection: frame.selection,
                scale: frame.scale * OVERVIEW_SCALE,
                up: frame.up,
                detail: if stage.pace.is_heavy() { Detail::Coarse } else { Detail::Full },
                ..Frame::new(frame.world, &above.camera, &above.view)
            };
            let changed = renderer.draw(&mut self.overview, &from_above).changed;
            painter.show(&renderer.gpu, &mut self.overview_picture, &self.overview, changed);
        }

        for stage in self.pinned.iter().chain([&*stage]) {
            if let Some(delay) = stage.next_frame_in(renderer, !self.clock.is_paused) {
                self.ctx.request_repaint_after(delay);
            }
        }
        self.end_trial();
    }
}
