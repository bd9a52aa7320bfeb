//! Notices when files are saved again.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::sleep,
    time::{Duration, SystemTime},
};

/// The files are looked at this often. A change counts once they have stood still that long, so that half a file is
/// seldom read.
const POLL: Duration = Duration::from_millis(150);

/// Its thread ends when it is dropped.
pub(super) struct Watch(Arc<AtomicBool>);

impl Watch {
    pub fn new(ctx: &egui::Context, files: Vec<PathBuf>) -> Self {
        let has_changed = Arc::new(AtomicBool::new(false));
        let (ctx, flag) = (ctx.clone(), Arc::downgrade(&has_changed));
        let mut known = marks(&files);
        std::thread::spawn(move || {
            let mut last = known.clone();
            while flag.strong_count() > 0 {
                sleep(POLL);
                let now = marks(&files);
                if now == last && now != known {
                    known = now.clone();
                    flag.upgrade().inspect(|flag| flag.store(true, Ordering::Relaxed));
                    ctx.request_repaint();
                }
                last = now;
            }
        });
        Self(has_changed)
    }

    /// It says so once for each change.
    pub fn has_changed(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

/// Each file's length and time, if it is there.
fn marks(files: &[PathBuf]) -> Vec<Option<(u64, SystemTime)>> {
    let mark =
        |file: &PathBuf| file.metadata().ok().and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?)));
    files.iter().map(mark).collect()
}
