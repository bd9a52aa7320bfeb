//! The table of pipelines: each one's file, entry point and fixed state.

use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, ColorTargetState, CompareFunction, DepthStencilState,
    StencilOperation, TextureFormat,
};

use crate::render::{
    Gpu, guard_band,
    interface::{EdgeEnd, Instance, Vertex},
    targets,
};

/// One way in which a shader is run.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum Pipe {
    Mesh,
    /// For objects that may reach behind the eye.
    MeshAroundEye,
    /// The colour of see-through triangles.
    MeshBlend,
    MeshMask,
    MeshShadow,
    Wireframe,
    Sphere,
    SphereMask,
    SphereShadow,
    Floor,
    Refine,
    Resolve,
    Buffers,
    Stencil,
    OutlineRows,
    OutlineColumns,
    OutlineRim,
    OutlineSeams,
}

use Pipe::*;

/// Which sides of a surface a pipeline draws.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum Faces {
    Both,
    /// The fronts, which are wound counter-clockwise on the screen.
    Front,
    /// The fronts, where a mirroring has wound them clockwise.
    MirroredFront,
}

/// Takes the place of `scene` in `mesh.wgsl`, which says why. Only OpenGL cannot do without it.
const ENTRY_AT_DEPTH: &str = "scene_at_depth";
/// Takes the place of `vertex` in `wireframe.wgsl` where back faces are culled. Without it, all edges are drawn.
const ENTRY_CULLED: &str = "vertex_culled";
pub(super) const OPTIONAL_ENTRIES: [&str; 2] = [ENTRY_AT_DEPTH, ENTRY_CULLED];

/// A mask is drawn where the stencil buffer does not yet hold the reference. One with this bit always passes.
pub(in crate::render) const NEVER_STORED: u32 = 0x80;

/// The overridable constants that tell a shader which [`Faces`] it draws.
const CULLS_BACK: &str = "culls_back";
const IS_MIRRORED: &str = "is_mirrored";

/// The overridable constant of `mesh.wgsl` that turns on its mending of faces behind the eye.
const MISPLACES_FACES: &str = "misplaces_faces_behind_eye";

/// What a file may have or lack, and still be drawn with.
pub(super) struct Options {
    entry_points: Vec<String>,
    constants: Vec<String>,
}

impl Options {
    pub fn of(module: &naga::Module) -> Self {
        Self {
            entry_points: module.entry_points.iter().map(|entry| entry.name.clone()).collect(),
            constants: module.overrides.iter().filter_map(|(_, constant)| constant.name.clone()).collect(),
        }
    }

    fn has_entry(&self, name: &str) -> bool {
        self.entry_points.iter().any(|own| own == name)
    }

    pub fn has_constant(&self, name: &str) -> bool {
        self.constants.iter().any(|own| own == name)
    }
}

impl Pipe {
    pub const ALL: [Self; 18] = [
        Mesh,
        MeshAroundEye,
        MeshBlend,
        MeshMask,
        MeshShadow,
        Wireframe,
        Sphere,
        SphereMask,
        SphereShadow,
        Floor,
        Refine,
        Resolve,
        Buffers,
        Stencil,
        OutlineRows,
        OutlineColumns,
        OutlineRim,
        OutlineSeams,
    ];

