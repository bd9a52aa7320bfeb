//! Queries around the cursor: a pick with a tolerance, and snapping to vertices and edges.

use std::{collections::HashMap, f64::consts::TAU};

use glam::{DVec2, DVec3};

use super::{
    Convex, Hit, Object, ObjectId, Ray, Real, Scene, View, input,
    polygon::{edges, nearest_share, position_key},
    shape::Kind,
};

/// A polygon of this many sides lies within 0.12% of its circle's radius.
const RIM: usize = 64;

/// What a [`Snap`] lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapKind {
    /// A vertex of a mesh, or a corner of a box.
    Vertex,
    /// An edge at which the surface bends or ends.
    Edge,
    /// The surface under the cursor.
    Surface,
}

impl SnapKind {
    pub(crate) fn name(self) -> &'static str {
        ["vertex", "edge", "surface"][self as usize]
    }
}

/// A point that the cursor snapped to: see [`Scene::snap`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    kind: SnapKind,
    object: ObjectId,
    pub(crate) point: DVec3,
}

impl Snap {
    /// What the point lies on.
    pub fn kind(&self) -> SnapKind {
        self.kind
    }

    /// The object that it belongs to.
    pub fn object(&self) -> ObjectId {
        self.object
    }

    /// The point, in world space.
    pub fn point(&self) -> [f64; 3] {
        self.point.into()
    }
}

/// The disc of pixels around the cursor.
struct Disc<'a> {
    view: &'a View,
    centre: DVec2,
    radius: f64,
    /// What is seen in the square around it.
    region: Convex,
}

impl Disc<'_> {
    fn pixel(&self, point: DVec3) -> DVec2 {
        self.view.pixel_of(self.view.clip(point))
    }

    /// Those of `candidates` that lie in the disc and the viewport, nearest to its centre first.
    fn ordered<T>(
        &self,
        candidates: impl IntoIterator<Item = T>,
        pixel: impl Fn(&T) -> DVec2,
    ) -> impl Iterator<Item = T> {
        let is_in_view = |at: DVec2| at.clamp(DVec2::ZERO, self.view.extent()) == at;
        let measured = candidates
            .into_iter()
            .filter(|candidate| is_in_view(pixel(candidate)))
            .map(|candidate| (pixel(&candidate).distance(self.centre), candidate));
        let mut within: Vec<_> = measured.filter(|(distance, _)| *distance <= self.radius).collect();
        within.sort_by(|a, b| a.0.total_cmp(&b.0));
        within.into_iter().map(|(_, candidate)| candidate)
    }

    /// The point of a segment in the region that is drawn nearest to the centre, then points a pixel apart
    /// along it, in case that one is hidden.
    fn along(&self, a: DVec3, b: DVec3) -> impl Iterator<Item = DVec3> {
        let [from, to] = [a, b].map(|end| (self.pixel(end) - self.centre).extend(0.0));
        let [near, far] = [a, b].map(|end| self.view.clip(end).w);
        let steps = from.distance(to).min(64.0) as u32;
        let shares =
            [nearest_share(from, to)].into_iter().chain((1..steps).map(move |i| f64::from(i) / f64::from(steps)));
        // A share of the way on screen is another share of the way in the world.
        shares.map(move |share| a.lerp(b, share * near / (share * near + (1.0 - share) * far)))
    }
}

