//! Mistakes that have numbers to fit. All of them together are one list of numbers, which is zero for no mistake.

use std::ops::Range;

use glam::{DAffine2, DAffine3, DMat4, DQuat, DVec2, DVec3};

use super::hypothesis::Hypothesis;
use crate::{
    pick::View,
    verify::{
        dump::{DepthKind, Offset, cosine},
        numbers::{median, quantile},
    },
};

pub(super) const NUMBERS: usize = 17;
/// With fewer pixels that show a surface on both sides, their quantiles mean little.
const LEAST_PAIRS: usize = 16;
/// The values and the picks are matched at these two shares of the way through them.
const MATCHED_QUANTILES: [f64; 2] = [0.15, 0.85];

/// Without these, a fit could narrow the view to one ray and make every value that ray's depth. The zoom allows the
/// square of the widest usual aspect.
const LIMITS: [(Group, f64); 5] = [
    (Group::OffsetOfViewZ, 0.4),
    (Group::OffsetOfDistance, 0.4),
    (Group::Shift, 1.0),
    (Group::Zoom, 1.5),
    (Group::Distortion, 2.0),
];

/// The numbers of one cause. The order is that in which they are preferred, where two would do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Group {
    /// The logarithm of the factor.
    Scale,
    /// In the base's reach.
    OffsetOfViewZ,
    OffsetOfDistance,
    /// The change of each plane's [`straightened`] depth, as a share of the two together.
    Planes,
    /// In heights of the image.
    Shift,
    /// The logarithms of how much wider and higher the renderer's view is.
    Zoom,
    /// k1 and k2.
    Distortion,
    /// A turn about the eye in radians, and then a move in the base's reach, both along the world's axes.
    Pose,
}

