//! The part of Embree 4's C interface that the benchmark calls.

use std::ffi::{c_char, c_void};

pub type Handle = *mut c_void;

pub const TRIANGLES: u32 = 0;
pub const USER: u32 = 120;
pub const INSTANCE: u32 = 121;
pub const INDEX_BUFFER: u32 = 0;
pub const VERTEX_BUFFER: u32 = 1;
pub const DYNAMIC: u32 = 1;
pub const ROBUST: u32 = 4;
pub const INCOHERENT: u32 = 0;
pub const COHERENT: u32 = 1 << 16;
pub const UINT3: u32 = 0x5003;
pub const FLOAT3: u32 = 0x9003;
pub const COLUMN_MAJOR_4X4: u32 = 0x9244;

/// `RTCBuildQuality`.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Quality {
    Low,
    Default,
    High,
    Refit,
}

/// The rows of `RTCRayHitN`. Each has one word for each ray.
pub const ORIGIN: usize = 0;
pub const DIRECTION: usize = 4;
pub const FAR: usize = 8;
pub const MASK: usize = 9;
pub const NORMAL: usize = 12;
pub const PRIMITIVE: usize = 17;
pub const GEOMETRY: usize = 18;
pub const ROWS: usize = 21;

#[repr(C, align(64))]
pub struct Rays<const N: usize>(pub [[u32; N]; ROWS]);

/// A flag for each ray of a packet.
#[repr(C, align(64))]
pub struct Valid(pub [i32; 16]);

/// `RTCIntersectArguments`.
#[repr(C)]
pub struct Options {
    pub flags: u32,
    pub features: u32,
    pub null_pointers: [usize; 3],
}

#[repr(C)]
pub struct BoundsCall {
    pub user: *const c_void,
    pub primitive: u32,
    pub time_step: u32,
    pub bounds: *mut [f32; 8],
}

/// The arguments of an intersection or an occlusion function.
#[repr(C)]
pub struct RayCall {
    pub valid: *const i32,
    pub user: *const c_void,
    pub primitive: u32,
    pub context: Handle,
    pub rays: *mut u32,
    pub count: u32,
    pub geometry: u32,
}

#[repr(C, align(16))]
pub struct PointQuery {
    pub point: [f32; 3],
    pub time: f32,
    pub radius: f32,
}

#[derive(Default)]
#[repr(C, align(16))]
pub struct PointContext {
    pub instance_from_world: [f32; 16],
    pub world_from_instance: [f32; 16],
    pub instance: u32,
    pub instance_primitive: u32,
    pub depth: u32,
}

#[repr(C, align(16))]
pub struct PointCall {
    pub query: *mut PointQuery,
    pub user: *mut c_void,
    pub primitive: u32,
    pub geometry: u32,
    pub context: *const PointContext,
}

#[link(name = "embree4")]
unsafe extern "C" {
    pub fn rtcNewDevice(config: *const c_char) -> Handle;
    pub fn rtcSetDeviceMemoryMonitorFunction(
        device: Handle,
        monitor: extern "C" fn(Handle, isize, bool) -> bool,
        user: *const c_void,
    );
    pub fn rtcNewScene(device: Handle) -> Handle;
    pub fn rtcSetSceneFlags(scene: Handle, flags: u32);
    pub fn rtcSetSceneBuildQuality(scene: Handle, quality: Quality);
    pub fn rtcCommitScene(scene: Handle);
    pub fn rtcReleaseScene(scene: Handle);
    pub fn rtcGetGeometry(scene: Handle, geometry: u32) -> Handle;
    pub fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    pub fn rtcSetNewGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        stride: usize,
        count: usize,
    ) -> Handle;
    pub fn rtcGetGeometryBufferData(geometry: Handle, kind: u32, slot: u32) -> Handle;
    pub fn rtcUpdateGeometryBuffer(geometry: Handle, kind: u32, slot: u32);
    pub fn rtcSetGeometryBuildQuality(geometry: Handle, quality: Quality);
    pub fn rtcSetGeometryUserPrimitiveCount(geometry: Handle, count: u32);
    pub fn rtcSetGeometryUserData(geometry: Handle, user: *const c_void);
    pub fn rtcSetGeometryBoundsFunction(geometry: Handle, bounds: extern "C" fn(&BoundsCall), user: *const c_void);
    pub fn rtcSetGeometryIntersectFunction(geometry: Handle, intersect: extern "C" fn(&RayCall));
    pub fn rtcSetGeometryOccludedFunction(geometry: Handle, occluded: extern "C" fn(&RayCall));
    pub fn rtcSetGeometryInstancedScene(geometry: Handle, scene: Handle);
    pub fn rtcSetGeometryTransform(geometry: Handle, time_step: u32, format: u32, matrix: *const f32);
    pub fn rtcCommitGeometry(geometry: Handle);
    pub fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    pub fn rtcReleaseGeometry(geometry: Handle);
    pub fn rtcIntersect1(scene: Handle, rays: Handle, options: *const Options);
    pub fn rtcIntersect8(valid: *const Valid, scene: Handle, rays: Handle, options: *const Options);
    pub fn rtcIntersect16(valid: *const Valid, scene: Handle, rays: Handle, options: *const Options);
    pub fn rtcOccluded1(scene: Handle, ray: *mut Rays<1>, options: *const Options);
    pub fn rtcPointQuery(
        scene: Handle,
        query: *mut PointQuery,
        context: *mut PointContext,
        visit: extern "C" fn(&PointCall) -> bool,
        user: *mut c_void,
    ) -> bool;
}
