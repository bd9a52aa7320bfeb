//! The fixed state of each pipeline: its vertex buffers, bindings, targets and tests.

use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, ColorTargetState, CompareFunction, DepthStencilState,
    StencilOperation, TextureFormat,
};

use super::pipes::{
    Faces, Options,
    Pipe::{self, *},
    Step, Variant,
};
use crate::render::{
    Gpu,
    interface::{Anchor, EdgeEnd, Instance, Vertex},
    targets,
};

/// A mask is drawn where the stencil buffer does not yet hold the reference. One with this bit always passes.
pub(in crate::render) const NEVER_STORED: u32 = 0x80;

impl Pipe {
    pub(super) fn create(
        self,
        gpu: &Gpu,
        module: &wgpu::ShaderModule,
        variant: Variant,
        options: &Options,
    ) -> wgpu::RenderPipeline {
        let faces = variant.faces;
        let mut targets = self.targets(options);
        if variant.inspects {
            targets[0] = Some(targets::INSPECTED.into());
        }
        let buffers = match self {
            _ if !self.is_instanced() => &[][..],
            Floor => &[Some(Instance::LAYOUT)],
            _ if self.draws_marks() => &[Some(Instance::LAYOUT), Some(Anchor::LAYOUT)],
            _ if self.takes_edge_ends(faces, options) => &[Some(Instance::LAYOUT), Some(EdgeEnd::LAYOUT)],
            _ => &[Some(Instance::LAYOUT), Some(Vertex::LAYOUT)],
        };
        let constants = options.values(gpu, self, variant);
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
                entry_point: Some(self.fragment_entry(options)),
                compilation_options,
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    fn layout(self, gpu: &Gpu) -> wgpu::PipelineLayout {
        let layouts = &gpu.layouts;
        let inputs = match self.step() {
            _ if self.reads_shadows() => Some(&layouts.shadow),
            Step::Shadow => None,
            _ => Some(&layouts.screen),
        };
        let more_inputs = match self {
            Mesh | MeshAroundEye | MeshBlend | MeshMask | MeshShadow => Some(&layouts.material),
            _ if self.draws_marks() => Some(&layouts.marks),
            Post | OutlineRows | OutlineOutside | OutlineInside | OutlinePaint => Some(&layouts.screen),
            _ => None,
        };
        let cell = self.is_instanced().then_some(&layouts.cell);
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layouts.frame), inputs, more_inputs, cell],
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

    pub(super) fn target_formats(self, options: &Options) -> Vec<TextureFormat> {
        let colors = self.targets(options).into_iter().flatten().map(|target| target.format);
        colors.chain(self.depth_stencil().map(|state| state.format)).collect()
    }

    fn targets(self, options: &Options) -> Vec<Option<ColorTargetState>> {
        let scene_color = targets::scene_color(options.has_post_process);
        let written = |format: TextureFormat| Some(format.into());
        let blended = |format: TextureFormat, blend| Some(ColorTargetState { blend: Some(blend), ..format.into() });
        let over = |format: TextureFormat| blended(format, BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let weighted = |dst_factor: BlendFactor| {
            let each = BlendComponent { src_factor: BlendFactor::Constant, dst_factor, operation: BlendOperation::Add };
            BlendState { color: each, alpha: each }
        };
        match self {
            Mesh | MeshAroundEye | Sphere | Floor | Cap | Points | Lines => {
                vec![written(scene_color), written(targets::IDS)]
            }
            MeshShadow | SphereShadow => vec![],
            EyeDome => {
                let color = BlendComponent {
                    src_factor: BlendFactor::Zero,
                    dst_factor: BlendFactor::Src,
                    operation: BlendOperation::Add,
                };
                vec![blended(scene_color, BlendState { color, alpha: color })]
            }
            MeshMask | SphereMask | PointsMask | LinesMask => vec![blended(targets::MASK, weighted(BlendFactor::One))],
            Refine => vec![blended(targets::HALF_FLOATS, weighted(BlendFactor::OneMinusConstant))],
            MeshBlend | Wireframe | Ghost => vec![over(scene_color)],
            OutlinePaint | OutlineColumns => vec![over(targets::COLOR)],
            OutlineMeasure | OutlineOutside | OutlineInside => vec![written(targets::HALF_FLOATS)],
            Post | Resolve | Buffers | Stencil | OutlineRows | InspectView => vec![written(targets::COLOR)],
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
            Mesh | MeshAroundEye | MeshShadow | Sphere | SphereShadow | Floor | Cap | Points | Lines => depth(true),
            MeshBlend | Wireframe | Ghost => depth(false),
            MeshMask | SphereMask | PointsMask | LinesMask => {
                stencil(CompareFunction::NotEqual, StencilOperation::Replace)
            }
            OutlineOutside | OutlineColumns => stencil(CompareFunction::NotEqual, StencilOperation::Keep),
            Stencil | OutlineInside => stencil(CompareFunction::Equal, StencilOperation::Keep),
            EyeDome | Post | Refine | Resolve | Buffers | OutlineMeasure | OutlineRows | OutlinePaint | InspectView => {
                return None;
            }
        })
    }
}
