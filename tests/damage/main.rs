//! Damages our own test files at random. Each must then be refused as the input's error, or compile to something
//! that we read back: never a panic or an internal error, with the optimiser or without.
//!
//! `DAMAGE_ROUNDS` sets how many damaged copies of each file are tried. A copy that fails is left in `target/tmp`.

mod llvm;
mod snapshot;
mod spirv;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use fastrand::Rng;
use wavekiln::{Compiler, Emit, Format, Input, OptLevel, Options, Severity};

const ROUNDS: u64 = 120;

/// The files with this suffix in a folder of the project, other than the tests of refusals.
fn samples(folder: &str, suffix: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some(suffix.as_ref()));
    let mut samples: Vec<_> = paths.map(|path| (path.file_name().unwrap().into(), fs::read(path).unwrap())).collect();
    samples.retain(|(_, bytes)| !String::from_utf8_lossy(bytes).contains("; EXPECT ERROR"));
    samples.sort();
    assert!(!samples.is_empty(), "no .{suffix} in {folder}");
    samples
}

struct Judge {
    format: Format,
    plain: Compiler,
    optimising: Compiler,
    /// Reads the outputs back.
    reading: Compiler,
}

impl Judge {
    fn new(format: Format, emit: Emit) -> Self {
        Self::with(format, Options::default().with_emit(emit))
    }

    fn with(format: Format, options: Options) -> Self {
        let options = options.with_verify_each(true);
        let [plain, optimising, reading] = [OptLevel::O0, OptLevel::O2, OptLevel::O0]
            .map(|level| Compiler::new(options.clone().with_opt_level(level)));
        Self { format, plain, optimising, reading }
    }

    /// Whether a module is taken, or else what went wrong with it.
    fn takes(&mut self, bytes: &[u8]) -> Result<bool, String> {
        for is_optimising in [false, true] {
            let compiler = if is_optimising { &mut self.optimising } else { &mut self.plain };
            match compiler.compile(Input::new(self.format, bytes)) {
                Ok(compiled) if compiled.emit == Emit::Ptx => {}
                Ok(compiled) => {
                    let format = if compiled.emit == Emit::Spirv { Format::Spirv } else { Format::Llvm };
                    let again = self.reading.compile(Input::new(format, compiled.bytes));
                    again.map_err(|error| format!("the output is refused: {}", error.diagnostics[0].message))?;
                }
                Err(error) => {
                    let fault = error.diagnostics.into_iter().find(|found| found.severity == Severity::Internal);
                    return fault.map_or(Ok(false), |fault| Err(fault.message));
                }
            }
        }
        Ok(true)
    }

    fn try_all(mut self, samples: Vec<(PathBuf, Vec<u8>)>, damaged: fn(&[u8], &mut Rng) -> Vec<u8>) {
        let rounds = env::var("DAMAGE_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
        let (mut faults, mut taken, mut refused) = (BTreeMap::new(), 0, 0);
        for (name, sample) in samples {
            assert_eq!(self.takes(&sample), Ok(true), "{}", name.display());
            for seed in 0..rounds {
                let bytes = damaged(&sample, &mut Rng::with_seed(seed));
                match self.takes(&bytes) {
                    Ok(true) => taken += 1,
                    Ok(false) => refused += 1,
                    Err(fault) => {
                        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{seed}-{}", name.display()));
                        faults.entry(fault).or_insert_with(|| fs::write(&kept, bytes).map(|()| kept).unwrap());
                    }
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
        // The damage must be mild enough to reach the passes, and bad enough to meet the checks.
        assert!(taken > refused / 20 && refused > taken / 20, "{taken} are taken, and {refused} refused");
    }
}

#[test]
fn damaged_spirv_is_refused_or_harmless() {
    let assembled = samples("tests/files/spirv", "spvasm").into_iter().map(|(name, text)| {
        (name.with_extension("spv"), wavekiln_spirv::assemble(str::from_utf8(&text).unwrap()).unwrap())
    });
    let all = assembled.chain(samples("examples/shaders", "spv")).collect();
    Judge::new(Format::Spirv, Emit::Spirv).try_all(all, spirv::damaged);
}

#[test]
fn damaged_compute_shaders_are_refused_or_lowered() {
    /// Longer ones are left to a longer search.
    const MAX_BYTES: usize = 3000;
    let mut all = samples("tests/compute", "spv");
    all.retain(|(_, bytes)| bytes.len() <= MAX_BYTES || env::var_os("DAMAGE_ROUNDS").is_some());
    for chip in ["gfx1100", "sm_90"] {
        let options = Options::default().with_emit(Emit::Llvm).with_target(chip.parse().unwrap()).with_robust(true);
        Judge::with(Format::Spirv, options).try_all(all.clone(), spirv::damaged);
    }
}

#[test]
fn damaged_llvm_ir_is_refused_or_harmless() {
    let all = [samples("tests/files/llvm", "ll"), samples("examples/shaders", "ll")].concat();
    Judge::new(Format::Llvm, Emit::Llvm).try_all(all, llvm::damaged);
}

#[test]
fn damaged_uses_of_lds_and_buffers_are_refused_or_lowered() {
    let all = [samples("tests/files/lds", "ll"), samples("tests/files/buffers", "ll")].concat();
    Judge::new(Format::Llvm, Emit::Llvm).try_all(all, llvm::damaged);
}

#[test]
fn damaged_kernels_are_refused_or_become_ptx() {
    let all = [samples("tests/files/ptx", "ll"), samples("tests/files/lowering", "ll")].concat();
    Judge::new(Format::Llvm, Emit::Ptx).try_all(all, llvm::damaged);
}
