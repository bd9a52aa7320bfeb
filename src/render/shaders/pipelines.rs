//! The table of pipelines: each one's file, entry point and fixed state.

use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, ColorTargetState, ColorWrites, CompareFunction,
    DepthStencilState, StencilOperation, TextureFormat,
};

use crate::render::{Gpu, instances::Instance, meshes::Vertex, targets};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum Pipe {
    Mesh,
    /// The colour of see-through triangles, and then their ids and depth.
    MeshBlend,
    MeshBlendIds,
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

/// Takes the place of `scene` in `mesh.wgsl`, which says why.
pub(super) const OPENGL_ENTRY: &str = "scene_at_depth";

impl Pipe {
    pub const ALL: [Self; 15] = [
        Mesh,
        MeshBlend,
        MeshBlendIds,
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
            Mesh | MeshBlend | MeshBlendIds | MeshMask | MeshShadow => "mesh.wgsl",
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
            Mesh | MeshBlend | MeshBlendIds | Wireframe | Sphere | Floor => "scene",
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

    pub fn create(self, gpu: &Gpu, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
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
        let [vertex, mut fragment] = self.entries().map(Some);
        if gpu.is_opengl && matches!(self, Mesh | MeshBlend | MeshBlendIds) {
            fragment = Some(OPENGL_ENTRY);
        }
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.file()),
            layout: Some(&layout),
            vertex: wgpu::VertexState { module, entry_point: vertex, compilation_options: Default::default(), buffers },
            primitive: wgpu::PrimitiveState {
                topology: if self == Wireframe { wgpu::PrimitiveTopology::LineList } else { Default::default() },
                cull_mode: matches!(self, Sphere | SphereMask | SphereShadow).then_some(wgpu::Face::Front),
                ..Default::default()
            },
            depth_stencil: self.depth_stencil(),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: Default::default(),
                targets: &self.targets(),
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    fn targets(self) -> Vec<Option<ColorTargetState>> {
        let written = |format: TextureFormat| Some(format.into());
        let kept = |format: TextureFormat| Some(ColorTargetState { write_mask: ColorWrites::empty(), ..format.into() });
        let blended = |format: TextureFormat, blend| Some(ColorTargetState { blend: Some(blend), ..format.into() });
        let over = blended(targets::COLOR, BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let most = BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation: BlendOperation::Max,
        };
        match self {
            Mesh | Sphere | Floor => vec![written(targets::COLOR), written(targets::IDS)],
            MeshBlend | Wireframe => vec![over, kept(targets::IDS)],
            MeshBlendIds => vec![kept(targets::COLOR), written(targets::IDS)],
            MeshShadow | SphereShadow => vec![],
            MeshMask | SphereMask => vec![blended(targets::MASK, BlendState { color: most, alpha: most })],
            OutlineRows => vec![written(targets::MASK)],
            OutlineColumns => vec![over],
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
            Mesh | MeshBlendIds | MeshShadow | Sphere | SphereShadow | Floor => depth(true),
            MeshBlend | Wireframe => depth(false),
            MeshMask | SphereMask => stencil(CompareFunction::Always, StencilOperation::Replace),
            OutlineColumns => stencil(CompareFunction::NotEqual, StencilOperation::Keep),
            Stencil => stencil(CompareFunction::Equal, StencilOperation::Keep),
            Resolve | Buffers | OutlineRows => return None,
        })
    }
}