impl Scene {
    /// [`Scene::pick`], but where that finds nothing or only a plane, the visible object that is drawn nearest
    /// to `pixel`, if that is within `radius` pixels. It finds things that are thinner than a pixel too.
    pub fn pick_near<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>, radius: f64) -> Option<Hit> {
        let pixel = input::pixel(pixel);
        let is_object = |hit: &Hit| self.object(hit.object).is_ok_and(|object| !object.is_plane());
        let exact = self.pick(view, pixel);
        let Some(disc) = self.disc(view, pixel, radius).filter(|_| !exact.as_ref().is_some_and(is_object)) else {
            return exact;
        };
        // Points just within each outline, and the pixel centres, which find what a plane or a mask hides in part.
        let mut targets = Vec::new();
        let mut any = false;
        self.each_near(&disc, |_, object| {
            any = true;
            let mut aim = |face: &[DVec3]| {
                let face = &disc.region.clip(face);
                let middle = face.iter().sum::<DVec3>() / face.len() as f64;
                let nearest = edges(face).filter_map(|(a, b)| disc.along(a, b).next());
                targets.extend(nearest.map(|point| disc.pixel(point.lerp(middle, 1e-4))));
                false
            };
            match sphere_rim(object, view, &view.ray_through(pixel)) {
                Some(rim) => {
                    let centre = object.world_from_object().translation;
                    edges(&rim).any(|(a, b)| aim(&[a, b, centre]))
                }
                None => disc.region.any_face(object, aim),
            };
        });
        if any {
            let low = (disc.centre - radius).floor().max(DVec2::ZERO).as_uvec2();
            let high = (disc.centre + radius).ceil().min(view.extent()).as_uvec2();
            targets.extend(
                (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| DVec2::new(x.into(), y.into()) + 0.5)),
            );
        }
        let mut hits =
            disc.ordered(targets, |&target| target).filter_map(|target| self.cast(&view.ray_through(target)));
        hits.find(is_object).or(exact)
    }

    /// The visible vertex that is drawn nearest to `pixel` within `radius` pixels, else the nearest point of
    /// such an edge, else the surface at `pixel`. A diagonal across a flat face is no edge.
    pub fn snap<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>, radius: f64) -> Option<Snap> {
        let pixel = input::pixel(pixel);
        let on_surface = |hit: Hit| Snap { kind: SnapKind::Surface, object: hit.object, point: hit.point };
        let feature = self.disc(view, pixel, radius).and_then(|disc| {
            let mut near = Vec::new();
            self.each_near(&disc, |id, object| near.push((id, object)));
            near.sort_unstable_by_key(|&(id, _)| id);
            let first_visible = |kind: SnapKind, points: &dyn Fn(&Object) -> Vec<DVec3>| {
                let snaps = near.iter().flat_map(|&(id, object)| {
                    points(object).into_iter().map(move |point| Snap { kind, object: id, point })
                });
                disc.ordered(snaps, |snap| disc.pixel(snap.point)).find(|snap| self.shows(&disc, snap))
            };
            first_visible(SnapKind::Vertex, &|object| vertices(&disc, object))
                .or_else(|| first_visible(SnapKind::Edge, &|object| edge_points(&disc, object)))
        });
        feature.or_else(|| self.pick(view, pixel).map(on_surface))
    }

    fn disc<'a>(&self, view: &'a View, centre: DVec2, radius: f64) -> Option<Disc<'a>> {
        (radius > 0.0 && centre.is_finite()).then(|| {
            let radius = radius.min(view.extent().length() + centre.length());
            Disc { view, centre, radius, region: view.frustum(centre - radius, centre + radius).cut(self.section) }
        })
    }

    fn each_near<'a>(&'a self, disc: &Disc, mut each: impl FnMut(ObjectId, &'a Object)) {
        self.near_region(&disc.region, |index, _| self.at(index).into_iter().for_each(|(id, object)| each(id, object)));
    }

    /// Whether a point is drawn, with nothing before it. Its own faces are at its own distance, give or take
    /// rounding, which a millionth of that distance and of the view's size covers unless they are seen edge on.
    fn shows(&self, disc: &Disc, snap: &Snap) -> bool {
        let (view, pixel) = (disc.view, disc.pixel(snap.point));
        let ray = view.ray_through(pixel);
        let t = (snap.point - ray.origin).dot(ray.direction);
        let margin = 1e-6 * (t.abs() + ray.origin.distance(view.ray_through(pixel + view.extent()).origin));
        let is_masked = |object: &Object| object.shape().as_mesh().is_some_and(|mesh| mesh.mask.is_some());
        let is_drawn_beside = |step: usize| {
            let beside = view.ray_through(pixel + DVec2::from_angle(step as f64 * TAU / 16.0) / 2.0);
            self.cast(&beside).is_some_and(|hit| hit.object == snap.object)
        };
        !self.hits_any(&Ray { far: t - margin, ..ray })
            && (!self.object(snap.object).is_ok_and(is_masked) || (0..16).any(is_drawn_beside))
    }
}

