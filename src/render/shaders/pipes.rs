//! The table of pipelines: each one's file, entry points and constants. `state.rs` has their fixed state.

use naga::ShaderStage;

use crate::render::{Gpu, guard_band};

/// One way in which a shader is run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::render) enum Pipe {
    Mesh,
    /// For objects that may reach behind the eye.
    MeshAroundEye,
    /// The colour of see-through triangles.
    MeshBlend,
    MeshMask,
    MeshShadow,
    Wireframe,
    Ghost,
    Sphere,
    SphereMask,
    SphereShadow,
    Floor,
    Cap,
    Points,
    PointsMask,
    Lines,
    LinesMask,
    /// Darkens the points that lie behind their neighbours.
    EyeDome,
    Post,
    Refine,
    Resolve,
    Buffers,
    Stencil,
    OutlineMeasure,
    OutlineRows,
    OutlineOutside,
    OutlineInside,
    OutlinePaint,
    /// The first release's `outline.wgsl` has this in place of all but the rows.
    OutlineColumns,
    InspectView,
}

use Pipe::*;

/// The part of a frame that a pipeline draws, in the frame's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::render) enum Step {
    Shadow,
    Scene,
    Post,
    Refine,
    Resolve,
    Outline,
    Inspect,
}

/// Which sides of a surface a pipeline draws.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::render) enum Faces {
    #[default]
    Both,
    /// The fronts, which are wound counter-clockwise on the screen.
    Front,
    /// The fronts, where a mirroring has wound them clockwise.
    MirroredFront,
}

impl Faces {
    /// Those that are left, if backs are culled or not, of a surface whose fronts are wound either way on the screen.
    pub fn left(is_culled: bool, is_clockwise: bool) -> Self {
        match (is_culled, is_clockwise) {
            (false, _) => Self::Both,
            (true, false) => Self::Front,
            (true, true) => Self::MirroredFront,
        }
    }
}

/// What may differ between draws with one [`Pipe`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::render) struct Variant {
    pub faces: Faces,
    /// Whether the material is opaque and has no texture.
    pub is_plain: bool,
    /// Whether the material is one of glTF's, with metal, roughness and maps.
    pub is_physical: bool,
    /// Whether it writes what `inspect` was given, in place of its colour.
    pub inspects: bool,
}

pub(super) const POST_PROCESS: &str = "post_process.wgsl";
/// It has the entry points for that file.
pub(super) const POST_PASS: &str = "post_pass.wgsl";

/// Takes the place of `scene` in `mesh.wgsl`, which says why. Only OpenGL cannot do without it.
const ENTRY_AT_DEPTH: &str = "scene_at_depth";
/// Takes the place of `vertex` in `wireframe.wgsl` where back faces are culled. Without it, all edges are drawn.
const ENTRY_CULLED: &str = "vertex_culled";
pub(super) const OPTIONAL_ENTRIES: [&str; 2] = [ENTRY_AT_DEPTH, ENTRY_CULLED];

/// The overridable constants that raypick sets. The shaders that declare them say what they mean.
const CULLS_BACK: &str = "culls_back";
const IS_MIRRORED: &str = "is_mirrored";
const MISPLACES_FACES: &str = "misplaces_faces_behind_eye";
const HAS_PLAIN_MATERIAL: &str = "has_plain_material";
const HAS_PHYSICAL_MATERIAL: &str = "has_physical_material";
const DRAWS_LINES: &str = "draws_lines";
pub(super) const KEEPS_LINEAR_LIGHT: &str = "keeps_linear_light";

/// What a file may have or lack and still be drawn with, and what it is drawn for.
#[derive(Clone)]
pub(super) struct Options {
    entry_points: Vec<String>,
    constants: Vec<String>,
    pub has_post_process: bool,
    is_opengl: bool,
    misplaces_faces: bool,
}

impl Options {
    pub fn new(gpu: &Gpu, module: &naga::Module, has_post_process: bool) -> Self {
        Self {
            entry_points: module.entry_points.iter().map(|entry| entry.name.clone()).collect(),
            constants: constants_of(module),
            has_post_process,
            is_opengl: gpu.is_opengl,
            misplaces_faces: gpu.misplaces_faces_behind_eye(),
        }
    }

