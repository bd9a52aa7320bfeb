//! Draws the scene, and the scene from above, for the panels to show.

use std::time::Duration;

use super::{
    application::App,
    pace::{Activity, Plan, REST},
};
use crate::render::{Detail, Effort, Frame, Live};

/// Outlines are this much thinner in the small view from above.
const OVERVIEW_SCALE: f64 = 0.5;

impl App {
    pub(super) fn draw_scene(&mut self) {
        let (time, has_input) = self.ctx.input(|input| (input.time, !input.events.is_empty()));
        let Self { renderer, stage, painter, state, .. } = self;
        let Some(frame) = state.frame(time) else { return };
        let has_moved = stage.has_moved(&frame, &renderer.settings);
        let now = Activity { time, has_moved, has_input, is_dragging: state.is_dragging() };

        let (plan, drawn) = stage.draw(renderer, &frame, now);
        if let Plan::Draft { .. } = plan {
            painter.show_enlarged(&renderer.gpu, &mut stage.picture, &stage.draft, drawn.changed);
        } else {
            painter.show(&renderer.gpu, &mut stage.picture, &stage.full, drawn.changed);
            self.compare.request(&renderer.gpu, &stage.full, state, drawn.is_new_scene);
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

        if renderer.shaders.uses(Live::Time) {
            self.ctx.request_repaint();
        } else if !stage.is_finished() {
            let is_refining = matches!(plan, Plan::Full(Effort { samples: 1.., .. }));
            self.ctx.request_repaint_after(if is_refining {
                Duration::ZERO
            } else {
                Duration::from_secs_f64(REST / 2.0)
            });
        }
        self.end_trial();
    }
}
