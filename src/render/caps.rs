//! The section's caps on the GPU: the very triangles that are picked, with a colour and a hatching for each owner.

use std::{collections::HashMap, ops::Range, sync::Arc};

use bytemuck::Zeroable;
use glam::DAffine3;
use wgpu::{Buffer, BufferUsages};

use super::{
    Gpu,
    interface::{Instance, Vertex, id_of_object, rows},
    sight,
};
use crate::{
    load::ModelMesh,
    pick::{Cap, Caps, ObjectId, View},
    world::World,
};

/// The directions of hatching, in degrees. An object takes the first that its neighbours have left.
const HATCH_ANGLES: [f32; 6] = [45.0, 135.0, 20.0, 110.0, 70.0, 160.0];

pub(super) struct UploadedCaps {
    vertices: Buffer,
    /// In the order in which they win where they overlap.
    caps: Vec<UploadedCap>,
}

struct UploadedCap {
    owner: usize,
    world_from_cap: DAffine3,
    vertices: Range<u32>,
    color: [u8; 3],
    hatch_angle: f32,
}

/// Some caps, placed in a view's own space.
pub(super) struct PlacedCaps {
    vertices: Buffer,
    instances: Buffer,
    /// The vertices of each instance.
    ranges: Vec<Range<u32>>,
}

impl UploadedCaps {
    /// Caps that share a mesh, as those of all balls do, share their vertices.
    pub fn new(gpu: &Gpu, world: &World) -> Option<Self> {
        let caps = world.scene.caps().filter(|caps| !caps.all().is_empty())?;
        let mut vertices = Vec::new();
        let mut ranges = HashMap::new();
        let mut hatchings = HashMap::new();
        let mut uploaded = Vec::new();
        for of_owner in caps.all().chunk_by(|a, b| a.owner == b.owner) {
            let owner = of_owner[0].owner;
            let color = color_of(world, owner.index());
            let hatching = rarest_hatching_around(caps, of_owner, &hatchings);
            hatchings.insert(owner, hatching);
            for cap in of_owner {
                let mesh = cap.object.shape().as_mesh().map(Arc::as_ptr);
                uploaded.push(UploadedCap {
                    owner: owner.index(),
                    world_from_cap: cap.object.world_from_object(),
                    vertices: ranges.entry(mesh).or_insert_with(|| add_vertices(cap, &mut vertices)).clone(),
                    color,
                    hatch_angle: HATCH_ANGLES[hatching].to_radians(),
                });
            }
        }
        Some(Self { vertices: gpu.buffer_of(&vertices, BufferUsages::VERTEX), caps: uploaded })
    }

    /// Those of the objects whose indices `is_wanted` accepts, if they have any.
    pub fn place(&self, gpu: &Gpu, view: &View, is_wanted: impl Fn(usize) -> bool) -> Option<PlacedCaps> {
        let wanted = || self.caps.iter().filter(|cap| is_wanted(cap.owner));
        let instances: Vec<Instance> = wanted().map(|cap| cap.instance(view)).collect();
        (!instances.is_empty()).then(|| PlacedCaps {
            vertices: self.vertices.clone(),
            instances: gpu.buffer_of(&instances, BufferUsages::VERTEX),
            ranges: wanted().map(|cap| cap.vertices.clone()).collect(),
        })
    }
}

impl UploadedCap {
    fn instance(&self, view: &View) -> Instance {
        let [red, green, blue] = self.color;
        Instance {
            rows: rows(sight::view_from(view, self.world_from_cap)),
            id: id_of_object(Some(self.owner)),
            color: [red, green, blue, u8::MAX],
            extra: self.hatch_angle,
        }
    }
}

impl PlacedCaps {
    /// Returns how many draws it took.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) -> usize {
        pass.set_vertex_buffer(1, self.vertices.slice(..));
        for (place, range) in self.ranges.iter().enumerate() {
            pass.set_vertex_buffer(0, self.instances.slice((place * size_of::<Instance>()) as u64..));
            pass.draw(range.clone(), 0..1);
        }
        self.ranges.len()
    }
}

fn add_vertices(cap: &Cap, vertices: &mut Vec<Vertex>) -> Range<u32> {
    let start = vertices.len() as u32;
    let vertex = |corner: [f64; 3]| Vertex { position: corner.map(|value| value as f32), ..Vertex::zeroed() };
    vertices.extend(cap.object.shape().triangles().flatten().map(vertex));
    start..vertices.len() as u32
}

/// In sRGB. A solid with no colour is white, as its walls are.
fn color_of(world: &World, index: usize) -> [u8; 3] {
    let of_materials = || world.model_of(index).map(ModelMesh::mean_color);
    world.items[index].color.or_else(of_materials).unwrap_or([u8::MAX; 3])
}

/// The place in [`HATCH_ANGLES`] of the one that the fewest neighbours of an object's caps have been given.
fn rarest_hatching_around(caps: &Caps, of_owner: &[Cap], given: &HashMap<ObjectId, usize>) -> usize {
    let mut uses = [0.0_f64; HATCH_ANGLES.len()];
    for cap in of_owner {
        caps.around(cap, |neighbour| {
            if let Some(&hatching) = given.get(&neighbour.owner) {
                // A large neighbour counts for more than many small ones.
                uses[hatching] += neighbour.object.loose_bounds().half().length_squared();
            }
        });
    }
    (0..uses.len()).min_by(|&a, &b| uses[a].total_cmp(&uses[b])).unwrap_or(0)
}
