//! The instances that one pass draws: blocks, each with its way to the view, cut into batches.

use std::{ops::Range, sync::Arc};

use glam::{DAffine3, DVec3, Vec3, Vec4};

use super::{
    Frame, Gpu,
    block::{BatchKey, Block, Space, Technique, blocks},
    caps::PlacedCaps,
    interface::{Anchor, Instance, ViewFromCell, rows},
    meshes::Piece,
    sight,
    uniforms::{ALIGNMENT, part_of},
};
use crate::pick::View;

/// Blocks that share one space.
pub(super) struct Placed {
    pub blocks: Vec<Arc<Block>>,
    pub view_from_blocks: DAffine3,
}

impl Placed {
    /// Places the objects with these indices in the view's own space.
    pub fn in_view(gpu: &Gpu, frame: &Frame, view: &View, objects: Vec<usize>) -> Self {
        Self { blocks: blocks(gpu, frame, Space::View(view), objects), view_from_blocks: DAffine3::IDENTITY }
    }
}

/// Instances that are drawn alike, and lie together in one block.
#[derive(Clone)]
pub(super) struct Batch {
    pub key: BatchKey,
    pub range: Range<usize>,
    block: Arc<Block>,
    /// The place of the block's transform in [`Instances::transforms`].
    slot: usize,
}

pub(super) struct Instances {
    pub batches: Vec<Batch>,
    /// They are in the view's own space, whose transform takes the first slot.
    pub caps: Option<PlacedCaps>,
    /// The view that they are placed for.
    pub view: View,
    transforms: Vec<DAffine3>,
    /// Group 3, which holds the transforms.
    group: wgpu::BindGroup,
}

impl Instances {
    pub fn new(gpu: &Gpu, view: &View, placed: Vec<Placed>) -> Self {
        let mut batches = Vec::new();
        let mut bytes = vec![0; placed.len() * ALIGNMENT];
        for (slot, Placed { blocks, view_from_blocks }) in placed.iter().enumerate() {
            let transform: ViewFromCell = rows(*view_from_blocks);
            bytes[slot * ALIGNMENT..][..size_of::<ViewFromCell>()].copy_from_slice(bytemuck::bytes_of(&transform));
            for block in blocks {
                let runs = block.runs.iter().cloned();
                batches.extend(runs.map(|(key, range)| Batch { key, range, block: block.clone(), slot }));
            }
        }
        batches.sort_by_key(|batch| batch.key);
        let buffer = gpu.buffer_of(&bytes, wgpu::BufferUsages::UNIFORM);
        Self {
            batches,
            caps: None,
            view: view.clone(),
            transforms: placed.iter().map(|placed| placed.view_from_blocks).collect(),
            group: gpu.bind(&gpu.layouts.cell, 0, &[part_of(&buffer, 0, size_of::<ViewFromCell>())]),
        }
    }

    /// No instances, but one transform.
    pub fn none(gpu: &Gpu, view: &View) -> Self {
        Self::new(gpu, view, vec![Placed { blocks: Vec::new(), view_from_blocks: DAffine3::IDENTITY }])
    }

    /// Binds the instances of a batch, and returns their range for a draw.
    pub fn bind(&self, pass: &mut wgpu::RenderPass, batch: &Batch) -> Range<u32> {
        let offset = batch.range.start * size_of::<Instance>();
        pass.set_vertex_buffer(0, batch.block.buffer.slice(offset as u64..));
        if let (Technique::Marks(_), Some(anchors)) = (batch.key.technique, &batch.block.anchors) {
            pass.set_vertex_buffer(1, anchors.slice((batch.range.start * size_of::<Anchor>()) as u64..));
        }
        self.bind_transform(pass, batch.slot);
        0..batch.range.len() as u32
    }

    pub fn bind_transform(&self, pass: &mut wgpu::RenderPass, slot: usize) {
        pass.set_bind_group(3, &self.group, &[(slot * ALIGNMENT) as u32]);
    }

    /// How far along the view's axis a point of the mesh of a batch's first instance lies.
    pub fn depth_of(&self, batch: &Batch, point: Vec3) -> f64 {
        let rows = batch.block.instances[batch.range.start].rows;
        let in_block = DVec3::from(rows.map(|row| Vec4::from(row).dot(point.extend(1.0)).into()));
        -self.transforms[batch.slot].transform_point3(in_block).z
    }

    /// How large a pixel is in the units of a piece's mesh, on the instance of `batch` that looks largest. Nothing
    /// counts as nearer than `least_depth`.
    pub fn pixel_size_on(&self, batch: &Batch, piece: &Piece, least_depth: f64) -> f64 {
        let sizes = batch.one_by_one().map(|one| {
            let rows = one.block.instances[one.range.start].rows;
            let scale = f64::from(rows.map(|row| Vec4::from(row).truncate().length()).into_iter().fold(0.0, f32::max));
            let depth = self.depth_of(&one, piece.centre) - scale * f64::from(piece.radius);
            1.0 / (scale * sight::pixels_per_unit(&self.view, depth.max(least_depth)))
        });
        sizes.fold(f64::INFINITY, f64::min)
    }

    /// Whether the fronts of a batch are wound clockwise on the screen.
    pub fn is_clockwise(&self, batch: &Batch) -> bool {
        batch.key.is_mirrored != sight::mirrors_the_world(&self.view)
    }
}

impl Batch {
    /// Whether it comes from a stored cell. What was placed for the view takes the first slot.
    #[cfg(test)]
    pub fn is_stored(&self) -> bool {
        self.slot > 0
    }

    /// A batch for each of its instances.
    pub fn one_by_one(&self) -> impl Iterator<Item = Self> {
        self.range.clone().map(|instance| Self { range: instance..instance + 1, ..self.clone() })
    }
}
