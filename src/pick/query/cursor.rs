//! A search around the cursor: for the candidate that is drawn nearest to it and passes some test.
//!
//! Pieces are opened nearest first, and only as far as the best candidate so far. Where candidates keep turning out
//! to be hidden, what hides them is remembered, and whole branches behind it are passed over.

use std::{
    collections::{BinaryHeap, VecDeque},
    f64::consts::SQRT_2,
};

use glam::{DAffine3, DVec2, DVec3};

use super::{
    nearest_first::{ByDistance, Measure, NearestFirst, PlacedPiece},
    options::Query,
};
use crate::pick::{
    Bounds, Convex, Geometry, Hit, Object, ObjectId, Primitive, Ray, View,
    polygon::{Side, nearest_share},
};

/// Testing a branch against an occluder costs several rays. Within a mesh that starts only after this many hidden
/// candidates.
const HIDDEN_BEFORE_PRUNING: usize = 16;
/// This many are enough for the two triangles of a wall, and a floor.
const MOST_OCCLUDERS: usize = 3;
/// A point's own faces are at its distance, give or take rounding. This share of that distance, and of an orthographic
/// view's size, covers the rounding unless they are seen edge on.
const OWN_FACES_MARGIN: f64 = 1e-6;
/// At most this many points are tried along one segment.
const MOST_POINTS_ALONG: f64 = 64.0;

/// The disc of pixels around the cursor.
pub(super) struct Cursor<'a> {
    pub query: &'a Query<'a>,
    pub view: &'a View,
    pub centre: DVec2,
    pub radius: f64,
    /// What is seen in the square around the disc, within the viewport.
    pub region: Convex,
    /// The same with no regard for the section, for points that lie in it and may be rounded to either side.
    pub uncut_region: Convex,
    /// In a search for marks alone, how many pixels from its middle one may still be drawn.
    mark_reach: Option<f64>,
    pixel_from_offset: DAffine3,
    hidden_candidates: usize,
    /// The latest first.
    occluders: VecDeque<Occluder>,
}

/// A face that hid a candidate, or that lies under the cursor. It is flat or a whole wall of a ball, and has no holes,
/// so what lies behind it makes a convex region: a box is hidden if its corners are.
#[derive(Clone, Copy, PartialEq)]
struct Occluder {
    object: ObjectId,
    face: u32,
    /// That of a flat face. It tells apart the faces of a curved wall, which may share their number.
    normal: Option<DVec3>,
}

/// What a search around the cursor looks for.
pub(super) trait Goal<'a> {
    /// Of candidates at one distance, the least is tried first.
    type Candidate: Ord;
    type Answer;

    /// Gives `add` the candidates of one piece, each with the pixel that it is drawn at.
    fn candidates(&mut self, cursor: &Cursor, piece: &PlacedPiece<'a>, add: &mut dyn FnMut(DVec2, Self::Candidate));

    fn test(&mut self, cursor: &mut Cursor, candidate: Self::Candidate) -> Option<Self::Answer>;

    /// Whether the search should end with no answer.
    fn is_spent(&self) -> bool {
        false
    }
}

impl<'a> Cursor<'a> {
    /// There is none unless the radius is positive and the disc reaches into the viewport.
    pub fn new(query: &'a Query<'a>, view: &'a View, centre: DVec2, radius: f64) -> Option<Self> {
        let radius = Some(radius).filter(|&radius| radius > 0.0 && centre.is_finite())?;
        let low = (centre - radius).max(DVec2::ZERO);
        let high = (centre + radius).min(view.extent());
        let uncut_region = low.cmple(high).all().then(|| view.frustum(low, high))?;
        Some(Self {
            query,
            view,
            centre,
            radius,
            region: uncut_region.clone().cut(query.scene.section),
            uncut_region,
            mark_reach: None,
            pixel_from_offset: view.pixel_from_offset(centre),
            hidden_candidates: 0,
            occluders: VecDeque::new(),
        })
    }

    /// Looks for marks alone, also for those of which only the rim is drawn within the disc.
    pub fn for_marks(self) -> Self {
        let reach = self.query.sizes.greatest_half().max(0.0) * SQRT_2;
        let half_side = self.radius + reach;
        let low = (self.centre - half_side).max(DVec2::splat(-reach));
        let high = (self.centre + half_side).min(self.view.extent() + reach);
        Self { region: self.view.frustum(low, high).cut(self.query.scene.section), mark_reach: Some(reach), ..self }
    }

