//! The View tab: where the camera looks from, what the picture shows, and what is culled or cut away.

use clap::ValueEnum;
use egui::{ComboBox, Response, Slider, SliderClamping, Ui};
use glam::DVec3;

use super::{
    inspector::Census,
    section,
    shaders::Workbench,
    style::{checkbox, choice},
};
use crate::{
    app::{Command, State, action::Action, printable},
    pick::Cull,
    render::{Control, Show, Spheres},
    world::{Coloring, Lens, MarkStyle},
};

/// The shaders' parameters that have a slider here too, by their names there and here.
const EFFECTS: [(&str, &str); 2] = [("occlusion", "Ambient occlusion"), ("creases", "Crease edges")];

pub(super) fn show(ui: &mut Ui, state: &State, census: &Census, bench: &mut Workbench, actions: &mut Vec<Action>) {
    let style = marks(ui, state.world.marks, census, bench);
    if style != state.world.marks {
        actions.push(Command::Marks(style).into());
    }
    topic(ui, "Camera");
    let viewpoint = viewpoints(ui, state);
    if viewpoint != state.viewpoint {
        actions.push(Command::Viewpoint(viewpoint).into());
    }
    let mut on_click = |response: Response, command: Command| {
        if response.clicked() {
            actions.push(command.into());
        }
    };
    ui.horizontal(|ui| {
        for (name, side) in [("Front", DVec3::Z), ("Side", DVec3::X), ("Top", DVec3::Y)] {
            on_click(ui.button(name), Command::LookFrom(side));
        }
        on_click(ui.button("Frame"), Command::Frame);
    });
    ui.horizontal(|ui| {
        on_click(checkbox(ui, matches!(state.camera.lens, Lens::Ortho(_)), "Orthographic"), Command::SwitchLens);
        on_click(checkbox(ui, state.camera.up.normalize() == DVec3::Z, "Z is up"), Command::SwitchUp);
    });
    topic(ui, "Picture");
    for shows in Show::value_variants().chunks(3) {
        ui.horizontal(|ui| {
            for &show in shows {
                on_click(choice(ui, state.show == show, &format!("{show:?}")), Command::Show(show));
            }
        });
    }
    effects(ui, bench);
    let is_faceted = state.spheres == Spheres::Faceted;
    on_click(checkbox(ui, is_faceted, "Faceted spheres (320 triangles)"), Command::SwitchSpheres);
    topic(ui, "Cull");
    ui.horizontal_wrapped(|ui| {
        for (cull, name, help) in [
            (Cull::None, "Nothing", "Both sides of every surface are drawn and picked"),
            (Cull::Back, "Back faces", "Only the front of each surface is drawn and picked"),
            (Cull::SingleSided, "As the file says", "The backs of glTF materials that are not double-sided are culled"),
        ] {
            on_click(choice(ui, state.world.cull == cull, name).on_hover_text(help), Command::Cull(cull));
        }
    });
    topic(ui, "Section");
    section::controls(ui, state, census.bounds, actions);
}

/// Returns the style as the user wants it now. A scene with neither points nor lines has nothing here.
fn marks(ui: &mut Ui, mut style: MarkStyle, census: &Census, bench: &mut Workbench) -> MarkStyle {
    if census.points > 0 {
        topic(ui, "Points");
        ui.horizontal_wrapped(|ui| {
            for &coloring in Coloring::value_variants() {
                let name = if coloring == Coloring::Rgb { "RGB".into() } else { format!("{coloring:?}") };
                if choice(ui, style.coloring == coloring, &name).clicked() {
                    style.coloring = coloring;
                }
            }
        });
        ui.add(size_slider(&mut style.sizes.point, "Size"));
        effect(ui, bench, "eye_dome", "Eye-dome lighting");
    }
    if census.segments > 0 {
        topic(ui, "Lines");
        ui.add(size_slider(&mut style.sizes.line, "Width"));
    }
    style
}

fn size_slider<'a>(pixels: &'a mut f64, name: &str) -> Slider<'a> {
    Slider::new(pixels, MarkStyle::SIZES)
        .logarithmic(true)
        .clamping(SliderClamping::Edits)
        .max_decimals(1)
        .suffix(" px")
        .text(name)
}

/// Returns the model's own camera that the user wants to look through now.
fn viewpoints(ui: &mut Ui, state: &State) -> Option<usize> {
    let mut chosen = state.viewpoint;
    let viewpoints = &state.world.viewpoints;
    let name_of = |number: usize| match viewpoints[number].name() {
        "" => format!("Camera {number}"),
        name => printable(name),
    };
    if !viewpoints.is_empty() {
        let list = ComboBox::from_id_salt("viewpoints").width(ui.available_width()).truncate();
        list.selected_text(chosen.map_or("The file's cameras".into(), name_of)).show_ui(ui, |ui| {
            (0..viewpoints.len())
                .for_each(|number| _ = ui.selectable_value(&mut chosen, Some(number), name_of(number)));
        });
    }
    chosen
}

fn topic(ui: &mut Ui, name: &str) {
    ui.add_space(4.0);
    ui.weak(name);
}

/// A folder of shaders may lack any of these.
fn effects(ui: &mut Ui, bench: &mut Workbench) {
    if !bench.shaders.params().iter().any(|param| EFFECTS.iter().any(|(field, _)| param.name == *field)) {
        ui.weak("For smooth edges, ambient occlusion and creases, export params.wgsl again");
    }
    for (field, name) in EFFECTS {
        effect(ui, bench, field, name);
    }
}

fn effect(ui: &mut Ui, bench: &mut Workbench, field: &str, name: &str) {
    let Some(param) = bench.shaders.params().iter().find(|param| param.name == field) else { return };
    if let (Control::Slider { low, high, .. }, &[mut strength]) = (param.control, &bench.settings.get(param)[..])
        && ui.add(Slider::new(&mut strength, low..=high).show_value(false).text(name)).changed()
    {
        bench.settings.set(param, &[strength]);
    }
}
