//! Embree 4, always robust: one user geometry for all spheres and boxes, and its own triangles and instances.

mod api;
mod callbacks;

use std::{array::from_fn, hint::black_box, ptr::null};

pub use api::Quality;
use api::*;
use glam::{Mat4, Vec3, Vec3A};

use crate::{
    Caster,
    scenes::{Description, Mesh, SIZE},
    solids::Solids,
};

thread_local! {
    // SAFETY: the device is never released, so it outlives every scene.
    static DEVICE: Handle = unsafe {
        let device = rtcNewDevice(null());
        rtcSetDeviceMemoryMonitorFunction(device, callbacks::monitor, null());
        device
    };
}

/// The width of a packet of pixels.
const PACKET_WIDTH: usize = 4;

pub struct Embree {
    scene: Handle,
    has_floor: bool,
    solids: Box<Solids>,
}

/// The distance, and then the words of an `RTCHit`.
pub struct Hit(pub f32, #[expect(dead_code, reason = "it is written, as a user would have it")] [u32; 8]);

impl Embree {
    /// With [`Quality::Refit`], the scene must be a lone mesh.
    pub fn new(description: &Description, quality: Quality) -> Self {
        let solids = Box::new(Solids::new(description));
        let mesh_scene = |mesh: &Mesh| scene_of([triangles(mesh, quality)], quality);
        let scene = description.lone_mesh().map_or_else(
            || {
                let meshes: Vec<Handle> = description.meshes.iter().map(mesh_scene).collect();
                let instances = description.instances.iter().map(|&(mesh, place)| instance(meshes[mesh], place.into()));
                let scene = scene_of(instances.chain((solids.len() > 0).then(|| user_geometry(&solids))), quality);
                // SAFETY: the instances now hold these scenes.
                meshes.into_iter().for_each(|mesh| unsafe { rtcReleaseScene(mesh) });
                scene
            },
            mesh_scene,
        );
        Self { scene, has_floor: description.has_floor, solids }
    }

    /// Moves the vertices of a lone mesh, which must have as many.
    pub fn set_vertices(&mut self, positions: &[[f32; 3]]) {
        // SAFETY: the scene's one geometry has a buffer of this many vertices.
        unsafe {
            let geometry = rtcGetGeometry(self.scene, 0);
            positions.as_ptr().copy_to(rtcGetGeometryBufferData(geometry, VERTEX_BUFFER, 0).cast(), positions.len());
            rtcUpdateGeometryBuffer(geometry, VERTEX_BUFFER, 0);
            rtcCommitGeometry(geometry);
            rtcCommitScene(self.scene);
        }
    }

    /// Every pixel's distance, in packets of `N`. A pixel's direction is `corner + x * right + y * down`.
    pub fn image<const N: usize>(&self, origin: Vec3, [corner, right, down]: [Vec3; 3]) -> Vec<f32> {
        let [width, height] = SIZE.map(|side| side as usize);
        let mut distances = vec![0.0; width * height];
        for top in (0..height).step_by(N / PACKET_WIDTH) {
            for left in (0..width).step_by(PACKET_WIDTH) {
                // By component, so that all of it is vectorised.
                let xs: [f32; N] = from_fn(|lane| left as f32 + (lane % PACKET_WIDTH) as f32);
                let ys: [f32; N] = from_fn(|lane| top as f32 + (lane / PACKET_WIDTH) as f32);
                let [x, y, z]: [[f32; N]; 3] =
                    from_fn(|axis| from_fn(|lane| corner[axis] + right[axis] * xs[lane] + down[axis] * ys[lane]));
                let lengths: [f32; N] = from_fn(|lane| Vec3::new(x[lane], y[lane], z[lane]).length());
                let directions = [x, y, z].map(|values| from_fn(|lane| values[lane] / lengths[lane]));
                let mut rays = self.rays(from_fn(|axis| [origin[axis]; N]), directions);
                self.intersect(&mut rays, COHERENT);
                for (row, fars) in rays.0[FAR].map(f32::from_bits).chunks(PACKET_WIDTH).enumerate() {
                    distances[(top + row) * width + left..][..PACKET_WIDTH].copy_from_slice(fars);
                }
            }
        }
        distances
    }

    /// The hit of each origin and direction, in packets of `N`.
    pub fn batch<const N: usize>(&self, rays: &[[Vec3; 2]]) -> Vec<Hit> {
        let mut hits = Vec::with_capacity(rays.len());
        for packet in rays.as_chunks::<N>().0 {
            let [origins, directions] = from_fn(|part| from_fn(|axis| from_fn(|lane| packet[lane][part][axis])));
            let mut rays: Rays<N> = self.rays(origins, directions);
            self.intersect(&mut rays, INCOHERENT);
            let hit = |lane: usize| Hit(f32::from_bits(rays.0[FAR][lane]), from_fn(|row| rays.0[NORMAL + row][lane]));
            hits.extend((0..N).map(hit));
        }
        hits
    }

    pub fn is_occluded(&self, origin: Vec3, direction: Vec3) -> bool {
        let mut ray = self.single_ray(origin, direction);
        if f32::from_bits(ray.0[FAR][0]) == f32::INFINITY {
            // SAFETY: the scene is committed, and the ray has the layout and the alignment of `RTCRay`.
            unsafe { rtcOccluded1(self.scene, &mut ray, null()) };
        }
        f32::from_bits(ray.0[FAR][0]) != f32::INFINITY
    }

    /// The distance to the closest point of the scene that it was made from.
    pub fn closest(&self, description: &Description, point: Vec3) -> f32 {
        let radius = if self.has_floor { point.y.abs() } else { f32::INFINITY };
        let mut query = PointQuery { point: point.into(), time: 0.0, radius };
        let mut context = PointContext { instance: u32::MAX, instance_primitive: u32::MAX, ..PointContext::default() };
        let mut search =
            callbacks::Closest { description, solids: &self.solids, point: Vec3A::from(point.with_y(0.0)) };
        // SAFETY: the scene is committed, and all three pointers outlive the call.
        unsafe { rtcPointQuery(self.scene, &mut query, &mut context, callbacks::closest, (&raw mut search).cast()) };
        black_box(search.point);
        query.radius
    }

    #[inline(always)]
    fn single_ray(&self, origin: Vec3, direction: Vec3) -> Rays<1> {
        self.rays(from_fn(|axis| [origin[axis]]), from_fn(|axis| [direction[axis]]))
    }

    /// Each ends at the floor.
    #[inline(always)]
    fn rays<const N: usize>(&self, origins: [[f32; N]; 3], directions: [[f32; N]; 3]) -> Rays<N> {
        let mut rays = Rays([[0; N]; ROWS]);
        for axis in 0..3 {
            rays.0[ORIGIN + axis] = origins[axis].map(f32::to_bits);
            rays.0[DIRECTION + axis] = directions[axis].map(f32::to_bits);
        }
        let floor = |lane: usize| Description::floor(self.has_floor, origins[1][lane], directions[1][lane]);
        rays.0[FAR] = from_fn(|lane| floor(lane).to_bits());
        rays.0[MASK] = [u32::MAX; N];
        rays.0[GEOMETRY] = [u32::MAX; N];
        rays
    }

    #[inline(always)]
    fn intersect<const N: usize>(&self, rays: &mut Rays<N>, flags: u32) {
        static VALID: Valid = Valid([-1; 16]);
        let options = Options { flags, features: u32::MAX, null_pointers: [0; 3] };
        let rays = std::ptr::from_mut(rays).cast();
        // SAFETY: the scene is committed, and the rays have the layout and the alignment of a packet of their size.
        unsafe {
            match N {
                1 => rtcIntersect1(self.scene, rays, null()),
                8 => rtcIntersect8(&VALID, self.scene, rays, &options),
                16 => rtcIntersect16(&VALID, self.scene, rays, &options),
                _ => unreachable!("the benchmark has no such packets"),
            }
        }
    }
}

impl Caster for Embree {
    fn cast(&self, origin: Vec3, direction: Vec3) -> f32 {
        let mut ray = self.single_ray(origin, direction);
        self.intersect(&mut ray, INCOHERENT);
        f32::from_bits(ray.0[FAR][0])
    }
}

impl Drop for Embree {
    fn drop(&mut self) {
        // SAFETY: this is the last use of the handle.
        unsafe { rtcReleaseScene(self.scene) };
    }
}

fn scene_of(geometries: impl IntoIterator<Item = Handle>, quality: Quality) -> Handle {
    let (flags, quality) = if quality == Quality::Refit { (ROBUST | DYNAMIC, Quality::Low) } else { (ROBUST, quality) };
    // SAFETY: each geometry is new and complete, and is released once the scene holds it.
    unsafe {
        let scene = rtcNewScene(DEVICE.with(|&device| device));
        rtcSetSceneFlags(scene, flags);
        rtcSetSceneBuildQuality(scene, quality);
        for geometry in geometries {
            rtcCommitGeometry(geometry);
            rtcAttachGeometry(scene, geometry);
            rtcReleaseGeometry(geometry);
        }
        rtcCommitScene(scene);
        scene
    }
}

fn new_geometry(kind: u32) -> Handle {
    // SAFETY: the device is alive.
    DEVICE.with(|&device| unsafe { rtcNewGeometry(device, kind) })
}

fn triangles(Mesh { positions, triangles }: &Mesh, quality: Quality) -> Handle {
    let geometry = new_geometry(TRIANGLES);
    // SAFETY: each buffer is filled to the size asked for.
    unsafe {
        let vertices = rtcSetNewGeometryBuffer(geometry, VERTEX_BUFFER, 0, FLOAT3, size_of::<Vec3>(), positions.len());
        positions.as_ptr().copy_to(vertices.cast(), positions.len());
        let indices = rtcSetNewGeometryBuffer(geometry, INDEX_BUFFER, 0, UINT3, size_of::<[u32; 3]>(), triangles.len());
        triangles.as_ptr().copy_to(indices.cast(), triangles.len());
        if quality == Quality::Refit {
            rtcSetGeometryBuildQuality(geometry, quality);
        }
    }
    geometry
}

fn instance(mesh: Handle, place: Mat4) -> Handle {
    let geometry = new_geometry(INSTANCE);
    // SAFETY: the mesh's scene is committed, and the matrix is copied.
    unsafe {
        rtcSetGeometryInstancedScene(geometry, mesh);
        rtcSetGeometryTransform(geometry, 0, COLUMN_MAJOR_4X4, place.to_cols_array().as_ptr());
    }
    geometry
}

fn user_geometry(solids: &Solids) -> Handle {
    let geometry = new_geometry(USER);
    // SAFETY: the solids are boxed, and are kept as long as the scene.
    unsafe {
        rtcSetGeometryUserPrimitiveCount(geometry, solids.len() as u32);
        rtcSetGeometryUserData(geometry, std::ptr::from_ref(solids).cast());
        rtcSetGeometryBoundsFunction(geometry, callbacks::bounds, null());
        rtcSetGeometryIntersectFunction(geometry, callbacks::intersect);
        rtcSetGeometryOccludedFunction(geometry, callbacks::occluded);
    }
    geometry
}
