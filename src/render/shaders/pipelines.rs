//! The table of pipelines: each one's file, entry point and fixed state.

use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, ColorTargetState, CompareFunction, DepthStencilState,
    StencilOperation, TextureFormat,
};

use crate::render::{Gpu, guard_band, instances::Instance, meshes::Vertex, targets};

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
    Resolve,
    Buffers,
    Stencil,
    OutlineRows,
    OutlineColumns,
}

use Pipe::*;

/// Takes the place of `scene` in `mesh.wgsl`, which says why. Only OpenGL cannot do without it.
pub(super) const ENTRY_AT_DEPTH: &str = "scene_at_depth";

/// What a file may have or lack, and still be drawn with.
#[derive(Clone, Copy)]
pub(super) struct Options {
    pub has_entry_at_depth: bool,
    pub has_guard_band: bool,
}

impl Options {
    pub fn of(module: &naga::Module) -> Self {
        let mut constants = module.overrides.iter().filter_map(|(_, constant)| constant.name.as_deref());
        Self {
            has_entry_at_depth: module.entry_points.iter().any(|entry| entry.name == ENTRY_AT_DEPTH),
            has_guard_band: constants.any(|name| name == guard_band::CONSTANT),
        }
    }
}

impl Pipe {
    pub const ALL: [Self; 15] = [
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
        Resolve,
        Buffers,
        Stencil,
        OutlineRows,
        OutlineColumns,
    ];

    pub fn file(self) -> &'static str {
        match self {
            Mesh | MeshAroundEye | MeshBlend | MeshMask | MeshShadow => "mesh.wgsl",
            Wireframe => "wireframe.wgsl",
            Sphere | SphereMask | SphereShadow => "sphere.wgsl",
            Floor => "floor.wgsl",
            Resolve => "resolve.wgsl",
            Buffers | Stencil => "debug.wgsl",
            OutlineRows | OutlineColumns => "outline.wgsl",
        }
    }

    /// The vertex and the fragment entry point.
    pub fn entries(self) -> [&'static str; 2] {
        let fragment = match self {
            Mesh | MeshAroundEye | MeshBlend | Wireframe | Sphere | Floor => "scene",
            MeshMask | SphereMask => "mask",
            MeshShadow | SphereShadow => "shadow",
            Resolve => "resolve",
            Buffers => "buffers",
            Stencil => "stencil",
            OutlineRows => "rows",
            OutlineColumns => "columns",
        };
        ["vertex", fragment]
    }

    /// Whether it draws the scene, and not the picture made of it.
    pub fn draws_scene(self) -> bool {
        matches!(self.entries()[1], "scene" | "shadow")
    }

    /// The fragment entry point that is drawn with.
    pub(super) fn fragment_entry(self, gpu: &Gpu, options: Options) -> &'static str {
        match self {
            Mesh | MeshAroundEye | MeshBlend if gpu.is_opengl => ENTRY_AT_DEPTH,
            MeshAroundEye | MeshBlend if options.has_entry_at_depth => ENTRY_AT_DEPTH,
            _ => self.entries()[1],
        }
    }

    pub(super) fn create(self, gpu: &Gpu, module: &wgpu::ShaderModule, options: Options) -> wgpu::RenderPipeline {
        let layouts = &gpu.layouts;
        let inputs = match self.entries()[1] {
            "scene" => Some(&layouts.shadow),
            "shadow" => None,
            _ => Some(&layouts.screen),
        };
        let material = (self.file() == "mesh.wgsl").then_some(&layouts.material);
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layouts.frame), inputs, material],
            ..Default::default()
        });
        let buffers = match self {
            Resolve | Buffers | Stencil | OutlineRows | OutlineColumns => &[][..],
            Floor => &[Some(Instance::LAYOUT)],
            _ => &[Some(Instance::LAYOUT), Some(Vertex::LAYOUT)],
        };
        let guard_band = [(guard_band::CONSTANT, f64::from(gpu.max_side()))];
        let compilation_options = wgpu::PipelineCompilationOptions {
            constants: if options.has_guard_band { &guard_band } else { &[] },
            ..Default::default()
        };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.file()),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.entries()[0]),
                compilation_options: compilation_options.clone(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: if self == Wireframe { wgpu::PrimitiveTopology::LineList } else { Default::default() },
                cull_mode: matches!(self, Sphere | SphereMask | SphereShadow).then_some(wgpu::Face::Front),
                ..Default::default()
            },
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

    fn targets(self) -> Vec<Option<ColorTargetState>> {
        let written = |format: TextureFormat| Some(format.into());
        let blended = |format: TextureFormat, blend| Some(ColorTargetState { blend: Some(blend), ..format.into() });
        let over = blended(targets::COLOR, BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let most = BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation: BlendOperation::Max,
        };
        match self {
            Mesh | MeshAroundEye | Sphere | Floor => vec![written(targets::COLOR), written(targets::IDS)],
            MeshShadow | SphereShadow => vec![],
            MeshMask | SphereMask => vec![blended(targets::MASK, BlendState { color: most, alpha: most })],
            OutlineRows => vec![written(targets::MASK)],
            MeshBlend | Wireframe | OutlineColumns => vec![over],
            Resolve | Buffers | Stencil => vec![written(targets::COLOR)],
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
            let stencil = wgpu::StencilState { front: face, back: face, read_mask: 0xff, write_mask: 0xff };
            DepthStencilState::stencil(targets::STENCIL, stencil)
        };
        Some(match self {
            Mesh | MeshAroundEye | MeshShadow | Sphere | SphereShadow | Floor => depth(true),
            MeshBlend | Wireframe => depth(false),
            MeshMask | SphereMask => stencil(CompareFunction::Always, StencilOperation::Replace),
            OutlineColumns => stencil(CompareFunction::NotEqual, StencilOperation::Keep),
            Stencil => stencil(CompareFunction::Equal, StencilOperation::Keep),
            Resolve | Buffers | OutlineRows => return None,
        })
    }
}
