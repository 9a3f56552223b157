//! `build --snapshot`, and the subcommands that open what it records.

use std::fs;

use crate::project::{KERNEL, Project, SHADER};

fn with_kernel() -> Project {
    let project = Project::new();
    project.write("in/a.ll", KERNEL).run("build in -o out --emit llvm --snapshot s.snap", 0);
    project
}

#[test]
fn recording_changes_no_output_and_gives_the_same_file_on_any_threads() {
    let project = Project::with_examples();
    project.run("build in -o plain", 0);
    project.run("build in -o out --snapshot one.snap -j 1", 0);
    project.run("build in -o out --snapshot three.snap -j 3", 0);
    assert!(project.contents("plain") == project.contents("out"));
    assert!(project.read("one.snap") == project.read("three.snap"));
}

#[test]
fn a_replay_from_any_state_gives_the_bytes_of_the_build() {
    let project = Project::with_examples();
    project.run("build in -o out --snapshot s.snap", 0);
    fs::remove_dir_all(project.path("in")).unwrap();
    for (name, built) in project.contents("out") {
        let module = name.rsplit_once('.').unwrap().0;
        let changes = project.changes(module);
        assert!(changes.len() > 2 && changes[0].1 > changes[changes.len() - 1].1, "{name}: {changes:?}");
        for (pass, _) in changes {
            project.run(&format!("snapshot replay s.snap -m {module} --after {pass} -o again"), 0);
            assert!(project.read(&format!("again/{name}")) == built, "{name} after {pass}");
        }
    }
    // This pass changes none of them.
    project.run("snapshot replay s.snap --after check-input -o all", 0).says("replayed 5 of 5");
    assert!(project.contents("all") == project.contents("out"));
}

#[test]
fn a_replay_can_stop_at_a_pass_or_skip_it() {
    let project = with_kernel();
    project.run("build in/a.ll -O0 -o unoptimised.ll", 0);
    project.run("snapshot replay s.snap --after read-llvm --stop-after prune -o stopped.ll", 0);
    assert_eq!(project.text("stopped.ll"), project.text("unoptimised.ll"));

    let store = "store i32 %n, ptr addrspace(1) %out";
    project.run("snapshot replay s.snap --after prune --stop-after promote -o promoted.ll", 0);
    project.run("snapshot replay s.snap --after prune --stop-after promote --skip promote -o skipped.ll", 0);
    assert!(project.text("promoted.ll").contains(store) && !project.text("skipped.ll").contains(store));

    project.run("snapshot replay s.snap --after promote --stop-after prune -o x.ll", 1).says("ran before");
    project.run("snapshot replay s.snap --after prune --skip write-llvm -o x.ll", 1).says("no `write-llvm` to skip");
    project.run("snapshot replay s.snap --after prune#9 -o x.ll", 1).says("no pass `prune#9`");
    project.run("snapshot replay s.snap --after prune#0 -o x.ll", 2).says("count from 1");
    project.run("snapshot replay s.snap --after prune -o x.spv", 1).says("must end in .ll");
}

#[test]
fn a_replay_that_fails_leaves_every_file() {
    let project = with_kernel();
    project.write("in/bad.ll", "nonsense").run("build in -o out --emit llvm --snapshot s.snap", 1);
    let before = project.contents("");
    for flags in
        ["-m a.ll --after prnue -o in/a.ll", "-m a.ll --after prune --skip x -o in", "-m bad --after prune -o in"]
    {
        project.run(&format!("snapshot replay s.snap {flags}"), 1);
        assert!(project.contents("") == before, "{flags}");
    }
}

#[test]
fn a_skipped_pass_that_another_needs_is_said_to_run() {
    let project = with_kernel();
    project.run("snapshot replay s.snap --after prune --skip dominators -o x.ll", 0).says("`dominators` still ran");
    assert!(
        !project.run("snapshot replay s.snap --after prune --skip rewrite -o x.ll", 0).stderr.contains("still ran")
    );
}

#[test]
fn a_state_shows_as_it_was_printed_during_the_build() {
    let project = with_kernel();
    let printed = project.run("build in -o out --print-after promote#1", 0).stderr;
    let shown = project.run("snapshot show s.snap --after promote", 0);
    assert!(shown.text().contains("ptr.global") && printed.contains(shown.text()), "{printed}");
}

#[test]
fn a_state_shows_spaces_divergence_and_owners() {
    let project = Project::new();
    project
        .write("a.ll", include_str!("../fixtures/version-1/kernel.ll"))
        .run("build a.ll -o out --emit llvm --snapshot s.snap", 0);
    let shown = project.run("snapshot show s.snap --after prune", 0);
    let line = |words| shown.text().lines().find(|line| line.contains(words)).unwrap();
    assert!(line("@tile: ptr.workgroup").ends_with("owned by @sum") && line("fn @scaled").contains("owned by @sum"));
    assert!(line("call @llvm.amdgcn.workitem.id.x").contains("divergent") && !line("= phi").contains("divergent"));
}