    /// For a part of the file, which may have lost some of its constants.
    pub fn for_part(&self, part: &naga::Module) -> Self {
        Self { constants: constants_of(part), ..self.clone() }
    }

    fn has_entry(&self, name: &str) -> bool {
        self.entry_points.iter().any(|own| own == name)
    }

    pub fn has_constant(&self, name: &str) -> bool {
        self.constants.iter().any(|own| own == name)
    }

    /// The value of each constant that the code declares.
    pub fn values(&self, gpu: &Gpu, pipe: Pipe, variant: Variant) -> Vec<(&'static str, f64)> {
        let mut values = vec![
            (guard_band::CONSTANT, f64::from(gpu.max_side())),
            (MISPLACES_FACES, f64::from(self.misplaces_faces)),
            (CULLS_BACK, f64::from(variant.faces != Faces::Both)),
            (IS_MIRRORED, f64::from(variant.faces == Faces::MirroredFront)),
            (HAS_PLAIN_MATERIAL, f64::from(variant.is_plain)),
            (HAS_PHYSICAL_MATERIAL, f64::from(variant.is_physical)),
            (DRAWS_LINES, f64::from(matches!(pipe, Lines | LinesMask))),
            (KEEPS_LINEAR_LIGHT, f64::from(self.has_post_process)),
        ];
        values.retain(|(name, _)| self.has_constant(name));
        values
    }
}

fn constants_of(module: &naga::Module) -> Vec<String> {
    module.overrides.iter().filter_map(|(_, constant)| constant.name.clone()).collect()
}

impl Pipe {
    pub const ALL: [Self; 29] = [
        Mesh,
        MeshAroundEye,
        MeshBlend,
        MeshMask,
        MeshShadow,
        Wireframe,
        Ghost,
        Sphere,
        SphereMask,
        SphereShadow,
        Floor,
        Cap,
        Points,
        PointsMask,
        Lines,
        LinesMask,
        EyeDome,
        Post,
        Refine,
        Resolve,
        Buffers,
        Stencil,
        OutlineMeasure,
        OutlineRows,
        OutlineOutside,
        OutlineInside,
        OutlinePaint,
        OutlineColumns,
        InspectView,
    ];

