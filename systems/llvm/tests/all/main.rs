//! Tests of the reader and the writer that text alone cannot show. The others are in `tests/files/llvm`.

mod expansion;
mod facts;
mod refusals;
mod samples;
mod shapes;

use wavekiln_engine::verify::{CHECK_INPUT, PRUNE, VERIFY};
use wavekiln_engine::{Diagnostic, Ir, Pipeline, Source};
use wavekiln_llvm::{READ_LLVM, WRITE_LLVM};

fn source(text: impl AsRef<[u8]>) -> Source {
    Source { bytes: text.as_ref().into(), ..Source::default() }
}

fn round_trip() -> Pipeline {
    Pipeline::new(&[READ_LLVM, CHECK_INPUT, PRUNE, VERIFY, WRITE_LLVM], false)
}

fn run(pipeline: &mut Pipeline, text: impl AsRef<[u8]>) -> Result<String, Diagnostic> {
    let mut outcome = pipeline.run(source(text));
    outcome.output.map(|bytes| String::from_utf8(bytes).unwrap()).ok_or_else(|| outcome.diagnostics.remove(0))
}

/// Looks at a module as it stands once it is read.
fn inspect<R>(text: &str, look: impl FnOnce(&Ir) -> R) -> R {
    let mut pipeline = Pipeline::new(&[READ_LLVM, CHECK_INPUT], false);
    assert_eq!(pipeline.run(source(text)).diagnostics, [], "{text}");
    pipeline.with::<Ir, _>(|ir| look(&ir))
}
