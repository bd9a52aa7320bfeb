//! Triangles on the GPU: those of the world's models, which are the very ones that are picked, and the unit meshes.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use glam::{DVec3, Vec3};
use wgpu::{Buffer, BufferUsages};

use super::{
    Gpu, Latest,
    caps::UploadedCaps,
    coarse,
    interface::{EdgeEnd, Vertex},
    kinds::UnitMesh,
    marks::WorldMarks,
    materials::Materials,
};
use crate::{
    load::{Alpha, Appearance, Material, ModelMesh, Run},
    pick::Mesh,
    world::World,
};

const WHITE: [u8; 4] = [u8::MAX; 4];
/// The most that a triangle takes in any one buffer, which is in a culled wireframe.
const MOST_BYTES_PER_TRIANGLE: usize = size_of::<[EdgeEnd; 6]>();

/// Names the triangles that one instance draws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum MeshKey {
    Unit(UnitMesh),
    /// One island of one of [`World::models`]. Each island is an instance of its own, placed about its own pivot.
    Island {
        model: u32,
        island: u32,
    },
}

/// Triangles of one island and one material, in buffers that fit the device.
pub(super) struct Piece {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub triangle_count: u32,
    pub material: wgpu::BindGroup,
    pub is_blended: bool,
    /// Whether its material is opaque and has no texture.
    pub is_plain: bool,
    /// Whether its material has a finish.
    pub is_physical: bool,
    pub is_single_sided: bool,
    /// Its middle, by which see-through pieces are sorted.
    pub centre: Vec3,
    /// How far from there it reaches.
    pub radius: f32,
    source: Source,
    /// These two are made when a wireframe first needs them.
    edge_indices: OnceLock<Buffer>,
    edge_ends: OnceLock<Buffer>,
    /// The key is the logarithm of the side of the cubes, to the base 2.
    coarse: Mutex<HashMap<i32, Buffer>>,
}

/// Where a piece's triangles can be read again.
enum Source {
    /// The triangles of a mesh with these numbers. The vertex buffer has all of that mesh's vertices.
    Shared { mesh: Arc<Mesh>, numbers: Vec<u32> },
    /// The corners of each triangle. The vertex buffer has just these, in this order.
    Unshared(Vec<[Vec3; 3]>),
}

impl Source {
    /// Each triangle as three indices into the vertex buffer.
    fn indices(&self) -> Vec<[u32; 3]> {
        match self {
            Self::Shared { mesh, numbers } => numbers.iter().map(|&number| mesh.triangles[number as usize]).collect(),
            Self::Unshared(triangles) => (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect(),
        }
    }

    fn position(&self, index: u32) -> Vec3 {
        match self {
            Self::Shared { mesh, .. } => mesh.positions[index as usize].into(),
            Self::Unshared(triangles) => triangles.as_flattened()[index as usize],
        }
    }
}

impl Piece {
    /// Indices into `vertices`, of triangles that keep no detail much smaller than `size`.
    pub fn coarse_indices(&self, gpu: &Gpu, size: f64) -> Buffer {
        // A piece that is a speck must keep some triangles, to be seen at all.
        let level = size.min(f64::from(self.radius) / 4.0).log2().round() as i32;
        let mut levels = self.coarse.lock().unwrap_or_else(PoisonError::into_inner);
        let indices = levels.entry(level).or_insert_with(|| {
            let merged =
                coarse::merged(&self.source.indices(), |index| self.source.position(index), (level as f32).exp2());
            let saves_half = (1..=self.triangle_count as usize / 2).contains(&merged.len());
            if saves_half { gpu.buffer_of(&merged, BufferUsages::INDEX) } else { self.indices.clone() }
        });
        indices.clone()
    }

    /// Two indices into `vertices` for each edge of each triangle.
    pub fn edge_indices(&self, gpu: &Gpu) -> &Buffer {
        self.edge_indices.get_or_init(|| {
            let edges: Vec<_> = self.source.indices().into_iter().map(ends_of_edges).collect();
            gpu.buffer_of(&edges, BufferUsages::INDEX)
        })
    }