#[test]
fn a_diff_holds_only_what_the_pass_changed() {
    let project = with_kernel();
    let diff = project.run("snapshot diff s.snap --after promote", 0);
    let lines = |sign| diff.text().lines().filter(|line| line.starts_with(sign)).collect::<Vec<_>>();
    assert!(lines("-  ").iter().any(|line| line.contains("load")), "{}", diff.text());
    assert!(matches!(lines("+  ")[..], [only] if only.contains("store")), "{}", diff.text());
    assert!(!diff.text().contains('\x1b'));
    assert_eq!(project.run("snapshot diff s.snap --after check-input", 0).says("changed no code").text(), "");
}

#[test]
fn a_snapshot_can_be_narrowed() {
    let project = Project::with_examples();
    project.run("build in -o out --snapshot s.snap --snapshot-after promote#1 --snapshot-modules saxpy,lit", 0);
    assert!(matches!(&project.changes("saxpy")[..], [(pass, _)] if pass == "promote"));
    project.run("snapshot replay s.snap --after promote -o again", 0);
    assert_eq!(project.names("again"), ["lit.frag.spv", "saxpy.ptx"]);
    assert!(project.read("again/saxpy.ptx") == project.read("out/saxpy.ptx"));

    project.run("snapshot replay s.snap --after prune -o again", 1).says("no state is recorded after `prune`");
    project.run("snapshot show s.snap --after promote", 1).says("--module lit.frag.spv");
    project.run("snapshot list s.snap -m collatz", 1).says("no module's name holds `collatz`");
}

#[test]
fn a_module_that_failed_is_listed_and_stops_no_other() {
    let project = Project::new();
    project.write("in/bad.ll", "nonsense").write("in/good.spv", SHADER).run("build in -o out --snapshot s.snap", 1);
    assert!(project.run("snapshot list s.snap", 0).text().contains("bad.ll\n   failed  read-llvm\n"));
    project.run("snapshot replay s.snap --after prune -o again", 1).says("failed in `read-llvm`").says("1 of 2");
    assert!(project.contents("again") == project.contents("out"));
}

#[test]
fn wrong_calls_record_nothing() {
    let project = Project::new();
    project.write("a.ll", KERNEL);
    project.run("build a.ll -o out --snapshot a.ll", 2).says("would take the place");
    project.run("build a.ll -o out --snapshot s.snap --snapshot-after polish", 2).says("no pass `polish`");
    project.run("build a.ll -o out --snapshot-after prune", 2);
    project.run("build a.ll -o out --snapshot a.ll/s.snap", 1).says("cannot write the snapshot");
    assert_eq!(project.contents(""), [("a.ll".to_owned(), KERNEL.into())].into());
}

#[test]
fn other_files_are_refused_with_the_reason() {
    let project = with_kernel();
    let good = project.read("s.snap");
    let (mut newer, mut flipped) = (good.clone(), good.clone());
    newer[8] += 1;
    flipped[13] ^= 1;
    for (bytes, reason) in [
        (&[][..], "not a snapshot"),
        (KERNEL.as_bytes(), "not a snapshot"),
        (&good[..good.len() / 2], "cut short"),
        (&[&good[..], b"\n"].concat(), "damaged"),
        (&newer, "version 2"),
        (&flipped, "checksum"),
    ] {
        project.write("x.snap", bytes);
        project.run("snapshot list x.snap", 1).says(reason).says("x.snap");
        project.run("snapshot replay x.snap --after read-llvm -o again", 1).says(reason);
    }
    project.run("snapshot list absent.snap", 1).says("cannot read the snapshot");
    assert!(!project.path("again").exists());
}

#[test]
fn no_flipped_bit_and_no_truncation_goes_unnoticed() {
    fn check(bytes: &[u8]) -> Result<(), wavekiln_snapshots::Error> {
        wavekiln_snapshots::Snapshot::new(bytes)?.modules().try_for_each(|module| module.history()?.check())
    }
    let mut bytes = with_kernel().read("s.snap");
    assert_eq!(check(&bytes), Ok(()));
    for at in 0..bytes.len() {
        assert!(check(&bytes[..at]).is_err(), "cut at {at}");
        bytes[at] ^= 1 << (at % 8);
        assert!(check(&bytes).is_err(), "flipped at {at}");
        bytes[at] ^= 1 << (at % 8);
    }
}

#[test]
fn the_header_has_the_options_of_the_manifest() {
    let project = Project::with_examples();
    let manifest =
        "opt-level = 0\n[[shaders]]\nfiles = 'in/lit.*'\n[[shaders]]\nfiles = 'in/saxpy.ll'\ntargets = 'sm_90'";
    project.write("wavekiln.toml", manifest).run("build --snapshot s.snap", 0);
    assert!(project.run("snapshot list s.snap", 0).text().contains(" build -O0; -O0 --target sm_90\n"));
    project.run("snapshot show s.snap -m lit --after pruen", 1).says("the nearest is `prune`");
}

#[test]
fn a_choice_of_modules_that_matches_none_is_refused() {
    let project = Project::with_examples();
    project.run("build in -o out --snapshot s.snap --snapshot-modules lit,saxpi", 2).says("`saxpi`").says("saxpy.ll");
    assert!(!project.path("out").exists() && !project.path("s.snap").exists());
}