    pub fn file(self) -> &'static str {
        match self {
            Mesh | MeshAroundEye | MeshBlend | MeshMask | MeshShadow => "mesh.wgsl",
            Wireframe => "wireframe.wgsl",
            Sphere | SphereMask | SphereShadow => "sphere.wgsl",
            Floor => "floor.wgsl",
            Refine => "refinement.wgsl",
            Resolve => "resolve.wgsl",
            Buffers | Stencil => "debug.wgsl",
            OutlineRows | OutlineColumns | OutlineRim | OutlineSeams => "outline.wgsl",
        }
    }

    /// The fragment entry point that its file must have.
    pub(super) fn required_fragment_entry(self) -> &'static str {
        match self {
            Mesh | MeshAroundEye | MeshBlend | Wireframe | Sphere | Floor => "scene",
            MeshMask | SphereMask => "mask",
            MeshShadow | SphereShadow => "shadow",
            Refine => "refine",
            Resolve => "resolve",
            Buffers => "buffers",
            Stencil => "stencil",
            OutlineRows => "rows",
            OutlineColumns => "columns",
            OutlineRim => "rim",
            OutlineSeams => "seams",
        }
    }

    /// Whether its file does without it, as an older `outline.wgsl` does.
    pub(super) fn is_left_out(self, options: &Options) -> bool {
        matches!(self, OutlineRim | OutlineSeams) && !options.has_entry(self.required_fragment_entry())
    }

    /// Whether it draws the scene, and not the picture made of it.
    pub fn draws_scene(self) -> bool {
        matches!(self.required_fragment_entry(), "scene" | "shadow" | "refine")
    }

    /// Whether it draws objects, and not one triangle over a picture.
    pub(super) fn is_instanced(self) -> bool {
        matches!(self.required_fragment_entry(), "scene" | "shadow" | "mask")
    }

    /// Whether its vertices are [`EdgeEnd`]s.
    pub(super) fn takes_edge_ends(self, faces: Faces, options: &Options) -> bool {
        self == Wireframe && faces != Faces::Both && options.has_entry(ENTRY_CULLED)
    }

    pub(super) fn vertex_entry(self, faces: Faces, options: &Options) -> &'static str {
        if self.takes_edge_ends(faces, options) { ENTRY_CULLED } else { "vertex" }
    }

    /// The fragment entry point that is drawn with.
    pub(super) fn fragment_entry(self, gpu: &Gpu, options: &Options) -> &'static str {
        match self {
            Mesh | MeshAroundEye | MeshBlend if gpu.is_opengl => ENTRY_AT_DEPTH,
            MeshAroundEye | MeshBlend if gpu.misplaces_faces_behind_eye() && options.has_entry(ENTRY_AT_DEPTH) => {
                ENTRY_AT_DEPTH
            }
            _ => self.required_fragment_entry(),
        }
    }

    pub(super) fn create(
        self,
        gpu: &Gpu,
        module: &wgpu::ShaderModule,
        faces: Faces,
        options: &Options,
    ) -> wgpu::RenderPipeline {
        let buffers = match self {
            _ if !self.is_instanced() => &[][..],
            Floor => &[Some(Instance::LAYOUT)],
            _ if self.takes_edge_ends(faces, options) => &[Some(Instance::LAYOUT), Some(EdgeEnd::LAYOUT)],
            _ => &[Some(Instance::LAYOUT), Some(Vertex::LAYOUT)],
        };
        let mut constants = vec![
            (guard_band::CONSTANT, f64::from(gpu.max_side())),
            (MISPLACES_FACES, f64::from(gpu.misplaces_faces_behind_eye())),
            (CULLS_BACK, f64::from(faces != Faces::Both)),
            (IS_MIRRORED, f64::from(faces == Faces::MirroredFront)),
        ];
        constants.retain(|(name, _)| options.has_constant(name));
        let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.file()),
            layout: Some(&self.layout(gpu)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex_entry(faces, options)),
                compilation_options: compilation_options.clone(),
                buffers,
            },
            primitive: self.primitive(faces),
            depth_stencil: self.depth_stencil(),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(self.fragment_entry(gpu, options)),
                compilation_options,
                targets: &self.targets(),
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    fn layout(self, gpu: &Gpu) -> wgpu::PipelineLayout {
        let layouts = &gpu.layouts;
        let inputs = match self.required_fragment_entry() {
            "scene" => Some(&layouts.shadow),
            "shadow" => None,
            _ => Some(&layouts.screen),
        };
        let material = (self.file() == "mesh.wgsl").then_some(&layouts.material);
        let cell = self.is_instanced().then_some(&layouts.cell);
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layouts.frame), inputs, material, cell],
            ..Default::default()
        })
    }

    fn primitive(self, faces: Faces) -> wgpu::PrimitiveState {
        let cull_mode = match self {
            // The back of a sphere's hull is in view even from within it.
            Sphere | SphereMask | SphereShadow => Some(wgpu::Face::Front),
            Wireframe => None,
            _ => (faces != Faces::Both).then_some(wgpu::Face::Back),
        };
        wgpu::PrimitiveState {
            topology: if self == Wireframe { wgpu::PrimitiveTopology::LineList } else { Default::default() },
            front_face: if faces == Faces::MirroredFront { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode,
            ..Default::default()
        }
    }

    fn targets(self) -> Vec<Option<ColorTargetState>> {
        let written = |format: TextureFormat| Some(format.into());
        let blended = |format: TextureFormat, blend| Some(ColorTargetState { blend: Some(blend), ..format.into() });
        let over = blended(targets::COLOR, BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let weighted = |dst_factor: BlendFactor| {
            let each = BlendComponent { src_factor: BlendFactor::Constant, dst_factor, operation: BlendOperation::Add };
            BlendState { color: each, alpha: each }
        };
        match self {
            Mesh | MeshAroundEye | Sphere | Floor => vec![written(targets::COLOR), written(targets::IDS)],
            MeshShadow | SphereShadow => vec![],
            MeshMask | SphereMask => vec![blended(targets::MASK, weighted(BlendFactor::One))],
            Refine => vec![blended(targets::MEAN, weighted(BlendFactor::OneMinusConstant))],
            MeshBlend | Wireframe | OutlineColumns | OutlineRim | OutlineSeams => vec![over],
            Resolve | Buffers | Stencil | OutlineRows => vec![written(targets::COLOR)],
        }
    }

    fn depth_stencil(self) -> Option<DepthStencilState> {
        let depth = |write: bool| DepthStencilState {
            format: targets::DEPTH,
            depth_write_enabled: Some(write),
            depth_compare: Some(CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let stencil = |compare: CompareFunction, pass_op: StencilOperation| {
            let face = wgpu::StencilFaceState { compare, pass_op, ..Default::default() };
            let stencil = wgpu::StencilState { front: face, back: face, read_mask: 0xff, write_mask: NEVER_STORED - 1 };
            DepthStencilState::stencil(targets::STENCIL, stencil)
        };
        Some(match self {
            Mesh | MeshAroundEye | MeshShadow | Sphere | SphereShadow | Floor => depth(true),
            MeshBlend | Wireframe => depth(false),
            MeshMask | SphereMask => stencil(CompareFunction::NotEqual, StencilOperation::Replace),
            OutlineColumns => stencil(CompareFunction::NotEqual, StencilOperation::Keep),
            Stencil | OutlineRim | OutlineSeams => stencil(CompareFunction::Equal, StencilOperation::Keep),
            Refine | Resolve | Buffers | OutlineRows => return None,
        })
    }
}
