//! Triangles on the GPU: the cube, the two meshes of a sphere, and models.

use std::{cell::OnceCell, ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::BufferUsages;

use super::{Gpu, materials::Materials};
use crate::{
    load::{Alpha, Appearance, Material},
    pick::Mesh,
    world::World,
};

/// See `Vertex` in `mesh.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    position: [f32; 3],
    normal: [i8; 4],
    uv: [f32; 2],
    color: [u8; 4],
}

impl Vertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Float32x2, 3 => Unorm8x4],
    };

    fn plain(position: Vec3) -> Self {
        Self { position: position.into(), normal: [0; 4], uv: [0.0; 2], color: [255; 4] }
    }
}

/// Triangles with one material, in buffers that fit the device.
pub(super) struct Piece {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub range: Range<u32>,
    pub material: wgpu::BindGroup,
    pub is_blended: bool,
    /// Its middle, by which see-through pieces are sorted.
    pub centre: Vec3,
    /// The model and its triangles, or `None` if the vertices are not shared.
    source: Option<(Arc<Mesh>, Range<usize>)>,
    lines: OnceCell<wgpu::Buffer>,
}

impl Piece {
    fn unshared(gpu: &Gpu, vertices: &[Vertex], material: wgpu::BindGroup, is_blended: bool) -> Self {
        let indices: Vec<u32> = (0..vertices.len() as u32).collect();
        Self {
            centre: vertices.iter().map(|vertex| Vec3::from(vertex.position) / vertices.len() as f32).sum(),
            range: 0..indices.len() as u32,
            vertices: gpu.buffer_of(vertices, BufferUsages::VERTEX),
            indices: gpu.buffer_of(&indices, BufferUsages::INDEX),
            material,
            is_blended,
            source: None,
            lines: OnceCell::new(),
        }
    }

    /// Two indices for each edge of each triangle. They are made when a wireframe is first asked for.
    pub fn lines(&self, gpu: &Gpu) -> &wgpu::Buffer {
        self.lines.get_or_init(|| {
            let edges = |[a, b, c]: [u32; 3]| [a, b, b, c, c, a];
            let lines: Vec<_> = match &self.source {
                Some((mesh, run)) => mesh.triangles[run.clone()].iter().copied().map(edges).collect(),
                None => self.range.clone().step_by(3).map(|first| edges([first, first + 1, first + 2])).collect(),
            };
            gpu.buffer_of(&lines, BufferUsages::INDEX)
        })
    }
}

pub(super) struct Meshes {
    pub cube: Piece,
    /// The 320 triangles within a sphere, and the 20 around it.
    pub faceted: Piece,
    pub hull: Piece,
    /// As [`World::models`].
    pub models: Vec<Vec<Piece>>,
    /// The identity of the world that they are of.
    pub world: u64,
}

impl Meshes {
    pub fn new(gpu: &Gpu, world: &World) -> Self {
        let mut materials = Materials::default();
        let white = materials.group(gpu, &Arc::new(Material::plain(true)));
        let piece = |vertices: Vec<Vertex>| Piece::unshared(gpu, &vertices, white.clone(), false);
        let ball = |triangles: Vec<[Vec3; 3]>, radius: f32| {
            piece(triangles.as_flattened().iter().map(|&corner| Vertex::plain(corner * radius)).collect())
        };
        let cube = CUBE
            .map(|bits: u8| Vec3::select([bits & 1 != 0, bits & 2 != 0, bits & 4 != 0].into(), Vec3::ONE, -Vec3::ONE));
        let model = |crate::load::ModelMesh { shape, appearance }: &_| {
            shape.as_mesh().map_or(Vec::new(), |mesh| pieces(gpu, mesh, appearance, &mut materials))
        };
        Self {
            cube: piece(cube.map(Vertex::plain).into()),
            faceted: ball(subdivided(&subdivided(&icosahedron())), 1.0),
            // An icosahedron's faces are 0.7947 from its centre. The rest is room for snapping.
            hull: ball(icosahedron(), 1.29),
            models: world.models.iter().map(model).collect(),
            world: world.identity,
        }
    }
}

/// Bits 0, 1 and 2 of a corner choose the positive side in x, y and z.
const CUBE: [u8; 36] =
    [0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6];

/// The triples of its corners that are all neighbours, wound outwards.
fn icosahedron() -> Vec<[Vec3; 3]> {
    let golden = (1.0 + 5.0_f32.sqrt()) / 2.0;
    let flat = [[1.0, golden], [-1.0, golden], [1.0, -golden], [-1.0, -golden]];
    let corners: Vec<Vec3> = flat
        .iter()
        .flat_map(|&[a, b]| [[0.0, a, b], [a, b, 0.0], [b, 0.0, a]])
        .map(|c| Vec3::from(c).normalize())
        .collect();
    let triples =
        (0..12 * 12 * 12).map(|n| [n / 144, n / 12 % 12, n % 12]).filter(|[a, b, c]| a < b && a < c && b != c);
    let is_face = |[a, b, c]: &[Vec3; 3]| a.dot(*b).min(b.dot(*c)).min(c.dot(*a)) > 0.0 && a.cross(*b).dot(*c) > 0.0;
    triples.map(|triple| triple.map(|corner| corners[corner])).filter(is_face).collect()
}

fn subdivided(triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 3]> {
    let quarters = |&[a, b, c]: &[Vec3; 3]| {
        let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
        [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
    };
    triangles.iter().flat_map(quarters).collect()
}

/// The very vertices that are picked. A mesh too large for one buffer gives up sharing them.
fn pieces(gpu: &Gpu, mesh: &Arc<Mesh>, appearance: &Appearance, materials: &mut Materials) -> Vec<Piece> {
    let vertex = |index: usize| Vertex {
        position: mesh.positions[index],
        normal: appearance.normals.get(index).copied().unwrap_or_default(),
        uv: appearance.uvs.get(index).copied().unwrap_or_default(),
        color: appearance.colors.get(index).copied().unwrap_or([255; 4]),
    };
    // A wireframe takes 24 bytes a triangle.
    let fits = (mesh.positions.len() * size_of::<Vertex>()).max(mesh.triangles.len() * 24) <= gpu.max_buffer();
    let shared = fits.then(|| {
        let vertices: Vec<Vertex> = (0..mesh.positions.len()).map(vertex).collect();
        (gpu.buffer_of(&vertices, BufferUsages::VERTEX), gpu.buffer_of(&mesh.triangles, BufferUsages::INDEX))
    });
    let mut pieces = Vec::new();
    for crate::load::Run { triangles: run, material } in &appearance.runs {
        let (is_blended, material) = (material.alpha == Alpha::Blend, materials.group(gpu, material));
        let triangles = &mesh.triangles[run.clone()];
        let Some((vertices, indices)) = shared.clone() else {
            for chunk in triangles.chunks(gpu.max_buffer() / size_of::<[Vertex; 3]>()) {
                let vertices: Vec<_> = chunk.as_flattened().iter().map(|&index| vertex(index as usize)).collect();
                pieces.push(Piece::unshared(gpu, &vertices, material.clone(), is_blended));
            }
            continue;
        };
        let firsts = triangles.iter().map(|corners| Vec3::from(mesh.positions[corners[0] as usize]));
        let centre = if is_blended { firsts.map(|corner| corner / run.len() as f32).sum() } else { Vec3::ZERO };
        let (range, source) = (3 * run.start as u32..3 * run.end as u32, Some((mesh.clone(), run.clone())));
        pieces.push(Piece { vertices, indices, range, material, is_blended, centre, source, lines: OnceCell::new() });
    }
    pieces
}
