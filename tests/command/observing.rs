//! `--time-passes` and `--print-after`.

use std::path::MAIN_SEPARATOR;

use crate::project::{KERNEL, Project};

#[test]
fn the_times_of_all_threads_make_one_table() {
    let printed = Project::with_examples().run("build in -o out -j 2 --time-passes", 0);
    let rows: Vec<Vec<_>> = printed.stderr.lines().map(|line| line.split_whitespace().collect()).collect();
    let runs = |pass| rows.iter().find(|row| row.last() == Some(&pass)).map(|row| row[2]);
    assert_eq!([runs("read-spirv"), runs("write-object"), runs("check-input")], [Some("3"), Some("1"), Some("5")]);
}

#[test]
fn the_ir_is_printed_in_the_order_of_the_inputs_and_changes_no_output() {
    let project = Project::with_examples();
    project.run("build in -o plain", 0);
    let printed = project.run("build in -o out -j 3 --print-after prune#1,inline#1", 0);
    let titles: Vec<_> = printed.stderr.lines().filter(|line| line.starts_with("; in")).collect();
    let expected = |name| ["prune", "inline"].map(|pass| format!("; in{MAIN_SEPARATOR}{name} after {pass}"));
    assert_eq!(titles, project.names("in").iter().flat_map(expected).collect::<Vec<_>>());
    assert!(project.contents("plain") == project.contents("out"));
}

#[test]
fn only_a_pass_that_runs_can_be_observed() {
    let project = Project::new();
    project.write("a.ll", KERNEL).run("opt a.ll --passes promote --print-after promote", 0).says("fn @copy");
    project.run("opt a.ll --print-after promote", 2).says("no pass `promote` runs");
    project.run("build a.ll -o out --print-after prune#9", 2).says("no pass `prune#9` runs");
}
