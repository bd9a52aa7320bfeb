//! Work off the UI thread.

use std::sync::mpsc::{self, Receiver, TryRecvError};

/// At most one piece of work at a time. Starting another drops the outcome of the one before.
pub(super) struct Job<T>(Option<Receiver<T>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    /// The window is woken when `work` ends.
    pub fn start(&mut self, ctx: &egui::Context, work: impl FnOnce() -> T + Send + 'static) {
        let (sender, receiver) = mpsc::channel();
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            if sender.send(work()).is_ok() {
                ctx.request_repaint();
            }
        });
        self.0 = Some(receiver);
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// The outcome of the work, once, when it has ended.
    pub fn finished(&mut self) -> Option<T> {
        let outcome = self.0.as_ref()?.try_recv();
        if !matches!(outcome, Err(TryRecvError::Empty)) {
            self.0 = None;
        }
        outcome.ok()
    }
}
