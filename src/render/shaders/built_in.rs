//! The shaders and the example looks that are part of the program.

macro_rules! shaders {
    ($($name:literal),*) => { [$((concat!($name, ".wgsl"), include_str!(concat!("../../../shaders/", $name, ".wgsl")))),*] };
}

/// The name and the text of each file.
pub(super) const FILES: [(&str, &str); 29] = shaders!(
    "cap",
    "common",
    "debug",
    "finish",
    "floor",
    "fragment_state",
    "guard_band",
    "inputs",
    "inspect_view",
    "instance_cell",
    "lighting",
    "maps",
    "mesh",
    "object",
    "outline",
    "params",
    "physical",
    "points_and_lines",
    "post_pass",
    "post_process",
    "refinement",
    "resolve",
    "ring",
    "screen",
    "shadow",
    "sphere",
    "surface",
    "wireframe",
    "xray_ghost"
);

pub(super) fn text(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(own, _)| *own == name).map(|(_, text)| *text)
}

/// A look that takes the place of one file.
#[derive(PartialEq)]
pub(crate) struct Example {
    pub name: &'static str,
    pub file: &'static str,
    pub text: &'static str,
    /// The name and the content of each of its textures.
    pub(super) images: &'static [(&'static str, &'static [u8])],
}

macro_rules! example {
    ($name:literal, $file:literal $(, $image:literal)*) => {
        Example {
            name: $name,
            file: $file,
            text: include_str!(concat!("../../../examples/shaders/", $name, "/", $file)),
            images: &[$(($image, include_bytes!(concat!("../../../examples/shaders/", $name, "/", $image)))),*],
        }
    };
}

pub(crate) static EXAMPLES: [Example; 10] = [
    example!("matcap", "lighting.wgsl", "copper.png"),
    example!("hatching", "lighting.wgsl"),
    example!("triplanar", "lighting.wgsl", "bricks.png"),
    example!("object-colors", "lighting.wgsl"),
    example!("dashes", "ring.wgsl"),
    example!("fog", "post_process.wgsl"),
    example!("ink", "post_process.wgsl"),
    example!("toon", "lighting.wgsl"),
    example!("ripple", "lighting.wgsl"),
    example!("pulse", "ring.wgsl"),
];
