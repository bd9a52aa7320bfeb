//! The command line's grammar.

use std::{path::PathBuf, sync::Arc};

use clap::{
    ArgGroup, Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};

use crate::{
    pick::{BoxMode, Cull, SnapKind},
    render::{Show, Spheres},
    verify::DepthKind,
    world::{Coloring, MarkStyle},
};

const EXAMPLES: &str = "\
Examples:
  raypick                                      the demo, in a window
  raypick engine.glb                           a model, in a window
  raypick pick --pixel 640.5,360.5 --json      what lies under a pixel
  raypick render -o demo.png --hover 640,360   a picture, with an outline
  raypick verify --views 20                    every pick against the GPU's depth buffer
  raypick verify scene.glb --depth frame.exr --camera camera.json
                                               the same against another renderer's, with a diagnosis
  raypick shaders export look && raypick --shaders look
                                               edit the shaders while the window runs

Exit status: 0 done, 1 verify found a mismatch, 2 bad usage or input, 3 no adapter or no display.";

const DEPTH_KINDS: &[(&str, DepthKind)] = &[
    ("auto", DepthKind::Auto),
    ("distance", DepthKind::Distance),
    ("view-z", DepthKind::ViewZ),
    ("buffer", DepthKind::Buffer),
    ("reversed", DepthKind::Reversed),
    ("log", DepthKind::Log),
    ("log-range", DepthKind::LogRange),
];
const SNAP_WORDS: &[(&str, SnapKind)] = &[
    ("vertex", SnapKind::Vertex),
    ("edge", SnapKind::Edge),
    ("midpoint", SnapKind::Midpoint),
    ("centre", SnapKind::Centre),
];
const BOX_MODES: &[(&str, BoxMode)] =
    &[("visible", BoxMode::Visible), ("crossing", BoxMode::Crossing), ("inside", BoxMode::Inside)];

/// No GPU draws a larger side.
const MAX_SIDE: u32 = 32768;

/// What you click is exactly what you see: exact ray picking on the CPU, checked against the GPU.
#[derive(Parser)]
#[command(name = "raypick", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub view: ViewArgs,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Open the window (the default)
    View(ViewArgs),
    /// Print what a pixel or a ray hits, or the surface nearest to a point
    Pick(PickArgs),
    /// Print the objects in a box or a lasso
    Select(SelectArgs),
    /// Draw a picture with no window
    Render(RenderArgs),
    /// Compare the pick of every pixel with a depth buffer
    Verify(VerifyArgs),
    /// Print a scene's objects, their counts and bounds
    Info(InfoArgs),
    /// Export or check WGSL shaders
    #[command(subcommand)]
    Shaders(ShadersCommand),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// For `scripts/bench` alone: its output may change with any release
    #[command(hide = true)]
    Bench(SceneArgs),
}

#[derive(Subcommand)]
pub(super) enum ShadersCommand {
    /// Write the built-in shaders into a folder, unless that would overwrite an edit
    Export {
        dir: PathBuf,
        /// Write only these, such as mesh.wgsl, and keep yours beside them under another name
        #[arg(value_name = "FILE")]
        files: Vec<String>,
    },
    /// Report the first error in a folder's shaders, with no GPU
    Check { dir: PathBuf },
}

