//! What each kind of measurement takes from under the cursor.

use glam::DVec2;

use crate::{
    pick::{Hit, Primitive, SnapKind, View, WholeEdge, is_cap_face},
    world::{Feature, Measure, World},
};

const ALL_SNAPS: [SnapKind; 4] = [SnapKind::Vertex, SnapKind::Centre, SnapKind::Midpoint, SnapKind::Edge];
/// Where a face would do as well, an edge is taken only within this share of the reach.
const REACH_BESIDE_FACES: f64 = 0.5;
const REACH_ON_CAPS: f64 = 3.0;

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
            let is_wanted = |(_, edge): &(_, WholeEdge)| is_wanted(edge);
            let any = query.edge_near(view, pixel, reach).filter(is_wanted)?;
            // Where two parts touch, the edge of the one under the cursor is meant.
            let of_hovered =
                hit.and_then(|hit| world.query().filter(|id| id == hit.object).edge_near(view, pixel, reach));
            let (id, edge) = of_hovered.filter(is_wanted).unwrap_or(any);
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
            // A click on a cut wall means its nearer side.
            Measure::Wall if surface.is_some_and(|hit| is_cap_face(hit.face)) => {
                edge(REACH_ON_CAPS * reach, |_| true).or_else(face)
            }
            Measure::Wall => round().or_else(|| edge(REACH_BESIDE_FACES * reach, |_| true)).or_else(face),
            Measure::Clearance => hit.map(|hit| on(hit.object.index(), Feature::Point(hit.point()))),
        }
    }
}
