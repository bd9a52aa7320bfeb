//! Points and lines, against a brute force over what [`View::project`] makes of them.

use fastrand::Rng;
use glam::{DVec2, DVec4};

use super::{
    oracle::{transform, vector},
    *,
};

const SIZE: [u32; 2] = [48, 36];
const NEAR: f64 = 2.0;
const FAR: f64 = 11.0;
const POINT_SIZE: f64 = 4.0;
const LINE_WIDTH: f64 = 1.5;
/// A pixel within this many pixels of a mark's border is not judged. It is over the shift that breaks ties.
const BORDER: f64 = 0.005;
/// In world units. It is over the section's slack, magnified along a segment that crosses at a low angle.
const SECTION_TOLERANCE: f64 = 1e-2;
const TOLERANCE: f64 = 1e-6;
const FAR_AWAY: DVec3 = DVec3::new(500_000.0, 5_000_000.0, 300.0);

/// What the clip planes and the section leave of a mark.
struct Drawn {
    object: ObjectId,
    index: usize,
    primitive: Primitive,
    /// Each is a pixel and a clip depth.
    ends: [DVec3; 2],
    is_whole: bool,
    is_cut_by_near_plane: bool,
}

impl Drawn {
    /// The pixel and the depth of its point that is drawn nearest to `pixel`. Clip depth is linear on the screen.
    fn nearest_to(&self, pixel: DVec2) -> DVec3 {
        let [start, end] = self.ends;
        if self.primitive == Primitive::Point {
            return start;
        }
        let way = (end - start).truncate();
        start.lerp(end, ((pixel - start.truncate()).dot(way) / way.length_squared()).clamp(0.0, 1.0))
    }

    /// How many pixels lie between `pixel` and what it covers. Within that it is negative.
    fn gap(&self, pixel: DVec2) -> f64 {
        let offset = self.nearest_to(pixel).truncate() - pixel;
        if self.primitive == Primitive::Line {
            return offset.length() - LINE_WIDTH / 2.0;
        }
        let beyond = offset.abs() - POINT_SIZE / 2.0;
        beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
    }

    /// Whether some of it lies in a rectangle of pixels, by the slab method.
    fn reaches_into(&self, low: DVec2, high: DVec2) -> bool {
        let [start, end] = self.ends.map(DVec3::truncate);
        let [a, b] = [low, high].map(|corner| (corner - start) / (end - start));
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
    }
}

/// Seeded clouds and lines that reach past both clip planes.
struct Case {
    scene: Scene,
    view: View,
    drawn: Vec<Drawn>,
    tolerance: f64,
}

/// How many objects of each kind a case has, and how many marks each of them has.
struct Counts {
    objects: usize,
    points: usize,
    segments: u32,
}

/// Enough for trees of several levels.
const DENSE: Counts = Counts { objects: 2, points: 300, segments: 40 };
const SPARSE: Counts = Counts { objects: 6, points: 2, segments: 1 };

impl Case {
    fn new(seed: u64, counts: &Counts, is_perspective: bool, middle: DVec3, has_section: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let forward = vector(&mut rng, 1.0).normalize();
        let eye = middle - forward * 6.0;
        let lens = match is_perspective {
            true => rh::proj::directx::perspective(1.2, 4.0 / 3.0, NEAR, FAR),
            false => rh::proj::directx::orthographic(-7.0, 5.0, -4.0, 5.0, NEAR, FAR),
        };
        let camera = rh::view::look_at_mat4(eye, middle, DVec3::Y);
        let view = View::new(&camera.to_cols_array(), &lens.to_cols_array(), ClipDepth::ZeroToOne, SIZE).unwrap();
        let through = |point: DVec3, normal: DVec3| normal.extend(-normal.dot(point));
        let section = has_section.then(|| through(middle, vector(&mut rng, 3.0)));
        let mut planes = vec![through(eye + forward * NEAR, forward), through(eye + forward * FAR, -forward)];
        planes.extend(section);

        let tolerance = if has_section { SECTION_TOLERANCE } else { TOLERANCE };
        let mut case = Self { scene: Scene::new(), view, drawn: Vec::new(), tolerance };
        case.scene.set_section(section.map(Into::into)).unwrap();
        for _ in 0..counts.objects {
            case.add(&mut rng, Primitive::Point, counts.points, middle, &planes);
            case.add(&mut rng, Primitive::Line, 2 * counts.segments as usize, middle, &planes);
        }
        case
    }

