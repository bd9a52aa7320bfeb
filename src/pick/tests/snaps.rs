//! Snapping to cuts, meetings, midpoints and centres, however the surfaces are cut up and wherever they lie.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::DVec2;

use super::*;
use SnapKind::{Centre, Edge, Midpoint, Surface, Vertex};

const ALL: [SnapKind; 4] = [Vertex, Edge, Midpoint, Centre];
const RADIUS: f64 = 6.0;

type Triangle = [DVec3; 3];

/// A scene that is described, and asked about, in units of its own. About 35 pixels make one.
struct Stage {
    scene: Scene,
    view: View,
    world_from_stage: DMat4,
}

/// The same stage at the origin, tiny, and turned far away.
fn stages() -> [Stage; 3] {
    let far = DMat4::from_translation(DVec3::new(4e5, 5e6, 300.0)) * DMat4::from_rotation_x(0.7);
    let placings = [DMat4::IDENTITY, DMat4::from_scale(DVec3::splat(1e-4)), far * DMat4::from_scale(DVec3::splat(3.0))];
    placings.map(|world_from_stage| {
        let scale = world_from_stage.x_axis.length();
        let [eye, target] = [DVec3::new(5.0, 8.0, 13.0), DVec3::ZERO].map(|it| world_from_stage.transform_point3(it));
        let view = rh::view::look_at_mat4(eye, target, world_from_stage.y_axis.truncate().normalize());
        let lens = rh::proj::directx::perspective(0.8, 1.0, 0.1 * scale, 1e3 * scale);
        let view = View::new(&view.to_cols_array(), &lens.to_cols_array(), ClipDepth::ZeroToOne, [500, 500]).unwrap();
        Stage { scene: Scene::new(), view, world_from_stage }
    })
}

impl Stage {
    fn add(&mut self, shape: Shape, position: [f64; 3]) {
        let world_from_object = self.world_from_stage * DMat4::from_translation(position.into());
        self.scene.insert(shape, &world_from_object.to_cols_array()).unwrap();
    }

    /// Keeps what lies below a height.
    fn cut_at(&mut self, height: f64) {
        let plane = self.world_from_stage.inverse().transpose() * DVec3::NEG_Y.extend(height);
        self.scene.set_section(Some(plane.into())).unwrap();
    }

    fn pixel(&self, point: [f64; 3]) -> DVec2 {
        self.view.pixel_of(self.view.clip(self.world_from_stage.transform_point3(point.into())))
    }

    fn on_stage(&self, point: DVec3) -> [f64; 3] {
        self.world_from_stage.inverse().transform_point3(point).into()
    }

    fn snap(&self, pixel: DVec2, kinds: &[SnapKind]) -> Option<(SnapKind, [f64; 3])> {
        let snap = self.scene.query().snap_to(&self.view, pixel, RADIUS, kinds)?;
        Some((snap.kind(), self.on_stage(snap.point)))
    }

    /// A single place is aimed at from a little way off, and an edge or a surface exactly.
    #[track_caller]
    fn assert_snaps(&self, kinds: &[SnapKind], kind: SnapKind, point: [f64; 3]) {
        let offset = if matches!(kind, Edge | Surface) { DVec2::ZERO } else { DVec2::new(1.5, -1.0) };
        let (found_kind, found) = self.snap(self.pixel(point) + offset, kinds).unwrap();
        assert_eq!(found_kind, kind, "at {found:?}, for {point:?}");
        assert_near(found, point, 1e-4);
    }

    fn edge_at(&self, point: [f64; 3]) -> WholeEdge {
        self.scene.query().edge_near(&self.view, self.pixel(point), RADIUS).unwrap().1
    }
}

