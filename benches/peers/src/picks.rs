//! The picking library against its peers: the same scenes and rays, in turn, in one process.

use std::hint::black_box;

use glam::{DVec3, Vec3};
use rayon::{ThreadPool, ThreadPoolBuilder};
use raypick::Ray;

use crate::{
    Caster, Table,
    agreement::check,
    casters::{Obvhs, Ours, Parry},
    embree::{Embree, Quality},
    fastest,
    scenes::{Description, Random, SIZE},
    seconds,
};

const RAYS: usize = 200_000;
const BATCH: usize = 1_000_000;
const POINTS: usize = 10_000;
/// There Embree takes milliseconds for each.
const POINTS_AMONG_INSTANCES: usize = 300;

/// One scene in raypick, and in Embree at its two best build qualities. The faster of those counts.
struct Contest<'a> {
    scene: &'a Description,
    ours: Ours,
    embrees: [Embree; 2],
    /// Of one thread, and of two.
    pools: [ThreadPool; 2],
}

pub fn run(scene: &Description, table: &mut Table) -> Result<(), String> {
    let contest = Contest {
        scene,
        ours: Ours::new(scene).0,
        embrees: [Quality::Default, Quality::High].map(|quality| Embree::new(scene, quality)),
        pools: [1, 2].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().expect("threads")),
    };
    contest.nearest(table)?;
    contest.any(table)?;
    contest.batch(table)?;
    contest.image(table)?;
    contest.closest(table)
}

impl Contest<'_> {
    fn nearest(&self, table: &mut Table) -> Result<(), String> {
        let Description { name, eye, .. } = self.scene;
        let rays = directions(self.scene);
        let (parry, obvhs) = (Parry::new(self.scene), Obvhs::new(self.scene));
        let casters: [&dyn Caster; 5] = [&self.ours, &self.embrees[0], &parry, &obvhs, &self.embrees[1]];
        for (peer, caster) in ["embree", "parry3d", "obvhs"].iter().zip(&casters[1..]) {
            let pairs = rays.iter().map(|&ray| (self.ours.cast(*eye, ray), caster.cast(*eye, ray)));
            check(&format!("{peer} on {name}"), pairs)?;
        }
        let [own, embree, parry, obvhs, best] = fastest(7, |library| cast_all(casters[library], *eye, &rays));
        table.peers("nearest", name, "ns", &[own, embree.min(best), parry, obvhs]);
        if name == "mesh" {
            table.peers("leaks", name, "rays", &[0, 1, 2, 3].map(|library| leaks(self.scene, casters[library])));
        }
        Ok(())
    }

    fn any(&self, table: &mut Table) -> Result<(), String> {
        let Description { name, eye, .. } = self.scene;
        let rays = directions(self.scene);
        let own = |direction: Vec3| self.ours.0.hits_any(&Ray::new(*eye, direction).expect("the ray is valid"));
        let distance = |is_hit: bool| if is_hit { 1.0 } else { 0.0 };
        let pairs = rays.iter().map(|&ray| (distance(own(ray)), distance(self.embrees[0].is_occluded(*eye, ray))));
        check(&format!("occlusion on {name}"), pairs)?;
        let [own, embree, best] = fastest(7, |which| match which {
            0 => nanoseconds_each(&rays, own),
            _ => nanoseconds_each(&rays, |ray| self.embrees[which - 1].is_occluded(*eye, ray)),
        });
        table.peers("any", name, "ns", &[own, embree.min(best)]);
        Ok(())
    }

    /// Each ray comes from anywhere at the eye's distance, and heads for anywhere among the objects.
    fn batch(&self, table: &mut Table) -> Result<(), String> {
        let Description { name, eye, target, .. } = self.scene;
        let mut random = Random(17);
        let ray = |_| {
            let origin = target + random.vector(-1.0, 1.0).normalize() * eye.distance(*target);
            [origin, (self.scene.point_within(&mut random) - origin).normalize()]
        };
        let plain_rays: Vec<[Vec3; 2]> = (0..BATCH).map(ray).collect();
        let valid = |&[origin, direction]: &[Vec3; 2]| Ray::new(origin, direction).expect("the ray is valid");
        let rays: Vec<Ray> = plain_rays.iter().map(valid).collect();
        let query = self.ours.0.query();
        let own = query.nearest_many(&rays).into_iter().map(|hit| hit.map_or(f32::INFINITY, |hit| hit.t() as f32));
        check(
            &format!("a batch on {name}"),
            own.zip(self.embrees[0].batch::<16>(&plain_rays).iter().map(|hit| hit.0)),
        )?;

        let casts = [Embree::batch::<1>, Embree::batch::<8>, Embree::batch::<16>];
        let [one, two, embrees @ ..]: [f64; 8] = fastest(3, |which| match which {
            0 | 1 => self.pools[which].install(|| seconds(|| query.nearest_many(&rays)).0),
            _ => seconds(|| casts[which / 2 - 1](&self.embrees[which % 2], &plain_rays)).0,
        });
        let each = 1e9 / BATCH as f64;
        table.peers("batch", name, "ns", &[one * each, least(embrees) * each]);
        table.versus("batch-2-threads", name, "ns", two * each, "one thread", one * each);
        Ok(())
    }

    fn image(&self, table: &mut Table) -> Result<(), String> {
        let Description { name, eye, .. } = self.scene;
        let view = self.scene.view();
        let [corner, right, down] = [[0.5, 0.5], [1280.5, 0.5], [0.5, 720.5]]
            .map(|[x, y]| DVec3::from(view.unproject([x, y, 1e-3]).expect("a finite point")));
        let origin = DVec3::from(view.ray([0.0; 2]).expect("the pixel is finite").origin());
        let steps = [corner - origin, (right - corner) / 1280.0, (down - corner) / 720.0].map(DVec3::as_vec3);
        let ours = &self.ours.0;
        let own = ours.pick_image(&view);
        let pairs = own.distances().iter().map(|&t| t as f32).zip(self.embrees[0].image::<16>(*eye, steps));
        check(&format!("packets on {name}"), pairs)?;

        let casts = [Embree::image::<8>, Embree::image::<16>];
        let [one, two, embrees @ ..]: [f64; 6] = fastest(5, |which| match which {
            0 | 1 => self.pools[which].install(|| seconds(|| ours.pick_image(&view)).0),
            _ => seconds(|| casts[which / 2 - 1](&self.embrees[which % 2], *eye, steps)).0,
        });
        table.peers("image", name, "ms", &[one * 1e3, least(embrees) * 1e3]);
        table.versus("image-2-threads", name, "ms", two * 1e3, "one thread", one * 1e3);
        Ok(())
    }

    fn closest(&self, table: &mut Table) -> Result<(), String> {
        let mut random = Random(19);
        let count = if self.scene.instances.len() > 1 { POINTS_AMONG_INSTANCES } else { POINTS };
        let points: Vec<Vec3> = (0..count).map(|_| self.scene.point_within(&mut random)).collect();
        let query = self.ours.0.query();
        let own = |point: Vec3| black_box(query.closest_point(point)).map_or(f32::INFINITY, |hit| hit.t() as f32);
        // In f32 a small distance is wrong by a large share of itself, so both are given a start.
        let start = self.scene.half_size / 100.0;
        let pairs = points.iter().map(|&at| (start + own(at), start + self.embrees[0].closest(self.scene, at)));
        check(&format!("closest points on {}", self.scene.name), pairs)?;
        let [own, embree, best] = fastest(3, |which| match which {
            0 => nanoseconds_each(&points, own),
            _ => nanoseconds_each(&points, |point| self.embrees[which - 1].closest(self.scene, point)),
        });
        table.peers("closest", &self.scene.name, "ns", &[own, embree.min(best)]);
        Ok(())
    }
}

