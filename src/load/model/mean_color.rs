//! One colour that stands for a whole mesh.

use glam::{DVec3, Vec3};

use super::{
    material::{Texture, linear_from_srgb, srgb_from_linear},
    mesh::ModelMesh,
};

/// About this many triangles are looked at, spread evenly over the mesh.
const SAMPLES: usize = 256;

impl ModelMesh {
    /// In sRGB: the mean over its area of what its materials, textures and vertex colours give.
    pub fn mean_color(&self) -> [u8; 3] {
        let Some(mesh) = self.shape.as_mesh() else { return [u8::MAX; 3] };
        let count = mesh.triangles.len();
        let mut sum = DVec3::ZERO;
        let mut total_weight = 0.0;
        for triangle in (0..count).step_by(count.div_ceil(SAMPLES).max(1)) {
            let [a, b, c] = mesh.corners(triangle);
            let weight = (b - a).cross(c - a).length();
            sum += weight * self.color_of(triangle).as_dvec3();
            total_weight += weight;
        }
        let mean = (sum / total_weight).as_vec3();
        mean.to_array().map(|channel| (srgb_from_linear(channel) * 255.0).round() as u8)
    }

    /// In linear light.
    fn color_of(&self, triangle: usize) -> Vec3 {
        let corners = self.shape.indices()[triangle];
        let material = self.appearance.material(triangle);
        let of_vertex = self.appearance.color(corners[0] as usize).map_or(Vec3::ONE, linear);
        let middle = self.appearance.uv(corners, [1.0 / 3.0; 3]).unwrap_or_default();
        let of_texture = material.texture.as_ref().map_or(Vec3::ONE, |texture| texel_at(texture, middle));
        Vec3::from_slice(&material.color) * of_vertex * of_texture
    }
}

fn texel_at(texture: &Texture, [u, v]: [f64; 2]) -> Vec3 {
    let along = |axis: usize, coordinate: f64, size: u32| {
        texture.sampling.wrap[axis].texel((coordinate * f64::from(size)).floor(), size)
    };
    let image = &texture.image;
    let [red, green, blue, _] = image[(along(0, u, image.width()), along(1, v, image.height()))].0;
    linear([red, green, blue])
}

fn linear(srgb: [u8; 3]) -> Vec3 {
    srgb.map(|channel| linear_from_srgb(f32::from(channel) / 255.0)).into()
}
