//! One account of how a depth image was made.

use glam::{DAffine2, DVec2};

use crate::{
    pick::{Hit, Ray, View},
    verify::{
        class::Class,
        drawn::{Drawn, Pick},
        dump::{DepthKind, Encoding, StatedDump},
        finding::{Detail, Finding},
        rule::classify,
        tolerance,
    },
};

/// The relative error at which a pixel's loss starts to grow like a logarithm. It is well within the tolerance.
const LOSS_KNEE: f64 = tolerance::RELATIVE / 10.0;
/// Distances that differ by more than this logarithm are all equally wrong.
const GREATEST_LOG_ERROR: f64 = 1.0;

#[derive(Clone)]
pub(super) struct Hypothesis<'a> {
    pub dump: &'a StatedDump<'a>,
    pub view: View,
    /// From a pixel of the image to the pixel of the view whose ray it shows.
    pub warp: DAffine2,
    pub encoding: Encoding,
    /// The mistakes that it supposes.
    pub findings: Vec<Finding>,
}

/// One pixel of the image, as a hypothesis has it.
#[derive(Clone, Copy)]
pub(super) struct Observation {
    pub ray: Ray,
    pub hit: Option<Hit>,
    pub drawn: Drawn,
}

impl<'a> Hypothesis<'a> {
    /// The image as it is and upside down, read as each kind that its values allow. Those with the fewest
    /// mistakes come first.
    pub fn plain_readings(dump: &'a StatedDump, view: &View) -> Vec<Self> {
        let kinds = [DepthKind::ViewZ, DepthKind::Distance, DepthKind::Buffer, DepthKind::Reversed];
        let upright = kinds.map(|kind| Self::read_as(dump, view, kind));
        let mut readings: Vec<Self> = upright.iter().flatten().cloned().collect();
        readings.extend(upright.into_iter().flatten().map(Self::upside_down));
        readings.sort_by_key(|reading| reading.findings.len());
        readings
    }

    fn read_as(dump: &'a StatedDump, view: &View, kind: DepthKind) -> Option<Self> {
        let natural_scale = if kind.is_buffer() { dump.image.buffer_scale() } else { Some(1.0) };
        let scale = dump.scale.or(natural_scale).or((kind == dump.kind).then_some(1.0))?;
        // Stand-in planes say nothing about the buffer, and a reversed one in perspective loses nothing.
        let has_coarse_buffer = dump.camera.knows_planes() && !(dump.camera.is_reversed() && view.is_perspective());
        let encoding = Encoding {
            kind,
            scale,
            has_far_value: dump.image.may_have_far_value,
            // A far value may cut off an endless floor, but no object.
            least_far: dump.query.scene.depth_of_objects(view),
            buffer_share: if has_coarse_buffer { 1.0 } else { 0.0 },
        };
        let hypothesis = Self { dump, view: view.clone(), warp: DAffine2::IDENTITY, encoding, findings: Vec::new() };
        if dump.kind == DepthKind::Auto || dump.kind == kind {
            return Some(hypothesis);
        }
        let message =
            format!("The values are {kind}, not {}: read them as that kind (--depth-kind {kind}).", dump.kind);
        Some(hypothesis.supposing(Finding::new("depth-kind", message).with("kind", Detail::Text(kind.to_string()))))
    }

    fn upside_down(self) -> Self {
        let message = "The image is upside down, as OpenGL reads it back: reverse the order of its rows.";
        let mut flipped = self.reflected(DVec2::Y);
        flipped.findings.insert(0, Finding::new("flipped-y", message));
        flipped
    }

    pub fn mirrored(&self) -> Self {
        let message = "The image is mirrored left to right: reverse each row, or check the camera's handedness.";
        self.reflected(DVec2::X).supposing(Finding::new("flipped-x", message))
    }

    fn reflected(&self, axis: DVec2) -> Self {
        self.warped(DAffine2::from_scale_angle_translation(1.0 - 2.0 * axis, 0.0, self.view.extent() * axis))
    }

    pub fn warped(&self, warp: DAffine2) -> Self {
        Self { warp: warp * self.warp, ..self.clone() }
    }

    /// The same with no allowance for a far value or a coarse buffer.
    pub fn strict(self) -> Self {
        Self { encoding: Encoding { has_far_value: false, buffer_share: 0.0, ..self.encoding }, ..self }
    }

    pub fn supposing(mut self, finding: Finding) -> Self {
        self.findings.push(finding);
        self
    }

    /// Whether its values can be turned into distances.
    pub fn is_readable(&self) -> bool {
        !self.encoding.kind.is_buffer() || self.dump.camera.knows_planes()
    }

    /// The place in the view that the image's pixel with this index shows.
    fn pixel(&self, index: usize) -> DVec2 {
        self.warp.transform_point2(self.view.centre_of(index))
    }

    pub fn ray(&self, index: usize) -> Ray {
        self.view.ray_through(self.pixel(index))
    }

    pub fn drawn(&self, index: usize, ray: &Ray) -> Drawn {
        self.encoding.read(self.dump.image, &self.view, index, ray)
    }

    pub fn observe(&self, index: usize) -> Observation {
        let ray = self.ray(index);
        Observation { ray, hit: self.dump.query.nearest(&ray), drawn: self.drawn(index, &ray) }
    }

    /// Whether a right renderer could have drawn what was observed at the pixel with this index.
    pub fn fits(&self, index: usize, observed: &Observation) -> bool {
        observed.is_pick()
            || classify(self.dump.query, &self.view, self.pixel(index), observed.drawn) != Class::Mismatch
    }

    /// How badly these pixels fit. It grows with the logarithm of each error, so that it leads a search at
    /// every scale and no outlier rules it.
    pub fn loss(&self, pixels: &[usize]) -> f64 {
        pixels.iter().map(|&index| self.observe(index).loss()).sum()
    }
}

impl Observation {
    fn is_pick(&self) -> bool {
        self.drawn.is(self.hit.map(Pick::from))
    }

    pub fn is_background(&self) -> bool {
        !self.drawn.distance().is_finite()
    }

    /// The point that the image shows.
    pub fn drawn_point(&self) -> glam::DVec3 {
        self.ray.at(self.drawn.distance())
    }

    fn loss(&self) -> f64 {
        if self.is_background() && self.is_pick() {
            return 0.0;
        }
        let picked = self.hit.map_or(f64::INFINITY, |hit| hit.t);
        let log_error = (self.drawn.distance() / picked).ln().abs().min(GREATEST_LOG_ERROR);
        (log_error / LOSS_KNEE).ln_1p()
    }
}
