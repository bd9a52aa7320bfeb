//! The measure tool: what each kind of measurement takes from under the cursor, and what a click does with that.

use glam::DVec2;

use super::{Notice, State, history::Edit};
use crate::{
    pick::{Hit, Primitive, SnapKind, View, WholeEdge},
    world::{Feature, Measure, Measurement, World},
};

const ALL_SNAPS: [SnapKind; 4] = [SnapKind::Vertex, SnapKind::Centre, SnapKind::Midpoint, SnapKind::Edge];
/// Where a face would do as well, an edge is taken only within this share of the reach.
const REACH_BESIDE_FACES: f64 = 0.5;

/// What a click would measure.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub object: usize,
    /// In world space.
    pub feature: Feature,
    /// What a point has snapped to.
    pub snap: Option<SnapKind>,
}

impl Target {
    /// `hit` is the pick at `pixel`, and `reach` how many pixels from there an edge or a point may lie.
    pub(super) fn find(
        world: &World,
        measure: Measure,
        view: &View,
        pixel: DVec2,
        hit: Option<Hit>,
        reach: f64,
    ) -> Option<Self> {
        let query = world.query();
        let on = |object: usize, feature: Feature| Self { object, feature, snap: None };
        let edge = |reach: f64, is_wanted: fn(&WholeEdge) -> bool| {
            let (id, edge) = query.edge_near(view, pixel, reach).filter(|(_, edge)| is_wanted(edge))?;
            Some(on(id.index(), Feature::of_edge(edge)))
        };
        let surface = hit.filter(|hit| hit.primitive() == Primitive::Surface);
        let face = || surface.map(|hit| on(hit.object.index(), Feature::face(hit.point, hit.normal, hit.t.abs())));
        let round = || {
            let index = surface?.object.index();
            Some(on(index, Feature::circle(world.object(index).roundness_at(&surface?)?)))
        };
        match measure {
            Measure::Distance => query.snap_to(view, pixel, reach, &ALL_SNAPS).map(|snap| Self {
                snap: Some(snap.kind()),
                ..on(snap.object().index(), Feature::Point(snap.point()))
            }),
            Measure::Length => edge(reach, |_| true),
            Measure::Diameter => edge(reach, |edge| matches!(edge, WholeEdge::Circular(_))).or_else(round),
            Measure::Angle => {
                edge(REACH_BESIDE_FACES * reach, |edge| matches!(edge, WholeEdge::Straight(_))).or_else(face)
            }
            Measure::Wall => round().or_else(|| edge(REACH_BESIDE_FACES * reach, |_| true)).or_else(face),
            Measure::Clearance => hit.map(|hit| on(hit.object.index(), Feature::Point(hit.point()))),
        }
    }
}

impl State {
    pub(super) fn measuring_hint(&self) -> &'static str {
        match (self.measure, self.first_anchor.is_some()) {
            (Measure::Distance, false) => "Click a point. It snaps to corners, midpoints, centres and edges",
            (Measure::Distance, true) => "Click the second point. Esc cancels",
            (Measure::Length, _) => "Click a straight edge",
            (Measure::Diameter, _) => "Click a round edge, a cylinder or a sphere",
            (Measure::Angle, false) => "Click a flat face or a straight edge",
            (Measure::Angle, true) => "Click the other face or edge. Esc cancels",
            (Measure::Wall, false) => "Click a face, an edge or a cylinder",
            (Measure::Wall, true) => "Click one that is parallel to it; you can orbit first. Esc cancels",
            (Measure::Clearance, false) => "Click a part",
            (Measure::Clearance, true) => "Click the other part. Esc cancels",
        }
    }

    /// Takes what is under the cursor, and makes the measurement if that completes it.
    pub(super) fn click_to_measure(&mut self) {
        let Some(target) = self.hover.target else {
            self.notice = Some(Notice::Success(format!("Nothing there can be measured. {}", self.measuring_hint())));
            return;
        };
        let anchor = self.world.anchor(target.object, target.feature);
        let anchors = Vec::from_iter(self.first_anchor.into_iter().chain([anchor]));
        if anchors.len() < self.measure.clicks() {
            self.first_anchor = Some(anchor);
            return;
        }
        match self.world.measure(self.measure, anchors) {
            Ok(measurement) => {
                self.first_anchor = None;
                self.edit_measurements(|all| all.push(measurement));
            }
            Err(cause) => self.notice = Some(Notice::Failure(cause)),
        }
    }

    /// The measurement that a click would complete.
    pub fn measurement_in_hand(&self) -> Option<Measurement> {
        let target = self.hover.target.filter(|_| self.measure != Measure::Clearance)?;
        let anchors = self.first_anchor.into_iter().chain([self.world.anchor(target.object, target.feature)]);
        self.world.measure(self.measure, anchors.collect()).ok()
    }

    /// Changes the measurements as one step of the history.
    pub(super) fn edit_measurements(&mut self, change: impl FnOnce(&mut Vec<Measurement>)) {
        let from = self.world.measurements.clone();
        change(&mut self.world.measurements);
        if from != self.world.measurements {
            self.history.record(Edit::Measure { from, to: self.world.measurements.clone() });
        }
    }
}
