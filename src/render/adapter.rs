//! Finding an adapter, and opening a device on it.

use super::{Gpu, opengl};

const NO_ADAPTER: &str = "no GPU adapter was found that has Vulkan, Metal, Direct3D 12, OpenGL 3.3 or OpenGL ES 3.0; \
                          without a GPU, install Mesa's software one (Debian: mesa-vulkan-drivers)";

impl Gpu {
    pub fn headless() -> Result<Self, String> {
        let instance = Self::instance(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Ok(Self::new(&instance, None)?.0)
    }

    /// Nothing here is drawn indirectly, and wgpu's check of such draws is a compute shader, which OpenGL 3.3 lacks.
    pub fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        wgpu::Instance::new(descriptor)
    }

    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<(Self, wgpu::Adapter), String> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| NO_ADAPTER)?;
        Ok((Self::open(&adapter)?, adapter))
    }

    /// Another device, if the driver is one that compiles on a device's only queue. `rehearsal.rs` has its use.
    pub(super) fn understudy(&self) -> Option<Self> {
        let is_lavapipe = self.name.starts_with("llvmpipe") && !self.is_opengl;
        Self::open(self.adapter.as_ref().filter(|_| is_lavapipe)?).ok()
    }

    fn open(adapter: &wgpu::Adapter) -> Result<Self, String> {
        let info = adapter.get_info();
        let name = format!("{} ({:?})", info.name, info.backend);
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let device =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| format!("{name}: {error}"))?;
        let mut gpu = Self::around(device, name, info.backend == wgpu::Backend::Gl);
        gpu.adapter = Some(adapter.clone());
        if gpu.is_opengl {
            opengl::check_bindings(&gpu)?;
        }
        Ok(gpu)
    }
}
