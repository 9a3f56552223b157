//! Libraries that a manifest describes.

use crate::project::{KERNEL, Project};
use crate::shaders::{OP_SPEC_CONSTANT, OP_SPEC_CONSTANT_OP, count, counting};

#[test]
fn constants_are_frozen_at_each_value_and_the_others_stay_open() {
    let project = Project::new();
    project.write("in/a.spv", counting());
    project.write("wavekiln.toml", "[[shaders]]\nfiles = 'in/*'\nconstants = { COUNT = [2, 0xe] }").run("build", 0);
    assert_eq!(project.names("out"), ["a.COUNT-14.spv", "a.COUNT-2.spv"]);
    project.expect_words("out/a.COUNT-2.spv", 2, &[0], &[6]);
    project.expect_words("out/a.COUNT-14.spv", 2, &[0], &[42]);
    let module = project.read("out/a.COUNT-14.spv");
    assert_eq!([count(&module, OP_SPEC_CONSTANT), count(&module, OP_SPEC_CONSTANT_OP)], [1, 0]);

    project.write("wavekiln.toml", "[[shaders]]\nfiles = 'in/*'\nconstants = { 0 = -1 }");
    project.run("build", 1).says("`-1` is not an unsigned integer of 32 bits").says("a.spv");
    project.write("wavekiln.toml", "[[shaders]]\nfiles = 'in/*'\nconstants = { CUONT = [1, 2] }");
    project.run("build", 0).says("no file has a specialization constant `CUONT`").says("toml:3").says("1 duplicate");
}

#[test]
fn a_flag_goes_before_a_constant_unless_that_has_permutations() {
    let project = Project::new();
    project.write("a.spv", counting());
    let with = |constant| project.write("wavekiln.toml", format!("[[shaders]]\nfiles = 'a.spv'\nconstants.{constant}"));
    for constant in ["COUNT = 1", "0 = 1"] {
        with(constant).run("build --spec 0=7", 0);
        project.expect_words("out/a.spv", 2, &[0], &[21]);
    }
    with("COUNT = [1, 2]").run("build --spec 1=7", 0);
    project.run("build --spec 0=7", 1).says("`--spec` cannot set it").says("wavekiln.toml:3:11");
}

#[test]
fn an_error_in_a_frozen_module_names_the_values() {
    let project = Project::new();
    project.write("a.spv", counting()).write("wavekiln.toml", "[[shaders]]\nfiles = 'a.spv'\nconstants.COUNT = 0");
    assert!(!project.run("build", 1).says("with COUNT = 0").stderr.contains(", word"));
}

#[test]
fn a_bare_name_is_ignored_at_any_depth() {
    let project = Project::new();
    ["a.ll", "post/b.ll", "x/post/c.ll"].iter().for_each(|name| _ = project.write(&format!("k/{name}"), KERNEL));
    for (pattern, left) in [("post", 1), ("post/", 1), ("b.*", 2), ("k/post", 2), ("./post", 3), ("./k/post/", 2)] {
        project.write("wavekiln.toml", format!("emit = 'llvm'\n[[shaders]]\nfiles = 'k'\nignore = '{pattern}'"));
        project.run("build", 0).says(&format!("built {left} module"));
    }
}

#[cfg(unix)]
#[test]
fn the_front_end_runs_once_for_each_set_of_defines() {
    let project = Project::with_front_end();
    let group = "include = ['inc']
        defines = { ALL = 'yes' }
        [[shaders]]
        files = ['a.comp']
        defines = { FOG = [false, true], MODE = ['a b', 2] }
        constants = { COUNT = [1, 2] }
        exclude = [{ FOG = true, MODE = 2 }, { MODE = ['a b'], COUNT = 2 }]";
    project.write("a.comp", "").write("wavekiln.toml", [crate::shaders::USE_FRONT_END, group].concat());
    project.run("build --no-cache -DMORE --report r.json", 0).says("built 4 modules").says("2 duplicates");
    let names = ["false.MODE-2.COUNT-1", "false.MODE-2.COUNT-2", "false.MODE-a_b.COUNT-1", "true.MODE-a_b.COUNT-1"];
    assert_eq!(project.names("out"), names.map(|name| format!("a.comp.FOG-{name}.spv")));
    let calls = ["-DFOG=1 -DMODE=a b", "-DMODE=2", "-DMODE=a b"];
    assert_eq!(project.calls(), calls.map(|defines| format!("a.comp -Iinc -DMORE=1 -DALL=yes {defines}")));

    let report = project.json("r.json");
    let reads = report["passes"].as_array().unwrap().iter().find(|pass| pass["name"] == "read-spirv").unwrap();
    assert_eq!(reads["runs"], 2, "identical modules are compiled once");
    assert_eq!(report["modules"][1]["duplicate_of"], report["modules"][0]["name"]);
}

#[test]
fn patterns_choose_files_and_each_target_gets_a_folder() {
    let project = Project::new();
    for name in ["a.ll", "B.LL", "deep/c.ll", "old/d.ll", ".hidden.ll"] {
        project.write(&format!("my lib/k/{name}"), KERNEL);
    }
    let manifest = "output = 'built'\nemit = 'llvm'\ntargets = ['gfx900', 'gfx1100']
        [[shaders]]\nfiles = 'k/*.ll'
        [[shaders]]\nfiles = './k/*/**/*.ll'\nignore = 'k/old'\nfolder = 'more'\ntargets = 'gfx1100'";
    project.write("my lib/wavekiln.toml", format!("\u{feff}{}", manifest.replace('\n', "\r\n")));
    project.run_words(&["build", "--manifest", "my lib/wavekiln.toml"], 0);
    let names = ["gfx1100/B.ll", "gfx1100/a.ll", "gfx1100/more/deep/c.ll", "gfx900/B.ll", "gfx900/a.ll"];
    assert_eq!(project.names("my lib/built"), names);
    assert!(project.text("my lib/built/gfx900/a.ll").contains("gfx900"));

    project.run_words(&["build", "--manifest", "my lib/wavekiln.toml", "--target", "gfx900", "-o", "one"], 0);
    assert_eq!(project.names("one"), names[3..]);
}