#[derive(Args)]
#[command(next_help_heading = "Scene and camera")]
pub(super) struct SceneArgs {
    /// Scene files (.json) and models (glTF, GLB, OBJ, PLY, STL, OFF, 3MF, PCD, LAS, LAZ, XYZ, PTS); with none, the demo
    #[arg(value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,
    /// A seeded scene of N boxes and spheres, in place of a file
    #[arg(long, value_name = "N", conflicts_with = "files", value_parser = clap::value_parser!(u32).range(0..=20_000_000))]
    pub generate: Option<u32>,
    /// The viewport in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size, allow_hyphen_values = true)]
    pub size: Option<[u32; 2]>,
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    pub eye: Option<[f64; 3]>,
    /// What it looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    pub target: Option<[f64; 3]>,
    /// Which way is up; 0,0,1 shows a Z-up model upright
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    pub up: Option<[f64; 3]>,
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES", value_parser = positive, allow_hyphen_values = true)]
    pub fov: Option<f64>,
    /// An orthographic view of this height, in world units
    #[arg(long, value_name = "HEIGHT", value_parser = positive, allow_hyphen_values = true, conflicts_with = "fov")]
    pub ortho: Option<f64>,
    /// Look through the camera of a glTF that has this name, or this number from 0
    #[arg(long, value_name = "NAME|INDEX")]
    pub file_camera: Option<String>,
    /// Keep only where ax + by + cz + d >= 0
    #[arg(long, value_name = "A,B,C,D", value_parser = numbers::<4>, allow_hyphen_values = true)]
    pub section: Option<[f64; 4]>,
    /// Close the solids that the section cuts with hatched caps
    #[arg(long)]
    pub caps: bool,
    /// Which back faces are neither drawn nor picked: none, all, or those that a glTF file calls single-sided
    #[arg(long, value_parser = one_of(Cull::WORDS), hide_possible_values = true, value_name = "none|back|file")]
    pub cull: Option<Cull>,
    /// Hide what answers to this name, parent's name, path or glob; repeat it for more
    #[arg(long, value_name = "GLOB", allow_hyphen_values = true)]
    pub hide: Vec<String>,
    /// Hide everything else; repeat it to keep more
    #[arg(long, value_name = "GLOB", allow_hyphen_values = true)]
    pub isolate: Vec<String>,
    /// Pose the models in the animation with this name, or this number from 0
    #[arg(long, value_name = "NAME|INDEX")]
    pub animation: Option<String>,
    /// The time of the animation, and the one that shaders are given; the window starts paused there [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = number, allow_hyphen_values = true)]
    pub time: Option<f64>,
    /// The side of the square that a point is drawn and picked as [default: 3]
    #[arg(long, value_name = "PIXELS", value_parser = mark_size, allow_hyphen_values = true)]
    pub point_size: Option<f64>,
    /// How wide lines are drawn and picked [default: 2]
    #[arg(long, value_name = "PIXELS", value_parser = mark_size, allow_hyphen_values = true)]
    pub line_width: Option<f64>,
    /// What gives clouds their colours [default: auto, which is rgb, or height for a cloud with none]
    #[arg(long, value_enum, hide_possible_values = true, value_name = "auto|rgb|height|intensity|class")]
    pub color_by: Option<Coloring>,
    /// How spheres are drawn
    #[arg(long, value_enum, default_value_t, hide_possible_values = true, value_name = "exact|faceted")]
    pub spheres: Spheres,
    /// Use the WGSL files and params.json of this folder; the window reloads the WGSL as it changes
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
    /// Use the values that the folder's params.json has under this name
    #[arg(long, value_name = "NAME", requires = "shaders")]
    pub preset: Option<String>,
    /// Set a shader parameter, such as outline_width=5
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Another renderer's depth")]
pub(super) struct DumpArgs {
    /// Its depth image: .npy, .npz, .exr, .pfm, 16-bit .png, or raw float32 with --size; or a folder or a quoted pattern
    #[arg(long, value_name = "DUMP")]
    pub depth: Option<PathBuf>,
    /// Its camera: matrices, K with a pose, Open3D's file, transforms.json, BOP's scene_camera.json or a COLMAP folder
    #[arg(long, value_name = "JSON", conflicts_with_all = ["eye", "target", "fov", "ortho", "file_camera"])]
    pub camera: Option<PathBuf>,
    /// One frame of the camera file [default: the one that the dump is named after]
    #[arg(long, value_name = "NAME|INDEX", requires = "camera")]
    pub frame: Option<String>,
    /// Leave out the pixels at which this .png or .npy is 0
    #[arg(long, value_name = "FILE", requires = "depth")]
    pub mask: Option<PathBuf>,
    /// Where it samples, from each pixel's centre, with y down [default: the centre, or the first of four samples]
    #[arg(long, value_name = "DX,DY", value_parser = numbers::<2>, allow_hyphen_values = true, requires = "depth")]
    pub pixel_offset: Option<[f64; 2]>,
    /// Judge a scanned or learned map by its median error
    #[arg(long, requires = "depth")]
    pub sensor: bool,
    /// The median relative error past which --sensor fails [default: 0.02]
    #[arg(long, value_name = "SHARE", value_parser = positive, allow_hyphen_values = true, requires = "sensor")]
    pub max_error: Option<f64>,
    /// What the values measure
    #[arg(long, value_name = "KIND", default_value = "auto", requires = "depth", value_parser = one_of(DEPTH_KINDS))]
    pub depth_kind: DepthKind,
    /// Multiply the values by this: 0.001 for millimetres in a scene of metres
    #[arg(long, value_name = "FACTOR", value_parser = positive, allow_hyphen_values = true, requires = "depth")]
    pub depth_scale: Option<f64>,
    /// An EXR channel's name [default: Z, one named depth, or R], an .npz's array, or the number of an array's image
    #[arg(long, value_name = "NAME", requires = "depth")]
    pub depth_channel: Option<String>,
    /// Its near plane, in place of the projection's
    #[arg(long, value_name = "DISTANCE", value_parser = number_or_infinity, allow_hyphen_values = true, requires = "depth")]
    pub near: Option<f64>,
    /// Its far plane, which may be inf
    #[arg(long, value_name = "DISTANCE", value_parser = number_or_infinity, allow_hyphen_values = true, requires = "depth")]
    pub far: Option<f64>,
}

#[derive(Args)]
pub(super) struct ViewArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub dump: DumpArgs,
}

