//! Shows on standard error how far long work has come.

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{app::log, load::Progress};

/// Work that is done sooner than this shows nothing.
const DELAY: Duration = Duration::from_millis(500);
const TIME_BETWEEN_UPDATES: Duration = Duration::from_millis(100);

/// Runs `work`, and shows its progress under `title`: as a bar on a terminal, and else as a line for each stage.
pub(super) fn with_progress<T>(title: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    std::thread::scope(|scope| {
        // Nothing is sent. The watcher stops when the sender is dropped, even if that is by a panic.
        let (_sender, ended) = mpsc::channel();
        scope.spawn(move || watch(title, progress, &ended));
        work(progress)
    })
}

fn watch(title: &'static str, progress: &Progress, ended: &Receiver<()>) {
    let runs_on_after = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !runs_on_after(DELAY) {
        return;
    }
    // The bar draws nothing unless standard error is a terminal.
    let style = ProgressStyle::with_template("{prefix} {bar:30} {percent:>3}% {msg}").expect("the template is valid");
    let bar = ProgressBar::new(100).with_style(style).with_prefix(title);
    let mut logged_stage = None;
    loop {
        let (stage, share) = progress.get();
        let percent = (100.0 * share).round() as u64;
        bar.set_message(stage);
        bar.set_position(percent);
        if !io::stderr().is_terminal() && logged_stage != Some(stage) {
            log(&format!("{title}: {percent:3}% {stage}"));
            logged_stage = Some(stage);
        }
        if !runs_on_after(TIME_BETWEEN_UPDATES) {
            return bar.finish_and_clear();
        }
    }
}
