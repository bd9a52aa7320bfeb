//! One account of how a depth image was made.

use glam::DVec2;

use crate::{
    pick::{Hit, Query, Ray},
    verify::{
        class::Class,
        drawn::{Drawn, Pick},
        dump::{DepthKind, Encoding, StatedCamera, StatedDump, Statement},
        finding::{Detail, Finding},
        optics::Optics,
        rule::classify,
        tolerance,
    },
};

/// The relative error at which a pixel's loss starts to grow like a logarithm. It is well within the tolerance.
const LOSS_KNEE: f64 = tolerance::RELATIVE / 10.0;
/// Distances that differ by more than this logarithm are all equally wrong.
const GREATEST_LOG_ERROR: f64 = 1.0;

#[derive(Clone)]
pub(in crate::verify) struct Hypothesis<'a> {
    pub dump: &'a StatedDump<'a>,
    pub camera: StatedCamera,
    /// Those of `camera`.
    pub optics: Optics,
    pub query: Query<'a>,
    pub encoding: Encoding,
    /// It is -1 on each axis along which the camera has been mirrored, to match an image that is.
    pub mirror: DVec2,
    /// The mistakes that it supposes.
    pub findings: Vec<Finding>,
    /// How many numbers were fitted for them.
    pub fitted_numbers: usize,
}

/// One pixel of the image, as a hypothesis has it.
#[derive(Clone, Copy)]
pub(super) struct Observation {
    pub ray: Ray,
    pub hit: Option<Hit>,
    pub drawn: Drawn,
}

impl<'a> Hypothesis<'a> {
    /// The stated camera with no mistake supposed, unless its matrices make none. It is not yet read as any kind.
    pub(super) fn of_camera(dump: &'a StatedDump<'a>, camera: StatedCamera) -> Option<Self> {
        let query = dump.query.clone().cull(dump.stated.cull.unwrap_or(dump.query.cull));
        let encoding = Encoding {
            kind: DepthKind::ViewZ,
            scale: 1.0,
            offset: dump.stated.offset,
            has_steps: true,
            has_far_value: dump.image.may_have_far_value,
            least_far: 0.0,
            buffer_share: 0.0,
        };
        let optics = camera.optics().ok()?;
        Some(Self {
            dump,
            camera,
            optics,
            query,
            encoding,
            mirror: DVec2::ONE,
            findings: Vec::new(),
            fitted_numbers: 0,
        })
    }

    /// The same with another camera, if that is one.
    pub fn through(&self, camera: StatedCamera) -> Option<Self> {
        let Self { dump, encoding, mirror, fitted_numbers, .. } = *self;
        let (query, findings) = (self.query.clone(), self.findings.clone());
        Some(Self { optics: camera.optics().ok()?, camera, dump, query, encoding, mirror, findings, fitted_numbers })
    }

    /// The image read as each kind that its values allow. The stated kind, if there is one, is no mistake.
    pub(super) fn readings(&self) -> Vec<Self> {
        let view = &self.optics.view;
        // Stand-in planes say nothing about the buffer, and a reversed one in perspective loses nothing.
        let has_coarse_buffer = self.camera.knows_planes() && !(self.camera.is_reversed() && view.is_perspective());
        let encoding = Encoding {
            // A far value may cut off an endless floor, but no object.
            least_far: self.query.scene.depth_of_objects(view),
            buffer_share: if has_coarse_buffer { 1.0 } else { 0.0 },
            ..self.encoding
        };
        let base = Self { encoding, ..self.clone() };
        let mut readings = Vec::from_iter(DepthKind::STATED.into_iter().filter_map(|kind| base.read_as(kind)));
        readings.sort_by_key(|reading| reading.findings.len());
        readings
    }

    fn read_as(&self, kind: DepthKind) -> Option<Self> {
        let Statement { kind: stated, scale, .. } = *self.dump.stated;
        let natural_scale = if kind.is_buffer() { self.dump.image.buffer_scale() } else { Some(1.0) };
        let scale = scale.or(natural_scale).or((kind == stated).then_some(1.0))?;
        let hypothesis = Self { encoding: Encoding { kind, scale, ..self.encoding }, ..self.clone() };
        let (cause, message) = match kind {
            _ if kind == stated => return Some(hypothesis),
            _ if kind.is_logarithmic() && !self.optics.view.is_perspective() => return None,
            DepthKind::Log => {
                ("log-depth", "The values are log(1 + z) / log(1 + far), as three.js can store them".into())
            }
            DepthKind::LogRange => ("log-depth", "The values are log(z / near) / log(far / near)".into()),
            _ if stated == DepthKind::Auto => return Some(hypothesis),
            _ => ("depth-kind", format!("The values are {kind}, not {stated}")),
        };
        let finding = Finding::new(cause, format!("{message}: read them as that kind (--depth-kind {kind})."));
        Some(hypothesis.supposing(finding.with("kind", Detail::Text(kind.to_string()))))
    }

    /// What the user would have to state for it.
    pub fn statement(&self) -> Statement {
        let Encoding { kind, scale, offset, .. } = self.encoding;
        Statement { camera: self.camera.clone(), kind, scale: Some(scale), offset, cull: Some(self.query.cull) }
    }

    pub fn supposing(mut self, finding: Finding) -> Self {
        self.findings.push(finding);
        self
    }

    /// Whether its values can be turned into distances.
    pub fn is_readable(&self) -> bool {
        match self.encoding.kind {
            DepthKind::Log => self.camera.knows_far_plane(),
            DepthKind::LogRange => self.camera.knows_planes() && self.camera.knows_far_plane(),
            kind => !kind.is_buffer() || self.camera.knows_planes(),
        }
    }

    pub fn drawn(&self, index: usize, ray: &Ray) -> Drawn {
        self.encoding.read(self.dump.image, &self.optics.view, index, ray)
    }

    pub(super) fn observe(&self, index: usize) -> Observation {
        let ray = self.optics.ray(index);
        Observation { ray, hit: self.optics.pick(&self.query, index), drawn: self.drawn(index, &ray) }
    }

    /// Whether a right renderer could have drawn what was observed at the pixel with this index.
    pub(super) fn fits(&self, index: usize, observed: &Observation) -> bool {
        observed.is_pick()
            || classify(&self.query, &self.optics.view, self.optics.pixel(index), observed.drawn) != Class::Mismatch
    }

    pub fn misfits(&self, pixels: &[usize]) -> usize {
        pixels.iter().filter(|&&index| !self.fits(index, &self.observe(index))).count()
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
