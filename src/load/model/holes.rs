//! The holes that see-through materials leave in a mesh, for picks and for `verify`.

use std::sync::Arc;

use super::{appearance::Appearance, material::Alpha};
use crate::pick::{Cover, Mask};

/// What f32 interpolation may add to a texture coordinate, as a share of the triangle's largest.
const UV_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
/// A region that spans more texels than this along an axis is taken for mixed, unread. It takes a texture that is drawn
/// a thousand times smaller than it is.
const MOST_TEXELS: f64 = 128.0;

pub(super) struct Holes {
    pub appearance: Arc<Appearance>,
    pub triangles: Vec<[u32; 3]>,
}

impl Holes {
    fn uv(&self, triangle: usize, place: [f64; 3]) -> [f64; 2] {
        self.appearance.uv(self.triangles[triangle], place).unwrap_or_default()
    }

    fn vertex_alpha(&self, triangle: usize, place: [f64; 3]) -> f64 {
        self.appearance.vertex_alpha(self.triangles[triangle], place)
    }

    /// The coordinates along one axis of a texture at which its alpha within `outline` can be least or greatest: the
    /// two ends, and each texel's centre between them. There are none if they would be too many.
    fn extremes(&self, triangle: usize, outline: &[[f64; 3]], axis: usize, texels: f64) -> Option<Vec<f64>> {
        let corners = glam::DVec3::AXES.map(|corner| self.uv(triangle, corner.into())[axis].abs());
        let rounding = UV_ROUNDING * corners.into_iter().fold(0.0, f64::max);
        let [low, high] = least_and_greatest(outline.iter().map(|&place| self.uv(triangle, place)[axis]));
        let [low, high] = [low - rounding, high + rounding];

        let first_centre = (low * texels - 0.5).ceil() + 0.5;
        let centres = (0..).map(|step| (first_centre + f64::from(step)) / texels).take_while(|&centre| centre < high);
        let is_small_enough = (high - low) * texels <= MOST_TEXELS;
        is_small_enough.then(|| centres.take(MOST_TEXELS as usize + 1).chain([low, high]).collect())
    }
}

impl Mask for Holes {
    fn is_solid(&self, triangle: usize, place: [f64; 3]) -> bool {
        self.appearance.material(triangle).is_there(self.uv(triangle, place), self.vertex_alpha(triangle, place))
    }

    /// Reads every texel under the region, so that no hole slips between samples.
    fn cover(&self, triangle: usize, outline: &[[f64; 3]]) -> Cover {
        let material = self.appearance.material(triangle);
        if material.alpha == Alpha::Opaque {
            return Cover::Solid;
        }
        let size = material.texture.as_ref().map_or([1; 2], |texture| texture.image.dimensions().into());
        let [Some(us), Some(vs)] = [0, 1].map(|axis| self.extremes(triangle, outline, axis, size[axis].into())) else {
            return Cover::Mixed;
        };
        let alphas = least_and_greatest(outline.iter().map(|&place| self.vertex_alpha(triangle, place)));
        let uvs = vs.iter().flat_map(|&v| us.iter().map(move |&u| [u, v]));
        Cover::of(uvs.flat_map(|uv| alphas.map(|alpha| material.is_there(uv, alpha))))
    }
}

fn least_and_greatest(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, greatest], value| [least.min(value), greatest.max(value)])
}
