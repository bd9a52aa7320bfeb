//! Draws the scene, and the scene from above, for the panels to show.

use super::application::App;
use crate::render::{Frame, Live};

/// Outlines are this much thinner in the small view from above.
const OVERVIEW_SCALE: f64 = 0.5;

impl App {
    pub(super) fn draw_scene(&mut self, time: f64) {
        let Some(frame) = self.state.frame(time) else { return };
        let is_new_scene = self.renderer.draw(&mut self.scene.canvas, &frame);
        self.compare.request(&self.renderer.gpu, &self.scene.canvas, &self.state, is_new_scene);
        if let Some(above) = &self.panels.from_above {
            let from_above = Frame {
                selection: frame.selection,
                scale: frame.scale * OVERVIEW_SCALE,
                up: frame.up,
                ..Frame::new(frame.world, &above.camera, &above.view)
            };
            self.renderer.draw(&mut self.overview.canvas, &from_above);
        }
        self.painter.follow(&self.renderer.gpu, &self.scene);
        self.painter.follow(&self.renderer.gpu, &self.overview);
        if self.renderer.shaders.uses(Live::Time) {
            self.ctx.request_repaint();
        }
        self.end_trial();
    }
}