fn vertices(disc: &Disc, object: &Object) -> Vec<DVec3> {
    let mut points = Vec::new();
    disc.region.any_face(object, |face| {
        points.extend(face.iter().filter(|&&corner| disc.region.contains(corner)));
        false
    });
    points.sort_unstable_by_key(|&point| position_key(point));
    points.dedup();
    points
}

/// Points along the edges at which an object's surface bends or ends. Faces are joined by position, since
/// files repeat vertices.
fn edge_points(disc: &Disc, object: &Object) -> Vec<DVec3> {
    let mut wings: HashMap<_, (DVec3, DVec3, Vec<DVec3>)> = HashMap::new();
    disc.region.any_face(object, |face| {
        for (index, (a, b)) in edges(face).enumerate() {
            let (a, b) = if position_key(a) < position_key(b) { (a, b) } else { (b, a) };
            wings
                .entry((position_key(a), position_key(b)))
                .or_insert((a, b, Vec::new()))
                .2
                .push(face[(index + 2) % face.len()]);
        }
        false
    });
    let blur = vertex_rounding(object);
    let mut creases: Vec<_> = wings.into_values().filter(|(a, b, tips)| !is_flat(*a, *b, tips, blur)).collect();
    creases.sort_unstable_by_key(|&(a, b, _)| (position_key(a), position_key(b)));
    let pieces = creases.into_iter().map(|(a, b, _)| disc.region.clip(&[a, b]));
    let ends = pieces.filter_map(|piece| {
        let first = *piece.first()?;
        let last = piece.iter().copied().max_by(|a, b| a.distance(first).total_cmp(&b.distance(first)))?;
        Some((first, last))
    });
    ends.flat_map(|(a, b)| disc.along(a, b)).collect()
}

/// Whether the faces at the edge from `a` to `b`, given by their far corners, continue each other: they lie to
/// both sides of it, and bend by less than a milliradian or than vertices moved by `blur` would.
fn is_flat(a: DVec3, b: DVec3, tips: &[DVec3], blur: f64) -> bool {
    let wings: Vec<DVec3> = tips.iter().map(|&tip| (tip - a).reject_from(b - a)).collect();
    let first = wings[0];
    let in_line = |wing: &DVec3| {
        first.cross(*wing).length() <= 1e-3 * first.length() * wing.length() + blur * (first.length() + wing.length())
    };
    wings.iter().all(in_line) && wings.iter().any(|wing| wing.dot(first) < 0.0)
}

/// How far storing its vertices as f32 may have moved an object's surface.
fn vertex_rounding(object: &Object) -> f64 {
    let stretch =
        object.world_from_object().matrix3.to_cols_array().into_iter().fold(0.0, |most: f64, x| most.max(x.abs()));
    object.shape().as_mesh().map_or(0.0, |mesh| f64::from(4.0 * f32::EPSILON * mesh.tree.reach()) * stretch)
}

/// For a sphere, a polygon just within its outline, as that is seen from the origin of `ray`.
fn sphere_rim(object: &Object, view: &View, ray: &Ray) -> Option<[DVec3; RIM]> {
    let Kind::Sphere { radius } = object.shape().0 else { return None };
    let Ray { origin, direction, .. } = object.local_ray(ray);
    let (axis, rise) = if view.is_perspective() { (origin, radius / origin.length()) } else { (direction, 0.0) };
    let axis = axis.try_normalize().filter(|_| rise < 1.0)?;
    let (u, v) = axis.any_orthonormal_pair();
    Some(std::array::from_fn(|step| {
        let (sin, cos) = (step as f64 * TAU / RIM as f64).sin_cos();
        let on_rim = axis * rise + (u * cos + v * sin) * (1.0 - rise * rise).sqrt();
        object.world_from_object().transform_point3(on_rim * radius)
    }))
}