impl Group {
    pub fn range(self) -> Range<usize> {
        match self {
            Self::Scale => 0..1,
            Self::OffsetOfViewZ => 1..2,
            Self::OffsetOfDistance => 2..3,
            Self::Planes => 3..5,
            Self::Shift => 5..7,
            Self::Zoom => 7..9,
            Self::Distortion => 9..11,
            Self::Pose => 11..NUMBERS,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Adjustment(pub [f64; NUMBERS]);

impl Adjustment {
    pub fn number(&self, group: Group) -> f64 {
        self.0[group.range().start]
    }

    pub fn pair(&self, group: Group) -> DVec2 {
        DVec2::from_slice(&self.0[group.range()])
    }

    pub fn turn_and_move(&self) -> [DVec3; 2] {
        let numbers = &self.0[Group::Pose.range()];
        [DVec3::from_slice(numbers), DVec3::from_slice(&numbers[3..])]
    }

    pub fn with(mut self, group: Group, numbers: &[f64]) -> Self {
        self.0[group.range()].copy_from_slice(numbers);
        self
    }

    /// The same with the values as they are stated.
    pub fn of_camera(&self) -> Self {
        self.only(&[Group::Shift, Group::Zoom, Group::Distortion, Group::Pose])
    }

    /// The same with every other group at zero.
    pub fn only(&self, groups: &[Group]) -> Self {
        groups.iter().fold(Self::default(), |kept, &group| kept.with(group, &self.0[group.range()]))
    }
}

/// A hypothesis that adjustments are made to.
#[derive(Clone)]
pub(super) struct Base<'a> {
    pub hypothesis: Hypothesis<'a>,
    /// The typical distance of what it sees, or the height of an orthographic view.
    pub reach: f64,
    /// Whether it has no planes to read its values by, so that only fitted ones will do.
    pub lacks_planes: bool,
}

impl<'a> Base<'a> {
    /// `pixels` have surfaces in the image.
    pub fn new(hypothesis: Hypothesis<'a>, pixels: &[usize]) -> Option<Self> {
        let view = &hypothesis.optics.view;
        let distance_at = |&index: &usize| Some(hypothesis.optics.pick(&hypothesis.query, index)?.t);
        let reach = if view.is_perspective() {
            median(pixels.iter().filter_map(distance_at))?
        } else {
            view.orthographic_height()
        };
        if hypothesis.is_readable() {
            return Some(Self { hypothesis, reach, lacks_planes: false });
        }
        // Any planes will do to start from.
        let mut camera = hypothesis.camera.clone();
        camera.near = Some(if view.is_perspective() { reach / 100.0 } else { view.planes()[0] });
        camera.far = Some(reach * 100.0);
        Some(Self { hypothesis: hypothesis.through(camera)?, reach, lacks_planes: true })
    }

    /// The groups that its kind of value and of camera have.
    pub fn groups(&self) -> Vec<Group> {
        let is_perspective = self.hypothesis.optics.view.is_perspective();
        let mut groups = match self.hypothesis.encoding.kind.is_buffer() {
            true => vec![Group::Planes],
            false if is_perspective => vec![Group::Scale, Group::OffsetOfViewZ, Group::OffsetOfDistance],
            false => vec![Group::Scale, Group::OffsetOfViewZ],
        };
        groups.extend([Group::Shift, Group::Zoom]);
        groups.extend(is_perspective.then_some(Group::Distortion));
        groups.push(Group::Pose);
        groups
    }

    /// It is `None` if the numbers make no camera, or are past all reason.
    pub fn adjusted(&self, adjustment: &Adjustment) -> Option<Hypothesis<'a>> {
        if LIMITS.iter().any(|(group, limit)| adjustment.0[group.range()].iter().any(|number| number.abs() > *limit)) {
            return None;
        }
        let base = &self.hypothesis;
        let view = &base.optics.view;
        let mut camera = base.camera.clone();

        let [turn, shift] = adjustment.turn_and_move();
        let about_eye =
            DMat4::from_rotation_translation(DQuat::from_scaled_axis(turn), view.eye() + shift * self.reach);
        let moved_from_stated = about_eye * DMat4::from_translation(-view.eye());
        camera.view_from_world *= DMat4::from(DAffine3::from_mat4(moved_from_stated).inverse());

        let zoom = adjustment.pair(Group::Zoom).exp();
        let shift = adjustment.pair(Group::Shift) * view.extent().y;
        let principal = principal_point(view) + camera.sample.unwrap_or_default();
        let zoomed = DAffine2::from_scale_angle_translation(zoom, 0.0, principal * (1.0 - zoom));
        camera.clip_from_view = camera.warped_projection(zoomed * DAffine2::from_translation(shift));

        camera.distortion.0[0] += adjustment.pair(Group::Distortion).x;
        camera.distortion.0[1] += adjustment.pair(Group::Distortion).y;
        if adjustment.pair(Group::Planes) != DVec2::ZERO {
            [camera.near, camera.far] = self.planes(adjustment.pair(Group::Planes))?.map(Some);
        }

        let mut adjusted = base.through(camera)?;
        let Offset { view_z, distance } = base.encoding.offset;
        adjusted.encoding.scale *= adjustment.number(Group::Scale).exp();
        adjusted.encoding.offset = Offset {
            view_z: view_z + self.reach * adjustment.number(Group::OffsetOfViewZ),
            distance: distance + self.reach * adjustment.number(Group::OffsetOfDistance),
        };
        Some(adjusted)
    }

    /// `adjustment` with the scale or the planes that give the values the spread of the picks. Quantiles are matched,
    /// and not pixels, so a camera that is somewhat off does no harm.
    pub fn with_matched_values(&self, adjustment: Adjustment, pixels: &[usize]) -> Option<Adjustment> {
        let geometry = adjustment.of_camera();
        let Hypothesis { optics, query, encoding, dump, .. } = self.adjusted(&geometry)?;
        let mut values = Vec::new();
        let mut depths = Vec::new();
        for &index in pixels {
            // The stated planes may be the mistake, so they cut nothing off.
            let mut ray = optics.ray(index);
            ray.far = f64::INFINITY;
            let Some(hit) = optics.pick(&query, index).or_else(|| query.nearest(&ray)) else { continue };
            values.push(dump.image.stored(index) * encoding.scale);
            depths.push(if encoding.kind == DepthKind::Distance { hit.t } else { hit.t * cosine(&optics.view, &ray) });
        }
        if values.len() < LEAST_PAIRS {
            return None;
        }
        if !encoding.kind.is_buffer() {
            let factor =
                median(depths.iter().map(|depth| depth.abs()))? / median(values.iter().map(|value| value.abs()))?;
            return Some(geometry.with(Group::Scale, &[factor.ln()]));
        }
        if encoding.kind == DepthKind::Reversed {
            values.iter_mut().for_each(|value| *value = 1.0 - *value);
        }
        let [low, high] = MATCHED_QUANTILES.map(|share| {
            Some(DVec2::new(quantile(&mut values, share)?, self.straightened(quantile(&mut depths, share)?)))
        });
        let (low, high) = (if encoding.kind == DepthKind::Log { DVec2::ZERO } else { low? }, high?);
        let at_value = |value: f64| low.y + (value - low.x) * (high.y - low.y) / (high.x - low.x);
        let stated = self.straight_planes();
        let change = (DVec2::new(at_value(0.0), at_value(1.0)) - stated) / stated.abs().element_sum();
        Some(geometry.with(Group::Planes, &change.to_array()))
    }

    /// The function of the depth in which a buffer's value is a straight line.
    fn straightened(&self, depth: f64) -> f64 {
        match self.hypothesis.encoding.kind {
            DepthKind::Log => depth.ln_1p(),
            DepthKind::LogRange => depth.ln(),
            _ if self.hypothesis.optics.view.is_perspective() => depth.recip(),
            _ => depth,
        }
    }

    fn straight_planes(&self) -> DVec2 {
        self.hypothesis.optics.view.planes().map(|depth| self.straightened(depth)).into()
    }

    /// The near and the far plane after a change.
    pub fn planes(&self, change: DVec2) -> Option<[f64; 2]> {
        let view = &self.hypothesis.optics.view;
        let stated = self.straight_planes();
        let changed = stated + change * stated.abs().element_sum();
        let [near, far] = match self.hypothesis.encoding.kind {
            // This formula has no near plane in it.
            DepthKind::Log => [view.planes()[0], changed.y.exp_m1()],
            DepthKind::LogRange => changed.exp().into(),
            _ if view.is_perspective() => changed.max(DVec2::ZERO).recip().into(),
            _ => changed.into(),
        };
        (near < far).then_some([near, far])
    }
}

pub(super) fn principal_point(view: &View) -> DVec2 {
    view.pixel_of(view.clip(view.eye() + view.forward()))
}
