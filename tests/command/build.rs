//! `wavekiln build`: from inputs to outputs.

use wavekiln::{Format, Input, Options};

use crate::project::{KERNEL, Project, SHADER};

#[test]
fn a_folder_is_mirrored_and_other_files_are_ignored() {
    let project = Project::new();
    project.write("in/sky.frag.spv", SHADER).write("in/header.glsl", "").write("in/notes.txt", "");
    let printed = project.write("in/deep/er/COPY.LL", KERNEL).run("build in -o out", 0);
    assert_eq!(project.names("out"), ["deep/er/COPY.hsaco", "sky.frag.spv"]);
    assert!(printed.stderr.starts_with("built 2 modules in ") && printed.stderr.lines().count() == 1);
    assert!(printed.stdout.is_empty());
}

#[test]
fn the_output_depends_neither_on_threads_nor_on_the_modules_before() {
    let project = Project::with_examples();
    project.run("build in -o one -j 1", 0);
    project.run("build in -o three -j 3 --verify-each", 0);
    assert_eq!(
        project.names("one"),
        ["collatz.hsaco", "lit.frag.spv", "prefix_sum.comp.spv", "saxpy.ptx", "skin.vert.spv"]
    );
    assert!(project.contents("one") == project.contents("three"));
    for ((name, bytes), built) in project.contents("in").into_iter().zip(project.contents("one").into_values()) {
        let format = if name.ends_with(".ll") { Format::Llvm } else { Format::Spirv };
        let alone = wavekiln::compile(Input::new(format, bytes), &Options::default()).unwrap();
        assert!(alone.bytes == built, "{name}");
    }
}

#[test]
fn a_malformed_file_is_placed_leaves_no_output_and_stops_no_other() {
    let project = Project::new();
    project.write("in/a.ll", KERNEL).write("in/b.spv", SHADER).write("in/c.ll", KERNEL).run("build in -o out -j 1", 0);
    let good = project.read("out/c.hsaco");

    project.write("in/a.ll", KERNEL.replace("load", "lode")).write("in/b.spv", [&SHADER[..20], &[0; 4]].concat());
    let printed = project.run("build in -o out -j 1", 1);
    printed.says("a.ll:5:12").says("b.spv, word 5").says("built 1 module in").says("2 failed");
    assert_eq!(project.contents("out"), [("c.hsaco".to_owned(), good)].into());
}

#[test]
fn text_may_have_a_byte_order_mark_and_windows_line_ends() {
    let project = Project::new();
    project.write("unix/a.ll", KERNEL).write("windows/a.ll", format!("\u{feff}{}", KERNEL.replace('\n', "\r\n")));
    project.run("build unix/a.ll -o unix.ll", 0);
    project.run("build windows/a.ll -o windows.ll", 0);
    assert_eq!(project.text("unix.ll"), project.text("windows.ll"));
}

#[test]
fn a_single_input_may_name_its_output_file() {
    let project = Project::new();
    project.write("a.ll", KERNEL).run("build a.ll -o new/b.ll", 0);
    project.run("build a.ll -o new", 0);
    assert_eq!(project.names("new"), ["a.hsaco", "b.ll"]);
    project.run("build a.ll -o new/b.s", 0);
    assert!(project.text("new/b.ll").contains("define") && project.text("new/b.s").contains("s_endpgm"));
    project.run("build a.ll -o b.spv", 2).says("must end in .hsaco");
}

#[test]
fn two_inputs_with_one_output_are_both_refused() {
    let project = Project::new();
    project.write("x/a.ll", KERNEL).write("y/a.ll", KERNEL).write("y/b.ll", KERNEL);
    project.run("build x y -o out", 1).says("is also the output of").says("2 failed");
    assert_eq!(project.names("out"), ["b.hsaco"]);
    project.run("build x ./x/a.ll -o out", 0).says("built 1 module in");
}

#[test]
fn an_output_never_overwrites_another_input() {
    let project = Project::new();
    project.write("x/deep/a.ll", KERNEL).write("out/deep/a.ll", KERNEL);
    project.run("build x out/deep/a.ll -o out --emit llvm", 1).says("would overwrite the input");
    assert_eq!(project.text("out/deep/a.ll"), KERNEL);
}

#[test]
fn outputs_inside_the_input_folder_are_not_built_again() {
    let project = Project::new();
    project.write("a.ll", KERNEL).run("build . -o out --emit llvm", 0);
    project.run("build . -o out --emit llvm", 0);
    assert_eq!(project.names(""), ["a.ll", "out/a.ll"]);
}

