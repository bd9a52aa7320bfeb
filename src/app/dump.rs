//! Another renderer's depth, compared with the picks.

use crate::{
    foreign::{self, Manner, Request},
    pick::View,
    verify::{CheckedDump, Comparison, DepthReport, Statement},
    world::{Camera, World},
};

pub(crate) struct Dump {
    pub(super) comparison: Comparison,
    pub(super) account: Account,
}

/// All that is known of a dump but its pixels.
#[derive(Clone)]
pub(super) struct Account {
    pub(super) report: DepthReport,
    /// The view to pin in order to see it.
    pub(super) view: View,
    pub(super) request: Request,
    /// It stands in for a camera file.
    pub(super) own_camera: Camera,
    /// What the diagnosis would have stated.
    pub(super) correction: Option<Statement>,
    /// Whether it was checked under a correction, and not as stated.
    pub(super) is_corrected: bool,
}

impl Dump {
    /// Of several dumps it checks the first. Without a camera file, `own_camera` gives the camera for an image of a size.
    pub fn check(
        world: &World,
        request: Request,
        own_camera: impl Fn([u32; 2]) -> Camera,
        correction: Option<&Statement>,
    ) -> Result<Self, String> {
        let depth = request.depth.as_deref().ok_or("there is no dump")?;
        let pairs = foreign::pairs(&request, depth).map_err(|error| error.to_string())?;
        let manner = Manner { skips_diagnosis: false, correction };
        let CheckedDump { report, comparison, corrected } =
            foreign::check(world, &request, &pairs[0], &own_camera, manner)?.checked;
        let comparison = comparison.ok_or_else(|| format!("the camera's matrices make no view to open; {report}"))?;
        let can_be_corrected =
            !report.diagnosis().iter().all(|finding| finding.cause() == "object") || report.sensor.is_some();
        let account = Account {
            view: foreign::drawable(&world.scene, &comparison.view)?,
            own_camera: own_camera(comparison.view.size),
            correction: corrected.filter(|_| can_be_corrected),
            is_corrected: correction.is_some(),
            report,
            request,
        };
        Ok(Self { comparison, account })
    }

    pub fn view(&self) -> &View {
        &self.account.view
    }
}
