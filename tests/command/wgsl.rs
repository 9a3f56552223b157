//! WGSL sources.

use std::process::Command;

use crate::project::Project;

/// One struct in a buffer, in workgroup memory and in a variable, which is copied whole between them.
const SHARED_TYPES: &str = "
    struct Item { key: u32, parts: array<u32, 2> }
    @group(0) @binding(0) var<storage, read_write> items: array<Item>;
    var<workgroup> staged: array<Item, 2>;
    @id(7) override STEP: u32 = 1;

    @compute @workgroup_size(1)
    fn main() {
        var item = items[0];
        item.parts[item.key] += STEP;
        staged[item.key] = item;
        workgroupBarrier();
        items[1] = staged[1];
    }";
const ENVIRONMENTS: [&str; 3] = ["vulkan1.0", "vulkan1.2", "vulkan1.3"];

fn build_shared_types(check: impl Fn(&Project, &str)) {
    let project = Project::new();
    for (environment, level) in ENVIRONMENTS.into_iter().flat_map(|it| [(it, 0), (it, 2)]) {
        project
            .write("a.wgsl", SHARED_TYPES)
            .run(&format!("build a.wgsl -o out -O{level} --target-env {environment}"), 0);
        check(&project, environment);
    }
}

#[test]
fn aggregates_pass_between_buffers_and_other_memory() {
    build_shared_types(|project, _| project.expect_words("out/a.spv", 1, &[1, 5, 7, 0, 0, 0], &[1, 5, 7, 1, 5, 8]));
}

#[test]
#[ignore = "needs spirv-val"]
fn layouts_are_valid_for_vulkan() {
    build_shared_types(|project, environment| {
        Project::finish(
            Command::new("spirv-val").args(["--target-env", environment]).arg(project.path("out/a.spv")),
            0,
        );
    });
}

#[test]
fn overrides_are_the_constants_of_a_manifest() {
    let project = Project::new();
    project
        .write("a.wgsl", SHARED_TYPES)
        .write("wavekiln.toml", "[[shaders]]\nfiles = '*.wgsl'\nconstants.STEP = [2, 3]");
    for summary in ["built 2 modules", "2 from the cache"] {
        assert!(!project.run("build", 0).says(summary).stderr.contains("warning"));
        project.expect_words("out/a.STEP-3.spv", 1, &[1, 5, 7, 0, 0, 0], &[1, 5, 7, 1, 5, 10]);
    }
    project.run("build --spec 7=4", 1).says("`STEP` has permutations");
    project.write("wavekiln.toml", "[[shaders]]\nfiles = '*.wgsl'\nconstants.STEP = 2").run("build --spec 7=4", 0);
    project.run("build a.wgsl -o a.spv --spec 7=4", 0);
    for module in ["a.spv", "out/a.spv"] {
        project.expect_words(module, 1, &[1, 5, 7, 0, 0, 0], &[1, 5, 7, 1, 5, 11]);
    }
    project.write("wavekiln.toml", "[[shaders]]\nfiles = '*.wgsl'\nconstants.STEP = 0.5").run("build", 1).says("STEP");
}

#[test]
fn a_source_is_the_same_however_it_is_saved_and_its_old_output_is_ignored() {
    let project = Project::new();
    project.write("clean/a.wgsl", SHARED_TYPES).run("build clean -o out", 0);
    project
        .write("saved/a.WGSL", format!("\u{feff}{}", SHARED_TYPES.replace('\n', "\r\n")))
        .write("saved/a.spv", "old");
    project.run("build saved -o again --no-cache", 0).says("built 1 module");
    assert!(project.read("again/a.spv") == project.read("out/a.spv"));

    let module = wavekiln::translate(project.path("clean/a.wgsl"), &Default::default()).unwrap();
    assert_eq!(module.dependencies, [project.path("clean/a.wgsl")]);
    assert!(wavekiln::compile(module.input, &Default::default()).unwrap().bytes == project.read("out/a.spv"));
}

#[test]
fn errors_have_their_line() {
    let project = Project::new();
    project
        .write("a.wgsl", SHARED_TYPES.replace("staged[1]", "stage[1]"))
        .run("build . -o out", 1)
        .says("a.wgsl:13:20");
    project.write("a.wgsl", SHARED_TYPES.replace("read_write", "read")).run("build . -o out", 1).says("a.wgsl:13:");
    let unset = SHARED_TYPES.replace(": u32 = 1", ": u32").replace("@id(7)", "");
    project.write("a.wgsl", unset).run("build . -o out", 1).says("STEP");
}

#[test]
fn long_chains_compile_up_to_their_limit_and_are_refused_beyond() {
    let shader = |body: String| {
        format!(
            "@group(0) @binding(0) var<storage, read_write> x: u32; @compute @workgroup_size(1) fn main() {{ {body} }}"
        )
    };
    let sum = |count| shader(format!("x = x{};", " + /* - */ x".repeat(count)));
    let arms = |count| shader(format!("if x == 0 {{}}{}", " else if x == 1 { x = 2; }".repeat(count)));
    let constants = |count| {
        (0..count).map(|n| format!("const c{n} = c{};", n + 1)).collect::<String>() + &format!("const c{count} = 1;")
    };
    let project = Project::new();
    project
        .write("in/sum.wgsl", sum(2040))
        .write("in/arms.wgsl", arms(2040))
        .write("in/constants.wgsl", constants(32_767));
    project.run("build in -o out -O0", 0);
    project.expect_words("out/sum.spv", 1, &[2], &[4082]);
    project
        .write("in/sum.wgsl", sum(2050))
        .write("in/arms.wgsl", arms(2050))
        .write("in/constants.wgsl", constants(32_768));
    project.run("build in -o out", 1).says("more than 2048 deep").says("32768 declarations").says("3 failed");
}

#[test]
fn a_file_with_no_entry_point_is_a_header() {
    let project = Project::new();
    project.write("in/a.wgsl", SHARED_TYPES.replace("@compute", "@ compute")).write("in/empty.wgsl", "");
    project.write("in/lib.wgsl", "fn one() -> f32 { return 1.0; }").run("build in -o out", 0);
    assert_eq!(project.names("out"), ["a.spv"]);
    project.run("build in/lib.wgsl -o out", 1).says("no entry point");
    project.write("in/a.wgsl", SHARED_TYPES.replace("@compute", "@compte")).run("build in -o out", 1).says("compte");
}

#[test]
fn overrides_cost_no_unused_binding() {
    const OP_VARIABLE: u32 = 59;
    let project = Project::new();
    let spare = "@group(0) @binding(1) var<uniform> spare: vec4f; @group(1) @binding(0) var image: texture_2d<f32>;";
    let variables = |text: String| {
        let module = project.write("a.wgsl", text).run("build a.wgsl -o - -g", 0).stdout;
        crate::shaders::count(&module, OP_VARIABLE)
    };
    assert_eq!(variables(SHARED_TYPES.to_owned() + spare), variables(SHARED_TYPES.to_owned()) + 2);
}