#[test]
fn a_mistake_is_shown_at_its_line() {
    let project = Project::new();
    project.write("a.ll", KERNEL).run("build", 2).says("no wavekiln.toml");
    let many: String = (0..70).map(|axis| format!("defines.D{axis} = [0, 1]\n")).collect();
    project.run("build wavekiln.toml", 2).says("`--manifest wavekiln.toml`");
    project.run("build a.ll", 2).says("-o out");
    for (lines, place, words) in [
        ("inclde = ['x']", "3:1", "the nearest is `include`"),
        ("targets = ['spirv', 'gfx110']", "3:21", "the nearest is `gfx110"),
        ("output = 'x'", "3:1", "belongs at the top"),
        ("debug = 'yes'", "3:9", "`true` or `false`"),
        ("defines = { A = [] }", "3:17", "empty"),
        ("defines = { A = ['x', 'X'] }", "3:23", "same names"),
        ("defines.FOG = [1]\nexclude = [{ FOGG = 1 }]", "4:14", "the nearest is `FOG`"),
        ("defines.FOG = [1]\nexclude = [{ FOG = 2 }]", "4:20", "`2` is no value of `FOG`"),
        ("defines.FOG = [1]\nexclude = [{ FOG = 1 }]", "4:1", "every permutation"),
        ("folder = '../up'", "3:10", "within the output folder"),
        ("front-end = ['dxc']", "3:13", "{input}"),
        ("targets = 'spirv'\nemit = 'ptx'", "4:8", "no `ptx` form"),
        ("[[shaders]]\nfiles = ['*.farg']", "4:10", "matches no module"),
        ("[[shaders]]\nfiles = ['*.{ll,spv}']", "4:10", "give a list of patterns"),
        ("[[shaders]]", "3:1", "no `files`"),
        ("debug = ", "3:9", "error"),
        (&many, "1:1", "more than 131072 permutations"),
    ] {
        project.write("wavekiln.toml", format!("[[shaders]]\nfiles = ['a.ll']\n{lines}\n"));
        project.run("build", 1).says(&format!("wavekiln.toml:{place}")).says(words);
    }
}

#[test]
fn robustness_is_for_the_chips_of_a_group() {
    let project = Project::new();
    project.write("a.spv", include_bytes!("../../examples/shaders/prefix_sum.comp.spv"));
    project.write("wavekiln.toml", "robust = true\n[[shaders]]\nfiles = 'a.spv'\ntargets = ['spirv', 'sm_90']");
    project.run("build", 0);
    project.run("build a.spv -o robust --target sm_90 --robust", 0);
    project.run("build a.spv -o plain --target sm_90", 0);
    assert!(project.contents("out/sm_90") == project.contents("robust"));
    assert!(project.contents("out/sm_90") != project.contents("plain"));
}

#[test]
fn a_constant_may_not_push_an_array_over_what_follows_it() {
    let project = Project::new();
    // `Inner` ends in an array of 2 * N words, with room for 8.
    for (holder, layout) in [
        ("%Outer = OpTypeStruct %words %uint", "OpMemberDecorate %Outer 1 Offset 32"),
        ("%Outer = OpTypeStruct %Inner %uint", "OpMemberDecorate %Outer 1 Offset 32"),
        ("%rows = OpTypeRuntimeArray %Inner\n%Outer = OpTypeStruct %rows", "OpDecorate %rows ArrayStride 32"),
    ] {
        let text = format!(
            "OpCapability Shader
             OpMemoryModel Logical GLSL450
             OpEntryPoint GLCompute %main \"main\"
             OpExecutionMode %main LocalSize 1 1 1
             OpDecorate %n SpecId 0
             OpDecorate %words ArrayStride 4
             OpMemberDecorate %Inner 0 Offset 0
             OpMemberDecorate %Outer 0 Offset 0
             {layout}
             %void = OpTypeVoid
             %fn = OpTypeFunction %void
             %uint = OpTypeInt 32 0
             %n = OpSpecConstant %uint 2
             %length = OpSpecConstantOp %uint IAdd %n %n
             %words = OpTypeArray %uint %length
             %Inner = OpTypeStruct %words
             {holder}
             %main = OpFunction %void None %fn
             %entry = OpLabel
             OpReturn
             OpFunctionEnd"
        );
        project.write("a.spv", wavekiln_spirv::assemble(&text).unwrap());
        project.write("wavekiln.toml", "[[shaders]]\nfiles = 'a.spv'\nconstants.0 = [1, 4, 5]");
        project.run("build", 1).says("makes an array overlap").says("a.0-5.spv").says("built 2 modules");
        project.run("build a.spv -o out --spec 0=4", 0);
        project.run("build a.spv -o out --spec 0=5", 1).says("makes an array overlap");
    }
}

#[test]
fn two_groups_that_give_a_file_one_name_are_told_how_to_part() {
    let group = "[[shaders]]\nfiles = 'a.ll'\n";
    Project::new().write("a.ll", KERNEL).write("wavekiln.toml", group.repeat(2)).run("build", 1).says("a `folder`");
}
