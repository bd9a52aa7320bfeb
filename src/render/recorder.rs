//! What every pass needs to begin and to draw objects.

use std::ops::Range;

use wgpu::{LoadOp, Operations, RenderPass, StoreOp, TextureView};

use super::{
    Frame, Gpu, Shaders, Spheres, guard_band,
    instances::{Form, Instances},
    meshes::{Meshes, Piece},
    shaders::Pipe,
    timer::Timer,
};

pub(super) struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub frame: &'a Frame<'a>,
    pub shaders: &'a Shaders,
    pub meshes: &'a Meshes,
    pub timer: &'a mut Timer,
    pub encoder: wgpu::CommandEncoder,
    pub draws: usize,
}

/// A target, and whether a pass starts by clearing it to zero.
#[derive(Clone, Copy)]
pub(super) enum Use<'a> {
    Clear(&'a TextureView),
    Keep(&'a TextureView),
}

impl<'a> Use<'a> {
    fn parts<T>(self, zero: T) -> (&'a TextureView, Operations<T>) {
        match self {
            Self::Clear(view) => (view, Operations { load: LoadOp::Clear(zero), store: StoreOp::Store }),
            Self::Keep(view) => (view, Operations { load: LoadOp::Load, store: StoreOp::Store }),
        }
    }
}

impl<'a> Recorder<'a> {
    /// `groups` are bound from 0 on.
    pub fn begin(
        &mut self,
        name: &'static str,
        colors: &[Use],
        depth_or_stencil: Option<Use>,
        groups: &[&wgpu::BindGroup],
    ) -> RenderPass<'static> {
        let colors = colors.iter().map(|color| color.parts(wgpu::Color::TRANSPARENT));
        let colors = colors.map(|(view, ops)| {
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
        });
        let depth_stencil_attachment = depth_or_stencil.map(|target| {
            let ((view, depth), (_, stencil)) = (target.parts(0.0), target.parts(0));
            let is_depth = view.texture().format().has_depth_aspect();
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: is_depth.then_some(depth),
                stencil_ops: (!is_depth).then_some(stencil),
            }
        });
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: &Vec::from_iter(colors),
            depth_stencil_attachment,
            timestamp_writes: self.timer.pass(name),
            ..Default::default()
        });
        groups.iter().zip(0..).for_each(|(&group, number)| pass.set_bind_group(number, group, &[]));
        pass.forget_lifetime()
    }

    /// One triangle over the whole screen. The shader reads `mark` from its vertices' numbers.
    pub fn screen(&mut self, pass: &mut RenderPass, pipe: Pipe, mark: u32) {
        pass.set_pipeline(self.shaders.pipeline(pipe));
        pass.draw(3 * mark..3 * mark + 3, 0..1);
        self.draws += 1;
    }

    /// One draw for each piece of each mesh that `wanted` accepts, through `sphere` for exact spheres.
    pub fn objects(
        &mut self,
        pass: &mut RenderPass,
        instances: &Instances,
        [mesh, sphere]: [Pipe; 2],
        wanted: fn(&Piece) -> bool,
    ) {
        for batch in &instances.batches {
            let is_exact = batch.form == Form::Sphere && self.frame.spheres == Spheres::Exact && sphere != mesh;
            let (pipe, pieces) = if is_exact {
                (sphere, std::slice::from_ref(&self.meshes.hull))
            } else if mesh == Pipe::Mesh && batch.is_around_eye {
                (Pipe::MeshAroundEye, self.pieces(batch.form))
            } else {
                (mesh, self.pieces(batch.form))
            };
            for piece in pieces.iter().filter(|piece| wanted(piece)) {
                self.piece(pass, pipe, piece, instances, &batch.range);
            }
        }
    }

    /// Sets a pipeline that draws `instances`, with the viewport that its shader expects.
    pub fn set_pipeline(&self, pass: &mut RenderPass, pipe: Pipe, instances: &Instances) {
        pass.set_pipeline(self.shaders.pipeline(pipe));
        guard_band::set_viewport(pass, self.gpu, instances.view_size, self.shaders.has_guard_band(pipe));
    }

    pub fn pieces(&self, form: Form) -> &'a [Piece] {
        match form {
            Form::Cube => std::slice::from_ref(&self.meshes.cube),
            Form::Sphere => std::slice::from_ref(&self.meshes.faceted),
            Form::Model(model) => &self.meshes.models[model as usize],
            Form::Plane => &[],
        }
    }

    pub fn piece(
        &mut self,
        pass: &mut RenderPass,
        pipe: Pipe,
        piece: &Piece,
        instances: &Instances,
        range: &Range<usize>,
    ) {
        let (indices, triangles) = match pipe {
            Pipe::Wireframe => (piece.lines(self.gpu), 0..2 * piece.range.len() as u32),
            _ => (&piece.indices, piece.range.clone()),
        };
        self.set_pipeline(pass, pipe, instances);
        pass.set_bind_group(2, &piece.material, &[]);
        pass.set_vertex_buffer(1, piece.vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        let instances = instances.bind(pass, range);
        pass.draw_indexed(triangles, 0, instances);
        self.draws += 1;
    }
}