    /// Two vertices for each edge of each triangle. A line has no winding, so each carries its triangle's normal.
    pub fn edge_ends(&self, gpu: &Gpu) -> &Buffer {
        self.edge_ends.get_or_init(|| {
            let mut ends = Vec::new();
            for indices in self.source.indices() {
                let corners = indices.map(|index| self.source.position(index));
                let [a, b, c] = corners.map(|corner| corner.as_dvec3());
                let face_normal = (b - a).cross(c - a).normalize_or_zero().as_vec3().into();
                ends.extend(ends_of_edges(corners).map(|end| EdgeEnd { position: end.into(), face_normal }));
            }
            gpu.buffer_of(&ends, BufferUsages::VERTEX)
        })
    }
}

fn ends_of_edges<T: Copy>([a, b, c]: [T; 3]) -> [T; 6] {
    [a, b, b, c, c, a]
}

/// The meshes of one world.
pub(super) struct Meshes {
    /// The identity of that world.
    pub world: u64,
    /// Its revision and its models, as they were last uploaded.
    revision: Latest<u64>,
    models: Vec<Option<Arc<Mesh>>>,
    pieces: HashMap<MeshKey, Arc<[Piece]>>,
    materials: Materials,
    pub marks: WorldMarks,
    pub caps: Option<UploadedCaps>,
}

impl Meshes {
    pub fn new(world: &World) -> Self {
        Self {
            world: world.identity,
            revision: Latest::default(),
            models: Vec::new(),
            pieces: HashMap::new(),
            materials: Materials::default(),
            marks: WorldMarks::default(),
            caps: None,
        }
    }

    /// Uploads the models that are new or have been deformed. It takes all at once, so that a world that does not fit
    /// the GPU fails on its first frame.
    pub fn follow(&mut self, gpu: &Gpu, world: &World) {
        if !self.revision.update(world.revision) {
            return;
        }
        self.caps = UploadedCaps::new(gpu, world);
        self.models.resize(world.models.len(), None);
        for (number, ModelMesh { shape, appearance }) in world.models.iter().enumerate() {
            if let Some(marks) = shape.as_marks() {
                self.marks.set(gpu, number as u32, marks, appearance);
            }
            let Some(mesh) = shape.as_mesh() else { continue };
            match self.models[number].replace(mesh.clone()) {
                Some(uploaded) if Arc::ptr_eq(&uploaded, mesh) => continue,
                Some(_) => self.materials.forget_pivots(),
                None => {}
            }
            for (island, pieces) in self.upload_model(gpu, mesh, appearance).into_iter().enumerate() {
                self.pieces.insert(MeshKey::Island { model: number as u32, island: island as u32 }, pieces.into());
            }
        }
    }

    /// A unit mesh is uploaded when it is first asked for.
    pub fn pieces(&mut self, gpu: &Gpu, key: MeshKey) -> Arc<[Piece]> {
        if let MeshKey::Unit(unit) = key
            && !self.pieces.contains_key(&key)
        {
            let piece = self.upload_unit(gpu, unit);
            self.pieces.insert(key, Arc::new([piece]));
        }
        self.pieces.get(&key).cloned().unwrap_or_default()
    }

    fn upload_unit(&mut self, gpu: &Gpu, unit: UnitMesh) -> Piece {
        let triangles = unit.triangles();
        let vertices_of = |&corners: &[Vec3; 3]| {
            corners.map(|corner| {
                let uv = unit.uv(corner, corners).into();
                Vertex { position: corner.into(), normal: [0; 4], uv, color: WHITE, second_uv: uv }
            })
        };
        let vertices: Vec<Vertex> = triangles.iter().flat_map(vertices_of).collect();
        let vertices = gpu.buffer_of(&vertices, BufferUsages::VERTEX);
        self.piece(gpu, vertices, Source::Unshared(triangles), &Arc::new(Material::plain(true)), DVec3::ZERO)
    }

