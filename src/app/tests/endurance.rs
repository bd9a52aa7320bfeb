//! Seeded random input, in bulk.

use fastrand::Rng;

use super::*;

const KEYS: &str = "Escape F G H B L M N T 1 3 5 7 U V W S Z Y Enter Tab Space";

/// Sends `count` inputs, about 20 to a frame. Each frame fails on any validation error.
fn exercise(window: &mut Offscreen, folder: &Path, rng: &mut Rng, count: usize, mut after_frame: impl FnMut()) {
    let (mut events, mut cursor, mut hovers) = (Vec::new(), Pos2::ZERO, 0);
    for _ in 0..count {
        match rng.u32(0..1_000) {
            0..500 => {
                // Not onto the menu that opens the system's file dialog.
                cursor = Pos2::new(60.0 + rng.f32() * 600.0, rng.f32() * 700.0 - 20.0);
                events.push(Event::PointerMoved(cursor));
            }
            500..780 => {
                let buttons = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];
                let (chosen, pressed) = (buttons[rng.usize(0..9).saturating_sub(6)], rng.bool());
                events.push(button(cursor, chosen, pressed));
                if !pressed || rng.bool() {
                    events.extend(buttons.map(|each| button(cursor, each, false)));
                }
            }
            780..820 => events.push(Event::Zoom(0.7 + rng.f32() * 0.7)),
            820..830 => events.push(Event::PointerGone),
            830..940 => {
                let pressed = Key::from_name(rng.choice(Vec::from_iter(KEYS.split(' '))).unwrap()).unwrap();
                events.extend(tap(
                    pressed,
                    Modifiers { shift: rng.bool(), command: rng.u8(0..4) == 0, ..Modifiers::NONE },
                ));
            }
            940..945 => {
                window.size = [(); 2].map(|()| *rng.choice(&[0, 1, 57, 601, 700, 700, 700, 700, 700, 700]).unwrap());
                window.scale = *rng.choice(&[1.0, 1.0, 1.0, 1.25, 1.5]).unwrap();
            }
            945..948 => {
                window.app.act(Action::Answer(Answer::Discard));
                let name = rng.choice(["demo.json", "wedge.obj", "gone.glb", "ring.wgsl"]).unwrap();
                window.app.act(Action::Open(vec![folder.join(name)]));
            }
            948 => {
                let text = fs::read_to_string("shaders/ring.wgsl").unwrap();
                fs::write(folder.join("ring.wgsl"), text.replace("1.0", rng.choice(["time", "0.5", "+"]).unwrap()))
                    .unwrap();
            }
            _ => {
                window.frame(std::mem::take(&mut events)).unwrap();
                hovers += usize::from(window.app.state.hover.hit.is_some());
                after_frame();
            }
        }
    }
    assert!(hovers > count / 1_000, "only {hovers} frames hovered anything");
}

fn start(gpu: Gpu, folder: &Path) -> Offscreen {
    fs::write(folder.join("wedge.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\no b\nf 2 3 4\n")
        .unwrap();
    Offscreen::on(gpu, demo_in(folder), Some(folder))
}

#[test]
fn random_input_on_a_real_adapter() {
    let folder = tempfile::tempdir().unwrap();
    exercise(&mut start(Gpu::headless().unwrap(), folder.path()), folder.path(), &mut Rng::with_seed(2), 3_000, || ());
}

#[cfg(target_os = "linux")]
fn resident_kib() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
}

/// On the device that validates and does not draw, and in a process of its own, whose memory is its alone.
/// A leak raises the median over the frames. The peak says only how many background jobs happened to overlap.
#[test]
#[cfg(target_os = "linux")]
fn a_hundred_thousand_random_inputs_leave_memory_flat() {
    if std::env::var_os("RAYPICK_ALONE").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        // With fixed thresholds, glibc hands freed memory back, so what is resident is what is in use.
        alone.env("MALLOC_MMAP_THRESHOLD_", "65536").env("MALLOC_TRIM_THRESHOLD_", "65536");
        let output = alone.args(["--exact", std::thread::current().name().unwrap()]).env("RAYPICK_ALONE", "1").output();
        let report = String::from_utf8(output.unwrap().stdout).unwrap();
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    let (folder, rng) = (tempfile::tempdir().unwrap(), &mut Rng::with_seed(1));
    let window = &mut start(Gpu::validator(), folder.path());
    let medians = [(); 4].map(|()| {
        let mut resident = Vec::new();
        exercise(window, folder.path(), rng, 25_000, || resident.push(resident_kib()));
        resident.sort_by(f64::total_cmp);
        resident[resident.len() / 2]
    });
    println!("The median memory of each quarter is {medians:?} KiB.");
    assert!(medians[3] < 1.15 * medians[1], "memory grew");
}
