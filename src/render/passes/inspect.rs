//! What the shaders give to `inspect`. The step that calls it is drawn again, into a target of those values, and they
//! are shown as colour over a copy of the output.

use wgpu::{BindGroup, TextureView};

use super::{
    objects,
    outline::{Mark, Outline},
    picture, post,
    refine::RefinePass,
    scene::ScenePass,
};
use crate::render::{
    Area, Gpu, Inspection, Latest,
    recorder::{Attach, Recorder},
    shaders::{Pipe, Step},
    targets::{self, Targets, screen_group, target},
};

#[derive(Default)]
pub(in crate::render) struct InspectPass {
    /// They are there only while something is inspected.
    targets: Option<InspectTargets>,
    /// The version of the refinement that the values are of.
    values_of: Latest<(Step, u64)>,
    /// How they were last shown, and by which code.
    shown: Latest<(Inspection, u64)>,
}

struct InspectTargets {
    values: TextureView,
    values_group: BindGroup,
    output: TextureView,
}

impl InspectTargets {
    fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let values = target(gpu, size, targets::INSPECTED);
        let values_group = screen_group(gpu, &values, &gpu.fixtures.white);
        Self { values, values_group, output: target(gpu, size, targets::COLOR) }
    }
}

impl InspectPass {
    pub fn values(&self) -> Option<&TextureView> {
        self.targets.as_ref().map(|own| &own.values)
    }

    /// What takes the place of the canvas's output.
    pub fn output(&self) -> Option<&TextureView> {
        self.targets.as_ref().map(|own| &own.output)
    }

    /// `changed` is what the passes before it have changed of the output. Returns that with its own changes.
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        targets: &Targets,
        scene: &ScenePass,
        refine: &RefinePass,
        changed: Option<Area>,
    ) -> Option<Area> {
        let inspection = recorder.frame.inspection;
        let whole = Some(Area::whole(targets.size));
        let Some(step) = recorder.shaders.inspected_step().filter(|_| inspection != Inspection::Off) else {
            return if std::mem::take(self).targets.is_some() { whole } else { changed };
        };
        let own = self.targets.get_or_insert_with(|| InspectTargets::new(recorder.gpu, targets.size));
        let has_new_values =
            self.values_of.update((step, refine.version())) || (step > Step::Refine && changed.is_some());
        if has_new_values {
            recorder.inspects = Some(step);
            draw_step(recorder, step, targets, scene, refine, &own.values);
            recorder.inspects = None;
        }
        let is_shown_anew = self.shown.update((inspection, recorder.shaders.fingerprint(Step::Inspect)));
        if !has_new_values && !is_shown_anew && changed.is_none() {
            return None;
        }
        let from = targets.output.texture();
        recorder.encoder.copy_texture_to_texture(
            from.as_image_copy(),
            own.output.texture().as_image_copy(),
            from.size(),
        );
        if inspection != Inspection::Numbers {
            let mut pass = recorder.begin("inspect", &[Attach::Keep(&own.output)], None, Some(&own.values_group));
            recorder.screen(&mut pass, Pipe::InspectView, 0);
        }
        if has_new_values || is_shown_anew { whole } else { changed }
    }
}

fn draw_step(
    recorder: &mut Recorder,
    step: Step,
    targets: &Targets,
    scene: &ScenePass,
    refine: &RefinePass,
    values: &TextureView,
) {
    drop(recorder.begin("inspect", &[Attach::Clear(values)], None, None));
    let is_shaded = recorder.frame.show.is_shaded();
    match step {
        Step::Scene => {
            objects::draw_nearest(recorder, "inspect", scene.instances(), values, targets.spare(recorder.gpu))
        }
        Step::Post if is_shaded => post::draw(recorder, targets, scene.instances(), &targets.scene, values),
        Step::Refine if is_shaded => {
            let source = post::outcome(recorder, &targets.scene);
            let mut pass = recorder.begin("inspect", &[Attach::Keep(values)], None, Some(&source.group));
            recorder.screen(&mut pass, Pipe::Refine, 0);
        }
        Step::Resolve if is_shaded => picture::resolve(recorder, targets, refine, values),
        Step::Outline if is_shaded => {
            for mark in [Mark::Selected, Mark::Hovered] {
                Outline::draw(recorder, targets, mark, values);
            }
        }
        _ => {}
    }
}
