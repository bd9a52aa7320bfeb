//! How much each frame draws, so that the window keeps up with the hand on any GPU.
//!
//! While a heavy scene moves, it is drawn as a small, coarse draft. At rest it is drawn in full and then refined. Picks
//! know nothing of this. All times are in seconds.

use crate::render::{Drawn, Effort};

/// A draft is 2, 3 or 4 times smaller than the viewport, once a full frame takes this long.
const DRAFT_LIMITS: [f64; 3] = [0.033, 0.066, 0.2];
/// With frames slower than this, a single change is drafted first, and a drag that pauses stays a draft.
const HEAVY: f64 = 0.25;
/// With frames slower than this, samples do not draw the objects again, since each would hold up the window too long.
const TOO_SLOW_TO_REDRAW: f64 = 0.4;
/// A frame that is this many times slower than the one before may have paid for uploads or for compiling. Unless it is
/// slower than this, so many samples draw the objects all the same, to learn what that really costs.
const SUSPICIOUS_GROWTH: f64 = 2.0;
const TOO_SLOW_TO_DOUBT: f64 = 3.0;
const DOUBTING_SAMPLES: u32 = 2;
/// The scene and the hand are at rest after this long.
pub(super) const REST: f64 = 0.15;
/// How long a frame may spend on its scene and its samples: while the hand moves, and at rest.
const BUSY_BUDGET: f64 = 0.008;
const RESTING_BUDGET: f64 = 0.03;

/// What a frame is to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plan {
    Draft { shrink: u32 },
    Full(Effort),
}

/// What has happened since the frame before.
#[derive(Clone, Copy)]
pub(super) struct Activity {
    pub time: f64,
    /// Whether the view, the world or its look has changed.
    pub has_moved: bool,
    pub has_input: bool,
    pub is_dragging: bool,
}

#[derive(Default)]
pub(super) struct Pace {
    /// What the last full frame took, and the last sample.
    frame_cost: f64,
    sample_cost: Option<f64>,
    /// How many more samples may show that `frame_cost` is too high.
    doubts: u32,
    /// When the scene, and the hand, will have been at rest for long enough.
    scene_rests_at: f64,
    hand_rests_at: f64,
    shows_draft: bool,
}

impl Pace {
    pub fn shows_draft(&self) -> bool {
        self.shows_draft
    }

    pub fn is_heavy(&self) -> bool {
        self.frame_cost > HEAVY
    }

    /// Whether objects may be drawn several times over, once all is at rest.
    pub fn affords_redraws(&self) -> bool {
        self.frame_cost < if self.doubts > 0 { TOO_SLOW_TO_DOUBT } else { TOO_SLOW_TO_REDRAW }
    }

    pub fn plan(&self, now: Activity) -> Plan {
        let is_in_motion = now.time < self.scene_rests_at;
        let wants_draft = match now.has_moved {
            true => is_in_motion || now.is_dragging || self.is_heavy(),
            false => self.shows_draft && (is_in_motion || (now.is_dragging && self.is_heavy())),
        };
        let shrink = 1 + DRAFT_LIMITS.iter().filter(|&&limit| self.frame_cost > limit).count() as u32;
        if wants_draft && shrink > 1 { Plan::Draft { shrink } } else { Plan::Full(self.effort(now)) }
    }

    fn effort(&self, now: Activity) -> Effort {
        let draws_scene = now.has_moved || self.shows_draft;
        let is_at_rest = !draws_scene && !now.has_input && now.time >= self.hand_rests_at.max(self.scene_rests_at);
        if !is_at_rest && self.frame_cost > BUSY_BUDGET {
            return Effort::NONE;
        }
        let redraws = self.affords_redraws();
        let least_cost = if redraws { self.frame_cost } else { 0.0 };
        let budget = if is_at_rest {
            RESTING_BUDGET
        } else if draws_scene {
            BUSY_BUDGET - self.frame_cost
        } else {
            BUSY_BUDGET
        };
        let within_budget = self.sample_cost.map_or(0, |cost| (budget / cost.max(least_cost)) as u32);
        let samples = within_budget.max(u32::from(is_at_rest));
        Effort { samples, redraws: redraws && samples > 0 }
    }

