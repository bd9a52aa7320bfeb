//! Embree 4: one user geometry for all spheres and boxes, and its own triangles and instances.

use std::{
    ffi::{c_char, c_void},
    ptr::null,
};

use glam::{Mat4, Vec3, Vec3A};

use crate::{
    Caster, memory,
    scenes::{Description, Mesh, SIZE},
    solids::Solids,
};

type Handle = *mut c_void;

const TRIANGLES: u32 = 0;
const USER: u32 = 120;
const INSTANCE: u32 = 121;
const ROBUST: u32 = 4;
const COHERENT: u32 = 1 << 16;
const UINT3: u32 = 0x5003;
const FLOAT3: u32 = 0x9003;
const COLUMN_MAJOR_4X4: u32 = 0x9244;

/// The rows of `RTCRayHitN`. Each has one word for each ray.
const ORIGIN: usize = 0;
const DIRECTION: usize = 4;
const FAR: usize = 8;
const MASK: usize = 9;
const NORMAL: usize = 12;
const PRIMITIVE: usize = 17;
const GEOMETRY: usize = 18;

#[repr(C, align(32))]
struct Rays<const N: usize>([[u32; N]; 24]);

#[repr(C)]
struct BoundsCall {
    solids: *const Solids,
    index: u32,
    time_step: u32,
    bounds: *mut [f32; 8],
}

#[repr(C)]
struct IntersectCall {
    valid: *const i32,
    solids: *const Solids,
    index: u32,
    context: Handle,
    rays: *mut u32,
    count: u32,
    geometry: u32,
}

/// `RTCIntersectArguments`: flags, features, and three pointers that stay null.
#[repr(C)]
struct Query(u32, u32, [usize; 3]);

#[link(name = "embree4")]
unsafe extern "C" {
    fn rtcNewDevice(config: *const c_char) -> Handle;
    fn rtcReleaseDevice(device: Handle);
    fn rtcSetDeviceMemoryMonitorFunction(
        device: Handle,
        monitor: extern "C" fn(Handle, isize, bool) -> bool,
        user: *const c_void,
    );
    fn rtcNewScene(device: Handle) -> Handle;
    fn rtcSetSceneFlags(scene: Handle, flags: u32);
    fn rtcSetSceneBuildQuality(scene: Handle, quality: u32);
    fn rtcCommitScene(scene: Handle);
    fn rtcReleaseScene(scene: Handle);
    fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    fn rtcSetNewGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        stride: usize,
        count: usize,
    ) -> Handle;
    fn rtcSetGeometryUserPrimitiveCount(geometry: Handle, count: u32);
    fn rtcSetGeometryUserData(geometry: Handle, solids: *const c_void);
    fn rtcSetGeometryBoundsFunction(geometry: Handle, bounds: extern "C" fn(&BoundsCall), user: *const c_void);
    fn rtcSetGeometryIntersectFunction(geometry: Handle, intersect: extern "C" fn(&IntersectCall));
    fn rtcSetGeometryInstancedScene(geometry: Handle, scene: Handle);
    fn rtcSetGeometryTransform(geometry: Handle, time_step: u32, format: u32, matrix: *const f32);
    fn rtcCommitGeometry(geometry: Handle);
    fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    fn rtcReleaseGeometry(geometry: Handle);
    fn rtcIntersect1(scene: Handle, rays: *mut Rays<1>, query: *const Query);
    fn rtcIntersect8(valid: *const Rays<8>, scene: Handle, rays: *mut Rays<8>, query: *const Query);
}

pub struct Embree {
    device: Handle,
    scene: Handle,
    has_floor: bool,
    _solids: Box<Solids>,
}

extern "C" fn monitor(_: Handle, bytes: isize, _: bool) -> bool {
    memory::count(bytes);
    true
}

extern "C" fn bounds(call: &BoundsCall) {
    // SAFETY: the user data is the boxed `Solids`, which outlives the scene, and Embree gives room for the result.
    unsafe {
        let [low, high] = (*call.solids).bounds(call.index as usize);
        *call.bounds = [low.x, low.y, low.z, 0.0, high.x, high.y, high.z, 0.0];
    }
}

extern "C" fn intersect(call: &IntersectCall) {
    let count = call.count as usize;
    // SAFETY: as in `bounds`; and Embree passes `count` flags, and at least 20 rows of `count` words.
    let (solids, valid, rays) = unsafe {
        (
            &*call.solids,
            std::slice::from_raw_parts(call.valid, count),
            std::slice::from_raw_parts_mut(call.rays, 20 * count),
        )
    };
    for lane in (0..count).filter(|&lane| valid[lane] != 0) {
        let get = |row: usize| f32::from_bits(rays[row * count + lane]);
        let [origin, direction] = [ORIGIN, DIRECTION].map(|row| Vec3A::new(get(row), get(row + 1), get(row + 2)));
        if let Some((t, normal)) = solids.cast(call.index as usize, origin, direction, get(FAR)) {
            let [t, x, y, z] = [t, normal.x, normal.y, normal.z].map(f32::to_bits);
            for (row, word) in [
                (FAR, t),
                (NORMAL, x),
                (NORMAL + 1, y),
                (NORMAL + 2, z),
                (PRIMITIVE, call.index),
                (GEOMETRY, call.geometry),
            ] {
                rays[row * count + lane] = word;
            }
        }
    }
}

