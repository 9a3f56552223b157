//! `wavekiln spirv-opt`.

use std::fs::File;

use crate::project::{Project, SHADER};
use crate::shaders::{OP_SPEC_CONSTANT, OP_SPEC_CONSTANT_OP, OP_VARIABLE, count, counting};

fn optimised(project: &Project, flags: &str) -> Vec<u8> {
    project.write("a.spv", counting()).run(&format!("spirv-opt {flags} a.spv -o b.spv"), 0);
    project.read("b.spv")
}

#[test]
fn what_is_unused_goes_unless_it_is_preserved() {
    let project = Project::new();
    for (flags, variables, constants) in [
        ("", 4, 2),
        ("--ssa-rewrite --merge-blocks", 4, 2),
        ("-O", 2, 1),
        ("--eliminate-dead-code-aggressive", 2, 1),
        ("-Os --preserve-bindings --scalar-block-layout --target-env=vulkan1.2", 3, 1),
        ("--preserve-interface -O", 4, 1),
        ("-O --preserve-spec-constants", 2, 2),
    ] {
        let module = optimised(&project, flags);
        assert_eq!([count(&module, OP_VARIABLE), count(&module, OP_SPEC_CONSTANT)], [variables, constants], "{flags}");
    }
}

#[test]
fn each_strip_removes_its_own() {
    let project = Project::new();
    for (flags, kept) in [
        ("-O", [true, true, true]),
        ("--strip-debug", [false, false, true]),
        ("--strip-nonsemantic", [true, true, false]),
    ] {
        let text = String::from_utf8_lossy(&optimised(&project, flags)).into_owned();
        assert_eq!(["COUNT", "secret.comp", "DebugPrintf"].map(|word| text.contains(word)), kept, "{flags}");
        project.run("build b.spv -o out", 0);
    }
}

#[test]
fn frozen_constants_fold_and_flags_may_come_from_a_file() {
    let project = Project::new();
    let flags =
        "\u{feff}# Don't mind this.\r\n--set-spec-const-default-value \"1:0.5 0:14\"\r\n--freeze-spec-const -O\r\n";
    let module = optimised(project.write("flags", flags), "-Oconfig=flags");
    assert_eq!(count(&module, OP_SPEC_CONSTANT) + count(&module, OP_SPEC_CONSTANT_OP), 0);
    project.expect_words("b.spv", 1, &[0], &[42]);

    let module = optimised(&project, "--set-spec-const-default-value=0:5 -O");
    assert_eq!(count(&module, OP_SPEC_CONSTANT), 1);
    project.expect_words("b.spv", 1, &[0], &[15]);
}

#[test]
fn an_entry_point_is_left_with_one_return() {
    let text = r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %buffer
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %Block Block
        OpMemberDecorate %Block 0 Offset 0
        OpDecorate %buffer DescriptorSet 0
        OpDecorate %buffer Binding 0
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %seven = OpConstant %uint 7
        %Block = OpTypeStruct %uint
        %pBlock = OpTypePointer StorageBuffer %Block
        %pWord = OpTypePointer StorageBuffer %uint
        %buffer = OpVariable %pBlock StorageBuffer
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %word = OpAccessChain %pWord %buffer %zero
        %old = OpLoad %uint %word
        %is_zero = OpIEqual %bool %old %zero
        OpSelectionMerge %rest None
        OpBranchConditional %is_zero %early %rest
        %early = OpLabel
        OpReturn
        %rest = OpLabel
        OpStore %word %seven
        OpReturn
        OpFunctionEnd"#;
    const OP_RETURN: u32 = 253;
    let project = Project::new();
    project.write("a.spv", wavekiln_spirv::assemble(&format!("; Version: 1.4\n{text}")).unwrap());
    project.run("spirv-opt --merge-return a.spv -o b.spv", 0);
    assert_eq!(count(&project.read("b.spv"), OP_RETURN), 1);
    project.expect_words("b.spv", 1, &[0], &[0]);
    project.expect_words("b.spv", 1, &[1], &[7]);
}

#[test]
fn every_listed_flag_runs_and_is_in_the_manual() {
    let (project, manual) = (Project::new(), include_str!("../../docs/spirv-opt.md"));
    let help = project.write("a.spv", SHADER).run("spirv-opt --help", 0);
    let flags: Vec<_> =
        help.text().lines().map(str::trim).filter(|it| it.starts_with("--") && !it.contains(' ')).collect();
    assert!(flags.len() > 30);
    project.run("spirv-opt --scalar-replacement=100 --max-id-bound=16777215 a.spv -o b.spv", 0);
    for flag in flags {
        assert!(manual.contains(&format!("`{flag}`")), "{flag}");
        project.run(&format!("spirv-opt {flag} --validate-after-all a.spv -o b.spv"), 0);
    }
}

#[test]
fn what_cannot_be_honoured_is_an_error() {
    let project = Project::new();
    project.write("a.spv", counting()).write("loop", "-Oconfig=loop").write("cut.spv", &SHADER[..400]);
    for flags in ["--loop-fusion=4", "--legalize-hlsl", "--max-id-bound=9", "--target-env=opencl2.0", "-Oconfig=loop"] {
        project.run(&format!("spirv-opt -O {flags} a.spv -o b.spv"), 2);
    }
    project.run("spirv-opt -O a.spv", 2).says("-o FILE");
    project.run("spirv-opt --target-env=vulkan1.1 a.spv -o b.spv", 1).says("SPIR-V 1.4 is too new");
    project.run("spirv-opt --set-spec-const-default-value 0:1.5 a.spv -o b.spv", 1).says("`1.5` is not an unsigned");
    project.run("spirv-opt --strip-debug cut.spv -o b.spv", 1).says("cut.spv, word");
    assert!(!project.path("b.spv").exists());
}

#[cfg(unix)]
#[test]
fn a_link_of_that_name_works_in_a_pipe() {
    let project = Project::new();
    let expected = optimised(&project, "-O");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_wavekiln"), project.path("spirv-opt")).unwrap();
    let link = || std::process::Command::new(project.path("spirv-opt"));
    let input = File::open(project.path("a.spv")).unwrap();
    assert!(Project::finish(link().args(["-O", "-", "-o", "-"]).stdin(input), 0).stdout == expected);
    assert!(Project::finish(link().arg("--version"), 0).text().starts_with("wavekiln "));
}
