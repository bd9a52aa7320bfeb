//! Why a command ends early, and with what exit status.

use std::{io, process::ExitCode};

use crate::{load::LoadError, pick::Error, render::ShaderError};

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// A mistake in the arguments or in a file.
    #[error("{0}")]
    Input(String),
    #[error(transparent)]
    File(#[from] LoadError),
    #[error(transparent)]
    Geometry(#[from] Error),
    /// No adapter or no display, or one that failed.
    #[error("{0}")]
    Device(String),
    #[error("standard output: cannot write it: {0}")]
    Output(io::Error),
    /// This is no fault: `head`, for one, stops reading when it has enough.
    #[error("the reader of standard output has gone")]
    ClosedPipe,
}

impl Failure {
    pub fn exit_code(&self) -> ExitCode {
        match self {
            Self::ClosedPipe => ExitCode::SUCCESS,
            Self::Input(_) | Self::File(_) | Self::Geometry(_) | Self::Output(_) => ExitCode::from(2),
            Self::Device(_) => ExitCode::from(3),
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Input(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self::Input(message.into())
    }
}

impl From<ShaderError> for Failure {
    fn from(error: ShaderError) -> Self {
        Self::Input(error.to_string())
    }
}

/// Files report their faults as [`LoadError`], so a bare I/O error is always that of standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::Output(error) }
    }
}
