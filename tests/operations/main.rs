//! Every operation on every type, on the numbers at the edges. What the interpreter gives for the input, it must give
//! after the lowering for a chip, and so must the emulators for native code.

mod forms;
mod module;
mod strain;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::{Value as Json, json};

use module::Number;

const WAVEKILN: &str = env!("CARGO_BIN_EXE_wavekiln");
const PTX_EMULATOR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/emulators/ptx-run");
const AMD_EMULATOR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/emulators/amdgpu-run");
const LOWERING: &str = "expand-accesses,scalarize,split-offsets,simplify,merge-accesses";

fn main() -> ExitCode {
    let integers = [1, 5, 8, 16, 24, 32, 48, 64, 128, 200].map(Number::Int);
    let trials = integers.into_iter().chain([16, 32, 64].map(Number::Float)).flat_map(|number| {
        let on_emulator =
            Trial::test(format!("peers/ptx/{number}"), move || check(module::generate(number, None), emulate));
        let on_amd = Trial::test(format!("peers/gfx1100/{number}"), move || {
            check(for_amd(module::generate(number, None)), emulate_amd)
        });
        [
            Trial::test(format!("lowered/{number}"), move || check(module::generate(number, None), interpret)),
            on_emulator.with_ignored_flag(true),
            on_amd.with_ignored_flag(true),
        ]
    });
    // AMD's code differs with the operands that are scalars or constants.
    let mixed = [Number::Int(32), Number::Int(64), Number::Float(32)].into_iter().flat_map(|number| {
        [('a', 1), ('b', 3)].map(|fixed @ (name, _)| {
            let test = move || check(for_amd(module::generate(number, Some(fixed))), emulate_amd);
            Trial::test(format!("peers/gfx1100/{number}/fixed-{name}"), test).with_ignored_flag(true)
        })
    });
    let strain =
        Trial::test("peers/gfx1100/strain", || check(strain::generate(), emulate_strain)).with_ignored_flag(true);
    libtest_mimic::run(&Arguments::from_args(), trials.chain(mixed).chain([strain]).collect()).exit_code()
}

/// Writes a module and a launch file that expects what it gives, and has `judge` look at them.
fn check((text, mut launches): (String, Vec<Json>), judge: fn(&Path) -> Result<(), Failed>) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let write =
        |launches: &[Json]| fs::write(folder.path().join("all.json"), json!({ "launches": launches }).to_string());
    fs::write(folder.path().join("all.ll"), text)?;
    write(&launches)?;
    let printed = run(folder.path(), WAVEKILN, &["run", "all.ll", "--launch", "all.json"])?;
    let buffers = launches.iter_mut().filter_map(|launch| launch["args"].as_array_mut()).flatten();
    for (buffer, (_, list)) in buffers.zip(printed.lines().filter_map(|line| line.split_once(": "))) {
        buffer["expect"] = list.parse()?;
    }
    let is_defined =
        |launch: &Json| launch["args"][0]["expect"].as_array().is_some_and(|list| !list.iter().all(Json::is_null));
    if let Some(launch) = launches.iter().find(|launch| !is_defined(launch)) {
        return Err(format!("no result of {} is defined", launch["name"]).into());
    }
    write(&launches)?;
    judge(folder.path())
        .map_err(|failure| format!("in {}: {}", folder.keep().display(), failure.message().unwrap_or_default()).into())
}

fn interpret(folder: &Path) -> Result<(), Failed> {
    run(folder, WAVEKILN, &["opt", "all.ll", "--verify-each", "--passes", LOWERING, "-o", "lowered.ll"])?;
    run(folder, WAVEKILN, &["run", "lowered.ll", "--launch", "all.json"]).map(drop)
}

fn emulate(folder: &Path) -> Result<(), Failed> {
    for flags in [["-O0", "--target=sm_70"], ["-O2", "--target=sm_90"]] {
        run(
            folder,
            WAVEKILN,
            &[&["build", "all.ll", "--verify-each", "--no-cache", "--emit", "ptx", "-o", "all.ptx"], &flags[..]]
                .concat(),
        )?;
        run(folder, PTX_EMULATOR, &[".", ".", "--verbose"])?;
    }
    Ok(())
}

fn for_amd((text, mut launches): (String, Vec<Json>)) -> (String, Vec<Json>) {
    // From the emulator's coarse reciprocal, the chip's sequence ends on a tie when the divisor's bits are all ones.
    let is_division = |launch: &&mut Json| launch["name"].as_str().is_some_and(|code| code.contains("fdiv double"));
    launches.iter_mut().filter(is_division).for_each(|launch| launch["args"][0]["ulp"] = 1.into());
    let text = text.replace("nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa").replace("ptx_kernel", "amdgpu_kernel");
    let cell = "%own = alloca [64 x i8], align 16, addrspace(5)\n%cell = addrspacecast ptr addrspace(5) %own to ptr";
    let text = text.replace("%cell = alloca [64 x i8], align 16", cell);
    (text.replace("nvvm.read.ptx.sreg.tid.x", "amdgcn.workitem.id.x"), launches)
}

fn emulate_amd(folder: &Path) -> Result<(), Failed> {
    for level in ["-O0", "-O2"] {
        run(folder, WAVEKILN, &["build", "all.ll", "--no-cache", "--verify-each", level, "-o", "all.hsaco"])?;
        run(folder, AMD_EMULATOR, &[".", ".", "--verbose"])?;
    }
    Ok(())
}

fn emulate_strain(folder: &Path) -> Result<(), Failed> {
    run(folder, WAVEKILN, &["build", "all.ll", "--no-cache", "-o", "all.s"])?;
    let assembly = fs::read_to_string(folder.join("all.s"))?;
    match strain::SIGNS.into_iter().find(|sign| !assembly.contains(sign)) {
        Some(sign) => Err(format!("the code has no `{sign}`").into()),
        None => emulate_amd(folder),
    }
}

fn run(folder: &Path, program: &str, arguments: &[&str]) -> Result<String, Failed> {
    let output = Command::new(program).args(arguments).current_dir(folder).env("NO_COLOR", "1").output()?;
    let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8_lossy(&output.stderr));
    if !output.status.success() {
        let faults: Vec<_> =
            stdout.lines().filter(|line| !line.starts_with("launch") && !line.starts_with(' ')).collect();
        return Err(format!("{program} {}\n{stderr}{}", arguments.join(" "), faults.join("\n")).into());
    }
    Ok(stdout)
}
