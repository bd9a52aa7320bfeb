//! The scene in the viewport, as a draft or in full.

use std::time::Instant;

use super::{
    pace::{Activity, Pace, Plan},
    painter::Picture,
};
use crate::{
    pick::View,
    render::{Canvas, Detail, Drawn, Frame, Latest, Renderer, Settings},
};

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

    /// Whether the view, the world or its look is another than when this was last asked.
    pub fn has_moved(&mut self, frame: &Frame, settings: &Settings) -> bool {
        self.pose.update(Pose { view: frame.view.clone(), world: frame.world.revision, settings: settings.clone() })
    }

    /// Waits for the GPU if the scene was drawn, which is how its cost is known.
    pub fn draw(&mut self, renderer: &mut Renderer, frame: &Frame, now: Activity) -> (Plan, Drawn) {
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
