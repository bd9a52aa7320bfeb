//! The real window on a display of its own, with real mouse events, judged by its pixels and its title.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::process::ExitStatusExt,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{Desk, Ran, number};

const ORANGE: [u8; 3] = [0xff, 0x8c, 0x1a];
const CYAN: [u8; 3] = [0x3c, 0xe1, 0xff];
const BUTTON: [u8; 3] = [50, 55, 66];
const USUAL_ARGS: &str = "scene.json --size 400x400 --shaders look";

/// Ends its process when it is dropped.
struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}; run scripts/test")))
    }

    fn signal(&self, name: &str) {
        drop(Command::new("bash").args(["-c", &format!("kill -{name} {}", self.0.id())]).output());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A signal that it can catch, so that a display server removes its socket.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            self.signal("TERM");
        }
        drop(self.0.wait());
    }
}

#[track_caller]
fn eventually<T: PartialEq + std::fmt::Debug>(expected: T, mut found: impl FnMut() -> T) {
    let start = Instant::now();
    while found() != expected {
        assert!(start.elapsed().as_secs() < 60, "{:?} never became {expected:?}", found());
        std::thread::sleep(Duration::from_millis(30));
    }
}

struct Window {
    program: Process,
    server: Process,
    desk: Desk,
    display: String,
    id: String,
    /// The toolbar's height in pixels.
    top: usize,
}

impl Window {
    /// Two boxes from the front, in a viewport of 400x400, over its columns 80..160 and 240..320 and its rows 160..240.
    fn open(scale: f64) -> Self {
        let (desk, camera) = (Desk::new(), json!({"eye": [0, 0, 10], "target": [0, 0, 0], "ortho": 10}));
        let cube = |name: &str, x: i32| json!({"shape": "box", "name": name, "size": 2, "position": [x, 0, 0]});
        desk.write(
            "scene.json",
            json!({"camera": camera, "objects": [cube("left", -2), cube("right", 2)]}).to_string(),
        );
        assert_eq!(desk.run("shaders export look").status, 0);

        Self::start(desk, scale, USUAL_ARGS)
    }

    /// Starts the program anew, on another display.
    fn start_again(self, args: &str) -> Self {
        let Self { program, server, desk, .. } = self;
        drop((program, server));
        Self::start(desk, 1.0, args)
    }

    fn start(desk: Desk, scale: f64, program_args: &str) -> Self {
        let args = ["-displayfd", "1", "-screen", "0", "1200x800x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Process::start(Command::new("Xvfb").args(args).stdout(Stdio::piped()).stderr(Stdio::null()));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut command = desk.command(program_args);
        command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        let program = Process::start(command.stderr(fs::File::create(desk.path("log")).unwrap()));
        let mut window = Self { program, server, desk, display, id: String::new(), top: (32.0 * scale) as usize };
        eventually(false, || {
            window.id = window.xdotool("search --onlyvisible --name ^raypick");
            window.id.is_empty()
        });
        window.xdotool(&format!("windowfocus --sync {}", window.id));
        eventually(false, || window.row(200)[0] == [0; 3]);
        window
    }

    fn xdotool(&self, args: &str) -> String {
        Ran::of(Command::new("xdotool").env("DISPLAY", &self.display).args(args.split(' '))).out.trim().into()
    }

    /// Moves to a pixel of the viewport, and then does more.
    fn at(&self, x: usize, y: usize, then: &str) {
        self.xdotool(format!("mousemove --window {} {x} {} {then}", self.id, y + self.top).trim());
    }

    /// One row of the viewport, on through the side panel.
    fn row(&self, y: usize) -> Vec<[u8; 3]> {
        let dump =
            Command::new("xwd").args(["-display", &self.display, "-id", &self.id, "-silent"]).output().unwrap().stdout;
        let field = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]) as usize;
        let (start, stride) = (field(0) + 12 * field(19), field(12));
        let pixels = dump[start + stride * (y + self.top)..][..stride].chunks_exact(field(11) / 8);
        pixels.map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect()
    }

    /// Waits until these columns of row 200, and no others, have this colour.
    #[track_caller]
    fn shows(&self, color: [u8; 3], columns: &[std::ops::Range<usize>]) {
        let found =
            || Vec::from_iter(self.row(200).iter().enumerate().filter(|(_, own)| **own == color).map(|(x, _)| x));
        eventually(Vec::from_iter(columns.iter().cloned().flatten()), found);
    }

    #[track_caller]
    fn is_titled(&self, title: &str) {
        eventually(title.into(), || self.xdotool(&format!("getwindowname {}", self.id)));
    }

    fn size(&self) -> String {
        self.xdotool(&format!("getwindowgeometry {}", self.id)).rsplit(' ').next().unwrap().into()
    }

    fn log(&self) -> String {
        fs::read_to_string(self.desk.path("log")).unwrap()
    }
}

