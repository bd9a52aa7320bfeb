//! Samples within a pixel, which are taken by drawing through a camera that is shifted a little.

use glam::{Mat4, Vec2, Vec4};

use super::interface::Camera;

/// The camera for sample `number` of `count`.
pub(super) fn camera(camera: &Camera, number: u32, count: u32) -> Camera {
    let in_ndc = offset(number, count) * Vec2::new(2.0, -2.0) / Vec2::from(camera.size);
    let shift_rays = |columns: [[f32; 4]; 3]| {
        let [x, y, centre] = columns.map(Vec4::from);
        [x, y, centre + in_ndc.x * x + in_ndc.y * y].map(Into::into)
    };
    let clip_from_view = Mat4::from_translation(-in_ndc.extend(0.0)) * Mat4::from_cols_array(&camera.clip_from_view);
    Camera {
        clip_from_view: clip_from_view.to_cols_array(),
        origin_from_ndc: shift_rays(camera.origin_from_ndc),
        direction_from_ndc: shift_rays(camera.direction_from_ndc),
        ..*camera
    }
}

/// A sample's place from the pixel's centre. These are the first two dimensions of Sobol's sequence, in which the
/// first 4, 8 or 16 points each have a row and a column of their own.
fn offset(number: u32, count: u32) -> Vec2 {
    let x = number.reverse_bits();
    let mut y = 0;
    let mut direction = 1_u32 << 31;
    for bit in 0..u32::BITS {
        if number >> bit & 1 == 1 {
            y ^= direction;
        }
        direction ^= direction >> 1;
    }
    let corner_of_stratum = Vec2::new(x as f32, y as f32) / 2.0_f32.powi(32);
    corner_of_stratum + 0.5 / count.next_power_of_two() as f32 - 0.5
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_sample_has_the_middle_of_a_row_and_of_a_column_to_itself() {
        for count in [1, 4, 8, 16] {
            for axis in 0..2 {
                let mut places = Vec::from_iter((0..count).map(|number| super::offset(number, count)[axis]));
                places.sort_by(f32::total_cmp);
                assert_eq!(places, Vec::from_iter((0..count).map(|row| (row as f32 + 0.5) / count as f32 - 0.5)));
            }
        }
    }
}
