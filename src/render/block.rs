//! Objects as instances in a buffer on the GPU, sorted into runs that can each be drawn at once.

use std::{ops::Range, sync::Arc};

use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;

use super::{
    Frame, Gpu,
    interface::{Anchor, Instance, id_of_object, rows},
    kinds::{self, Drawing},
    meshes::MeshKey,
    sight,
};
use crate::pick::{Cull, Object, View};

/// Instances are spread over buffers of at most this size, so that no driver is asked for one vast block.
const MAX_BUFFER_BYTES: usize = 64 << 20;
/// Fewer instances than this are not worth handing to another thread.
const INSTANCES_PER_TASK: usize = 4096;
/// An object that comes nearer to the eye's plane than this share of its size has vertices so far off the screen that
/// a rasteriser treats them as badly as those behind the eye.
const EYE_CLEARANCE: f64 = 0.05;
/// Stands for [`Instance::extra`] where the eye is known to be far off. The shader needs no more than that.
const POWER_OF_FAR_EYE: f32 = 1e9;

/// What the instances of a block are placed in. The way there is taken in f64, so that nothing jitters far from the
/// world's origin.
#[derive(Clone, Copy)]
pub(super) enum Space<'a> {
    /// That of one view, for one frame.
    View(&'a View),
    /// The world's, moved to `centre`, for any view from far enough off. Each object is enlarged by `growth`.
    Cell { centre: DVec3, growth: f64 },
}

/// Which shader draws an instance, and from which mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Technique {
    Triangles(MeshKey),
    ExactSphere,
    Floor,
    /// The points or the lines of one of [`World::models`](crate::world::World::models).
    Marks(u32),
}

/// What instances must share to be drawn together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BatchKey {
    pub technique: Technique,
    /// Whether their triangles may reach behind the eye.
    pub is_around_eye: bool,
    /// Whether the way from their mesh to the world mirrors it.
    pub is_mirrored: bool,
    /// Whether they are floors that the section leaves whole.
    pub is_spared: bool,
}

/// What one instance is made from: an object, or one island of its mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    key: BatchKey,
    object: u32,
}

pub(super) struct Block {
    pub buffer: wgpu::Buffer,
    /// The anchor of each instance, if any is of points or lines.
    pub anchors: Option<wgpu::Buffer>,
    /// What `buffer` holds.
    pub instances: Vec<Instance>,
    pub runs: Vec<(BatchKey, Range<usize>)>,
}

/// Uploads the objects with these indices. All but a vast number make one block.
pub(super) fn blocks(gpu: &Gpu, frame: &Frame, space: Space, objects: Vec<usize>) -> Vec<Arc<Block>> {
    let objects = objects.into_par_iter().with_min_len(INSTANCES_PER_TASK);
    let mut entries: Vec<Entry> = objects.flat_map_iter(|index| entries_of(frame, space, index)).collect();
    entries.par_sort_unstable();
    let per_buffer = gpu.max_buffer().min(MAX_BUFFER_BYTES) / size_of::<Instance>();
    entries.chunks(per_buffer).map(|entries| Arc::new(Block::new(gpu, frame, space, entries))).collect()
}

impl Block {
    fn new(gpu: &Gpu, frame: &Frame, space: Space, entries: &[Entry]) -> Self {
        let each = entries.par_iter().with_min_len(INSTANCES_PER_TASK);
        let instances: Vec<Instance> = each.map(|entry| instance(frame, space, entry)).collect();
        let mut runs = Vec::new();
        let mut start = 0;
        for alike in entries.chunk_by(|a, b| a.key == b.key) {
            runs.push((alike[0].key, start..start + alike.len()));
            start += alike.len();
        }
        let anchors = runs.iter().any(|(key, _)| matches!(key.technique, Technique::Marks(_))).then(|| {
            let anchor =
                |entry: &Entry| Anchor(anchor(frame.world.object(entry.object as usize), space).as_vec3().into());
            gpu.buffer_of(&Vec::from_iter(entries.iter().map(anchor)), wgpu::BufferUsages::VERTEX)
        });
        Self { buffer: gpu.buffer_of(&instances, wgpu::BufferUsages::VERTEX), anchors, instances, runs }
    }
}

