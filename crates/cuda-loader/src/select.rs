//! Chooses, once for the process, between NVIDIA's driver and the simulator.

use std::str::FromStr;
use std::sync::OnceLock;
use std::{env, fmt};

use crate::nvidia::{Driver, NoGpu};

/// Which device the user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// A working GPU, or else the simulator.
    #[default]
    Auto,
    /// A GPU, or else an error.
    Cuda,
    /// The simulator, without a look at the driver.
    Sim,
}

impl FromStr for Choice {
    type Err = SelectError;

    fn from_str(word: &str) -> Result<Self, SelectError> {
        match word {
            "auto" => Ok(Self::Auto),
            "cuda" => Ok(Self::Cuda),
            "sim" => Ok(Self::Sim),
            _ => Err(SelectError::UnknownChoice(word.into())),
        }
    }
}

/// Which device is in use. Displays as `cuda` or `sim`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Cuda,
    Sim,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Cuda => "cuda",
            Self::Sim => "sim",
        })
    }
}

/// What [`select`] took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selected {
    pub kind: Kind,
    /// Why `auto` took the simulator although it found a driver.
    pub driver_problem: Option<NoGpu>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelectError {
    #[error("{0:?} is not a device: choose auto, cuda or sim")]
    UnknownChoice(String),
    #[error(transparent)]
    NoGpu(#[from] NoGpu),
    #[error("this process already uses the `{0}` device")]
    AlreadySelected(Kind),
}

/// Where the `cu*` calls go.
pub(crate) enum Backend {
    Nvidia(&'static Driver),
    Sim { driver_problem: Option<NoGpu> },
}

static BACKEND: OnceLock<Result<Backend, SelectError>> = OnceLock::new();

/// Chooses the device for the rest of the process. Call it before any CUDA function.
///
/// The first choice stands, even one that failed. A later call that agrees with it gets the same
/// answer.
pub fn select(choice: Choice) -> Result<Selected, SelectError> {
    let (kind, driver_problem) = match BACKEND.get_or_init(|| open(choice)) {
        Ok(Backend::Nvidia(_)) => (Kind::Cuda, None),
        Ok(Backend::Sim { driver_problem }) => (Kind::Sim, driver_problem.clone()),
        Err(error) => return Err(error.clone()),
    };
    match (choice, kind) {
        (Choice::Cuda, Kind::Sim) | (Choice::Sim, Kind::Cuda) => {
            Err(SelectError::AlreadySelected(kind))
        }
        _ => Ok(Selected { kind, driver_problem }),
    }
}

/// The device in use, or `None` if the one asked for is not to be had.
pub(crate) fn backend() -> Option<&'static Backend> {
    BACKEND.get_or_init(open_from_environment).as_ref().ok()
}

fn open(choice: Choice) -> Result<Backend, SelectError> {
    let driver_problem = match choice {
        Choice::Cuda => return Ok(Backend::Nvidia(Driver::open()?)),
        Choice::Sim => None,
        Choice::Auto => match Driver::open() {
            Ok(driver) => return Ok(Backend::Nvidia(driver)),
            Err(NoGpu::NoDriver(_)) => None,
            Err(problem) => Some(problem),
        },
    };
    Ok(Backend::Sim { driver_problem })
}

/// A program that never calls [`select`] sees only error codes, so the reasons are printed here.
fn open_from_environment() -> Result<Backend, SelectError> {
    let word = env::var_os("LESSON_DEVICE").filter(|word| !word.is_empty());
    let choice = word.map_or(Ok(Choice::Auto), |word| word.to_string_lossy().parse());
    let backend = choice.and_then(open);
    match &backend {
        Err(error) => eprintln!("error: LESSON_DEVICE: {error}"),
        Ok(Backend::Sim { driver_problem: Some(problem) }) => {
            eprintln!("note: using the simulator, because {problem}")
        }
        Ok(_) => {}
    }
    backend
}
