//! What every pass needs to begin, and to draw objects.

use std::{ops::Range, sync::Arc};

use wgpu::{BindGroup, IndexFormat, LoadOp, Operations, RenderPass, StoreOp, TextureView};

use super::{
    Detail, Frame, Gpu, Shaders,
    block::{BatchKey, Technique},
    cells::Cells,
    coarse, guard_band,
    instances::{Batch, Instances},
    interface::{Camera, NO_SECTION},
    kinds::UnitMesh,
    marks::UploadedMarks,
    meshes::{MeshKey, Meshes, Piece},
    shaders::{Faces, Pipe, Step, Variant},
    sight,
    timer::Timer,
    uniforms::Uniforms,
};
use crate::pick::{Cull, Primitive, View};

/// Records the commands of one frame.
pub(super) struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub frame: &'a Frame<'a>,
    pub shaders: &'a Shaders,
    pub meshes: &'a mut Meshes,
    pub cells: &'a mut Cells,
    pub timer: &'a mut Timer,
    pub uniforms: Uniforms,
    /// The width of outlines before the scale factor, unless only the shaders know it.
    pub ring_width: Option<f64>,
    /// One in so many points is drawn.
    pub point_stride: u32,
    /// What the next render pass looks through.
    pub camera: Camera,
    /// Group 1 of all that shades objects.
    pub shadow_map: BindGroup,
    /// The step whose pipelines are to write what they inspect, in place of their colour.
    pub inspects: Option<Step>,
    pub encoder: wgpu::CommandEncoder,
    /// How many draws have been recorded.
    pub draws: usize,
}

/// A target, and whether a pass starts by clearing it to zero.
#[derive(Clone, Copy)]
pub(super) enum Attach<'a> {
    Clear(&'a TextureView),
    Keep(&'a TextureView),
}

impl<'a> Attach<'a> {
    fn view(self) -> &'a TextureView {
        match self {
            Self::Clear(view) | Self::Keep(view) => view,
        }
    }

    fn operations<T>(self, zero: T) -> Operations<T> {
        let load = match self {
            Self::Clear(_) => LoadOp::Clear(zero),
            Self::Keep(_) => LoadOp::Load,
        };
        Operations { load, store: StoreOp::Store }
    }

    pub fn as_color(self) -> wgpu::RenderPassColorAttachment<'a> {
        let ops = self.operations(wgpu::Color::TRANSPARENT);
        wgpu::RenderPassColorAttachment { view: self.view(), depth_slice: None, resolve_target: None, ops }
    }

    pub fn as_depth_or_stencil(self) -> wgpu::RenderPassDepthStencilAttachment<'a> {
        let is_depth = self.view().texture().format().has_depth_aspect();
        wgpu::RenderPassDepthStencilAttachment {
            view: self.view(),
            depth_ops: is_depth.then_some(self.operations(0.0)),
            stencil_ops: (!is_depth).then_some(self.operations(0)),
        }
    }
}

/// What objects are drawn for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The colour, ids and depth of clouds.
    Points,
    /// Those of all else that is opaque.
    Opaque,
    /// The colour of what is see-through.
    BlendedColor,
    /// The ids and depth of what is see-through.
    BlendedIds,
    Wireframe,
    Ghost,
    /// The silhouette for an outline.
    Mask,
    Shadow,
}

impl Purpose {
    /// The pipeline that draws a batch for this purpose, unless the batch has no part in it.
    fn pipe(self, batch: BatchKey) -> Option<Pipe> {
        match (batch.technique, self) {
            (Technique::Triangles(_), Self::Opaque | Self::BlendedIds) if batch.is_around_eye => {
                Some(Pipe::MeshAroundEye)
            }
            (Technique::Triangles(_), Self::Opaque | Self::BlendedIds) => Some(Pipe::Mesh),
            (Technique::Triangles(_), Self::BlendedColor) => Some(Pipe::MeshBlend),
            (Technique::Triangles(_), Self::Mask) => Some(Pipe::MeshMask),
            (Technique::Triangles(_), Self::Shadow) => Some(Pipe::MeshShadow),
            (Technique::Triangles(_) | Technique::ExactSphere, Self::Wireframe) => Some(Pipe::Wireframe),
            (Technique::Triangles(_) | Technique::ExactSphere, Self::Ghost) => Some(Pipe::Ghost),
            (Technique::ExactSphere, Self::Opaque) => Some(Pipe::Sphere),
            (Technique::ExactSphere, Self::Mask) => Some(Pipe::SphereMask),
            (Technique::ExactSphere, Self::Shadow) => Some(Pipe::SphereShadow),
            (Technique::Floor, Self::Opaque) => Some(Pipe::Floor),
            _ => None,
        }
    }

