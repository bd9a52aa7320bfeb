//! The scene in the viewport, as a draft or in full.

use std::time::{Duration, Instant};

use super::{
    pace::{Activity, Pace, Plan, REST},
    painter::{Painter, Picture},
};
use crate::{
    pick::View,
    render::{Canvas, Detail, Drawn, Effort, Frame, Latest, Live, Look, Renderer, Settings, Shaders},
};

pub(super) struct Stage {
    /// It shows the draft or the full frame, whichever was drawn last.
    pub picture: Picture,
    pub full: Canvas,
    pub draft: Canvas,
    pub pace: Pace,
    pose: Latest<Pose>,
    /// It takes the place of the renderer's.
    look: Option<Look>,
    last_plan: Plan,
}

/// What the user can change, by dragging or by saving a shader.
#[derive(PartialEq)]
struct Pose {
    view: View,
    world: u64,
    settings: Settings,
    shaders: Shaders,
}

impl Stage {
    pub fn new(renderer: &Renderer, picture: Picture, look: Option<Look>) -> Self {
        let gpu = &renderer.gpu;
        Self {
            picture,
            full: Canvas::new(gpu),
            draft: Canvas::new(gpu),
            pace: Pace::default(),
            pose: Latest::default(),
            look,
            last_plan: Plan::Full(Effort::NONE),
        }
    }

    /// Whether further frames would change nothing.
    pub fn is_finished(&self) -> bool {
        let has_best_outlines = self.full.has_finished_outlines() || !self.pace.affords_redraws();
        !self.pace.shows_draft() && self.full.has_all_samples() && has_best_outlines
    }

    /// How soon it wants another frame, if it does.
    pub fn next_frame_in(&self, renderer: &Renderer, is_time_running: bool) -> Option<Duration> {
        let is_animated = is_time_running && self.look(renderer).shaders.uses(Live::Time);
        if !is_animated && self.is_finished() {
            return None;
        }
        let is_refining = matches!(self.last_plan, Plan::Full(Effort { samples: 1.., .. }));
        Some(if is_animated || is_refining { Duration::ZERO } else { Duration::from_secs_f64(REST / 2.0) })
    }

    fn look<'a>(&'a self, renderer: &'a Renderer) -> &'a Look {
        self.look.as_ref().unwrap_or(&renderer.look)
    }

    /// Waits for the GPU if the scene was drawn, which is how its cost is known. It finds `has_moved` out itself.
    pub fn draw(&mut self, renderer: &mut Renderer, painter: &mut Painter, frame: &Frame, now: Activity) -> Drawn {
        let look = self.look(renderer);
        let has_moved = self.pose.update(Pose {
            view: frame.view.clone(),
            world: frame.world.revision,
            settings: look.settings.clone(),
            shaders: look.shaders.clone(),
        });
        let now = Activity { has_moved, ..now };
        let plan = self.pace.plan(now);
        let start = Instant::now();
        let drawn = match plan {
            Plan::Full(effort) => renderer.draw_with(self.look.as_mut(), &mut self.full, &Frame { effort, ..*frame }),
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
                renderer.draw_with(self.look.as_mut(), &mut self.draft, &draft)
            }
        };
        if drawn.is_new_scene || drawn.samples > 0 {
            // A failure here is the device's fault, which the window checks after each frame.
            drop(renderer.gpu.finish());
        }
        self.pace.record(now, plan, &drawn, start.elapsed().as_secs_f64());
        self.last_plan = plan;
        match plan {
            Plan::Full(_) => painter.show(&renderer.gpu, &mut self.picture, &self.full, drawn.changed),
            Plan::Draft { .. } => painter.show_enlarged(&renderer.gpu, &mut self.picture, &self.draft, drawn.changed),
        }
        drawn
    }
}
