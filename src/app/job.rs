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
        let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
        std::thread::spawn(move || sender.send(work()).map(|()| ctx.request_repaint()).is_ok());
        self.0 = Some(receiver);
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    pub fn finished(&mut self) -> Option<T> {
        let outcome = self.0.as_ref()?.try_recv();
        self.0.take_if(|_| !matches!(outcome, Err(TryRecvError::Empty)));
        outcome.ok()
    }
}
