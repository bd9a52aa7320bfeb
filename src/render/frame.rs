//! What the renderer is asked to draw.

use glam::{DVec2, DVec3};

use crate::{
    pick::{Hit, MarkSizes, View},
    world::{Camera, Selection, World},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Spheres {
    /// The fragment shader finds the true surface
    #[default]
    Exact,
    /// 320 triangles, which lie up to 1.8% of the radius inside it
    Faceted,
}

/// What the picture shows. The variants are in the order of the `SHOW_` constants in `common.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Show {
    #[default]
    Shaded,
    Depth,
    Normals,
    Ids,
    Stencil,
    Wireframe,
}

impl Show {
    /// Whether it is a lit picture, and not one of a buffer.
    pub(super) fn is_shaded(self) -> bool {
        matches!(self, Self::Shaded | Self::Wireframe)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Detail {
    /// The very objects and triangles that are picked.
    Full,
    /// What is about as small as a pixel is merged, to keep up with a drag. Such a frame is only for looking at.
    Coarse,
}

/// How much work a frame may add to a picture that stands still.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Effort {
    /// How many more samples it may take of each pixel.
    pub samples: u32,
    /// Whether each sample may draw the objects again. If not, it adds only to the ambient occlusion.
    pub redraws: bool,
}

impl Effort {
    pub const NONE: Self = Self { samples: 0, redraws: false };
    /// As much as finishes the picture.
    pub const ALL: Self = Self { samples: u32::MAX, redraws: true };
}

/// What becomes of the values that the shaders give to `inspect`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Inspection {
    Off,
    /// They can be read back.
    Numbers,
    /// They are also drawn over the picture, with `low` as black and `high` as white.
    Colors {
        low: f32,
        high: f32,
    },
}

impl Inspection {
    pub const USUAL: Self = Self::Colors { low: 0.0, high: 1.0 };
}

/// All that a frame shows.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub world: &'a World,
    /// It has reversed depth and a plain view space, as those of [`Camera::view`] and [`View::with_planes`] do.
    pub view: &'a View,
    pub up: DVec3,
    /// The distance to what the camera looks at, which sizes the floor's grid.
    pub distance: f64,
    pub selection: Option<&'a Selection>,
    /// The index of the object that gets the hover's outline.
    pub hovered: Option<usize>,
    /// The cursor's pixel, for shaders that read it.
    pub cursor: Option<DVec2>,
    /// What lies under the cursor, for shaders that read it.
    pub hit: Option<Hit>,
    /// The shaders' clock, in seconds.
    pub time: f64,
    /// The window's scale factor, which widens lines and outlines.
    pub scale: f64,
    pub spheres: Spheres,
    pub show: Show,
    pub detail: Detail,
    pub effort: Effort,
    pub inspection: Inspection,
}

impl<'a> Frame<'a> {
    /// A draft has few and large pixels, between which its marks must not slip.
    pub(super) fn mark_sizes(&self) -> MarkSizes {
        const LEAST_IN_DRAFT: MarkSizes = MarkSizes { point: 2.0, line: 1.0 };
        let sizes = self.world.marks.sizes.scaled(self.scale);
        match self.detail {
            Detail::Full => sizes,
            Detail::Coarse => {
                MarkSizes { point: sizes.point.max(LEAST_IN_DRAFT.point), line: sizes.line.max(LEAST_IN_DRAFT.line) }
            }
        }
    }

    /// How many pixels beyond its bounds an object may be drawn.
    pub(super) fn reach_of_marks(&self) -> f64 {
        if self.world.scene.has_marks() { self.mark_sizes().greatest_half() } else { 0.0 }
    }

    /// A shaded frame in which nothing is hovered or selected.
    pub fn new(world: &'a World, camera: &Camera, view: &'a View) -> Self {
        Self {
            world,
            view,
            up: camera.up,
            distance: camera.distance(),
            selection: None,
            hovered: None,
            cursor: None,
            hit: None,
            time: 0.0,
            scale: 1.0,
            spheres: Spheres::Exact,
            show: Show::Shaded,
            detail: Detail::Full,
            effort: Effort::NONE,
            inspection: Inspection::Off,
        }
    }
}