    /// Returns the pieces of each island. A mesh with too many vertices for one buffer gives up sharing them.
    fn upload_model(&mut self, gpu: &Gpu, mesh: &Arc<Mesh>, appearance: &Appearance) -> Vec<Vec<Piece>> {
        let vertex_count = mesh.positions.len();
        let shared = (vertex_count * size_of::<Vertex>() <= gpu.max_buffer()).then(|| {
            let vertices: Vec<Vertex> = (0..vertex_count).map(|index| vertex(mesh, appearance, index)).collect();
            gpu.buffer_of(&vertices, BufferUsages::VERTEX)
        });
        let mut islands: Vec<Vec<Piece>> = mesh.islands().iter().map(|_| Vec::new()).collect();
        for Run { primitives: run, material } in &appearance.runs {
            let island_of = |&number: &u32| mesh.island_of(number as usize);
            // No ray hits a triangle with no area, but snapping can give it some on the screen, at a wild depth.
            let mut numbers: Vec<u32> =
                run.clone().filter(|&number| mesh.has_area(number)).map(|number| number as u32).collect();
            numbers.sort_by_key(island_of);
            for in_island in numbers.chunk_by(|a, b| island_of(a) == island_of(b)) {
                for numbers in in_island.chunks(gpu.max_buffer() / MOST_BYTES_PER_TRIANGLE) {
                    let (vertices, source) = match &shared {
                        Some(all) => (all.clone(), Source::Shared { mesh: mesh.clone(), numbers: numbers.to_vec() }),
                        None => upload_unshared(gpu, mesh, appearance, numbers),
                    };
                    let island = island_of(&numbers[0]);
                    islands[island].push(self.piece(gpu, vertices, source, material, mesh.islands()[island].pivot));
                }
            }
        }
        islands
    }

    fn piece(&mut self, gpu: &Gpu, vertices: Buffer, source: Source, material: &Arc<Material>, pivot: DVec3) -> Piece {
        let indices = source.indices();
        let share = 1.0 / indices.len() as f32;
        let first_corners = indices.iter().map(|&[first, ..]| source.position(first));
        let centre: Vec3 = first_corners.clone().map(|corner| corner * share).sum();
        let radius = first_corners.map(|corner| corner.distance(centre)).fold(0.0, f32::max);
        let is_glass = material.finish.as_ref().is_some_and(|finish| finish.transmission > 0.0);
        Piece {
            vertices,
            indices: gpu.buffer_of(&indices, BufferUsages::INDEX),
            triangle_count: indices.len() as u32,
            material: self.materials.group(gpu, material, pivot),
            is_blended: material.alpha == Alpha::Blend || is_glass,
            is_plain: material.alpha == Alpha::Opaque && material.texture.is_none(),
            is_physical: material.finish.is_some(),
            is_single_sided: material.is_single_sided,
            centre,
            radius,
            source,
            edge_indices: OnceLock::new(),
            edge_ends: OnceLock::new(),
            coarse: Mutex::default(),
        }
    }
}

/// Gives each of the triangles with these numbers three vertices of its own.
fn upload_unshared(gpu: &Gpu, mesh: &Mesh, appearance: &Appearance, numbers: &[u32]) -> (Buffer, Source) {
    let mut vertices = Vec::new();
    let mut corners = Vec::new();
    for &number in numbers {
        let triangle = mesh.triangles[number as usize].map(|index| vertex(mesh, appearance, index as usize));
        vertices.extend(triangle);
        corners.push(triangle.map(|vertex| Vec3::from(vertex.position)));
    }
    (gpu.buffer_of(&vertices, BufferUsages::VERTEX), Source::Unshared(corners))
}

fn vertex(mesh: &Mesh, appearance: &Appearance, index: usize) -> Vertex {
    Vertex {
        position: mesh.positions[index],
        normal: appearance.normals.get(index).copied().unwrap_or_default(),
        uv: appearance.uvs.get(index).copied().unwrap_or_default(),
        color: appearance.colors.get(index).copied().unwrap_or(WHITE),
        second_uv: appearance.second_uvs.get(index).copied().unwrap_or_default(),
    }
}
