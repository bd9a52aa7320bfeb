//! The outcome of checking a depth image.

use std::fmt;

use super::{
    camera::Camera, class::Class, diagnose::SensorReport, dump::DepthKind, finding::Finding, numbers::rounded,
    statistics::DepthError, summary::Summary, whereabouts::Whereabouts,
};

/// A format that lets a typical distance be off by more than this share earns a pass a warning. It is twenty times
/// what a renderer's own rounding is granted.
const COARSE_SPREAD: f64 = 2e-3;

/// The outcome of [`compare_depth`](crate::compare_depth). It prints as a summary that is fit for a failed assertion.
#[derive(Clone)]
pub struct DepthReport {
    pub(crate) summary: Summary,
    /// By what share the format of the values lets a typical distance be off.
    pub(super) spread: f64,
    pub(super) kind: DepthKind,
    pub(super) diagnosis: Vec<Finding>,
    pub(super) notes: Vec<Finding>,
    pub(super) error: Option<DepthError>,
    pub(crate) sensor: Option<SensorReport>,
    /// There is one if it failed and nothing explains that.
    pub(crate) whereabouts: Option<Whereabouts>,
    pub(super) heat_map: Option<Vec<u8>>,
    pub(super) corrected: Option<Camera>,
}

impl DepthReport {
    pub(super) fn new(summary: Summary, kind: DepthKind) -> Self {
        Self {
            summary,
            spread: 0.0,
            kind,
            diagnosis: Vec::new(),
            notes: Vec::new(),
            error: None,
            sensor: None,
            whereabouts: None,
            heat_map: None,
            corrected: None,
        }
    }

    /// Whether no pixel mismatches, edge pixels form no block of 3 × 3, and the image shows something. For a
    /// [sensor](crate::DepthCheck::sensor), whether the median error is within its bound.
    pub fn passed(&self) -> bool {
        self.sensor.as_ref().map_or(self.summary.passed(), SensorReport::passed)
    }

    /// What was allowed for, though it was not stated: multisampling, and values in coarse steps.
    pub fn notes(&self) -> &[Finding] {
        &self.notes
    }

    /// How far the image is off the picks. There is none if no pixel has a surface in both.
    pub fn error(&self) -> Option<DepthError> {
        self.error
    }

    /// The pixels that have the pick's surface, within what their precision and a rasteriser allow.
    pub fn agree(&self) -> usize {
        self.summary.counts[Class::Agree]
    }

    /// The pixels on a silhouette or an edge that have something else, which rounding could have put there.
    pub fn edge(&self) -> usize {
        self.summary.counts[Class::Edge]
    }

    /// All other pixels.
    pub fn mismatch(&self) -> usize {
        self.summary.mismatches()
    }

    /// The smallest relative error of distance that would have failed at a typical pixel. There is none if no pixel
    /// has a surface both in the image and in the picks, and it is infinite if even an error of 100% would pass.
    pub fn resolution(&self) -> Option<f64> {
        self.summary.resolution
    }

    /// How many objects reach into the view, behind others or not.
    pub fn objects_in_view(&self) -> usize {
        self.summary.objects.in_view()
    }

    /// How many of those are the pick of some pixel. The report says nothing about the others.
    pub fn objects_seen(&self) -> usize {
        self.summary.objects.seen()
    }

    /// The kind that the values were read as. It is never [`DepthKind::Auto`].
    pub fn kind(&self) -> DepthKind {
        self.kind
    }

    /// The simplest set of mistakes that explains a failure. It is empty if none does.
    pub fn diagnosis(&self) -> &[Finding] {
        &self.diagnosis
    }

    /// The class of each pixel as a colour, in RGB bytes with the top row first, if the check
    /// [asked for it](crate::DepthCheck::with_heat_map). Green agrees, yellow is an edge and red is a mismatch.
    pub fn heat_map(&self) -> Option<&[u8]> {
        self.heat_map.as_deref()
    }

    /// The camera with the diagnosis allowed for, as `raypick verify --fit` writes it. There is none for a failure that
    /// nothing explains.
    pub fn corrected(&self) -> Option<&Camera> {
        self.corrected.as_ref()
    }

    /// A warning, if the values are too coarse for a pass to mean much.
    pub(crate) fn caveat(&self) -> Option<String> {
        let percent = rounded(100.0 * self.spread, 2);
        (self.summary.passed() && self.spread > COARSE_SPREAD)
            .then(|| format!("these values are coarse: a typical distance could be {percent}% off, and still agree"))
            .or_else(|| self.summary.caveat())
    }
}

impl fmt::Display for DepthReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.passed() { "passed" } else { "failed" };
        write!(f, "{verdict} as {}: ", self.kind)?;
        write!(f, "{} agree, {} edge, {} mismatch", self.agree(), self.edge(), self.mismatch())?;
        if let Some(sensor) = &self.sensor {
            write!(f, "; {}", sensor.reason())?;
        } else if !self.summary.shows_something && self.diagnosis.is_empty() {
            write!(f, "; the image shows nothing")?;
        } else if self.mismatch() == 0 && self.summary.has_faults() {
            write!(f, "; {}", self.summary.reason())?;
        }
        if let Some(caveat) = self.caveat() {
            write!(f, "; {caveat}")?;
        }
        write!(f, "; {}", self.summary.scope())?;
        for finding in self.diagnosis.iter().chain(&self.notes) {
            write!(f, "\n{}: {}", finding.cause(), finding.message())?;
        }
        self.whereabouts.iter().try_for_each(|whereabouts| write!(f, "\n{}", whereabouts.sentence()))
    }
}

impl fmt::Debug for DepthReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DepthReport({self})")
    }
}