    /// As in a scan, the large coordinates are in the positions.
    fn add(&mut self, rng: &mut Rng, primitive: Primitive, vertices: usize, middle: DVec3, planes: &[DVec4]) {
        let matrix = DMat4::from_translation(middle) * transform(rng, 1.0) * DMat4::from_translation(-middle);
        let positions = Vec::from_iter((0..vertices).map(|_| middle + vector(rng, 5.0)));
        let numbers = 0..vertices as u32;
        let (shape, ends) = if primitive == Primitive::Point {
            (Shape::points(&positions), Vec::from_iter(numbers.map(|number| [number; 2])))
        } else {
            let segments = Vec::from_iter(numbers.step_by(2).map(|number| [number + 1, number]));
            (Shape::lines(&positions, &segments), segments)
        };
        let object = self.scene.insert(shape.unwrap(), &matrix.to_cols_array()).unwrap();
        for (index, ends) in ends.into_iter().enumerate() {
            let whole = ends.map(|end| matrix.transform_point3(positions[end as usize]));
            let Some(kept) = planes.iter().try_fold(whole, cut) else { continue };
            let ends = kept.map(|end| DVec3::from(self.view.project(end).unwrap()));
            let is_cut_by_near_plane = ends.iter().any(|end| end.z < TOLERANCE);
            self.drawn.push(Drawn { object, index, primitive, ends, is_whole: kept == whole, is_cut_by_near_plane });
        }
    }

    fn query(&self) -> Query<'_> {
        self.scene.query().point_size(POINT_SIZE).line_width(LINE_WIDTH)
    }

    /// The marks that cover a pixel, nearest first. There is no answer if rounding could change it.
    fn covering(&self, pixel: DVec2) -> Option<Vec<&Drawn>> {
        let mut covering = Vec::from_iter(self.drawn.iter().filter(|mark| mark.gap(pixel) < BORDER));
        let depth = |mark: &Drawn| mark.nearest_to(pixel).z;
        covering.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        let has_tie = covering.windows(2).any(|pair| depth(pair[1]) - depth(pair[0]) < TOLERANCE);
        (!has_tie && covering.iter().all(|mark| mark.gap(pixel) < -BORDER)).then_some(covering)
    }

    /// How far along a pixel's ray a mark's depth is reached.
    fn distance(&self, mark: &Drawn, pixel: DVec2) -> f64 {
        let on_ray = self.view.unproject(pixel.extend(mark.nearest_to(pixel).z)).unwrap();
        DVec3::from(on_ray).distance(self.view.ray(pixel).unwrap().origin().into())
    }

    #[track_caller]
    fn assert_hits(&self, hit: &Hit, mark: &Drawn, pixel: DVec2) {
        let found = (hit.object(), hit.primitive(), hit.index(), hit.triangle());
        assert_eq!(found, (mark.object, mark.primitive, Some(mark.index), None), "at {pixel}");
        assert_near(hit.point(), self.view.unproject(mark.nearest_to(pixel)).unwrap(), self.tolerance);
        assert_near([hit.t()], [self.distance(mark, pixel)], self.tolerance);
    }
}

/// The part of a segment on the positive side of a plane.
fn cut([start, end]: [DVec3; 2], plane: &DVec4) -> Option<[DVec3; 2]> {
    let [from, to] = [start, end].map(|point| plane.dot(point.extend(1.0)));
    let crossing = start + (end - start) * (from / (from - to));
    (from >= 0.0 || to >= 0.0)
        .then_some([if from < 0.0 { crossing } else { start }, if to < 0.0 { crossing } else { end }])
}

