//! Depth images against picks: the class of each pixel, and why a foreign image does not match.

mod blame;
mod claim;
mod classify;
mod depths;
mod diagnose;
mod fit;
mod guess;
mod heat;

use std::fmt;

pub(crate) use claim::Claim;
pub(crate) use classify::{Class, Comparison};
pub(crate) use depths::Depths;
#[cfg(feature = "app")]
pub(crate) use {
    blame::sphere_gap,
    classify::{Seen, classify},
    heat::DECADES,
};

use crate::pick::{Error, Real, Scene, View};

/// What the values of a depth image measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DepthKind {
    /// Whichever of the others fits best.
    #[default]
    Auto,
    /// The distance along each pixel's ray.
    Distance,
    /// The distance along the view's axis, of either sign.
    ViewZ,
    /// A depth buffer as the view's projection stores it, from 0 to 1.
    Buffer,
    /// A depth buffer with 1 at the near plane and 0 at the far one.
    Reversed,
}

impl DepthKind {
    fn is_buffer(self) -> bool {
        matches!(self, Self::Buffer | Self::Reversed)
    }
}

impl fmt::Display for DepthKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["auto", "distance", "view-z", "buffer", "reversed"][*self as usize])
    }
}

/// One reason why a depth image does not match.
#[derive(Clone, Debug)]
pub struct Finding {
    cause: &'static str,
    explains: f64,
    message: String,
    /// What was measured, under its key in the JSON.
    pub(crate) details: Vec<(&'static str, Detail)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Detail {
    Number(f64),
    Pair([f64; 2]),
    Text(String),
}

impl Finding {
    pub(crate) fn new(cause: &'static str, message: impl Into<String>) -> Self {
        Self { cause, explains: 0.0, message: message.into(), details: Vec::new() }
    }

    pub(crate) fn with(mut self, key: &'static str, detail: Detail) -> Self {
        self.details.push((key, detail));
        self
    }

    pub(crate) fn explaining(self, explains: f64) -> Self {
        Self { explains, ..self }
    }

    /// One of `flipped-y`, `flipped-x`, `pixel-offset`, `depth-kind`, `scale`, `field-of-view`, `principal-point`,
    /// `planes`, `transposed-matrix`, `inverted-matrix`, `camera-axes` and `object`. More may be added.
    pub fn cause(&self) -> &str {
        self.cause
    }

    /// The share of pixels, from 0 to 1, that match once all the report's findings are allowed for.
    pub fn explains(&self) -> f64 {
        self.explains
    }

    /// What is wrong and how to mend it, in a sentence.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// The outcome of [`compare_depth`]. It prints as a summary that is fit for a failed assertion.
#[derive(Clone, Debug)]
pub struct DepthReport {
    pub(crate) counts: [usize; 4],
    passed: bool,
    pub(crate) is_blank: bool,
    /// By what share a typical distance could be off, and still agree.
    resolution: f64,
    kind: DepthKind,
    diagnosis: Vec<Finding>,
}

impl DepthReport {
    /// Whether no pixel mismatches, few lie on edges, and the image shows something.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// The pixels that have the pick's distance, within what their precision and a rasteriser allow.
    pub fn agree(&self) -> usize {
        self.counts[Class::Agree as usize]
    }

    /// The pixels on a silhouette or an edge, where rounding decides what is drawn.
    pub fn edge(&self) -> usize {
        self.counts[Class::Edge as usize]
    }

    /// All other pixels.
    pub fn mismatch(&self) -> usize {
        self.counts[Class::Mismatch as usize]
    }

    /// The kind that the values were read as. It is never [`DepthKind::Auto`].
    pub fn kind(&self) -> DepthKind {
        self.kind
    }

    /// The simplest set of mistakes that explains a failure. It is empty if none does.
    pub fn diagnosis(&self) -> &[Finding] {
        &self.diagnosis
    }

    /// A warning, if the values are too coarse for a pass to mean much.
    pub(crate) fn caveat(&self) -> Option<String> {
        let percent = fit::rounded(100.0 * self.resolution, 2);
        (self.passed && percent > 0.2)
            .then(|| format!("these values are coarse: a typical distance could be {percent}% off, and still agree"))
    }
}

impl fmt::Display for DepthReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.passed { "passed" } else { "failed" };
        write!(
            f,
            "{verdict} as {}: {} agree, {} edge, {} mismatch",
            self.kind,
            self.agree(),
            self.edge(),
            self.mismatch()
        )?;
        if self.is_blank && self.diagnosis.is_empty() {
            write!(f, "; the image shows nothing")?;
        }
        self.caveat().iter().try_for_each(|caveat| write!(f, "; {caveat}"))?;
        self.diagnosis.iter().try_for_each(|finding| write!(f, "\n{}: {}", finding.cause, finding.message))
    }
}