/// An object has one entry, but a mesh has one for each island, and an object that is culled whole has none.
fn entries_of(frame: &Frame, space: Space, index: usize) -> impl Iterator<Item = Entry> {
    let world = frame.world;
    let object = world.object(index);
    let drawing = Drawing::of(object, frame.spheres);
    let mut count = object.shape().as_mesh().map_or(1, |mesh| mesh.islands().len());
    let mut is_around_eye = false;
    if let Space::View(view) = space {
        let has_triangles = matches!(drawing, Drawing::UnitMesh { .. } | Drawing::Model);
        is_around_eye = has_triangles && view.is_perspective() && comes_close_to_eye(view, object);
        if world.cull == Cull::Back && shows_only_its_back(object, drawing, view) {
            count = 0;
        }
    }
    let is_mirrored = is_mirrored(object, drawing);
    let is_spared = world.scene.spares(index);
    let model = move || world.items[index].model.expect("each mesh of a world is one of its models") as u32;
    (0..count as u32).map(move |island| {
        let technique = match drawing {
            Drawing::UnitMesh { mesh, .. } => Technique::Triangles(MeshKey::Unit(mesh)),
            Drawing::Model => Technique::Triangles(MeshKey::Island { model: model(), island }),
            Drawing::Marks => Technique::Marks(model()),
            Drawing::ExactSphere { .. } => Technique::ExactSphere,
            Drawing::Floor => Technique::Floor,
        };
        Entry { key: BatchKey { technique, is_around_eye, is_mirrored, is_spared }, object: index as u32 }
    })
}

/// The rasteriser culls triangles. A surface that a shader finds is culled here, where that can be done whole.
fn shows_only_its_back(object: &Object, drawing: Drawing, view: &View) -> bool {
    match drawing {
        Drawing::Floor => kinds::is_seen_from_beneath(object, view),
        Drawing::ExactSphere { scale } => {
            let view_from_sphere = scaled(sight::view_from(view, object.world_from_object()), scale);
            view.is_perspective() && kinds::power_of_eye(&view_from_sphere) < 0.0
        }
        Drawing::UnitMesh { .. } | Drawing::Model | Drawing::Marks => false,
    }
}

fn comes_close_to_eye(view: &View, object: &Object) -> bool {
    let bounds = object.loose_bounds();
    sight::nearest_depth(view, bounds) < EYE_CLEARANCE * bounds.half().element_sum()
}

fn is_mirrored(object: &Object, drawing: Drawing) -> bool {
    match drawing {
        Drawing::UnitMesh { scale, .. } | Drawing::ExactSphere { scale } => {
            object.is_mirrored() != (scale.signum().element_product() < 0.0)
        }
        Drawing::Model | Drawing::Marks | Drawing::Floor => object.is_mirrored(),
    }
}

fn instance(frame: &Frame, space: Space, entry: &Entry) -> Instance {
    let index = entry.object as usize;
    let object = frame.world.object(index);
    let space_from_object = match space {
        Space::View(view) => sight::view_from(view, object.world_from_object()),
        Space::Cell { centre, growth } => cell_from_object(object, centre, growth),
    };
    let matrix = match Drawing::of(object, frame.spheres) {
        Drawing::UnitMesh { scale, .. } | Drawing::ExactSphere { scale } => scaled(space_from_object, scale),
        Drawing::Model => space_from_object * DAffine3::from_translation(pivot(object, entry.key.technique)),
        Drawing::Marks => space_from_object * DAffine3::from_translation(anchor(object, space)),
        Drawing::Floor => kinds::grid_from_view(&space_from_object, frame.distance),
    };
    Instance {
        rows: rows(matrix),
        id: id_of_object(Some(index)),
        color: frame.world.items[index].color.map_or([0; 4], |[red, green, blue]| [red, green, blue, u8::MAX]),
        extra: match (entry.key.technique, space) {
            (Technique::ExactSphere, Space::View(_)) => kinds::power_of_eye(&matrix) as f32,
            (Technique::ExactSphere, Space::Cell { .. }) => POWER_OF_FAR_EYE,
            _ => 0.0,
        },
    }
}

/// The object grows about its own middle.
fn cell_from_object(object: &Object, centre: DVec3, growth: f64) -> DAffine3 {
    let DAffine3 { matrix3, translation } = object.world_from_object();
    let from_middle = translation - object.loose_bounds().centre();
    DAffine3::from_mat3_translation(matrix3 * growth, translation - centre + (growth - 1.0) * from_middle)
}

fn scaled(transform: DAffine3, scale: DVec3) -> DAffine3 {
    DAffine3 { matrix3: transform.matrix3 * DMat3::from_diagonal(scale), ..transform }
}

/// The point of the object's space that the shader measures its points and lines from.
fn anchor(object: &Object, space: Space) -> DVec3 {
    match space {
        _ if object.shape().as_marks().is_none() => DVec3::ZERO,
        Space::View(view) => object.anchor_near(view.eye()),
        Space::Cell { centre, .. } => object.anchor_near(centre),
    }
}

/// The point of the object's space that the vertices of an instance's mesh are relative to.
fn pivot(object: &Object, technique: Technique) -> DVec3 {
    match (object.shape().as_mesh(), technique) {
        (Some(mesh), Technique::Triangles(MeshKey::Island { island, .. })) => mesh.islands()[island as usize].pivot,
        _ => DVec3::ZERO,
    }
}
