//! All that the user can ask of the window.

use std::path::PathBuf;

use super::{Command, Input, builder::Origin, question::Answer};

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
    CopyMeasurements,
    /// Writes them as CSV beside the scene.
    ExportMeasurements,
    /// Starts the clip with this number, or puts the scene at rest.
    Play(Option<usize>),
    SwitchHeatMap,
    SwitchHarmlessMarks,
    SwitchWipe,
    /// Checks the dump again: under its diagnosis, or as it is stated.
    CorrectDump(bool),
    NextWorstPixel,
    PreviousWorstPixel,
    Shaders(ShaderAction),
    SwitchSidePanel,
    ShowKeys,
}

pub(super) enum ShaderAction {
    Choose(Origin),
    /// Draws with the shaders of this folder, which are exported first if it has none.
    Watch(PathBuf),
    /// Keeps the look of now, to compare later ones with.
    Pin,
    Unpin,
    FitInspectedRange,
    AddPreset(String),
    RemovePreset(String),
    SaveSettings,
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