/// Compares a renderer's depth image with the pick through each pixel's centre, and diagnoses a failure.
///
/// `depths` has one value for each pixel of `view`, top row first. Zero, -1, NaN, infinity, a huge value or
/// the far value mean background. The tolerance follows the precision that the values show. Where an
/// orthographic near plane lies behind the eye, only the two buffer kinds can be read.
///
/// ```
/// # use glam::{Mat4, Vec3, camera::rh};
/// # use raypick::{ClipDepth, DepthKind, Scene, Shape, View, compare_depth};
/// # let mut scene = Scene::new();
/// # scene.insert(Shape::sphere(1.0)?, &Mat4::from_translation(Vec3::new(0.4, 0.7, -4.0)).to_cols_array())?;
/// # let lens = rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0).to_cols_array();
/// # let view = View::new(&Mat4::IDENTITY.to_cols_array(), &lens, ClipDepth::ZeroToOne, [128, 128])?;
/// # let picks = scene.pick_image(&view);
/// # let bottom_row_first: Vec<f64> = picks.distances().rchunks(128).flatten().copied().collect();
/// let report = compare_depth(&scene, &view, &bottom_row_first, DepthKind::Auto)?;
/// assert!(!report.passed());
/// assert_eq!(report.diagnosis()[0].cause(), "flipped-y");
/// # Ok::<(), raypick::Error>(())
/// ```
///
/// # Errors
/// If the number of values is not the view's number of pixels.
pub fn compare_depth(scene: &Scene, view: &View, depths: &[impl Real], kind: DepthKind) -> Result<DepthReport, Error> {
    if depths.len() != view.pixel_count() {
        return Err(Error::ImageSize { expected: view.pixel_count(), found: depths.len() });
    }
    let claim = &Claim::of(view, true);
    let depths = Depths::new(depths.iter().map(|&depth| depth.into()).collect(), false, false, claim);
    let name = |index: usize| format!("object {index}");
    Ok(Dispute { scene, claim, depths: &depths, kind, scale: None, name: &name }.settle()?.0)
}

/// A foreign depth image, and what is said of how it was made.
#[derive(Clone, Copy)]
pub(crate) struct Dispute<'a> {
    pub scene: &'a Scene,
    pub claim: &'a Claim,
    pub depths: &'a Depths,
    pub kind: DepthKind,
    pub scale: Option<f64>,
    /// An object's name, by its index.
    pub name: &'a (dyn Fn(usize) -> String + Sync),
}

impl Dispute<'_> {
    /// Matrices that make no camera give no comparison, and are an error unless a known mistake explains them.
    pub fn settle(mut self) -> Result<(DepthReport, Option<Comparison>), Error> {
        if self.kind == DepthKind::Buffer && self.claim.is_reversed() {
            self.kind = DepthKind::Reversed;
        }
        let view = match self.claim.view() {
            Ok(view) => view,
            Err(error) => {
                let (diagnosis, kind) = diagnose::diagnose(&self, None).ok_or(error)?;
                let counts = [0, 0, 0, self.depths.len()];
                return Ok((
                    DepthReport { counts, passed: false, is_blank: false, resolution: 0.0, kind, diagnosis },
                    None,
                ));
            }
        };
        let picks = self.scene.pick_image(&view);
        let reading = guess::best_reading(&self, &view, &picks);
        let comparison =
            Comparison::new(self.scene, &view, picks, |index, ray| self.depths.seen(&reading, &view, index, ray));
        let (is_blank, counts) = (comparison.is_blank(), comparison.counts);
        let spread = |index: usize| {
            let seen = self.depths.seen(&reading, &view, index, &view.ray_through(view.centre_of(index)));
            1.0 - seen.range[0] / seen.t
        };
        let resolution = fit::median(
            (0..self.depths.len()).step_by(251).filter(|&index| comparison.drawn[index].is_finite()).map(spread),
        )
        .unwrap_or(0.0);
        let passed = comparison.passed() && !is_blank;
        let found = (!passed).then(|| diagnose::diagnose(&self, Some(&comparison))).flatten();
        let (diagnosis, kind) = found.unwrap_or((Vec::new(), reading.kind));
        let kind = if self.kind == DepthKind::Auto { kind } else { self.kind };
        Ok((DepthReport { counts, passed, is_blank, resolution, kind, diagnosis }, Some(comparison)))
    }
}
