//! Draws the scene, and the scene from above, for the panels to show.

use std::time::{Duration, Instant};

use super::{
    application::App,
    pace::{Activity, Pace, Plan, REST},
    painter::Picture,
};
use crate::{
    pick::View,
    render::{Canvas, Detail, Drawn, Effort, Frame, Latest, Live, Renderer, Settings},
};

/// Outlines are this much thinner in the small view from above.
const OVERVIEW_SCALE: f64 = 0.5;

/// The scene in the viewport.
pub(super) struct Stage {
    /// It shows the draft or the full frame, whichever was drawn last.
    pub picture: Picture,
    pub full: Canvas,
    pub draft: Canvas,
    pub pace: Pace,
    pose: Latest<Pose>,
}

/// What the user can change by dragging.
#[derive(PartialEq)]
struct Pose {
    view: View,
    world: u64,
    settings: Settings,
}

impl Stage {
    pub fn new(renderer: &Renderer, picture: Picture) -> Self {
        let gpu = &renderer.gpu;
        Self {
            picture,
            full: Canvas::new(gpu),
            draft: Canvas::new(gpu),
            pace: Pace::default(),
            pose: Latest::default(),
        }
    }

    /// Whether further frames would change nothing.
    pub fn is_finished(&self) -> bool {
        let has_best_outlines = self.full.has_finished_outlines() || !self.pace.affords_redraws();
        !self.pace.shows_draft() && self.full.has_all_samples() && has_best_outlines
    }

    /// Waits for the GPU if the scene was drawn, which is how its cost is known.
    fn draw(&mut self, renderer: &mut Renderer, frame: &Frame, now: Activity) -> (Plan, Drawn) {
        let plan = self.pace.plan(now);
        let start = Instant::now();
        let drawn = match plan {
            Plan::Full(effort) => renderer.draw(&mut self.full, &Frame { effort, ..*frame }),
            Plan::Draft { shrink } => {
                let view = frame.view.shrunk(shrink);
                let shrink = f64::from(shrink);
                let draft = Frame {
                    view: &view,
                    cursor: frame.cursor.map(|cursor| cursor / shrink),
                    scale: frame.scale / shrink,
                    detail: Detail::Coarse,
                    ..*frame
                };
                renderer.draw(&mut self.draft, &draft)
            }
        };
        if drawn.is_new_scene || drawn.samples > 0 {
            // A failure here is the device's fault, which the window checks after each frame.
            drop(renderer.gpu.finish());
        }
        self.pace.record(now, plan, &drawn, start.elapsed().as_secs_f64());
        (plan, drawn)
    }
}

impl App {
    pub(super) fn draw_scene(&mut self) {
        let (time, has_input) = self.ctx.input(|input| (input.time, !input.events.is_empty()));
        let Self { renderer, stage, painter, state, .. } = self;
        let Some(frame) = state.frame(time) else { return };
        let pose = Pose { view: frame.view.clone(), world: state.world.revision, settings: renderer.settings.clone() };
        let has_moved = stage.pose.update(pose);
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
