//! What the readers take and the writers give, where a file test cannot show it.

use crate::project::{KERNEL, Project, SHADER};

const OP_DECORATE: u32 = 71;
const INVARIANT: u32 = 18;

/// A compute shader with these declarations and this body.
fn shader(preamble: &str, declarations: &str, body: &str) -> Vec<u8> {
    let text = format!(
        "; Version: 1.4
         OpCapability Shader
         {preamble}
         OpMemoryModel Logical GLSL450
         OpEntryPoint GLCompute %main \"main\"
         OpExecutionMode %main LocalSize 1 1 1
         %void = OpTypeVoid
         %t0 = OpTypeInt 32 0
         %fn = OpTypeFunction %void
         {declarations}
         %main = OpFunction %void None %fn
         %entry = OpLabel
         {body}
         OpReturn
         OpFunctionEnd"
    );
    wavekiln_spirv::assemble(&text).unwrap()
}

/// The decorations in a binary, without their targets and operands.
fn decorations(module: &[u8]) -> Vec<u32> {
    let words: Vec<_> = module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let starts = std::iter::successors(Some(5), |&at| Some(at + (words.get(at)? >> 16) as usize));
    starts
        .filter(|&at| words.get(at).is_some_and(|first| first & 0xFFFF == OP_DECORATE))
        .map(|at| words[at + 2])
        .collect()
}

#[test]
fn files_as_people_save_them_give_the_same_output() {
    let project = Project::new();
    let big_endian: Vec<_> = SHADER.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    project.write("clean/a.ll", KERNEL).write("clean/b.spv", SHADER);
    project.write("saved/a.LL", format!("\u{FEFF}{}", KERNEL.replace('\n', "\r\n"))).write("saved/b.SPV", big_endian);
    project.write("clean/c.ll", KERNEL).write("saved/c.ll", KERNEL.replace('\n', "\r"));
    project.run("build clean -o one", 0);
    project.run("build saved -o two", 0);
    assert!(project.contents("one") == project.contents("two"));
}

#[test]
fn other_forms_get_the_way_to_convert_them() {
    let project = Project::new();
    let utf16: Vec<_> = format!("\u{FEFF}{KERNEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes, advice) in [
        ("a.bc", &b"BC\xC0\xDE"[..], "llvm-dis"),
        ("a.ll", b"BC\xC0\xDE", "llvm-dis"),
        ("a.ll", b"declare void @f(i8*)", "opt -S"),
        ("a.ll", &utf16, "save the file as UTF-8"),
        ("a.spv", b"; SPIR-V\nOpCapability Shader\n", "spirv-as"),
        ("a.spv", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.spv", &SHADER[..400], "cut short"),
        ("a.ll", SHADER, "the suffix `.spv`"),
    ] {
        project.write(name, bytes).run(&format!("build {name} -o out"), 1).says(name).says(advice);
    }
}

#[test]
fn an_empty_file_does_not_pass_in_silence() {
    let project = Project::new();
    project.write("a.ll", "").run("build a.ll -o out", 0).says("warning: the file is empty");
    project.write("a.spv", "").run("build a.spv -o out", 1).says("the file is empty");
}

/// The IR's word for memory that does not change is the name of a decoration that means something else.
#[test]
fn a_private_variable_that_is_never_written_is_not_decorated_invariant() {
    let declarations = "%private = OpTypePointer Private %t0
                        %shared = OpTypePointer Workgroup %t0
                        %read = OpVariable %private Private
                        %written = OpVariable %shared Workgroup";
    let project = Project::new();
    project.write("a.spv", shader("", declarations, "%value = OpLoad %t0 %read\nOpStore %written %value"));
    assert!(project.run("opt a.spv --passes localize --print-ir", 0).text().contains("invariant"));
    assert!(!decorations(&project.run("opt a.spv --passes localize", 0).stdout).contains(&INVARIANT));
}

#[test]
fn only_an_unknown_extension_excuses_an_unknown_opcode() {
    let (project, extension, opcode) = (Project::new(), "OpExtension \"SPV_EXT_time_travel\"", "!0x00017000");
    project.write("both.spv", shader(extension, "", opcode)).write("extension.spv", shader(extension, "", "OpNop"));
    project.run("build . -o out", 0).says("both.spv").says("copied unchanged").says("SPV_EXT_time_travel");
    assert!(project.read("out/both.spv") == project.read("both.spv"));
    assert!(project.read("out/extension.spv").len() < project.read("extension.spv").len());
}

#[test]
fn spirv_types_nest_up_to_their_limit_and_are_refused_beyond() {
    let nested = |depth: usize, members: usize| {
        let level = |n| {
            let [t, u] = ['t', 'u'].map(|name| format!(" %{name}{}", n - 1).repeat(members));
            format!("%t{n} = OpTypeStruct{t}\n%u{n} = OpTypeStruct{u}\nOpName %u{n} \"u\"\n")
        };
        let variables = format!(
            "%from = OpTypePointer Workgroup %t{depth}
             %local = OpTypePointer Function %t{depth}
             %to = OpTypePointer Workgroup %u{depth}
             %source = OpVariable %from Workgroup
             %target = OpVariable %to Workgroup"
        );
        let body = format!(
            "%copy = OpVariable %local Function
             OpCopyMemory %copy %source
             %old = OpLoad %t{depth} %copy
             %new = OpCopyLogical %u{depth} %old
             OpStore %target %new"
        );
        shader("", &((1..=depth).map(level).collect::<String>() + &variables).replace("%u0", "%t0"), &body)
    };
    let project = Project::new();
    project.write("a.spv", nested(253, 1)).run("build a.spv -o out", 0);
    project.write("a.spv", nested(254, 1)).run("build a.spv -o out", 1).says("nest more than 255 deep");
    project.write("a.spv", nested(16, 2)).run("build a.spv -o out", 0);
    project.write("a.spv", nested(253, 2)).run("build a.spv -o out", 1).says("more than 262144 nested members");
}

#[test]
fn the_other_limits_of_spirv_are_named() {
    let mut unbounded = SHADER.to_vec();
    unbounded[12..16].fill(0xFF);
    let project = Project::new();
    for (bytes, words) in [
        (unbounded, "limit of 4194303"),
        (shader("", "%wide = OpTypeInt 128 0", ""), "128 bits"),
        (shader("", "%long = OpTypeVector %t0 1025", ""), "2 to 1024"),
        (shader("OpCapability Kernel", "", ""), "OpenCL"),
    ] {
        project.write("a.spv", bytes).run("build a.spv -o out", 1).says(words);
    }
}

#[test]
#[cfg(unix)] // Elsewhere the file would fill the disk.
fn a_file_of_4_gib_is_refused_unread() {
    for name in ["a.spv", "a.ll", "a.comp", "a.wgsl"] {
        let project = Project::new();
        std::fs::File::create(project.path(name)).unwrap().set_len(1 << 32).unwrap();
        project.run(&format!("build {name} -o out"), 1).says("smaller than 4 GiB");
    }
}