    fn pipe_of_marks(self, primitive: Primitive) -> Option<Pipe> {
        match (primitive, self) {
            (Primitive::Point, Self::Points) => Some(Pipe::Points),
            (Primitive::Point, Self::Mask) => Some(Pipe::PointsMask),
            (Primitive::Line, Self::Opaque) => Some(Pipe::Lines),
            (Primitive::Line, Self::Mask) => Some(Pipe::LinesMask),
            _ => None,
        }
    }

    fn pipe_of_caps(self) -> Option<Pipe> {
        match self {
            Self::Opaque => Some(Pipe::Cap),
            Self::Mask => Some(Pipe::MeshMask),
            Self::Shadow => Some(Pipe::MeshShadow),
            _ => None,
        }
    }

    fn wants(self, piece: &Piece) -> bool {
        match self {
            Self::Opaque | Self::Shadow => !piece.is_blended,
            Self::BlendedColor | Self::BlendedIds => piece.is_blended,
            Self::Wireframe | Self::Ghost | Self::Mask => true,
            Self::Points => false,
        }
    }
}

impl Recorder<'_> {
    /// Begins a pass, with `inputs` as its group 1. Its time is listed under `name`.
    pub fn begin(
        &mut self,
        name: &'static str,
        colors: &[Attach],
        depth_or_stencil: Option<Attach>,
        inputs: Option<&BindGroup>,
    ) -> RenderPass<'static> {
        let colors: Vec<_> = colors.iter().map(|color| Some(color.as_color())).collect();
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: &colors,
            depth_stencil_attachment: depth_or_stencil.map(Attach::as_depth_or_stencil),
            timestamp_writes: self.timer.pass(name),
            ..Default::default()
        });
        pass.set_bind_group(1, inputs, &[]);
        let mut pass = pass.forget_lifetime();
        self.look_through(&mut pass, &self.camera);
        pass
    }

    /// Changes the camera for the rest of a render pass.
    pub fn look_through(&self, pass: &mut RenderPass, camera: &Camera) {
        pass.set_bind_group(0, &self.uniforms.group(self.gpu, camera), &[]);
    }

    /// Draws one triangle over the whole screen. The shader reads `mark` from the numbers of its vertices.
    pub fn screen(&mut self, pass: &mut RenderPass, pipe: Pipe, mark: u32) {
        let Some(pipeline) = self.pipeline(pipe, Variant::default()) else { return };
        pass.set_pipeline(&pipeline);
        pass.draw(3 * mark..3 * mark + 3, 0..1);
        self.draws += 1;
    }

    /// All that `view` may show.
    pub fn instances_in(&mut self, view: &View) -> Instances {
        let mut instances = self.cells.in_view(self.gpu, self.frame, view, self.shaders.know_cells());
        instances.caps = self.meshes.caps.as_ref().and_then(|caps| caps.place(self.gpu, view, |_| true));
        instances
    }

    /// Draws all `instances`, with one draw for each piece of each batch.
    pub fn objects(&mut self, pass: &mut RenderPass, instances: &Instances, purpose: Purpose) {
        self.caps(pass, instances, purpose);
        for batch in &instances.batches {
            if purpose.pipe(batch.key) == Some(Pipe::Floor) {
                self.floors(pass, instances, batch);
            }
            if let Technique::Marks(model) = batch.key.technique {
                self.draw_marks(pass, instances, batch, model, purpose);
            }
            for piece in self.pieces(batch, purpose).iter().filter(|piece| purpose.wants(piece)) {
                self.piece(pass, instances, batch, piece, purpose);
            }
        }
    }

    /// Their silhouettes and shadows are those of plain triangles, such as the cube's.
    fn caps(&mut self, pass: &mut RenderPass, instances: &Instances, purpose: Purpose) {
        let (Some(caps), Some(pipe)) = (&instances.caps, purpose.pipe_of_caps()) else { return };
        let faces = Faces::left(self.frame.world.cull == Cull::Back, sight::mirrors_the_world(&instances.view));
        let Some(pipeline) = self.pipeline(pipe, Variant { faces, is_plain: true, ..Variant::default() }) else {
            return;
        };
        pass.set_pipeline(&pipeline);
        self.set_viewport(pass, pipe, instances);
        pass.set_bind_group(2, &self.meshes.pieces(self.gpu, MeshKey::Unit(UnitMesh::Cube))[0].material, &[]);
        instances.bind_transform(pass, 0);
        self.draws += caps.draw(pass);
    }

    /// The points or the lines of a batch, if it is of those.
    pub fn marks(&self, batch: &Batch) -> Option<Arc<UploadedMarks>> {
        if let Technique::Marks(model) = batch.key.technique { self.meshes.marks.get(model) } else { None }
    }

    /// A point is one triangle, and a segment two.
    fn draw_marks(&mut self, pass: &mut RenderPass, instances: &Instances, batch: &Batch, model: u32, why: Purpose) {
        let Some(marks) = self.meshes.marks.get(model) else { return };
        let Some(pipe) = why.pipe_of_marks(marks.primitive()) else { return };
        let Some(pipeline) = self.pipeline(pipe, Variant::default()) else { return };
        pass.set_pipeline(&pipeline);
        self.set_viewport(pass, pipe, instances);
        let range = instances.bind(pass, batch);
        for (chunk, Range { start, end }) in self.meshes.marks.in_sight(model) {
            let triangles = match marks.primitive() {
                Primitive::Line => 2 * start..2 * end,
                _ => start / self.point_stride..end.div_ceil(self.point_stride),
            };
            pass.set_bind_group(2, &marks.chunks[chunk], &[]);
            pass.draw(3 * triangles.start..3 * triangles.end, range.clone());
            self.draws += 1;
        }
    }

    /// The triangles that a batch is drawn with.
    pub fn pieces(&mut self, batch: &Batch, purpose: Purpose) -> Arc<[Piece]> {
        let key = match batch.key.technique {
            Technique::Triangles(key) => key,
            Technique::ExactSphere if matches!(purpose, Purpose::Wireframe | Purpose::Ghost) => {
                MeshKey::Unit(UnitMesh::FacetedSphere)
            }
            Technique::ExactSphere => MeshKey::Unit(UnitMesh::SphereHull),
            Technique::Floor | Technique::Marks(_) => return Arc::default(),
        };
        self.meshes.pieces(self.gpu, key)
    }

    /// Draws one piece, once for each instance of `batch`.
    pub fn piece(&mut self, pass: &mut RenderPass, instances: &Instances, batch: &Batch, piece: &Piece, why: Purpose) {
        let Some(pipe) = why.pipe(batch.key) else { return };
        let faces = self.faces(instances, batch, piece);
        let variant = Variant { faces, is_plain: piece.is_plain, is_physical: piece.is_physical, ..Variant::default() };
        let Some(pipeline) = self.pipeline(pipe, variant) else { return };
        pass.set_pipeline(&pipeline);
        self.set_viewport(pass, pipe, instances);
        pass.set_bind_group(2, &piece.material, &[]);
        let range = instances.bind(pass, batch);
        let edge_ends = 0..6 * piece.triangle_count;
        if self.shaders.takes_edge_ends(pipe, faces) {
            pass.set_vertex_buffer(1, piece.edge_ends(self.gpu).slice(..));
            pass.draw(edge_ends, range);
        } else if pipe == Pipe::Wireframe {
            pass.set_vertex_buffer(1, piece.vertices.slice(..));
            pass.set_index_buffer(piece.edge_indices(self.gpu).slice(..), IndexFormat::Uint32);
            pass.draw_indexed(edge_ends, 0, range);
        } else {
            let indices = self.indices(instances, batch, piece);
            pass.set_vertex_buffer(1, piece.vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
            pass.draw_indexed(0..(indices.size() as usize / size_of::<u32>()) as u32, 0, range);
        }
        self.draws += 1;
    }

    /// The triangles of a piece, in the frame's detail.
    fn indices(&self, instances: &Instances, batch: &Batch, piece: &Piece) -> wgpu::Buffer {
        if self.frame.detail == Detail::Full || piece.triangle_count < coarse::FEWEST_TRIANGLES {
            return piece.indices.clone();
        }
        // A mesh around the eye would otherwise keep all its detail.
        let least_depth = self.frame.distance / 2.0;
        piece.coarse_indices(self.gpu, coarse::CUBE_PIXELS * instances.pixel_size_on(batch, piece, least_depth))
    }

    /// Each floor is one triangle over the whole screen.
    fn floors(&mut self, pass: &mut RenderPass, instances: &Instances, batch: &Batch) {
        let Some(pipeline) = self.pipeline(Pipe::Floor, Variant::default()) else { return };
        pass.set_pipeline(&pipeline);
        self.set_viewport(pass, Pipe::Floor, instances);
        let range = instances.bind(pass, batch);
        if batch.key.is_spared {
            self.look_through(pass, &Camera { section: NO_SECTION, ..self.camera });
            pass.draw(0..3, range);
            self.look_through(pass, &self.camera);
        } else {
            pass.draw(0..3, range);
        }
        self.draws += 1;
    }

    /// Which faces of a piece the world's culling leaves.
    fn faces(&self, instances: &Instances, batch: &Batch, piece: &Piece) -> Faces {
        let is_culled = self.frame.world.cull.drops_back(|| piece.is_single_sided);
        Faces::left(is_culled, instances.is_clockwise(batch))
    }

    /// It is `None` if the driver refuses it. [`Shaders::check`] then says why.
    fn pipeline(&self, pipe: Pipe, variant: Variant) -> Option<wgpu::RenderPipeline> {
        self.shaders.pipeline(self.gpu, pipe, Variant { inspects: self.inspects == Some(pipe.step()), ..variant })
    }

    /// Sets the viewport that a pipeline's shader expects.
    fn set_viewport(&self, pass: &mut RenderPass, pipe: Pipe, instances: &Instances) {
        guard_band::set_viewport(pass, self.gpu, instances.view.size, self.shaders.has_guard_band(pipe));
    }
}