impl Embree {
    /// Always robust. Quality 1 is Embree's default, and 2 its best.
    pub fn new(description: &Description, quality: u32) -> Self {
        let solids = Box::new(Solids::new(description));
        // SAFETY: each handle is used between its creation and its release, and each buffer is filled to the size asked for.
        unsafe {
            let device = rtcNewDevice(null());
            rtcSetDeviceMemoryMonitorFunction(device, monitor, null());
            let scene_of = |geometries: &mut dyn Iterator<Item = Handle>| {
                let scene = rtcNewScene(device);
                rtcSetSceneFlags(scene, ROBUST);
                rtcSetSceneBuildQuality(scene, quality);
                for geometry in geometries {
                    rtcCommitGeometry(geometry);
                    rtcAttachGeometry(scene, geometry);
                    rtcReleaseGeometry(geometry);
                }
                rtcCommitScene(scene);
                scene
            };
            let mesh_scene = |Mesh { positions, triangles }: &Mesh| {
                let geometry = rtcNewGeometry(device, TRIANGLES);
                positions.as_ptr().copy_to(
                    rtcSetNewGeometryBuffer(geometry, 1, 0, FLOAT3, 12, positions.len()).cast(),
                    positions.len(),
                );
                triangles.as_ptr().copy_to(
                    rtcSetNewGeometryBuffer(geometry, 0, 0, UINT3, 12, triangles.len()).cast(),
                    triangles.len(),
                );
                scene_of(&mut [geometry].into_iter())
            };
            let scene = description.lone_mesh().map_or_else(
                || {
                    let meshes: Vec<Handle> = description.meshes.iter().map(mesh_scene).collect();
                    let instances = description.instances.iter().map(|&(mesh, place)| {
                        let geometry = rtcNewGeometry(device, INSTANCE);
                        rtcSetGeometryInstancedScene(geometry, meshes[mesh]);
                        rtcSetGeometryTransform(
                            geometry,
                            0,
                            COLUMN_MAJOR_4X4,
                            Mat4::from(place).to_cols_array().as_ptr(),
                        );
                        geometry
                    });
                    let user = (solids.len() > 0).then(|| {
                        let geometry = rtcNewGeometry(device, USER);
                        rtcSetGeometryUserPrimitiveCount(geometry, solids.len() as u32);
                        rtcSetGeometryUserData(geometry, (&raw const *solids).cast());
                        rtcSetGeometryBoundsFunction(geometry, bounds, null());
                        rtcSetGeometryIntersectFunction(geometry, intersect);
                        geometry
                    });
                    let scene = scene_of(&mut instances.chain(user));
                    meshes.into_iter().for_each(|mesh| rtcReleaseScene(mesh));
                    scene
                },
                mesh_scene,
            );
            Self { device, scene, has_floor: description.has_floor, _solids: solids }
        }
    }

    fn rays<const N: usize>(&self, origin: Vec3, directions: [Vec3; N]) -> Rays<N> {
        let mut rays = Rays([[0; N]; 24]);
        for axis in 0..3 {
            rays.0[ORIGIN + axis] = [origin[axis].to_bits(); N];
            rays.0[DIRECTION + axis] = directions.map(|direction| direction[axis].to_bits());
        }
        rays.0[FAR] = directions.map(|direction| Description::floor(self.has_floor, origin, direction).to_bits());
        (rays.0[MASK], rays.0[GEOMETRY]) = ([u32::MAX; N], [u32::MAX; N]);
        rays
    }

    /// Every pixel's distance, in packets of 4 by 2. A pixel's direction is `corner + x * right + y * down`.
    pub fn image(&self, origin: Vec3, [corner, right, down]: [Vec3; 3]) -> Vec<f32> {
        let [width, height] = SIZE.map(|side| side as usize);
        let (mut distances, valid) = (vec![0.0; width * height], Rays([[u32::MAX; 8]; 24]));
        for (top, left) in (0..height).step_by(2).flat_map(|top| (0..width).step_by(4).map(move |left| (top, left))) {
            let pixels: [_; 8] = std::array::from_fn(|lane| (left + lane % 4, top + lane / 4));
            let mut rays =
                self.rays(origin, pixels.map(|(x, y)| (corner + right * x as f32 + down * y as f32).normalize()));
            // SAFETY: the scene is committed, and the flags and the rays have the layout and the alignment of a packet.
            unsafe { rtcIntersect8(&valid, self.scene, &mut rays, &Query(COHERENT, u32::MAX, [0; 3])) };
            pixels.iter().zip(rays.0[FAR]).for_each(|((x, y), far)| distances[y * width + x] = f32::from_bits(far));
        }
        distances
    }
}

impl Caster for Embree {
    fn cast(&self, origin: Vec3, direction: Vec3) -> f32 {
        let mut ray = self.rays(origin, [direction]);
        // SAFETY: the scene is committed, and the ray has the layout and the alignment of `RTCRayHit`.
        unsafe { rtcIntersect1(self.scene, &mut ray, null()) };
        f32::from_bits(ray.0[FAR][0])
    }
}

impl Drop for Embree {
    fn drop(&mut self) {
        // SAFETY: these are the last uses of both handles.
        unsafe {
            rtcReleaseScene(self.scene);
            rtcReleaseDevice(self.device);
        }
    }
}
