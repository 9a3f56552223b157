//! The commands that list passes and targets.

use crate::project::{KERNEL, Project, SHADER};

fn first_words(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.split(' ').next()).collect()
}

#[test]
fn every_listed_pass_runs_alone_on_both_formats() {
    let project = Project::new();
    let listed = project.write("a.ll", KERNEL).write("a.spv", SHADER).run("passes", 0);
    assert!(first_words(listed.text()).contains(&"verify"));
    for pass in first_words(listed.text()) {
        for file in ["a.ll", "a.spv"] {
            assert!(!project.run(&format!("opt {file} --verify-each --passes {pass}"), 0).stdout.is_empty());
        }
    }
}

#[test]
fn every_listed_target_is_taken() {
    let project = Project::new();
    let listed = project.write("a.ll", "define void @f() {\n ret void\n}").write("a.spv", SHADER).run("targets", 0);
    let targets = first_words(listed.text());
    assert!(["spirv", "gfx1100", "sm_90"].iter().all(|target| targets.contains(target)));
    for target in targets {
        let line = listed.text().lines().find(|line| line.starts_with(&format!("{target} "))).unwrap();
        for form in line.rsplit(' ').next().unwrap().split('|') {
            let input = if target == "spirv" { "a.spv" } else { "a.ll" };
            project.run(&format!("build {input} -o out --target {target} --emit {form}"), 0);
        }
    }
}