/// In perspective and not, at the origin and far from it, and with a section and without.
fn cases(counts: &Counts) -> impl Iterator<Item = Case> {
    (0..8).map(move |bits| {
        let middle = if bits & 2 == 0 { DVec3::ZERO } else { FAR_AWAY };
        Case::new(bits, counts, bits & 1 == 0, middle, bits & 4 != 0)
    })
}

fn centres() -> impl Iterator<Item = DVec2> {
    (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| DVec2::new(x.into(), y.into()) + 0.5))
}

fn random_pixels(seed: u64, count: usize) -> impl Iterator<Item = DVec2> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(move |_| SIZE.map(|side| rng.f64() * f64::from(side)).into())
}

fn points(positions: &[[f64; 3]]) -> (Shape, [f64; 16]) {
    (Shape::points(positions).unwrap(), IDENTITY)
}

fn line(start: [f64; 3], end: [f64; 3]) -> (Shape, [f64; 16]) {
    (Shape::lines(&[start, end], [[0, 1]]).unwrap(), IDENTITY)
}

#[test]
fn a_pick_finds_the_nearest_mark_that_covers_the_pixel() {
    let mut through_near_plane = 0;
    let mut misses = 0;
    for mut case in cases(&DENSE) {
        let mut hits = Vec::new();
        for (seed, scene) in (0..).zip(on_each_path(case.scene.clone())) {
            case.scene = scene;
            for pixel in random_pixels(seed, 400) {
                let Some(covering) = case.covering(pixel) else { continue };
                let hit = case.query().pick(&case.view, pixel);
                assert_eq!(hit.is_some(), !covering.is_empty(), "at {pixel}");
                misses += usize::from(hit.is_none());
                let Some(hit) = hit else { continue };
                case.assert_hits(&hit, covering[0], pixel);
                through_near_plane += usize::from(covering[0].is_cut_by_near_plane);
                hits.push(hit.primitive());
            }
        }
        for primitive in [Primitive::Point, Primitive::Line] {
            assert!(hits.iter().filter(|&&hit| hit == primitive).count() > 30, "few hits on a {primitive:?}");
        }
    }
    assert!(through_near_plane > 100 && misses > 100, "{through_near_plane} and {misses}");
}

#[test]
fn pick_all_gives_the_nearest_mark_of_each_object() {
    let mut several = 0;
    for case in cases(&DENSE) {
        for pixel in random_pixels(2, 150) {
            let Some(mut covering) = case.covering(pixel) else { continue };
            let mut seen = std::collections::HashSet::new();
            covering.retain(|mark| seen.insert(mark.object));
            let hits = case.query().pick_all(&case.view, pixel);
            assert_eq!(hits.len(), covering.len(), "at {pixel}");
            hits.iter().zip(covering).for_each(|(hit, mark)| case.assert_hits(hit, mark, pixel));
            several += usize::from(hits.len() > 2);
        }
    }
    assert!(several > 100, "only {several} pixels show several objects");
}

#[test]
fn surfaces_and_marks_hide_each_other_in_picks_and_images() {
    let mut hidden = 0;
    let mut in_front = 0;
    for is_perspective in [true, false] {
        let mut case = Case::new(9, &DENSE, is_perspective, DVec3::ZERO, false);
        case.scene.insert(Shape::sphere(3.0).unwrap(), &IDENTITY).unwrap();
        let image = case.query().image(&case.view);
        for ((pixel, object), &t) in centres().zip(image.objects()).zip(image.distances()) {
            let hit = case.query().pick(&case.view, pixel);
            assert_eq!((object, t), (hit.map(|hit| hit.object().index()), hit.map_or(f64::INFINITY, |hit| hit.t())));
            let Some(surface) = case.scene.cast(&case.view.ray(pixel).unwrap()) else { continue };
            let Some(&[mark, ..]) = case.covering(pixel).as_deref() else { continue };
            assert_eq!(case.query().pick_all(&case.view, pixel).iter().filter(|&&hit| hit == surface).count(), 1);
            if case.distance(mark, pixel) < surface.t() {
                case.assert_hits(&hit.unwrap(), mark, pixel);
                in_front += 1;
            } else {
                assert_eq!(hit, Some(surface));
                hidden += 1;
            }
        }
    }
    assert!(hidden > 100 && in_front > 100, "{hidden} and {in_front}");
}

