//! The world as named columns of numbers, and back.
//!
//! Every entity and every interned thing keeps its number, removed ones too, since passes may go by those numbers.
//! That is what makes a replay exact.

mod analyses;
mod codec;
mod entities;
mod handles;
mod schema;
mod tables;
mod vocabulary;

use wavekiln_engine::{Editor, Ir, LdsStrategy, Pipeline, ShaderOptions};

use crate::check;
use crate::error::{Error, Result};
pub(crate) use analyses::{analyses_among, is_shown};
use codec::{Code, Decoder, Encoder};
use entities::Entities;
use handles::Counts;
pub(crate) use vocabulary::{Meanings, Vocabulary};

/// Starts the name of a column that can be computed from the others, so that a reader may pass it over.
const ANALYSIS: &str = "analysis.";

/// Columns that are being written, end to end in one buffer.
#[derive(Default)]
pub(crate) struct Saved {
    out: Encoder,
    ends: Vec<(&'static str, usize)>,
}

impl Saved {
    fn column(&mut self, name: &'static str, fill: impl FnOnce(&mut Encoder)) {
        fill(&mut self.out);
        self.ends.push((name, self.out.bytes.len()));
    }

    /// Takes back the last column if each of its items is `blank`.
    fn drop_last_if_all(&mut self, blank: &impl Code) {
        let (start, end) = (self.ends.iter().nth_back(1).map_or(0, |before| before.1), self.out.bytes.len());
        blank.put(&mut self.out);
        let (items, blank) = self.out.bytes[start..].split_at(end - start);
        let is_blank = items.chunks(blank.len()).all(|item| item == blank);
        self.out.bytes.truncate(if is_blank { start } else { end });
        self.ends.pop_if(|_| is_blank);
    }

    fn clear(&mut self) {
        self.out.bytes.clear();
        self.ends.clear();
    }

    pub fn columns(&self) -> impl Iterator<Item = (&'static str, &[u8])> {
        let mut start = 0;
        self.ends.iter().map(move |&(name, end)| (name, &self.out.bytes[std::mem::replace(&mut start, end)..end]))
    }

    /// Starts anew with the module that a pipeline holds, and gives the number of its instructions.
    pub fn module(&mut self, pipeline: &mut Pipeline) -> usize {
        self.clear();
        let (rows, instructions) = pipeline.with::<Ir, _>(|ir| {
            self.out.mentioned.clear();
            self.out.mentioned.resize(ir.all_values().len() + 1, false);
            self.column("counts", |out| tables::counts(&ir).put(out));
            tables::save(&ir, self);
            (ir.module().rows(), ir.functions().iter().map(|&func| ir.size(func)).sum())
        });
        pipeline.with::<Entities, _>(|entities| entities.save(rows, self));
        self.column("lds-strategy", |out| pipeline.resource::<LdsStrategy>().put(out));
        self.column("shader-options", |out| pipeline.resource::<ShaderOptions>().put(out));
        self.drop_last_if_all(&ShaderOptions::default());
        instructions
    }

    /// Starts anew with the analyses that hold.
    pub fn analyses(&mut self, pipeline: &mut Pipeline) {
        self.clear();
        analyses::save(pipeline, self);
    }
}

/// The columns of a state that are still to be read.
struct Unread<'a> {
    columns: Vec<(&'a str, &'a [u8])>,
    counts: Counts,
    meanings: &'a Meanings,
}

impl<'a> Unread<'a> {
    fn length(&self, name: &str) -> usize {
        self.columns.iter().find(|column| column.0 == name).map_or(0, |column| column.1.len())
    }

    fn optional<T>(&mut self, name: &str, read: impl FnOnce(&mut Decoder<'a>) -> Result<T>) -> Result<Option<T>> {
        let Some(index) = self.columns.iter().position(|column| column.0 == name) else { return Ok(None) };
        let mut from = Decoder { bytes: self.columns.remove(index).1, counts: self.counts, meanings: self.meanings };
        let result = read(&mut from)?;
        if from.bytes.is_empty() { Ok(Some(result)) } else { Err(Error::Damaged("a column is too long")) }
    }

    fn column<T>(&mut self, name: &str, read: impl FnOnce(&mut Decoder<'a>) -> Result<T>) -> Result<T> {
        self.optional(name, read)?.ok_or(Error::Damaged("a column is missing"))
    }
}

/// Puts a state into a pipeline that has just started.
pub(crate) fn restore(columns: Vec<(&str, &[u8])>, meanings: &Meanings, pipeline: &mut Pipeline) -> Result<()> {
    let mut unread = Unread { columns, counts: Counts::default(), meanings };
    unread.counts = unread.column("counts", Decoder::get)?;
    Entities::restore(pipeline, &mut unread)?;
    pipeline.with::<Editor, _>(|mut editor| tables::restore(&mut editor, &mut unread))?;
    pipeline.insert_resource(unread.column("lds-strategy", Decoder::get::<LdsStrategy>)?);
    pipeline.insert_resource(unread.optional("shader-options", Decoder::get::<ShaderOptions>)?.unwrap_or_default());
    if let Some((name, _)) = unread.columns.iter().find(|(name, _)| !name.starts_with(ANALYSIS)) {
        return Err(Error::Unknown(format!("the component `{name}`").into()));
    }
    pipeline.with::<Ir, _>(|ir| check::integrity(&ir))?;
    analyses::restore(pipeline, &mut unread)
}