/// No two triangles share a vertex.
fn soup(triangles: &[Triangle]) -> Shape {
    let indices = (0..triangles.len() as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
    Shape::mesh(triangles.as_flattened(), indices).unwrap()
}

/// A parallelogram in strips that are each divided unevenly, so that they meet in T-junctions.
fn divided(rng: &mut Rng, origin: DVec3, [right, up]: [DVec3; 2], parts: usize) -> Vec<Triangle> {
    let mut shares = || -> Vec<f64> {
        let inner = (1..parts).map(|step| (step as f64 + 0.8 * (rng.f64() - 0.5)) / parts as f64);
        [0.0].into_iter().chain(inner).chain([1.0]).collect()
    };
    let mut triangles = Vec::new();
    for row in shares().windows(2) {
        for column in shares().windows(2) {
            let at = |x: usize, y: usize| origin + right * column[x] + up * row[y];
            triangles.extend([[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]);
        }
    }
    triangles
}

/// A box about the origin: the shape itself, and meshes of it.
fn boxes(size: [f64; 3]) -> Vec<Shape> {
    let rng = &mut Rng::with_seed(3);
    let half = DVec3::from(size) / 2.0;
    let meshes = [1, 4, 13].map(|parts| {
        let mut triangles = Vec::new();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let sides = [1, 2].map(|step| DVec3::AXES[(axis + step) % 3] * half * -2.0 * sign);
            triangles.extend(divided(rng, half * sign, sides, parts));
        }
        soup(&triangles)
    });
    meshes.into_iter().chain([Shape::cuboid(size).unwrap()]).collect()
}

/// Points around the y axis, spaced unevenly, with the first one again at the end.
fn rim(sides: usize, [x, z]: [f64; 2], height: f64) -> Vec<DVec3> {
    let angles = (0..=sides).map(|step| TAU * (step % sides) as f64 / sides as f64).map(|it| it + 0.2 * it.sin());
    angles.map(|angle| DVec3::new(x * angle.cos(), height, z * angle.sin())).collect()
}

/// From y = -1 to 1, with a lid on top.
fn cylinder(sides: usize, radii: [f64; 2]) -> Shape {
    let top = rim(sides, radii, 1.0);
    let triangles = top.windows(2).flat_map(|pair| {
        let [a, b] = [pair[0], pair[1]];
        [[a, b, DVec3::new(0.5, 1.0, 0.3)], [a, b, b.with_y(-1.0)], [a, b.with_y(-1.0), a.with_y(-1.0)]]
    });
    soup(&triangles.collect::<Vec<_>>())
}

/// Each shape alone on each stage.
fn staged(shapes: Vec<Shape>) -> impl Iterator<Item = Stage> {
    shapes.into_iter().flat_map(|shape| {
        stages().map(|mut stage| {
            stage.add(shape.clone(), [0.0; 3]);
            stage
        })
    })
}

#[test]
fn a_box_has_the_same_corners_edges_and_midpoints_however_it_is_divided() {
    for stage in staged(boxes([6.0, 2.0, 4.0])) {
        stage.assert_snaps(&ALL, Vertex, [3.0, 1.0, 2.0]);
        stage.assert_snaps(&ALL, Midpoint, [0.0, 1.0, 2.0]);
        stage.assert_snaps(&[Midpoint], Midpoint, [3.0, 0.0, 2.0]);
        stage.assert_snaps(&[Edge], Edge, [3.0, 1.0, 2.0]);
        for step in 0..20 {
            let x = -2.5 + f64::from(step) / 4.0;
            stage.assert_snaps(&[Vertex, Edge], Edge, [x, 1.0, 2.0]);
            stage.assert_snaps(&[Vertex, Edge, Midpoint], Surface, [x, 1.0, x / 2.0]);
        }
        let WholeEdge::Straight([start, end]) = stage.edge_at([1.3, 1.0, 2.0]) else { panic!("it is circular") };
        let [start, end] = [start, end].map(|end| stage.on_stage(end)[0]);
        assert_near([start.min(end), start.max(end)], [-3.0, 3.0], 1e-4);
    }
}

#[test]
fn nothing_that_divides_a_face_an_edge_or_a_cut_is_ever_taken() {
    let rng = &mut Rng::with_seed(4);
    for mut stage in staged(boxes([6.0, 2.0, 4.0])) {
        for _ in 0..15 {
            let [x, y] = [5.0, 1.0].map(|range| range * (rng.f64() - 0.5));
            stage.cut_at(y + 0.4);
            stage.assert_snaps(&[Vertex, Edge], Surface, [x, y - 0.1, 2.0]);
            stage.assert_snaps(&[Vertex, Edge], Edge, [x, y + 0.4, 2.0]);
        }
    }
}

#[test]
fn a_cut_has_edges_corners_and_midpoints() {
    for mut stage in staged(boxes([6.0, 2.0, 4.0])) {
        stage.cut_at(0.3);
        stage.assert_snaps(&ALL, Vertex, [3.0, 0.3, 2.0]);
        stage.assert_snaps(&ALL, Midpoint, [0.0, 0.3, -2.0]);
        stage.assert_snaps(&ALL, Midpoint, [3.0, -0.35, 2.0]);
        for step in 0..20 {
            stage.assert_snaps(&[Vertex, Edge], Edge, [-2.5 + f64::from(step) / 4.0, 0.3, 2.0]);
        }
    }
}

#[test]
fn parts_that_meet_have_edges_corners_and_midpoints_there() {
    for slab in boxes([8.0, 1.0, 8.0]).into_iter().chain([Shape::plane()]) {
        let top = if slab.0.is_endless() { 0.0 } else { 0.5 };
        for mut stage in staged(boxes([3.0, 4.0, 2.0])) {
            stage.add(slab.clone(), [0.2, 0.1 - top, 0.0]);
            stage.assert_snaps(&ALL, Vertex, [1.5, 0.1, 1.0]);
            stage.assert_snaps(&ALL, Midpoint, [0.0, 0.1, 1.0]);
            for x in [-1.1, -0.6, 0.3, 0.8, 1.2] {
                stage.assert_snaps(&[Vertex, Edge], Edge, [x, 0.1, 1.0]);
            }
            stage.add(Shape::cuboid([1.0, 2.0, 3.0]).unwrap(), [0.0, 0.0, 1.0]);
            stage.assert_snaps(&ALL, Vertex, [0.5, 0.1, 1.0]);
        }
    }
}

#[test]
fn a_ball_has_a_circle_where_it_is_cut_or_meets_a_face_or_a_ball() {
    let ways: [fn(&mut Stage); 3] = [
        |stage| stage.cut_at(1.5),
        |stage| stage.add(Shape::cuboid([9.0, 1.0, 9.0]).unwrap(), [0.0, 1.0, 0.0]),
        |stage| stage.add(Shape::sphere(2.0).unwrap(), [0.0, 1.5, 0.0]),
    ];
    for way in ways {
        for mut stage in staged(vec![Shape::sphere(2.5).unwrap()]) {
            way(&mut stage);
            let (kind, point) = stage.snap(stage.pixel([1.2, 1.5, 1.6]), &ALL).unwrap();
            assert_eq!(kind, Edge);
            assert_near(point, [1.2, 1.5, 1.6], 1e-3);
            let (kind, point) = stage.snap(stage.pixel([1.2, 1.5, 1.6]), &[Centre]).unwrap();
            assert_eq!(kind, Centre);
            assert_near(point, [0.0, 1.5, 0.0], 1e-6);
        }
    }
    for mut stage in staged(vec![Shape::sphere(2.5).unwrap()]) {
        stage.cut_at(1.5);
        stage.assert_snaps(&ALL, Centre, [0.0, 1.5, 0.0]);
        stage.add(Shape::cuboid([6.0, 6.0, 6.0]).unwrap(), [-1.8, 0.0, 0.0]);
        stage.assert_snaps(&ALL, Vertex, [1.2, 1.5, 1.6]);
    }
}

#[test]
fn a_rim_has_its_centre_whether_it_is_stored_cut_or_drawn_as_lines() {
    for mut stage in staged([12, 50, 300].map(|sides| cylinder(sides, [2.0; 2])).into()) {
        stage.assert_snaps(&ALL, Centre, [0.0, 1.0, 0.0]);
        let WholeEdge::Circular(circle) = stage.edge_at([0.0, 1.0, -2.0]) else { panic!("it is straight") };
        assert_near([circle.radius / stage.world_from_stage.x_axis.length()], [2.0], 1e-5);
        stage.cut_at(0.4);
        stage.assert_snaps(&ALL, Centre, [0.0, 0.4, 0.0]);
    }
    let arc = Shape::lines(&rim(40, [2.0; 2], 0.0), (0..11).map(|start| [start, start + 1])).unwrap();
    staged(vec![arc]).for_each(|stage| stage.assert_snaps(&ALL, Centre, [0.0; 3]));
}

#[test]
fn an_ellipse_and_a_hexagon_have_no_centre() {
    let ellipses = [16, 40, 100, 300].into_iter().flat_map(|sides| [2.1, 3.0].map(|x| cylinder(sides, [x, 2.0])));
    for stage in staged(ellipses.chain([cylinder(6, [2.0; 2])]).collect()).step_by(3) {
        stage.assert_snaps(&[Centre], Surface, [0.0, 1.0, 0.0]);
        assert!(matches!(stage.edge_at([0.0, 1.0, -1.9]), WholeEdge::Straight(_)));
    }
}

#[test]
fn a_bend_of_three_degrees_in_an_outline_is_a_corner() {
    let rise = 3.0 * 3_f64.to_radians().tan();
    let [left, middle, right] = [DVec3::new(-3.0, 0.0, 0.0), DVec3::ZERO, DVec3::new(3.0, rise, 0.0)];
    let below = DVec3::new(0.0, -3.0, 0.0);
    for stage in staged(vec![soup(&[[left, middle, below], [middle, right, below]])]) {
        stage.assert_snaps(&ALL, Vertex, [0.0; 3]);
        stage.assert_snaps(&ALL, Midpoint, [-1.5, 0.0, 0.0]);
    }
}

#[test]
fn a_box_that_was_written_with_five_decimals_keeps_its_midpoints() {
    let turn = DMat4::from_rotation_y(0.2) * DMat4::from_rotation_x(0.1);
    let written = |corner: [f64; 3]| (turn.transform_point3(corner.into()) * 1e5).round() / 1e5;
    let triangles = Vec::from_iter(boxes([6.0, 2.0, 4.0])[2].triangles().map(|corners| corners.map(written)));
    for stage in staged(vec![soup(&triangles)]) {
        for middle in [[0.0, 1.0, 2.0], [0.0, 1.0, -2.0], [0.0, -1.0, 2.0], [3.0, 1.0, 0.0], [-3.0, 0.0, 2.0]] {
            stage.assert_snaps(&[Vertex, Midpoint], Midpoint, turn.transform_point3(middle.into()).into());
        }
    }
}

#[test]
fn a_segment_has_a_midpoint_and_a_hidden_one_is_passed_over() {
    for mut stage in staged(vec![Shape::lines(&[[-1.0, 0.0, 0.0], [3.0, 2.0, 0.0]], [[0, 1]]).unwrap()]) {
        stage.assert_snaps(&ALL, Midpoint, [1.0, 1.0, 0.0]);
        stage.add(Shape::sphere(0.1).unwrap(), [1.0, 1.0, 0.0]);
        assert_eq!(stage.snap(stage.pixel([1.0, 1.0, 0.0]), &[Midpoint]).unwrap().0, Surface);
    }
}

#[test]
fn a_search_of_a_flat_mesh_that_is_far_finer_than_the_pixels_gives_up() {
    let sides = [DVec3::X, DVec3::Y].map(|side| side * 0.2);
    let fine = soup(&divided(&mut Rng::with_seed(5), DVec3::new(-0.1, -0.1, 0.0), sides, 200));
    let (scene, _) = scene_of([(fine, IDENTITY)]);
    let snap = scene.snap(&front_view(), [100.0, 100.0], 8.0).unwrap();
    assert_eq!(snap.kind(), Surface, "{snap:?}");
    assert_eq!(scene.snap(&front_view(), [102.0, 102.0], 8.0).unwrap().kind(), Vertex);
}