#[derive(Args)]
#[command(group = ArgGroup::new("query").required(true))]
pub(super) struct PickArgs {
    /// From the viewport's top left corner; the first pixel's centre is 0.5,0.5; repeat it for more
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>, allow_hyphen_values = true, group = "query")]
    pub pixel: Vec<[f64; 2]>,
    /// An origin and a direction
    #[arg(long, value_name = "OX,OY,OZ,DX,DY,DZ", value_parser = numbers::<6>, allow_hyphen_values = true, group = "query")]
    pub ray: Option<[f64; 6]>,
    /// A table with one ray a line, or an (N, 6) .npy; - is standard input
    #[arg(long, value_name = "FILE", group = "query")]
    pub rays: Option<PathBuf>,
    /// Find the surface point that is nearest to this point
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true, group = "query")]
    #[arg(conflicts_with_all = ["all", "crossings", "radius", "snap"])]
    pub closest: Option<[f64; 3]>,
    /// Also list every object along the ray, nearest first
    #[arg(long)]
    pub all: bool,
    /// Also list every place where the ray passes through a surface, nearest first
    #[arg(long, conflicts_with = "all")]
    pub crossings: bool,
    /// If the pixel shows nothing or a plane, take the nearest visible object within this many pixels
    #[arg(long, value_name = "PIXELS", value_parser = pixels, allow_hyphen_values = true, conflicts_with_all = ["ray", "rays"])]
    pub radius: Option<f64>,
    /// Also find the nearest visible corner, else edge, within this many pixels
    #[arg(long, value_name = "PIXELS", value_parser = pixels, allow_hyphen_values = true, conflicts_with_all = ["ray", "rays"])]
    pub snap: Option<f64>,
    /// What --snap finds: any of vertex, edge, midpoint and centre
    #[arg(long, value_name = "KIND,...", value_parser = one_of(SNAP_WORDS), hide_possible_values = true, requires = "snap")]
    #[arg(value_delimiter = ',', default_value = "vertex,edge")]
    pub snap_to: Vec<SnapKind>,
    /// With --rays, write the hits as NumPy arrays, and print nothing
    #[arg(short, long, value_name = "HITS.npz", conflicts_with_all = ["pixel", "ray", "closest", "all", "crossings", "json"])]
    pub output: Option<PathBuf>,
    /// One line of JSON for each ray
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scene: SceneArgs,
}