    /// Takes note that following `plan` has done what `drawn` says, and took `cost`.
    pub fn record(&mut self, now: Activity, plan: Plan, drawn: &Drawn, cost: f64) {
        // Rest is counted from the frame's end, or a slow frame would be all the rest that it needs.
        let rests_at = now.time + cost + REST;
        if now.has_moved {
            self.scene_rests_at = rests_at;
        }
        if now.has_input {
            self.hand_rests_at = rests_at;
        }
        self.shows_draft = matches!(plan, Plan::Draft { .. });
        let Plan::Full(effort) = plan else { return };
        let cost_of_each = cost / f64::from(drawn.samples + u32::from(drawn.is_new_scene));
        if drawn.samples > 0 {
            self.sample_cost = Some(cost_of_each);
        }
        if drawn.is_new_scene {
            self.doubts = if cost_of_each > SUSPICIOUS_GROWTH * self.frame_cost { DOUBTING_SAMPLES } else { 0 };
            self.frame_cost = cost_of_each;
        } else if drawn.samples > 0 && effort.redraws {
            self.doubts = self.doubts.saturating_sub(drawn.samples);
            self.frame_cost = self.frame_cost.min(cost_of_each);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STILL: Activity = Activity { time: 0.0, has_moved: false, has_input: false, is_dragging: false };
    const MOVED: Activity = Activity { has_moved: true, has_input: true, ..STILL };
    const DRAGGED: Activity = Activity { is_dragging: true, ..MOVED };

    /// A device on which the scene, and each sample, takes `cost`.
    struct Device {
        pace: Pace,
        time: f64,
        cost: f64,
    }

    impl Device {
        fn at_rest(cost: f64) -> Self {
            let mut device = Self { pace: Pace::default(), time: 0.0, cost };
            device.frame(0.0, MOVED);
            device.frame(1.0, STILL);
            device
        }

        fn frame(&mut self, pause: f64, activity: Activity) -> Plan {
            let now = Activity { time: self.time + pause, ..activity };
            let plan = self.pace.plan(now);
            let is_new_scene = now.has_moved || self.pace.shows_draft();
            let samples = if let Plan::Full(effort) = plan { effort.samples } else { 0 };
            let cost = self.cost * f64::from(samples + u32::from(is_new_scene));
            self.pace.record(now, plan, &Drawn { is_new_scene, samples, changed: None }, cost);
            self.time = now.time + cost;
            plan
        }
    }

    #[test]
    fn a_quick_device_refines_even_while_it_moves() {
        assert_eq!(Device::at_rest(0.0015).frame(0.01, DRAGGED), Plan::Full(Effort { samples: 4, redraws: true }));
    }

    #[test]
    fn a_slow_device_drafts_a_drag_and_refines_only_once_the_hand_rests() {
        let device = &mut Device::at_rest(0.05);
        assert_eq!(device.frame(1.0, MOVED), Plan::Full(Effort::NONE), "a single change needs no draft");
        assert_eq!(device.frame(0.01, MOVED), Plan::Draft { shrink: 2 });
        assert_eq!(device.frame(0.1, STILL), Plan::Draft { shrink: 2 });
        assert_eq!(device.frame(0.1, STILL), Plan::Full(Effort::NONE));
        assert_eq!(device.frame(1.0, Activity { has_input: true, ..STILL }), Plan::Full(Effort::NONE));
        assert_eq!(device.frame(0.1, STILL), Plan::Full(Effort::NONE));
        assert_eq!(device.frame(0.1, STILL), Plan::Full(Effort { samples: 1, redraws: true }));
    }

    #[test]
    fn a_first_frame_that_was_slow_only_once_is_soon_forgotten() {
        for (later_cost, redraws) in [(0.01, true), (1.0, false)] {
            let mut device = Device { pace: Pace::default(), time: 0.0, cost: 1.0 };
            device.frame(0.0, MOVED);
            device.cost = later_cost;
            let plans = [(); 3].map(|()| device.frame(1.0, STILL));
            assert!(matches!(plans[2], Plan::Full(effort) if effort.redraws == redraws), "{plans:?}");
            assert_eq!(matches!(device.frame(1.0, DRAGGED), Plan::Full(_)), redraws);
        }
    }

    #[test]
    fn a_heavy_scene_is_drawn_in_full_only_after_the_drag_and_only_once() {
        let device = &mut Device::at_rest(4.0);
        assert_eq!(device.frame(1.0, DRAGGED), Plan::Draft { shrink: 4 });
        assert_eq!(device.frame(9.0, Activity { is_dragging: true, ..STILL }), Plan::Draft { shrink: 4 });
        assert_eq!(device.frame(0.0, STILL), Plan::Full(Effort::NONE));
        assert_eq!(device.frame(1.0, STILL), Plan::Full(Effort { samples: 1, redraws: false }));
    }
}