    pub(super) fn of_file(file: &str) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |pipe| pipe.file() == file)
    }

    pub fn file(self) -> &'static str {
        match self {
            Mesh | MeshAroundEye | MeshBlend | MeshMask | MeshShadow => "mesh.wgsl",
            Ghost => "xray_ghost.wgsl",
            Wireframe => "wireframe.wgsl",
            Sphere | SphereMask | SphereShadow => "sphere.wgsl",
            Floor => "floor.wgsl",
            Cap => "cap.wgsl",
            Post => POST_PROCESS,
            Points | PointsMask | Lines | LinesMask => "points_and_lines.wgsl",
            Refine | EyeDome => "refinement.wgsl",
            Resolve => "resolve.wgsl",
            Buffers | Stencil => "debug.wgsl",
            OutlineMeasure | OutlineRows | OutlineOutside | OutlineInside | OutlinePaint | OutlineColumns => {
                "outline.wgsl"
            }
            InspectView => "inspect_view.wgsl",
        }
    }

    pub fn step(self) -> Step {
        match self {
            MeshShadow | SphereShadow => Step::Shadow,
            Mesh | MeshAroundEye | MeshBlend | Wireframe | Ghost | Sphere | Floor | Cap | Points | Lines | EyeDome => {
                Step::Scene
            }
            Post => Step::Post,
            Refine => Step::Refine,
            Resolve | Buffers => Step::Resolve,
            MeshMask | SphereMask | PointsMask | LinesMask | Stencil | OutlineMeasure | OutlineRows
            | OutlineOutside | OutlineInside | OutlinePaint | OutlineColumns => Step::Outline,
            InspectView => Step::Inspect,
        }
    }

    /// The fragment entry point that its file must have.
    pub(super) fn required_fragment_entry(self) -> &'static str {
        match self {
            Mesh | MeshAroundEye | MeshBlend | Wireframe | Ghost | Sphere | Floor | Cap | Points | Lines => "scene",
            MeshMask | SphereMask | PointsMask | LinesMask => "mask",
            EyeDome => "light_clouds",
            MeshShadow | SphereShadow => "shadow",
            Post => "post_pass",
            Refine => "refine",
            Resolve => "resolve",
            Buffers => "buffers",
            Stencil => "stencil",
            OutlineMeasure => "measure_ring",
            OutlineRows => "rows",
            OutlineOutside => "outside_silhouette",
            OutlineInside => "inside_silhouette",
            OutlinePaint => "paint_ring",
            OutlineColumns => "columns",
            InspectView => "inspected",
        }
    }

    /// Whether any pipeline may start at a function of this name.
    pub(super) fn is_entry(name: &str) -> bool {
        let is_required = Self::ALL.iter().any(|pipe| pipe.required_fragment_entry() == name);
        is_required || name == "vertex" || OPTIONAL_ENTRIES.contains(&name)
    }

    /// Whether it belongs to the other kind of `outline.wgsl` than this one.
    pub(super) fn is_left_out(self, options: &Options) -> bool {
        let is_of_first_release = options.has_entry(OutlineColumns.required_fragment_entry());
        match self {
            OutlineMeasure | OutlineOutside | OutlineInside | OutlinePaint => is_of_first_release,
            OutlineColumns => !is_of_first_release,
            _ => false,
        }
    }

    /// Whether it draws objects, and not one triangle over a picture.
    pub fn is_instanced(self) -> bool {
        matches!(self.required_fragment_entry(), "scene" | "shadow" | "mask")
    }

    pub fn draws_marks(self) -> bool {
        matches!(self, Points | PointsMask | Lines | LinesMask)
    }

    /// Whether its group 1 is the shadow map.
    pub fn reads_shadows(self) -> bool {
        self.required_fragment_entry() == "scene"
    }

    /// Whether it gives a pixel of the picture its colour.
    pub(super) fn can_be_inspected(self) -> bool {
        matches!(
            self,
            Mesh | MeshAroundEye
                | Sphere
                | Floor
                | Cap
                | Points
                | Lines
                | Post
                | Refine
                | Resolve
                | OutlinePaint
                | OutlineColumns
        )
    }

    /// Whether its vertices are the ends of edges.
    pub(super) fn takes_edge_ends(self, faces: Faces, options: &Options) -> bool {
        self == Wireframe && faces != Faces::Both && options.has_entry(ENTRY_CULLED)
    }

    /// `variant` without what makes no difference to this code, so that like draws share a pipeline.
    pub(super) fn plainest(self, variant: Variant, options: &Options) -> Variant {
        Variant {
            faces: variant.faces,
            is_plain: variant.is_plain && options.has_constant(HAS_PLAIN_MATERIAL),
            is_physical: variant.is_physical && options.has_constant(HAS_PHYSICAL_MATERIAL),
            inspects: variant.inspects && self.can_be_inspected(),
        }
    }

    /// One variant for each vertex entry point that it may be drawn with.
    pub(super) fn variants_with_own_entries(self, options: &Options) -> Vec<Variant> {
        let culled = Variant { faces: Faces::Front, ..Variant::default() };
        let mut variants = vec![Variant::default()];
        variants.extend(self.takes_edge_ends(culled.faces, options).then_some(culled));
        variants
    }

    /// All the entry points that it may be drawn with.
    pub(super) fn entries(self, options: &Options) -> Vec<(&'static str, ShaderStage)> {
        let vertex_entry = |variant: Variant| (self.vertex_entry(variant.faces, options), ShaderStage::Vertex);
        let mut entries = Vec::from_iter(self.variants_with_own_entries(options).into_iter().map(vertex_entry));
        entries.push((self.fragment_entry(options), ShaderStage::Fragment));
        entries
    }

    pub(super) fn vertex_entry(self, faces: Faces, options: &Options) -> &'static str {
        if self.takes_edge_ends(faces, options) { ENTRY_CULLED } else { "vertex" }
    }

    /// The fragment entry point that is drawn with.
    pub(super) fn fragment_entry(self, options: &Options) -> &'static str {
        match self {
            Mesh | MeshAroundEye | MeshBlend if options.is_opengl => ENTRY_AT_DEPTH,
            MeshAroundEye | MeshBlend if options.misplaces_faces && options.has_entry(ENTRY_AT_DEPTH) => ENTRY_AT_DEPTH,
            _ => self.required_fragment_entry(),
        }
    }
}