#[derive(Args)]
#[command(group = ArgGroup::new("region").required(true))]
pub(super) struct SelectArgs {
    /// Two opposite corners, in pixels
    #[arg(long = "box", value_name = "X0,Y0,X1,Y1", value_parser = numbers::<4>, allow_hyphen_values = true, group = "region")]
    pub corners: Option<[f64; 4]>,
    /// A closed outline of three or more points
    #[arg(long, value_name = "X,Y,X,Y,...", value_parser = outline, allow_hyphen_values = true, group = "region")]
    pub lasso: Option<Arc<[[f64; 2]]>>,
    /// What is seen in the region, what reaches into the box, or what lies wholly in it
    #[arg(long, default_value = "visible", value_parser = one_of(BOX_MODES))]
    pub mode: BoxMode,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scene: SceneArgs,
}

#[derive(Args)]
pub(super) struct RenderArgs {
    /// The picture: .png, .jpg, .webp, .bmp or .tga
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    /// Put the cursor on this pixel
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>, allow_hyphen_values = true)]
    pub hover: Option<[f64; 2]>,
    /// Outline what answers to this name, parent's name, path or glob; repeat it for more
    #[arg(long, value_name = "GLOB", allow_hyphen_values = true)]
    pub select: Vec<String>,
    /// Also save each pixel's distance from the GPU's depth buffer, as float32: .npy or .exr
    #[arg(long, value_name = "OUT.npy")]
    pub depth_out: Option<PathBuf>,
    /// What to draw
    #[arg(long, value_enum, default_value_t)]
    pub show: Show,
    #[command(flatten)]
    pub scene: SceneArgs,
}

#[derive(Args)]
pub(super) struct VerifyArgs {
    /// The scene's own camera, and then seeded ones around it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub views: u32,
    /// Save the classes of the worst view's pixels as a picture
    #[arg(long, value_name = "OUT.png")]
    pub heatmap: Option<PathBuf>,
    /// Save the corrected camera, with which the dump passes
    #[arg(long, value_name = "OUT.json", requires = "depth")]
    pub fit: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub dump: DumpArgs,
}

#[derive(Args)]
pub(super) struct InfoArgs {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scene: SceneArgs,
}

/// Reads one of some words as the value beside it. The library's enums cannot derive this, since it has no clap.
fn one_of<T: Copy + Send + Sync>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(word, _)| *word)).map(move |given| {
        let (_, value) = choices.iter().find(|(word, _)| *word == given).expect("clap has refused other words");
        *value
    })
}

fn number_or_infinity(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(value) if !value.is_nan() => Ok(value),
        _ if text.contains(',') => Err(format!("{text:?} is not a number (a decimal comma? write a point)")),
        _ => Err(format!("{text:?} is not a number")),
    }
}

fn number(text: &str) -> Result<f64, String> {
    let value = number_or_infinity(text)?;
    if value.is_finite() { Ok(value) } else { Err(format!("{text:?} is not finite")) }
}

fn positive(text: &str) -> Result<f64, String> {
    let value = number(text)?;
    if value > 0.0 { Ok(value) } else { Err("it must be greater than zero".into()) }
}

fn pixels(text: &str) -> Result<f64, String> {
    let value = number(text)?;
    if value >= 0.0 { Ok(value) } else { Err("it must not be negative".into()) }
}

fn mark_size(text: &str) -> Result<f64, String> {
    MarkStyle::checked_size(number(text)?)
}

fn list(text: &str) -> Result<Vec<f64>, String> {
    text.split(',').map(number).collect()
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    list(text)?
        .try_into()
        .map_err(|list: Vec<f64>| format!("it needs {N} numbers with commas between, not {}", list.len()))
}

fn outline(text: &str) -> Result<Arc<[[f64; 2]]>, String> {
    match list(text)?.as_chunks() {
        (points @ [_, _, _, ..], []) => Ok(points.into()),
        _ => Err("it needs an x and a y for each of three or more points".into()),
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    if let Some((width, height)) = text.split_once(['x', 'X'])
        && let Ok(width @ 1..=MAX_SIDE) = width.trim().parse()
        && let Ok(height @ 1..=MAX_SIDE) = height.trim().parse()
    {
        return Ok([width, height]);
    }
    Err(format!("write a width and a height from 1 to {MAX_SIDE}, like 1280x720"))
}
