//! The three software drivers that the proof must hold on. The unit tests and the program's tests share this file.

pub struct Driver {
    pub name: &'static str,
    /// What the adapter's name has, if this driver is the one in use.
    pub adapter: [&'static str; 2],
    /// The variables that choose it.
    pub environment: &'static [(&'static str, &'static str)],
}

/// Debian's chromium package has it.
const SWIFTSHADER: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";

#[cfg(target_os = "linux")]
pub const DRIVERS: &[Driver] = &[
    Driver {
        name: "lavapipe",
        adapter: ["llvmpipe", "Vulkan"],
        environment: &[("WGPU_BACKEND", "vulkan"), ("VK_LOADER_DRIVERS_SELECT", "lvp*")],
    },
    Driver {
        name: "llvmpipe, as OpenGL 3.3",
        adapter: ["llvmpipe", "Gl"],
        environment: &[
            ("WGPU_BACKEND", "gl"),
            ("LIBGL_ALWAYS_SOFTWARE", "1"),
            ("MESA_GL_VERSION_OVERRIDE", "3.3"),
            ("MESA_GLSL_VERSION_OVERRIDE", "330"),
            ("MESA_EXTENSION_OVERRIDE", "-GL_ARB_compute_shader"),
        ],
    },
    Driver {
        name: "SwiftShader",
        adapter: ["SwiftShader", "Vulkan"],
        environment: &[("WGPU_BACKEND", "vulkan"), ("VK_DRIVER_FILES", SWIFTSHADER), ("VK_ICD_FILENAMES", SWIFTSHADER)],
    },
];

#[cfg(not(target_os = "linux"))]
pub const DRIVERS: &[Driver] = &[Driver { name: "the system's own", adapter: ["", ""], environment: &[] }];

impl Driver {
    #[track_caller]
    pub fn assert_is(&self, adapter: &str) {
        assert!(self.adapter.iter().all(|word| adapter.contains(word)), "{adapter} is not {}", self.name);
    }
}