#[test]
fn a_box_selects_marks_in_each_mode() {
    let mut selected = [0; 3];
    for case in cases(&SPARSE) {
        let objects = |keep: &dyn Fn(&Drawn) -> bool| {
            let mut objects = Vec::from_iter(case.drawn.iter().filter(|mark| keep(mark)).map(|mark| mark.object));
            objects.dedup();
            objects
        };
        for (a, b) in random_pixels(3, 12).zip(random_pixels(4, 12)) {
            let (low, high) = (a.min(b), a.max(b));
            let select = |mode| case.query().in_box(&case.view, [a, b], mode).unwrap();
            let crossing = objects(&|mark| mark.reaches_into(low, high));
            assert_eq!(select(BoxMode::Crossing), crossing);
            selected[0] += crossing.len();

            let within = centres().filter(|&pixel| pixel.clamp(low, high) == pixel);
            let Some(pixels) = within.map(|pixel| case.covering(pixel)).collect::<Option<Vec<_>>>() else { continue };
            let visible =
                objects(&|mark| pixels.iter().flat_map(|all| all.first()).any(|top| top.object == mark.object));
            assert_eq!(select(BoxMode::Visible), visible);
            selected[1] += visible.len();
        }
        // What the section cuts away does not count against an object, and what the clip planes cut away does.
        if case.scene.section.is_none() {
            let (low, high) = (DVec2::splat(4.0), DVec2::new(44.0, 32.0));
            let is_in_box = |end: &DVec3| end.truncate().clamp(low, high) == end.truncate();
            let inside = objects(&|mark| {
                let own = case.drawn.iter().filter(|other| other.object == mark.object);
                let count = own.filter(|mark| mark.is_whole && mark.ends.iter().all(is_in_box)).count();
                count == case.scene.shape(mark.object).unwrap().primitive_count()
            });
            assert_eq!(case.query().in_box(&case.view, [low, high], BoxMode::Inside).unwrap(), inside);
            selected[2] += inside.len();
        }
    }
    assert!(selected[0] > 50 && selected[1] > 50 && selected[2] > 2, "{selected:?}");
}

#[test]
fn pick_near_finds_the_mark_that_is_drawn_nearest() {
    const RADIUS: f64 = 3.0;
    /// In pixels. A mark is aimed at just within its border.
    const SLACK: f64 = 0.02;
    let mut found = 0;
    let mut missed = 0;
    for case in cases(&SPARSE) {
        let is_in_middle = |pixel: &DVec2| pixel.clamp(DVec2::splat(RADIUS), case.view.extent() - RADIUS) == *pixel;
        for pixel in random_pixels(5, 150).filter(is_in_middle) {
            let least = case.drawn.iter().map(|mark| mark.gap(pixel)).fold(f64::INFINITY, f64::min);
            let hit = case.query().pick_near(&case.view, pixel, RADIUS);
            if least > RADIUS + SLACK {
                assert_eq!(hit, None);
                missed += 1;
            } else if SLACK < least && least < RADIUS - SLACK {
                let hit = hit.unwrap_or_else(|| panic!("a mark is {least} pixels from {pixel}"));
                let mark =
                    case.drawn.iter().find(|mark| (mark.object, Some(mark.index)) == (hit.object(), hit.index()));
                assert_near([mark.unwrap().gap(pixel)], [least], SLACK);
                found += 1;
            }
        }
    }
    assert!(found > 100 && missed > 100, "{found} and {missed}");
}