#[test]
fn a_build_in_place_keeps_an_input_that_fails() {
    let project = Project::new();
    project.write("in/a.ll", KERNEL).write("in/b.ll", "nonsense").run("build in -o in --emit llvm", 1);
    assert_ne!(project.text("in/a.ll"), KERNEL);
    assert_eq!(project.text("in/b.ll"), "nonsense");
}

#[test]
fn what_cannot_be_read_is_named_with_advice() {
    let project = Project::new();
    project.write("in/a.spvasm", "").write("in/b.bc", "").write("empty.spv", "");
    project.run("build in -o out", 1).says("spirv-as").says("llvm-dis").says("holds no module");
    project
        .run("build in/a.spvasm absent.spv empty.spv -o out", 1)
        .says("a.spvasm")
        .says("absent.spv")
        .says("3 failed");
    assert!(!project.path("out").exists());
}

#[test]
fn wrong_calls_build_nothing() {
    let project = Project::new();
    project.write("a.ll", KERNEL);
    for flags in
        ["-j 0", "-O1", "--target gfx1", "--target gfx1100 --emit ptx", "--target sm_90 --emit spirv", "--polish"]
    {
        project.run(&format!("build a.ll -o out {flags}"), 2);
    }
    project.run("build . -o a.ll", 2).says("must be a folder");
    assert_eq!(project.contents(""), [("a.ll".to_owned(), KERNEL.into())].into());
}

#[test]
fn only_a_compute_shader_is_turned_into_llvm_ir() {
    let project = Project::new();
    project.write("in/a.ll", KERNEL).write("in/b.spv", SHADER);
    project.run("build in -o out --emit llvm", 1).says("Fragment stage").says("b.spv");
    assert_eq!(project.names("out"), ["a.ll"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_no_loop_of_them_repeats_a_file() {
    let project = Project::new();
    for name in ["elsewhere/a.ll", "outside.ll", "in/b.ll", "in/x/c.ll", "in/y/d.ll"] {
        project.write(name, KERNEL);
    }
    project.link("in/linked", "../elsewhere").link("in/again", ".").link("in/up", "..").link("in/self", "self");
    project.link("in/x/y", "../y").link("in/y/x", "../x").link("in/alias", "y").link("elsewhere/up", "..");
    project.link("in/e.ll", "b.ll").run("build in -o out", 0);
    assert_eq!(project.names("out"), ["b.hsaco", "e.hsaco", "linked/a.hsaco", "x/c.hsaco", "y/d.hsaco"]);

    project.write("wavekiln.toml", "[[shaders]]\nfiles = 'in/a*/*.ll'").run("build -o chosen", 0);
    assert_eq!(project.names("chosen"), ["alias/d.hsaco"]);
    project.link("in/broken.ll", "nothing").run("build in -o out", 1).says("broken.ll").says("1 failed");
}

#[test]
fn what_is_hidden_is_built_only_if_it_is_named() {
    let project = Project::new();
    project.write("in/a.ll", KERNEL).write("in/._a.ll", "a resource fork").write("in/.old/b.ll", KERNEL);
    project.run("build in -o out", 0).says("built 1 module");
    project.run("build in/.old -o out", 0).says("built 1 module");
    project.write("wavekiln.toml", "[[shaders]]\nfiles = '*/.old/*.ll'").run("build", 0).says("built 1 module");
}

#[test]
fn an_output_that_is_named_as_a_file_becomes_no_folder() {
    let project = Project::new();
    project.write("a.ll", KERNEL).write("b.ll", KERNEL).write("-", "mine").run("build a.ll -o a.hsaco", 0);
    project.run("build a.ll -o a.o", 0);
    assert!(project.read("a.o") == project.read("a.hsaco"));
    assert!(project.run("build a.ll -o -", 0).stdout == project.read("a.hsaco"));
    for out in ["-", "x.o", "x.hsaco"] {
        project.run(&format!("build a.ll b.ll -o {out}"), 2);
    }
    project.run("build a.ll -o x.frag", 2);
    project.write("b.ll", "nonsense").run("build b.ll -o -", 1);
    ["x.o/", "v1.2"].iter().for_each(|out| _ = project.run(&format!("build a.ll -o {out}"), 0));
    assert_eq!(project.names(""), ["-", "a.hsaco", "a.ll", "a.o", "b.ll", "v1.2/a.hsaco", "x.o/a.hsaco"]);
}