#[test]
fn hovering_outlines_and_clicking_selects_at_each_scale_factor() {
    for (scale, width) in [(1.0, 3), (1.5, 4), (2.0, 6)] {
        let window = Window::open(scale);
        window.at(80, 200, "");
        window.shows(ORANGE, &[80 - width..80, 160..160 + width]);
        window.at(79, 200, "");
        window.shows(ORANGE, &[]);
        window.at(319, 239, "click 1");
        window.is_titled("raypick: right - scene.json");
        window.shows(CYAN, &[240 - width..240, 320..320 + width]);
        window.at(319, 240, "sleep 0.4 click 1");
        window.is_titled("raypick - scene.json");
    }
}

#[test]
fn the_hover_ends_outside_and_is_right_after_a_resize_and_being_unmapped() {
    let window = Window::open(1.0);
    window.at(100, 200, "");
    window.shows(ORANGE, &[77..80, 160..163]);
    window.xdotool("mousemove 1190 790");
    window.shows(ORANGE, &[]);
    let id = &window.id;
    window.xdotool(&format!("windowsize --sync {id} 1 1 windowunmap --sync {id} windowmap --sync {id}"));
    window.xdotool(&format!("windowsize --sync {id} 920 456"));
    window.at(200, 200, "");
    window.shows(ORANGE, &[177..180, 260..263]);
}

#[test]
fn a_box_selects_a_handle_moves_and_ctrl_s_saves() {
    let window = Window::open(1.0);
    window.at(10, 10, "key b mousedown 1");
    window.at(390, 390, "");
    window.is_titled("raypick: left and 1 more - scene.json");
    window.at(390, 390, "mouseup 1 key b");
    window.at(280, 200, "keydown ctrl click 1 keyup ctrl");
    window.is_titled("raypick: left - scene.json");
    window.at(200, 200, "key g mousedown 1");
    window.at(160, 200, "mouseup 1 key g");
    window.is_titled("raypick: left - scene.json *");
    window.xdotool("key ctrl+s");
    window.is_titled("raypick: left - scene.json");
    window.shows(CYAN, &[37..40, 120..123]);
    eventually(-4.0, || (number(&window.desk.json("info scene.json")["bounds"][0][0]) * 1e6).round() / 1e6);
    window.xdotool("key ctrl+z");
    window.shows(CYAN, &[77..80, 160..163]);

    // A drag orbits, even from the selection, and is no click.
    window.at(120, 200, "mousedown 1");
    window.at(180, 200, "mouseup 1");
    eventually(false, || window.row(200)[77] == CYAN);
    window.is_titled("raypick: left - scene.json *");
}

#[test]
fn unsaved_moves_outlive_signals_and_a_lost_display() {
    /// Where the offer has its button.
    const RESTORE: [usize; 2] = [110, 350];
    let mut window = Window::open(1.0);
    let mut left = 80;
    for signal in [Some(("TERM", 15)), Some(("INT", 2)), None] {
        window.at(left + 40, 200, "click 1");
        // On the arrow of x.
        window.at(left + 130, 200, "key g mousedown 1");
        left -= 20;
        window.at(left + 130, 200, "mouseup 1 key g");
        // The title follows the events before it, so the move has been made when it changes.
        window.at(280, 200, "click 1");
        window.is_titled("raypick: right - scene.json *");
        if let Some((name, number)) = signal {
            window.program.signal(name);
            assert_eq!(window.program.0.wait().unwrap().signal(), Some(number));
            assert!(window.log().contains("will be offered at the next start"), "{}", window.log());
        } else {
            let shows_last_move = "raypick info state/raypick/unsaved/*/*.recovered.json --json";
            eventually(true, || window.desk.shell(shows_last_move).out.contains("[[-4.5"));
            window.server.signal("TERM");
            window.program.0.wait().unwrap();
        }
        window = window.start_again(USUAL_ARGS);
        eventually(true, || window.row(RESTORE[1])[..200].contains(&BUTTON));
        window.at(RESTORE[0], RESTORE[1], "click 1");
        window.at(left + 10, 200, "");
        window.shows(ORANGE, &[left - 3..left, left + 80..left + 83]);
    }
    window.xdotool("key ctrl+s");
    eventually(0, || window.desk.path("state/raypick/unsaved").read_dir().unwrap().count());
    assert!((number(&window.desk.json("info scene.json")["bounds"][0][0]) + 4.5).abs() < 1e-6);
}

