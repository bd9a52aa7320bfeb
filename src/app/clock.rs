//! The time of animations and shaders, which can be paused and set. All times are in seconds.

/// Its slider reaches at least this far.
const LEAST_SPAN: f64 = 10.0;

#[derive(Default)]
pub(super) struct Clock {
    pub time: f64,
    pub is_paused: bool,
    /// The furthest that it has run.
    furthest: f64,
    /// The window's time at the last tick, unless it was paused then.
    last_tick: Option<f64>,
}

impl Clock {
    /// It is paused at `time` if that is given, and otherwise runs from zero.
    pub fn new(time: Option<f64>) -> Self {
        Self { time: time.unwrap_or(0.0), is_paused: time.is_some(), ..Self::default() }
    }

    /// `now` is the window's time.
    pub fn tick(&mut self, now: f64) {
        if let Some(last) = self.last_tick.filter(|_| !self.is_paused) {
            self.time += now - last;
        }
        self.last_tick = (!self.is_paused).then_some(now);
        self.furthest = self.furthest.max(self.time);
    }

    /// How far it can be scrubbed.
    pub fn span(&self) -> f64 {
        self.furthest.max(LEAST_SPAN)
    }
}