    /// Tests the candidates nearest first, and returns the first answer.
    pub fn find<G: Goal<'a>>(&mut self, mut goal: G) -> Option<G::Answer> {
        let mut pieces = NearestFirst::new(self.query, self, self.radius);
        let mut candidates = BinaryHeap::<ByDistance<G::Candidate>>::new();
        while !goal.is_spent() {
            // A candidate's turn comes once no piece is left that could have a nearer one.
            while let Some(piece) = pieces.next_within(self, candidates.peek().map_or(self.radius, |it| it.distance)) {
                self.add_candidates(&mut goal, &piece, &mut candidates);
                if goal.is_spent() {
                    return None;
                }
            }
            let nearest = candidates.pop()?;
            if let Some(answer) = goal.test(self, nearest.value) {
                return Some(answer);
            }
        }
        None
    }

    /// Adds those of a piece's candidates that are drawn within the disc and the viewport.
    fn add_candidates<G: Goal<'a>>(
        &self,
        goal: &mut G,
        placed: &PlacedPiece<'a>,
        candidates: &mut BinaryHeap<ByDistance<G::Candidate>>,
    ) {
        if self.query.is_culled(placed.object, &placed.piece, self.view) {
            return;
        }
        goal.candidates(self, placed, &mut |pixel, value| {
            let distance = pixel.distance(self.centre);
            let is_in_viewport = pixel.clamp(DVec2::ZERO, self.view.extent()) == pixel;
            if distance <= self.radius && is_in_viewport {
                candidates.push(ByDistance { distance, value });
            }
        });
    }

    /// Where a world point is drawn.
    pub fn pixel(&self, point: DVec3) -> DVec2 {
        self.view.pixel_of(self.view.clip(point))
    }

    /// The point of a segment in the region that is drawn nearest to the centre, and then points about a pixel apart
    /// along it, in case that one is hidden.
    pub fn points_along(&self, start: DVec3, end: DVec3) -> impl Iterator<Item = DVec3> + use<> {
        let [from, to] = [start, end].map(|point| (self.pixel(point) - self.centre).extend(0.0));
        let steps = from.distance(to).min(MOST_POINTS_ALONG) as u32;
        let evenly = (1..steps).map(move |step| f64::from(step) / f64::from(steps));
        let shares_on_screen = [nearest_share(from, to)].into_iter().chain(evenly);

        // In perspective, a share of the way on the screen is another share of the way in the world.
        let [start_w, end_w] = [start, end].map(|point| self.view.clip(point).w);
        shares_on_screen.map(move |share| start.lerp(end, share * start_w / (share * start_w + (1.0 - share) * end_w)))
    }

    /// Whether a surface or a cloud is drawn in front of a world point. A line is too thin to hide it.
    pub fn is_hidden(&mut self, point: DVec3) -> bool {
        let ray = self.ray_short_of(point);
        let is_behind_cloud = || self.query.has_point_before(self.view, self.pixel(point), ray.far);
        let surface = self.query.nearest(&ray);
        let is_hidden = surface.is_some() || self.query.scene.has_marks() && is_behind_cloud();
        surface.inspect(|hit| self.note_occluder(hit));
        is_hidden
    }

    /// Remembers what hid a candidate.
    pub fn note_occluder(&mut self, hit: &Hit) {
        self.hidden_candidates += 1;
        if let Some(occluder) = self.occluder_at(hit).filter(|occluder| !self.occluders.contains(occluder)) {
            self.occluders.push_front(occluder);
            self.occluders.truncate(MOST_OCCLUDERS);
        }
    }

    /// The face of a hit, unless one can see through it by a hole, or into it by a cut through a ball.
    fn occluder_at(&self, hit: &Hit) -> Option<Occluder> {
        let object = self.query.scene.object(hit.object).ok()?;
        let is_ball = object.ball_radius().is_some();
        let kept = self.view.clip_range().cut(self.query.scene.section);
        let is_cut_ball = is_ball && kept.side(object.loose_bounds()) != Side::Inside;
        if is_cut_ball || hit.primitive() != Primitive::Surface || object.shape().0.has_holes() {
            return None;
        }
        Some(Occluder { object: hit.object, face: hit.face, normal: if is_ball { None } else { Some(hit.normal) } })
    }

    /// The ray through a world point, which ends just before it.
    fn ray_short_of(&self, point: DVec3) -> Ray {
        let ray = self.view.ray_through(self.pixel(point));
        let t = (point - ray.origin).dot(ray.direction);
        Ray { far: t - OWN_FACES_MARGIN * (t.abs() + 2.0 * self.view.orthographic_height()), ..ray }
    }

    fn hides(&self, occluder: Occluder, point: DVec3) -> bool {
        let nearest = || self.query.nearest_where(&self.ray_short_of(point), |id| id == occluder.object);
        let is_on_it =
            |hit: Hit| hit.face == occluder.face && occluder.normal.is_none_or(|normal| normal == hit.normal);
        self.view.clip(point).w > 0.0 && nearest().is_some_and(is_on_it)
    }
}

impl Measure for Cursor<'_> {
    fn measured_from(&self, world_from_local: DAffine3) -> DAffine3 {
        let translation = world_from_local.translation - self.view.eye();
        self.pixel_from_offset * DAffine3 { translation, ..world_from_local }
    }

    fn distance(&self, length: f64, most_z: f64) -> f64 {
        let to_middle = match self.view.is_perspective() {
            true if most_z <= 0.0 => f64::INFINITY,
            true => length / most_z,
            false => length,
        };
        self.mark_reach.map_or(to_middle, |reach| to_middle - reach)
    }

    fn excludes(&self, bounds: Bounds, object: Option<&Object>) -> bool {
        if self.mark_reach.is_some() && object.is_some_and(|object| object.shape().as_marks().is_none()) {
            return true;
        }
        let world_from_local = object.map_or(DAffine3::IDENTITY, Object::world_from_object);
        let is_behind = |&occluder: &Occluder| {
            bounds.corners().into_iter().all(|corner| self.hides(occluder, world_from_local.transform_point3(corner)))
        };
        let is_worth_rays = object.is_none() || self.hidden_candidates > HIDDEN_BEFORE_PRUNING;
        self.region.side(bounds.transformed(&world_from_local)) == Side::Outside
            || is_worth_rays && self.occluders.iter().any(is_behind)
    }
}
