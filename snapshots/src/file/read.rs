//! Opens a snapshot in place. Each section is checked when it is first needed, and never copied.

use std::fs::File;
use std::io;
use std::path::Path;

use memmap2::Mmap;
use rkyv::Portable;
use rkyv::api::high::HighValidator;
use rkyv::bytecheck::CheckBytes;
use rkyv::rancor::Failure;
use wavekiln_engine::{Pass, Pipeline, Source};

use super::{ArchivedDirectory, ArchivedEntry, ArchivedIndex, ArchivedSection, CUT_SHORT, MAGIC, VERSION, skip};
use crate::error::{Error, Result};
use crate::state::{self, Meanings};

const MALFORMED: Error = Error::Damaged("an index is malformed");

/// Planning a pipeline costs the square of its length.
const MAX_STEPS: usize = 1 << 10;

/// A file in memory.
pub struct Mapped(Mmap);

impl Mapped {
    /// Maps a file, and reads none of it.
    #[allow(unsafe_code, reason = "no system can promise that a mapped file stays as it is")]
    pub fn open(path: &Path) -> io::Result<Self> {
        // SAFETY: a snapshot is never changed in place. A build writes a new file and renames it over the old one.
        unsafe { Mmap::map(&File::open(path)?) }.map(Self)
    }

    /// The file's contents.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// A snapshot whose header and directory are sound.
pub struct Snapshot<'a> {
    bytes: &'a [u8],
    directory: &'a ArchivedDirectory,
    meanings: Meanings,
}

impl<'a> Snapshot<'a> {
    /// Opens the contents of a file.
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let version = bytes.strip_prefix(MAGIC).ok_or(Error::NotASnapshot)?.first_chunk().ok_or(CUT_SHORT)?;
        match u32::from_le_bytes(*version) {
            0 => return Err(Error::Damaged("it has no version")),
            VERSION => {}
            newer => return Err(Error::Newer(newer)),
        }
        let (bytes, trailer) = bytes.split_last_chunk::<{ size_of::<ArchivedSection>() }>().ok_or(CUT_SHORT)?;
        let trailer: &ArchivedSection = access(trailer)?;
        if trailer.length != skip(bytes, trailer.offset.into())?.len() as u64 {
            return Err(CUT_SHORT);
        }
        let directory: &ArchivedDirectory = access(trailer.checked(bytes)?)?;
        let vocabulary = rkyv::deserialize::<_, Failure>(&directory.vocabulary).map_err(|_| MALFORMED)?;
        Ok(Self { bytes, directory, meanings: Meanings::new(vocabulary) })
    }

    /// The release that wrote it.
    pub fn producer(&self) -> &str {
        &self.directory.producer
    }

    /// The build's options, as its command line spells them.
    pub fn options(&self) -> &str {
        &self.directory.options
    }

    /// The operations, flags and effects of its release that this one lacks. States that use none of them are read.
    pub fn unknown_names(&self) -> Vec<Error> {
        self.meanings.unknown()
    }

    /// Its modules, in the order of their names.
    pub fn modules(&self) -> impl Iterator<Item = Module<'_>> {
        self.directory.modules.iter().map(|entry| Module { snapshot: self, entry })
    }
}

fn access<T: Portable + for<'a> CheckBytes<HighValidator<'a, Failure>>>(bytes: &[u8]) -> Result<&T> {
    rkyv::access::<T, Failure>(bytes).map_err(|_| MALFORMED)
}

/// A module in the directory.
#[derive(Clone, Copy)]
pub struct Module<'a> {
    snapshot: &'a Snapshot<'a>,
    entry: &'a ArchivedEntry,
}

impl<'a> Module<'a> {
    /// The path of its input within the folder that it was found in.
    pub fn name(self) -> &'a str {
        &self.entry.name
    }

    /// The path of its output within the output folder.
    pub fn output(self) -> &'a str {
        &self.entry.output
    }

    /// Opens it.
    pub fn history(self) -> Result<History<'a>> {
        let base = skip(self.snapshot.bytes, self.entry.start.into())?;
        let index: &ArchivedIndex = access(self.entry.index.checked(base)?)?;
        // Columns do not overlap, so checking them all costs no more than the file is long.
        let lengths = index.columns.iter().map(|column| column.section.length.to_native());
        if index.steps.len() > MAX_STEPS || lengths.fold(0, u64::saturating_add) > self.entry.index.offset.into() {
            return Err(MALFORMED);
        }
        let state = |number: u32| {
            let entry = index.states.get(number as usize).ok_or(MALFORMED)?;
            Ok(State { number, instructions: entry.instructions.into() })
        };
        let mut steps = Vec::with_capacity(index.steps.len());
        for step in index.steps.iter() {
            let state = step.state.as_ref().map(|&number| state(number.into())).transpose()?;
            steps.push(Step { pass: &step.pass, state });
        }
        Ok(History { base, index, steps, meanings: &self.snapshot.meanings })
    }
}

/// A run of a pass.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// The name of the pass.
    pub pass: &'a str,
    /// The state after it, if that is recorded.
    pub state: Option<State>,
}

/// A recorded state of a module. The steps that changed nothing share the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    number: u32,
    /// How many instructions its functions have.
    pub instructions: u64,
}

/// What happened to a module.
pub struct History<'a> {
    base: &'a [u8],
    index: &'a ArchivedIndex,
    steps: Vec<Step<'a>>,
    meanings: &'a Meanings,
}

impl<'a> History<'a> {
    /// Every pass of its pipeline, whether or not it got that far.
    pub fn steps(&self) -> &[Step<'a>] {
        &self.steps
    }

    /// The index of the step that failed, if one did.
    pub fn failed_step(&self) -> Option<usize> {
        let completed = self.index.completed.to_native() as usize;
        (completed < self.steps.len() && self.index.early_output.is_none()).then_some(completed)
    }

    /// The output of a module that was copied and not compiled.
    pub fn early_output(&self) -> Result<Option<&'a [u8]>> {
        self.index.early_output.as_ref().map(|section| section.checked(self.base)).transpose()
    }

    /// Checks every section, where [`Self::restore`] checks only those that it reads.
    pub fn check(&self) -> Result<()> {
        self.index.columns.iter().try_for_each(|column| column.section.checked(self.base).map(drop))?;
        self.early_output().map(drop)
    }

    /// The analyses whose results come with a state, for [`Pipeline::resuming`].
    pub fn analyses(&self, state: State) -> Result<Vec<Pass>> {
        let names = self.columns(state).map(|column| Ok(column?.0)).collect::<Result<Vec<_>>>()?;
        Ok(state::analyses_among(&names))
    }

    /// Starts a pipeline on one of this module's states, which is then fit to print. Before any pass comes
    /// [`crate::CHECK_STATE`].
    pub fn restore(&self, state: State, pipeline: &mut Pipeline) -> Result<()> {
        let columns = self.columns(state).map(|column| {
            let (name, section) = column?;
            Ok((name, section.checked(self.base)?))
        });
        pipeline.start(Source::default());
        state::restore(columns.collect::<Result<_>>()?, self.meanings, pipeline)
    }

    fn columns(&self, state: State) -> impl Iterator<Item = Result<(&'a str, &'a ArchivedSection)>> {
        let index = self.index;
        index.states[state.number as usize].columns.iter().map(|number| {
            let column = index.columns.get(number.to_native() as usize).ok_or(MALFORMED)?;
            let name = index.components.get(column.component.to_native() as usize).ok_or(MALFORMED)?;
            Ok((name.as_str(), &column.section))
        })
    }
}
