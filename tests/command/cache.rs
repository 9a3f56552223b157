//! The cache of a build.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::project::{KERNEL, Project};

const BUILD: &str = "build in --cache-dir cache -o";

type Damage<'a> = &'a dyn Fn(&[u8]) -> Vec<u8>;

fn kernels(count: usize) -> Project {
    let project = Project::new();
    (0..count).for_each(|n| _ = project.write(&format!("in/{n}.ll"), KERNEL.replace("copy", &format!("copy{n}"))));
    project
}

#[test]
fn only_the_same_input_and_options_are_a_hit() {
    let project = kernels(2);
    assert!(!project.run(&format!("{BUILD} one"), 0).stderr.contains("cache"));
    project.run(&format!("{BUILD} two"), 0).says("2 from the cache");
    assert!(project.contents("one") == project.contents("two"));
    for flags in ["-O0", "--target gfx900 --emit llvm", "--lds-strategy table", "--no-cache", "--print-after prune"] {
        assert!(!project.run(&format!("{BUILD} other {flags}"), 0).stderr.contains("from the cache"), "{flags}");
    }
    project.write("in/0.ll", KERNEL).run(&format!("{BUILD} two"), 0).says("1 from the cache");
}

#[test]
fn a_damaged_or_misplaced_entry_is_a_miss() {
    let project = kernels(2);
    project.run(&format!("{BUILD} clean"), 0);
    let entries = project.contents("cache");
    let damages: [Damage; 4] = [
        &|bytes| [&bytes[..bytes.len() - 1], &[!bytes[bytes.len() - 1]]].concat(),
        &|bytes| bytes[..bytes.len() / 2].to_vec(),
        &|_| Vec::new(),
        &|bytes| entries.values().find(|&other| other != bytes && other.len() > 200).unwrap().clone(),
    ];
    for damage in damages {
        entries.iter().for_each(|(name, bytes)| _ = project.write(&format!("cache/{name}"), damage(bytes)));
        assert!(!project.run(&format!("{BUILD} out"), 0).stderr.contains("cache"));
        assert!(project.contents("out") == project.contents("clean"));
    }
    project.run(&format!("{BUILD} out"), 0).says("2 from the cache");
}

#[test]
fn builds_side_by_side_and_killed_ones_leave_a_sound_cache() {
    let project = kernels(40);
    project.run("build in -o clean --no-cache", 0);
    let start = |out: usize| {
        project.command().args(format!("{BUILD} out{out} -j 1").split(' ')).stderr(Stdio::null()).spawn().unwrap()
    };
    let mut builds: Vec<_> = (0..3).map(start).collect();
    while !project.path("out0").exists() && builds[0].try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    builds[0].kill().unwrap();
    let successes: Vec<_> = builds.iter_mut().map(|build| build.wait().unwrap().success()).collect();
    assert_eq!(successes[1..], [true, true]);
    project.run(&format!("{BUILD} out3"), 0).says("40 from the cache");
    (1..4).for_each(|out| assert!(project.contents(&format!("out{out}")) == project.contents("clean")));
}

#[test]
fn the_cache_keeps_to_its_size_and_removes_only_its_own() {
    let project = kernels(60);
    project.write("cache/0/notes.txt", "mine").run(&format!("{BUILD} out --emit llvm --cache-size 16K"), 0);
    let bytes: usize = project.contents("cache").values().map(Vec::len).sum();
    assert!((4 << 10..=(16 << 10) + 4).contains(&bytes), "{bytes}");
    assert_eq!(project.text("cache/0/notes.txt"), "mine");
}

#[test]
fn a_cache_that_cannot_be_written_costs_a_warning() {
    let project = kernels(1);
    project.write("cache", "a file").run(&format!("{BUILD} out"), 0).says("cannot write to the cache");
    assert_eq!(project.names("out"), ["0.hsaco"]);
}

#[test]
fn an_unchanged_output_keeps_its_time() {
    let (project, long_ago) = (kernels(2), SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30));
    project.run("build in -o out", 0);
    let outputs = ["out/0.hsaco", "out/1.hsaco"].map(|name| project.path(name));
    outputs.iter().for_each(|path| File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap());
    project.write("in/1.ll", KERNEL).run("build in -o out --no-cache", 0);
    assert_eq!(outputs.map(|path| fs::metadata(path).unwrap().modified().unwrap() == long_ago), [true, false]);
}

#[cfg(unix)]
#[test]
fn the_front_end_runs_again_for_all_that_it_could_read() {
    let project = Project::with_front_end();
    let manifest = [crate::shaders::USE_FRONT_END, "include = ['first', 'second']\n[[shaders]]\nfiles = 'a.comp'"];
    project.write("wavekiln.toml", manifest.concat()).write("a.comp", "#include <a.h>");
    project.write("second/a.h", "#include \"b.h\"").write("second/b.h", "#include \"../second/a.h\"");
    let runs_after = |file: &str, text: &str, flags: &str| {
        project.write(file, text).run(&format!("build {flags}"), 0);
        project.calls().len()
    };
    assert_eq!([runs_after("other.h", "1", ""), runs_after("other.h", "2", "")], [1, 0]);
    assert_eq!(runs_after("second/b.h", "changed", ""), 1);
    assert_eq!(runs_after("first/a.h", "hides the other", ""), 1);
    assert_eq!(runs_after("front-end.sh", &(project.text("front-end.sh") + "# newer"), ""), 1);
    assert_eq!(["-DA", "--target-env vulkan1.3", "-O0"].map(|flags| runs_after("other.h", "", flags)), [1, 1, 0]);
    assert_eq!([(); 2].map(|()| runs_after("a.comp", "#include HEADER", "")), [1, 1]);
}