#[test]
fn of_marks_at_one_distance_the_earliest_wins() {
    // They fill many buckets, and their order in space is not that of their numbers.
    let mut rng = Rng::with_seed(6);
    let flat = Vec::from_iter((0..500).map(|_| vector(&mut rng, 0.1).with_z(1.0).to_array()));
    let segments = Vec::from_iter((0..499).map(|start| [start, start + 1]));
    for shape in [Shape::points(&flat).unwrap(), Shape::lines(&flat, segments).unwrap()] {
        let (scene, [first, _]) = scene_of([(shape.clone(), IDENTITY), (shape, IDENTITY)]);
        for scene in on_each_path(scene) {
            let hit = scene.query().line_width(4.0).pick(&front_view(), [100.0, 100.0]).unwrap();
            assert_eq!((hit.object(), hit.index(), hit.t()), (first, Some(0), 9.0));
        }
    }
}

#[test]
fn a_mark_whose_border_runs_through_pixel_centres_is_just_as_wide_as_its_size() {
    let covered = |object| scene_of([object]).0.pick_image(&front_view()).objects().flatten().count();
    assert_eq!(covered(points(&[[0.0; 3]])), 3 * 3);
    assert_eq!(covered(line([-20.0, 0.05, 0.0], [20.0, 0.05, 0.0])), 2 * 200);
}

#[test]
fn a_segment_seen_end_on_shows_its_nearer_end() {
    for [from, to] in [[-3.0, 4.0], [4.0, -3.0], [4.0, 4.0]] {
        let (scene, _) = scene_of([line([0.0, 0.0, from], [0.0, 0.0, to])]);
        assert_eq!(scene.pick(&front_view(), [100.5, 100.5]).unwrap().point(), [0.0, 0.0, 4.0]);
    }
}

#[test]
fn a_hit_gives_the_very_coordinates_of_a_far_point() {
    let position = FAR_AWAY + DVec3::new(0.001, 0.002, 0.003);
    let (scene, _) = scene_of([points(&[[0.0; 3], position.into(), [1.0; 3]])]);
    let view = view_from((position * (1.0 + 1e-7)).into(), SIZE);
    let hit = scene.pick(&view, [24.0, 18.0]).unwrap();
    assert_eq!((hit.index(), hit.point()), (Some(1), position.into()));
}

#[test]
fn rays_and_closest_points_pass_marks_by() {
    let (scene, [.., wall]) =
        scene_of([points(&[[0.0, 0.0, 2.0]]), line([-1.0, 0.0, 1.0], [1.0, 0.0, 1.0]), (quad(), IDENTITY)]);
    let through_all = front_view().ray([100.0, 100.0]).unwrap();
    for mut scene in on_each_path(scene) {
        assert_eq!(scene.query().pick_all(&front_view(), [100.0, 100.0]).len(), 3);
        assert_eq!(Vec::from_iter(scene.cast_all(&through_all).iter().map(Hit::object)), [wall]);
        assert_eq!(scene.cast(&through_all).unwrap().object(), wall);
        assert_eq!(scene.query().closest_point([0.0, 0.0, 2.0]).unwrap().object(), wall);
        scene.remove(wall).unwrap();
        assert!(!scene.hits_any(&through_all));
        assert_eq!(scene.query().closest_point([0.0; 3]), None);
    }
}

#[test]
fn marks_obey_filters_and_edits() {
    let (mut scene, [front, back]) = scene_of([points(&[[0.0, 0.0, 2.0]]), points(&[[0.0; 3]])]);
    let picked = |query: Query| query.pick(&front_view(), [100.0, 100.0]).map(|hit| hit.object());
    assert_eq!(picked(scene.query().cull(Cull::Back)), Some(front));
    assert_eq!(picked(scene.query().filter(|id| id != front)), Some(back));
    scene.set_transform(back, &at(0.0, 0.0, 3.0)).unwrap();
    assert_eq!(picked(scene.query()), Some(back));
    scene.set_hidden(back, true).unwrap();
    assert_eq!(picked(scene.query()), Some(front));
    scene.set_transform(front, &DMat4::from_scale(DVec3::new(1.0, 1.0, 0.0)).to_cols_array()).unwrap();
    assert_eq!(scene.pick(&front_view(), [100.0, 100.0]).unwrap().point(), [0.0; 3]);
    scene.remove(front).unwrap();
    assert_eq!(picked(scene.query()), None);
}