#[test]
fn a_shader_is_edited_broken_and_mended_while_the_window_runs() {
    let mut window = Window::open(1.0);
    let text = fs::read_to_string(window.desk.path("look/ring.wgsl")).unwrap();
    let save = |width: &str| {
        window.desk.write("look/.new", text.replace("params.outline_width", width));
        fs::rename(window.desk.path("look/.new"), window.desk.path("look/ring.wgsl")).unwrap();
    };
    let shows_error = || (20..30).any(|y| window.row(y)[..300].iter().any(|&[r, g, b]| r > 200 && g < 140 && g == b));
    window.at(100, 200, "");
    window.shows(ORANGE, &[77..80, 160..163]);
    save("8.0");
    window.shows(ORANGE, &[72..80, 160..168]);
    save("wide");
    eventually(true, shows_error);
    assert!(window.log().contains("look/ring.wgsl:10:") && window.log().contains("1.0), wide);"), "{}", window.log());
    window.shows(ORANGE, &[72..80, 160..168]);
    save("5.0");
    window.shows(ORANGE, &[75..80, 160..165]);
    eventually(false, shows_error);
    assert!(window.program.0.try_wait().unwrap().is_none());
}

#[test]
fn the_window_presents_frames_on_wayland() {
    let desk = Desk::new();
    let args =
        ["--backend=headless-backend.so", "--use-pixman", "--shell=kiosk-shell.so", "--socket=own", "--no-config"];
    let _compositor = Process::start(desk.program("weston").args(args).stderr(Stdio::null()));
    eventually(true, || desk.path("own").exists());
    let mut command = desk.command("--size 320x200");
    command.env("WAYLAND_DISPLAY", "own").env("WAYLAND_DEBUG", "client");
    let mut program = Process::start(command.stderr(fs::File::create(desk.path("log")).unwrap()));
    // The protocol's log shows the compositor being given a picture.
    eventually(true, || fs::read_to_string(desk.path("log")).unwrap().contains(".attach(wl_buffer"));
    assert!(program.0.try_wait().unwrap().is_none());
}

#[test]
fn the_size_and_the_panel_are_remembered_but_not_a_size_that_was_asked_for() {
    let window = Window::open(1.0).start_again("scene.json");
    assert_eq!(window.size(), "1080x720");
    window.xdotool(&format!("windowsize --sync {} 900 500 key n", window.id));
    let layout_file = window.desk.path("state/raypick/layout.json");
    let layout = || serde_json::from_slice(&fs::read(&layout_file).unwrap_or_default()).unwrap_or(json!({}));
    eventually(json!([[900, 500], false]), || json!([layout()["window"], layout()["shows_side"]]));

    let window = window.start_again(USUAL_ARGS);
    assert_eq!(window.size(), "400x456");
    assert_eq!(window.start_again("scene.json").size(), "900x500");
}

#[test]
fn the_first_window_fits_a_wayland_screen_at_scale_factor_2() {
    let desk = Desk::new();
    // In points. The desktop's shell, unlike the kiosk's, lets a window choose its size.
    let screen = ["--width=960", "--height=540", "--scale=2"];
    let args = ["--backend=headless-backend.so", "--use-pixman", "--socket=own", "--no-config"];
    let _compositor = Process::start(desk.program("weston").args(args).args(screen).stderr(Stdio::null()));
    eventually(true, || desk.path("own").exists());
    let mut command = desk.command("");
    command.env("WAYLAND_DISPLAY", "own").env("WAYLAND_DEBUG", "client");
    let _program = Process::start(command.stderr(fs::File::create(desk.path("log")).unwrap()));
    let log = || fs::read_to_string(desk.path("log")).unwrap();
    eventually(true, || log().contains(".set_buffer_scale(2)") && log().contains(".set_window_geometry("));

    let log = log();
    let geometry = log.rsplit(".set_window_geometry(").next().unwrap().split(')').next().unwrap();
    let numbers = Vec::from_iter(geometry.split(", ").map(|number| number.parse::<i32>().unwrap()));
    assert!((800..=960).contains(&numbers[2]) && (400..=540).contains(&numbers[3]), "{geometry}");
}
