mod dumps;
#[cfg(feature = "app")]
mod gpu;
mod rule;
mod stacks;
mod verdict;

use glam::{DMat4, DVec3, dcamera::rh};

use crate::pick::{ClipDepth, Scene, Shape, View};

fn at(x: f64, y: f64, z: f64) -> DMat4 {
    DMat4::from_translation(DVec3::new(x, y, z))
}

fn scene_of(objects: impl IntoIterator<Item = (Shape, DMat4)>) -> Scene {
    let mut scene = Scene::new();
    scene.insert_all(objects.into_iter().map(|(shape, matrix)| (shape, matrix.to_cols_array()))).unwrap();
    scene
}

fn view_of(view_from_world: DMat4, lens: DMat4, size: [u32; 2]) -> View {
    View::new(&view_from_world.to_cols_array(), &lens.to_cols_array(), ClipDepth::ZeroToOne, size).unwrap()
}

/// From the origin along -z, with one world unit to a pixel, and the z axis through the middle pixel's centre.
fn unit_view(side: u32, [near, far]: [f64; 2]) -> View {
    let half = f64::from(side) / 2.0;
    view_of(DMat4::IDENTITY, rh::proj::directx::orthographic(-half, half, -half, half, near, far), [side; 2])
}

/// A strip from y = -50 to 50 through some points, each given as its x and its distance from the plane z = 0.
fn strip(profile: &[[f64; 2]]) -> Shape {
    let positions = Vec::from_iter(profile.iter().flat_map(|&[x, distance]| [-50.0, 50.0].map(|y| [x, y, -distance])));
    let firsts = (0..positions.len() as u32 - 2).step_by(2);
    Shape::mesh(&positions, firsts.flat_map(|a| [[a, a + 2, a + 3], [a, a + 3, a + 1]])).unwrap()
}

/// How the cells of a [`Grid`] are joined.
#[derive(Clone, Copy, PartialEq)]
enum Seams {
    Shared,
    /// Each cell has its own vertices, drawn in by this share of its size.
    Cracked(f64),
}

/// The square from -1 to 1 in x and y, in cells of two triangles, with random heights up to `roughness`.
struct Grid {
    positions: Vec<[f64; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Grid {
    fn new(cells: u32, roughness: f64, seams: Seams, rng: &mut fastrand::Rng) -> Self {
        let side = cells + 1;
        let coordinate = |step: u32| 2.0 * f64::from(step) / f64::from(cells) - 1.0;
        let point = |n: u32| [coordinate(n % side), coordinate(n / side), roughness * rng.f64()];
        let mut positions = Vec::from_iter((0..side * side).map(point));
        let firsts = (0..cells * cells).map(|n| n / cells * side + n % cells);
        let mut quads = Vec::from_iter(firsts.map(|a| [a, a + 1, a + side + 1, a + side]));
        if let Seams::Cracked(share) = seams {
            for quad in &mut quads {
                let corners = quad.map(|corner| DVec3::from(positions[corner as usize]));
                let middle = corners.iter().sum::<DVec3>() / 4.0;
                *quad = [0, 1, 2, 3].map(|corner| positions.len() as u32 + corner);
                positions.extend(corners.map(|corner| corner.lerp(middle, share).to_array()));
            }
        }
        Self { positions, triangles: quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect() }
    }

    fn shape(&self) -> Shape {
        Shape::mesh(&self.positions, &self.triangles).unwrap()
    }
}