#[test]
fn the_cursor_snaps_to_points_and_ends_and_then_to_segments() {
    let (scene, [cloud, wire, _]) = scene_of([
        points(&[[0.0, 5.0, 0.0], [0.9, 5.0, 0.0], [0.0, -5.0, -1.0]]),
        line([-4.0, 0.0, 0.0], [4.0, 0.0, 0.0]),
        (quad(), at(0.0, -5.0, 0.0)),
    ]);
    let snap = |pixel: [f64; 2]| scene.snap(&front_view(), pixel, 6.0).map(|it| (it.kind(), it.object(), it.point()));
    assert_eq!(snap([104.0, 50.0]), Some((SnapKind::Vertex, cloud, [0.0, 5.0, 0.0])));
    assert_eq!(snap([105.0, 50.0]), Some((SnapKind::Vertex, cloud, [0.9, 5.0, 0.0])));
    assert_eq!(snap([136.0, 100.0]), Some((SnapKind::Vertex, wire, [4.0, 0.0, 0.0])));
    let (kind, object, point) = snap([120.0, 104.0]).unwrap();
    assert_eq!((kind, object), (SnapKind::Edge, wire));
    assert_near(point, [2.0, 0.0, 0.0], TOLERANCE);
    assert_eq!(snap([120.0, 107.0]), None);
    assert_eq!(snap([101.0, 150.0]).unwrap().0, SnapKind::Surface, "the quad hides the point");
}

#[test]
fn a_point_hides_a_vertex_from_the_cursor_even_behind_a_line() {
    let (mut scene, [cloud, ..]) = scene_of([
        points(&[[-0.1, 0.0, 1.0]]),
        line([0.0; 3], [-5.0, 5.0, 0.0]),
        line([0.0, -9.0, 2.0], [0.0, 9.0, 2.0]),
    ]);
    let snapped = |scene: &Scene| scene.snap(&front_view(), [104.0, 100.0], 8.0).unwrap().point();
    assert_eq!(snapped(&scene), [-0.1, 0.0, 1.0]);
    scene.remove(cloud).unwrap();
    assert_eq!(snapped(&scene), [0.0; 3]);
}

#[test]
fn bad_marks_are_errors() {
    let positions = [[0.0; 3], [1.0; 3], [f64::NAN; 3]];
    assert!(matches!(Shape::points(&positions), Err(Error::NotFinite(_))));
    assert!(matches!(Shape::points(&[[f64::MAX; 3]]), Err(Error::TooLarge(_))));
    assert!(matches!(Shape::lines(&positions, [[0, 2]]), Err(Error::NotFinite(_))));
    assert!(matches!(Shape::lines(&positions, [[0, 1], [1, 3]]), Err(Error::BadSegment { segment: 1, vertex: 3 })));
    assert_eq!(Shape::lines(&positions, [[0, 1]]).unwrap().segments(), [[0, 1]], "the bad vertex is not in use");
}

#[test]
fn no_marks_no_size_and_no_pixel_show_nothing() {
    let view = front_view();
    let (empty, _) = scene_of([points(&[]), (Shape::lines(&[[0.0; 3]], [[0; 2]; 0]).unwrap(), IDENTITY)]);
    assert_eq!(empty.pick_near(&view, [100.0, 100.0], 8.0), None);
    assert_eq!(empty.query().in_box(&view, [[0.0; 2], [200.0; 2]], BoxMode::Inside).unwrap(), []);

    let (scene, _) = scene_of([points(&[[0.0; 3]]), line([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0])]);
    assert_eq!(scene.query().pick_all(&view, [100.0, 100.0]).len(), 2);
    assert_eq!(scene.query().pick_all(&view, [f64::NAN, 100.0]), []);
    for size in [0.0, -3.0, f64::NAN] {
        assert_eq!(scene.query().point_size(size).line_width(size).pick_near(&view, [100.0, 100.0], 8.0), None);
    }
}
