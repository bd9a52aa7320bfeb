//! All that the user can ask of the window.

use std::path::PathBuf;

use super::{Command, Input, question::Answer};

pub(super) enum Action {
    /// Something that concerns only the state.
    Input(Input),
    /// Chooses files in a dialog.
    Browse,
    Open(Vec<PathBuf>),
    Save,
    Close,
    Answer(Answer),
    /// Opens the unsaved work that has this place among the recovery's offers.
    Restore(usize),
    /// Deletes the unsaved work that has this place among the recovery's offers.
    DiscardOffer(usize),
    PostponeOffers,
    CopyMeasurement,
    SwitchHeatMap,
    SwitchHarmlessMarks,
    SwitchWipe,
    /// Checks the dump again: under its diagnosis, or as it is stated.
    CorrectDump(bool),
    NextWorstPixel,
    PreviousWorstPixel,
    SaveSettings,
    SwitchSidePanel,
    ShowKeys,
}

impl Action {
    /// Whether it only keeps the state in step with the keyboard, which goes on behind a dialog.
    pub fn is_of_modifiers(&self) -> bool {
        matches!(self, Self::Input(Input::Modifiers(_)))
    }

    /// Whether a value that is being typed must be applied before it.
    pub fn ends_typing(&self) -> bool {
        matches!(self, Self::Save | Self::Browse | Self::Input(Input::Press { .. }))
    }

    pub fn changes_panels(&self) -> bool {
        matches!(self, Self::SwitchSidePanel | Self::ShowKeys)
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Input(Input::Command(command))
    }
}
