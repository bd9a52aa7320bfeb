//! The scenes, described once for all the libraries.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, EulerRot, Mat4, Quat, Vec3, Vec4, camera::rh};
use raypick::{ClipDepth, Model, View};

pub const SIZE: [u32; 2] = [1280, 720];

#[derive(Default)]
pub struct Description {
    pub name: String,
    /// Centres and radii.
    pub balls: Vec<Vec4>,
    /// Each takes the cube from -1 to 1 to its place.
    pub boxes: Vec<Affine3A>,
    pub has_floor: bool,
    pub meshes: Vec<Mesh>,
    pub instances: Vec<(usize, Affine3A)>,
    pub eye: Vec3,
    pub target: Vec3,
    /// Half the side of a cube about the target that holds the objects.
    pub half_size: f32,
}

pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

/// Xorshift.
pub struct Random(pub u64);

impl Random {
    pub fn within(&mut self, low: f32, high: f32) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        low + (high - low) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        Vec3::new(self.within(low, high), self.within(low, high), self.within(low, high))
    }

    fn placement(&mut self, scales: [f32; 2]) -> Affine3A {
        let turn = self.vector(0.0, TAU);
        let turn = Quat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z);
        Affine3A::from_scale_rotation_translation(self.vector(scales[0], scales[1]), turn, self.vector(-50.0, 50.0))
    }
}

impl Description {
    /// `share` scales the number of objects, or of the one mesh's triangles.
    pub fn named(name: &str, share: f32) -> Self {
        let (mut random, count) = (Random(0x2545_f491_4f6c_dd1d), (1e6 * share) as usize);
        let mut scene =
            Self { name: name.into(), eye: Vec3::new(65.0, 50.0, 95.0), half_size: 50.0, ..Self::default() };
        match name {
            "demo" => {
                let balls = [[0.0, 1.0, 0.0, 1.0], [-0.3, 0.5, 2.9, 0.5], [0.9, 0.9, -3.6, 0.9], [4.0, 0.6, 0.5, 0.6]];
                let boxes = [
                    ([0.75; 3], -0.2, [-2.9, 0.75, 1.2]),
                    ([0.55, 1.5, 0.55], 1.1, [-1.9, 1.5, -2.1]),
                    ([1.4, 0.4, 0.45], -0.35, [2.6, 0.4, -1.2]),
                ];
                let place = |(half, turn, at): ([f32; 3], f32, [f32; 3])| {
                    Affine3A::from_scale_rotation_translation(half.into(), Quat::from_rotation_y(turn), at.into())
                };
                (scene.balls, scene.boxes, scene.has_floor) =
                    (balls.map(Vec4::from).into(), boxes.map(place).into(), true);
                (scene.eye, scene.target) = (Vec3::new(5.6, 3.0, 9.4), Vec3::Y);
                scene.half_size = 5.0;
            }
            "spheres" | "mixed" => {
                let boxes = if name == "mixed" { count / 2 } else { 0 };
                scene.balls =
                    (boxes..count).map(|_| random.vector(-50.0, 50.0).extend(random.within(0.05, 0.25))).collect();
                scene.boxes = (0..boxes).map(|_| random.placement([0.05, 0.25])).collect();
            }
            "mesh" => {
                scene.meshes = vec![bumpy_ball(count)];
                scene.instances = vec![(0, Affine3A::IDENTITY)];
                scene.eye = Vec3::new(0.9, 0.7, 1.5);
                scene.half_size = 1.05;
            }
            _ => {
                scene.meshes = vec![bumpy_ball(69_000)];
                scene.instances = (0..count / 100).map(|_| (0, random.placement([0.5, 1.8]))).collect();
            }
        }
        scene
    }

    /// A model as one mesh, which is how each library casts fastest.
    pub fn of_model(path: &str) -> Result<Self, String> {
        let model = Model::open(path).map_err(|error| error.to_string())?;
        let mut positions = Vec::new();
        for part in model.parts() {
            let matrix = glam::DMat4::from_cols_array(&part.transform());
            positions.extend(
                part.shape()
                    .triangles()
                    .flatten()
                    .map(|corner| matrix.transform_point3(corner.into()).as_vec3().to_array()),
            );
        }
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| positions.iter().copied().map(Vec3::from).reduce(pick));
        let (low, high) = low.zip(high).ok_or_else(|| format!("{path}: it has no triangles"))?;
        let triangles = (0..positions.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        let (name, target) = (path.rsplit('/').next().unwrap_or(path).into(), low.midpoint(high));
        let eye = target + Vec3::new(0.35, 0.25, 0.55) * low.distance(high);
        Ok(Self {
            name,
            meshes: vec![Mesh { positions, triangles }],
            instances: vec![(0, Affine3A::IDENTITY)],
            eye,
            target,
            half_size: (high - low).max_element() / 2.0,
            ..Self::default()
        })
    }

    pub fn view(&self) -> View {
        let lens = rh::proj::directx::perspective_infinite_reverse(PI / 4.0, SIZE[0] as f32 / SIZE[1] as f32, 1e-3);
        let view: Mat4 = rh::view::look_at_mat4(self.eye, self.target, Vec3::Y);
        View::new(&view.to_cols_array(), &lens.to_cols_array(), ClipDepth::OneToZero, SIZE).expect("a valid camera")
    }

    /// The one mesh of a scene that has nothing else and needs no instancing.
    pub fn lone_mesh(&self) -> Option<&Mesh> {
        (self.instances == [(0, Affine3A::IDENTITY)]).then(|| &self.meshes[0])
    }

    /// The distance to the floor, or infinity, from the y of a ray's origin and of its direction.
    #[inline(always)]
    pub fn floor(has_floor: bool, height: f32, rise: f32) -> f32 {
        if has_floor && height * rise < 0.0 { -height / rise } else { f32::INFINITY }
    }

    /// A random point of the cube about the target that holds the objects.
    pub fn point_within(&self, random: &mut Random) -> Vec3 {
        self.target + random.vector(-self.half_size, self.half_size)
    }
}

/// A closed surface of about `count` triangles.
pub fn bumpy_ball(count: usize) -> Mesh {
    let rings = (count as f32 / 4.0).sqrt().round() as u32;
    let around = 2 * rings;
    let mut positions = vec![[0.0, 1.0, 0.0], [0.0, -1.0, 0.0]];
    for (ring, step) in (1..=rings).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
        let (down, turn) = (PI * ring as f32 / (rings + 1) as f32, TAU * step as f32 / around as f32);
        let radius = 1.0 + 0.05 * (9.0 * down).sin() * (7.0 * turn).sin();
        positions.push([radius * down.sin() * turn.cos(), radius * down.cos(), radius * down.sin() * turn.sin()]);
    }
    let at = |ring: u32, step: u32| 2 + ring * around + step % around;
    let mut triangles = Vec::new();
    for (ring, step) in (0..rings).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
        let above = if ring == 0 { 0 } else { at(ring - 1, step + 1) };
        let below = if ring + 1 == rings { 1 } else { at(ring + 1, step) };
        triangles.extend([[at(ring, step), above, at(ring, step + 1)], [at(ring, step), at(ring, step + 1), below]]);
    }
    Mesh { positions, triangles }
}