fn least<const N: usize>(times: [f64; N]) -> f64 {
    times.into_iter().fold(f64::INFINITY, f64::min)
}

/// Those of the rays through random pixels.
pub fn directions(scene: &Description) -> Vec<Vec3> {
    let (view, mut random) = (scene.view(), Random(7));
    let ray = |_| view.ray(SIZE.map(|side| random.within(0.0, side as f32))).expect("the pixel is finite");
    (0..RAYS).map(ray).map(|ray| DVec3::from(ray.direction()).as_vec3()).collect()
}

/// The time of one ray in nanoseconds.
pub fn cast_all(caster: &dyn Caster, origin: Vec3, directions: &[Vec3]) -> f64 {
    nanoseconds_each(directions, |direction| caster.cast(origin, direction))
}

fn nanoseconds_each<T>(questions: &[Vec3], answer: impl Fn(Vec3) -> T) -> f64 {
    seconds(|| questions.iter().for_each(|&question| _ = black_box(answer(question)))).0 * 1e9 / questions.len() as f64
}

/// Of a million rays from within the closed mesh, aimed at its vertices and at points on its edges, the misses.
fn leaks(scene: &Description, caster: &dyn Caster) -> f64 {
    let (mesh, mut random) = (&scene.meshes[0], Random(11));
    let escapes = |&number: &usize| {
        let [a, b, _] =
            mesh.triangles[number % mesh.triangles.len()].map(|corner| Vec3::from(mesh.positions[corner as usize]));
        let (origin, aim) =
            (random.vector(-0.3, 0.3), if number % 4 < 2 { a } else { a.lerp(b, random.within(0.0, 1.0)) });
        !caster.cast(origin, (aim - origin).normalize()).is_finite()
    };
    (0..1_000_000).filter(escapes).count() as f64
}
