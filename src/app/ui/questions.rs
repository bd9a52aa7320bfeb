//! The questions that guard the user's work, and the offer of work that an earlier run left unsaved.

use std::{path::Path, time::Duration};

use egui::{Context, Key, Label, Ui};

use crate::{
    app::{
        action::Action,
        backup::Backup,
        question::{Answer, Leaving, Question},
    },
    world::Obstacle,
};

const MAX_WIDTH: f32 = 420.0;
/// Older offers come into view as these are settled.
const MAX_OFFERS: usize = 4;

/// A question as it is put.
struct Wording {
    title: String,
    detail: Option<&'static str>,
    answers: &'static [(&'static str, Answer)],
    /// What Enter answers. It never loses anything.
    usual: Answer,
}

impl Wording {
    fn of(question: &Question) -> Self {
        const COPY: (&str, Answer) = ("Save a copy (Enter)", Answer::SaveCopy);
        const REPLACE: (&str, Answer) = ("Replace it", Answer::Replace);
        const CANCEL: (&str, Answer) = ("Cancel (Esc)", Answer::Cancel);
        const CHANGED: &str = "Something else has written to it. Replacing it loses those changes.";
        let name = |file: &Path| file.file_name().unwrap_or_default().display().to_string();
        match question {
            Question::Unsaved(leaving) => Self {
                title: match leaving {
                    Leaving::Close => "Save your changes before closing?".into(),
                    Leaving::For(_) => "Save your changes before opening this?".into(),
                },
                detail: None,
                answers: &[("Save (Enter)", Answer::Save), ("Discard", Answer::Discard), CANCEL],
                usual: Answer::Save,
            },
            Question::Scene { file, obstacle: Obstacle::Changed, .. } => Self {
                title: format!("{} has changed on disk", name(file)),
                detail: Some(CHANGED),
                answers: &[COPY, REPLACE, CANCEL],
                usual: Answer::SaveCopy,
            },
            Question::Scene { file, obstacle: Obstacle::ReadOnly, .. } => Self {
                title: format!("{} is read-only", name(file)),
                detail: Some("The scene can be saved beside it, under a new name."),
                answers: &[COPY, CANCEL],
                usual: Answer::SaveCopy,
            },
            Question::Settings { file } => Self {
                title: format!("{} has changed on disk", name(file)),
                detail: Some(CHANGED),
                answers: &[REPLACE, CANCEL],
                usual: Answer::Cancel,
            },
        }
    }
}

pub(super) fn ask(ctx: &Context, question: &Question) -> Option<Answer> {
    let wording = Wording::of(question);
    let mut clicked = None;
    let modal = egui::Modal::new(egui::Id::unique(&wording.title)).show(ctx, |ui| {
        ui.set_max_width(MAX_WIDTH);
        ui.strong(&wording.title);
        if let Some(detail) = wording.detail {
            ui.label(detail);
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            for &(name, answer) in wording.answers {
                if ui.button(name).clicked() {
                    clicked = Some(answer);
                }
            }
        });
    });
    if modal.should_close() {
        return Some(Answer::Cancel);
    }
    // The key is used up, so that one press cannot answer the next question too.
    let is_entered = ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    clicked.or(is_entered.then_some(wording.usual))
}

pub(super) fn offer(ui: &mut Ui, offers: &[Backup], actions: &mut Vec<Action>) {
    ui.set_max_width(ui.available_width().min(MAX_WIDTH));
    ui.strong("raypick ended with unsaved work");
    for (index, backup) in offers.iter().enumerate().take(MAX_OFFERS) {
        ui.horizontal(|ui| {
            if ui.button("Restore").clicked() {
                actions.push(Action::Restore(index));
            }
            // The first click of two moves another offer under the cursor.
            let discard = ui.button("Discard");
            if discard.clicked() && !discard.double_clicked() && !discard.triple_clicked() {
                actions.push(Action::DiscardOffer(index));
            }
            let origin = &backup.note.origin;
            let age = in_words(backup.note.time.elapsed().unwrap_or_default());
            let paths: Vec<_> = origin.files().map(|file| file.display().to_string()).collect();
            let label = ui.add(Label::new(format!("{}, {age}", origin.label())).truncate());
            if !paths.is_empty() {
                label.on_hover_text(paths.join("\n"));
            }
        });
    }
    ui.horizontal(|ui| {
        let later = ui.button("Later").on_hover_text("It is offered again at the next start");
        if later.clicked() {
            actions.push(Action::PostponeOffers);
        }
        if offers.len() > MAX_OFFERS {
            ui.weak(format!("and {} older", offers.len() - MAX_OFFERS));
        }
    });
}

fn in_words(age: Duration) -> String {
    let minutes = age.as_secs() / 60;
    let hours = minutes / 60;
    match minutes {
        0..2 => "just now".into(),
        _ if hours < 2 => format!("{minutes} minutes ago"),
        _ if hours < 48 => format!("{hours} hours ago"),
        _ => format!("{} days ago", hours / 24),
    }
}
