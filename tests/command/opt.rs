//! `wavekiln opt`.

use crate::project::{KERNEL, Project, SHADER};

#[test]
fn without_passes_it_writes_what_an_unoptimised_build_does() {
    let project = Project::with_examples();
    for name in project.names("in") {
        project.run(&format!("build in/{name} -o out/{name} -O0"), 0);
        let built = project.read(&format!("out/{name}"));
        assert!(project.run(&format!("opt in/{name}"), 0).stdout == built, "{name}");
    }
}

#[test]
fn the_output_goes_to_a_file_if_one_is_named() {
    let project = Project::new();
    let printed = project.write("a.ll", KERNEL).run("opt a.ll", 0);
    assert!(project.run("opt a.ll -o new/b.ll", 0).stdout.is_empty());
    assert_eq!(project.text("new/b.ll"), printed.text());
}

#[test]
fn either_format_may_come_from_standard_input() {
    let project = Project::new();
    let piped = |name, flags: &[&str], status| {
        let input = std::fs::File::open(project.path(name)).unwrap();
        Project::finish(project.command().args(["opt", "-"]).args(flags).stdin(input), status)
    };
    project.write("a.ll", KERNEL).write("a.spv", SHADER).write("bad.ll", "nonsense");
    for name in ["a.ll", "a.spv"] {
        assert!(piped(name, &["-O2"], 0).stdout == project.run(&format!("opt {name} -O2"), 0).stdout, "{name}");
    }
    piped("bad.ll", &["-o", "bad.ll"], 1).says("<stdin>:1:1");
    assert_eq!(project.text("bad.ll"), "nonsense");
}

#[test]
fn the_ir_can_be_printed() {
    assert!(Project::new().write("a.spv", SHADER).run("opt a.spv --print-ir", 0).text().contains("fn @main()"));
}

#[test]
fn a_failure_removes_an_old_output_but_never_the_input() {
    let project = Project::new();
    project.write("bad.ll", "nonsense").write("old.ll", KERNEL);
    project.run("opt bad.ll -o old.ll", 1).says("bad.ll:1:1").says("removed this old output");
    project.run("opt bad.ll -o ./bad.ll", 1);
    assert_eq!(project.names(""), ["bad.ll"]);
}

#[test]
fn wrong_calls_are_told_apart_from_wrong_inputs() {
    let project = Project::new();
    project.write("a.ll", KERNEL);
    project.run("opt a.ll --passes verify,polish", 2).says("polish").says("wavekiln passes");
    project.run("opt a.ll --passes inlien", 2).says("the nearest is `inline`");
    project.run("opt a.ll -O2 --print-after deadcode", 2).says("the nearest is `dead-code`");
    project.run("opt a.ll --target spirv", 2).says("has no `llvm` form");
    project.run("opt absent.ll", 1).says("cannot read the input").says("absent.ll");
}
