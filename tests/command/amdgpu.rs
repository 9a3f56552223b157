//! Code objects and assembly for gfx1100.

use std::process::Command;

use serde_json::{Value as Json, json};

use crate::project::{KERNEL, Project};

const TRIPLE: &str = "target triple = \"amdgcn-amd-amdhsa\"\n";
const IMPLICIT: &str = "%implicit = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()";

/// A kernel with this body, after these other lines.
fn module(others: &str, body: &str) -> String {
    let parameters = "ptr addrspace(1) %global, ptr addrspace(3) %lds, ptr %flat";
    format!(
        "{TRIPLE}{others}\ndefine amdgpu_kernel void @k({parameters}) {{\n{}\nret void\n}}\n",
        body.replace("; ", "\n")
    )
}

/// A kernel that has so many words live at once.
fn crowded(words: usize) -> String {
    let ty = format!("<{words} x i32>");
    module("", &format!("%a = load volatile {ty}, ptr %flat; store volatile {ty} %a, ptr addrspace(1) %global"))
}

/// A kernel that reads through a pointer of 32 bits and widens it, with the upper word so stated.
fn short_pointer(upper: &str) -> String {
    let body = "%short = load ptr addrspace(6), ptr addrspace(3) %lds; %word = load i32, ptr addrspace(6) %short; \
                store i32 %word, ptr addrspace(3) %lds; %long = addrspacecast ptr addrspace(6) %short to ptr addrspace(4); \
                store ptr addrspace(4) %long, ptr addrspace(1) %global";
    module("", body).replace(") {", &format!(") \"amdgpu-32bit-address-high-bits\"=\"{upper}\" {{"))
}

fn assembly(text: &str) -> String {
    let project = Project::new();
    project.write("k.ll", text).run("build k.ll -o k.s --verify-each", 0);
    project.text("k.s")
}

fn resources(project: &Project, text: &str) -> Json {
    let printed = project.write("k.ll", text).run("analyze resources k.ll --format json", 0);
    serde_json::from_str::<Json>(printed.text()).unwrap()["kernels"][0].take()
}

#[test]
fn resources_are_counted_through_calls_and_spills() {
    let project = Project::new();
    let small = resources(&project, KERNEL);
    assert_eq!(
        [&small["name"], &small["scratch_bytes"], &small["waves_per_simd"]],
        [&json!("copy"), &json!(0), &json!(16)]
    );
    assert!(project.run("analyze resources k.ll", 0).text().starts_with("kernel  code  SGPRs  VGPRs"));

    // 1,024 work-items leave each wave 192 VGPRs.
    let spilling = resources(&project, &crowded(256));
    assert!(spilling["vgprs"].as_u64() <= Some(192) && spilling["vgpr_spills"].as_u64() >= Some(64), "{spilling}");
    assert_eq!(spilling["scratch_bytes"].as_u64(), spilling["vgpr_spills"].as_u64().map(|slots| 4 * slots));
    assert_eq!(spilling["waves_per_simd"], 8);
    project.run("build k.ll -o k.hsaco --emit object --verify-each", 0);

    let asking = resources(&project, &crowded(128).replace(") {", ") \"amdgpu-waves-per-eu\"=\"16\" {"));
    assert_eq!([&resources(&project, &crowded(128))["waves_per_simd"], &asking["waves_per_simd"]], [10, 16]);

    let recursive = "define void @f(ptr %p) {\nstore volatile i32 1, ptr %p\ncall void @f(ptr %p)\nret void\n}";
    assert_eq!(resources(&project, &module(recursive, "call void @f(ptr %flat)"))["dynamic_stack"], true);
}

#[test]
fn scratch_is_that_of_the_deepest_chain_with_each_recursive_function_once() {
    let function = |name: &str, bytes: u32, callees: &[&str]| {
        let calls: String = callees.iter().map(|callee| format!("call void @{callee}()\n")).collect();
        format!(
            "define void @{name}() noinline {{\n%own = alloca [{bytes} x i8], addrspace(5)\n\
             store volatile i8 1, ptr addrspace(5) %own\n{calls}ret void\n}}\n"
        )
    };
    let leaves = function("small", 1000, &[]) + &function("large", 2000, &[]);
    let all = leaves + &function("even", 4000, &["odd", "small"]) + &function("odd", 8000, &["even", "large"]);
    for (body, thousands, is_dynamic) in
        [("call void @small(); call void @large()", 2, false), ("call void @odd()", 14, true)]
    {
        let found = resources(&Project::new(), &module(&all, body));
        assert_eq!(found["scratch_bytes"].as_u64().unwrap() / 1000, thousands, "{found}");
        assert_eq!(found["dynamic_stack"], is_dynamic);
    }
}

#[test]
fn a_word_that_a_loop_carries_is_spilled_to_one_slot() {
    let ty = "<256 x i32>";
    let body = format!(
        "br label %start; start:; %id = call i32 @llvm.amdgcn.workitem.id.x(); %first = load volatile {ty}, ptr %flat; \
         br label %loop; loop:; %old = phi {ty} [%first, %start], [%new, %loop]; %round = phi i32 [0, %start], [%next, %loop]; \
         %new = mul {ty} %old, %old; %next = add i32 %round, 1; %again = icmp ult i32 %next, %id; \
         br i1 %again, label %loop, label %end; end:; store volatile {ty} %new, ptr %flat"
    );
    let slots = resources(&Project::new(), &module("", &body))["vgpr_spills"].as_u64().unwrap();
    assert!((64..100).contains(&slots), "{slots}");
    assert!(assembly(&module("", &body)).contains("scratch_store"));
}

#[test]
fn what_the_device_library_uses_compiles() {
    let body = "%x = load double, ptr %flat; %n = load i32, ptr addrspace(3) %lds; \
                %hidden = call i32 asm sideeffect \"\", \"=v,0\"(i32 %n); call void asm sideeffect \"\", \"~{memory}\"(); \
                %bytes = call i32 @llvm.amdgcn.alignbyte(i32 %hidden, i32 %n, i32 1); \
                %part = call double @llvm.amdgcn.trig.preop.f64(double %x, i32 %bytes); store double %part, ptr %flat";
    let text = assembly(&module("", body));
    let aligned = text.lines().find_map(|line| line.trim().strip_prefix("v_alignbyte_b32 ")).unwrap();
    let operands: Vec<_> = aligned.split(", ").collect();
    assert_eq!(operands[2..], [operands[1], "1"]);
    assert!(text.lines().any(|line| line.contains("v_trig_preop_f64") && line.ends_with(operands[0])), "{text}");
}

#[test]
fn neighbouring_accesses_of_a_buffer_merge() {
    let text = assembly(include_str!("../files/amdgpu/buffer-end.ll"));
    assert!(text.contains("buffer_load_b64") && text.contains("buffer_store_b64"), "{text}");
}

#[test]
fn what_cannot_be_compiled_is_named() {
    let constructor = |list| {
        format!(
            "define void @f() {{\nret void\n}}\n@llvm.global_{list} = appending addrspace(1) global \
             [1 x {{i32, ptr, ptr}}] [{{i32, ptr, ptr}} {{i32 1, ptr @f, ptr null}}]"
        )
    };
    let refusals = [
        (module("declare void @missing()", "call void @missing()"), "the undefined function `missing`"),
        (
            module("@far = external addrspace(1) global i32", "store i32 1, ptr addrspace(1) @far"),
            "the undefined variable `far`",
        ),
        (module("", "call void asm sideeffect \"s_nop 0\", \"\"()"), "inline assembly"),
        (
            module(
                "declare void @llvm.amdgcn.image.store.1d.f32.i32(float)",
                "call void @llvm.amdgcn.image.store.1d.f32.i32(float 0.0)",
            ),
            "a call of `llvm.amdgcn.image.store",
        ),
        (
            module("", "%a = load fp128, ptr %flat; %b = fadd fp128 %a, %a; store fp128 %b, ptr %flat"),
            "`fadd` of `fp128`",
        ),
        (
            module("", "%a = load i128, ptr %flat; %b = uitofp i128 %a to float; store float %b, ptr %flat"),
            "a conversion from `i128` to `float`",
        ),
        (module("", "%a = call i32 asm \"\", \"=v\"(); store i32 %a, ptr %flat"), "inline assembly"),
        (module("define amdgpu_ps void @pixel() {\nret void\n}", ""), "a stage of a graphics pipeline"),
        (KERNEL.replace(") {", ") \"target-features\"=\"+wavefrontsize64\" {"), "a kernel for waves of 64 lanes"),
        (KERNEL.replace(") {", ") \"target-cpu\"=\"gfx900\" {"), "to machine code for gfx900"),
        (module("", "%a = load volatile [20000 x i32], ptr %flat"), "a value of more than 65536 bytes"),
        (module("", "store [100000000 x i32] zeroinitializer, ptr %flat"), "a value of more than 65536 bytes"),
        (module(&constructor("ctors"), ""), "the functions that `llvm.global_ctors` has the loader run"),
        (module(&constructor("dtors"), ""), "the functions that `llvm.global_dtors` has the loader run"),
        (KERNEL.replace(") {", ") \"device-init\" {"), "a kernel that the loader is to run"),
        (
            module(
                "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 400}",
                &format!("{IMPLICIT}; store ptr addrspace(4) %implicit, ptr %flat"),
            ),
            "the implicit arguments of a code object before version 5",
        ),
        (short_pointer("high"), "`\"amdgpu-32bit-address-high-bits\"=\"high\"`"),
    ];
    for (text, what) in refusals {
        let project = Project::new();
        let printed = project.write("k.ll", text).run("build k.ll -o out --emit object", 1);
        printed.says(&format!("cannot compile {what}")).says("`--emit llvm`");
    }
}

#[test]
fn machine_code_is_printed_and_replayed() {
    let project = Project::new();
    let printed = project
        .write("a.ll", KERNEL)
        .run("build a.ll -o out --emit object --snapshot s.snap --print-after schedule", 0);
    let printed = format!("{}{}", printed.text(), printed.stderr);
    let shown = project.run("snapshot show s.snap --after schedule", 0);
    assert!(shown.text().contains("global_store_b32 %v") && printed.contains(shown.text()), "{printed}");
    assert!(project.run("snapshot diff s.snap --after insert-waits", 0).text().contains("+\ts_waitcnt lgkmcnt(0)"));
    for after in ["prune", "allocate-registers"] {
        project.run(&format!("snapshot replay s.snap --after {after} -o again"), 0);
        assert!(project.contents("again") == project.contents("out"));
    }
}

#[test]
fn the_runtime_is_asked_for_the_services_that_a_kernel_reaches() {
    let asked = |others: &str, body: &str| {
        let text = assembly(&module(others, body));
        let metadata = text.split_once(".amdgpu_metadata").unwrap().1.split_once(".end_amdgpu_metadata").unwrap().0;
        let metadata: Json = serde_json::from_str(metadata).unwrap();
        let arguments = metadata["amdhsa.kernels"][0][".args"].as_array().unwrap().iter();
        let services = arguments.filter_map(|argument| {
            let offset = argument[".offset"].as_u64()?.checked_sub(24).filter(|&at| at >= 72 && at != 120)?;
            Some(format!("{} {offset}", argument[".value_kind"].as_str()?.strip_prefix("hidden_")?))
        });
        (services.collect::<Vec<_>>().join(", "), metadata["amdhsa.printf"].clone())
    };
    let read = |offset| {
        format!(
            "{IMPLICIT}; %at = getelementptr i8, ptr addrspace(4) %implicit, i64 {offset}; \
             %word = load i64, ptr addrspace(4) %at; store i64 %word, ptr %flat"
        )
    };
    assert_eq!(asked("", &read(40)), (String::new(), Json::Null));
    assert_eq!(asked("", &read(96)).0, "heap_v1 96");
    let choice = |other| {
        let chosen = format!("%flag = load i1, ptr %flat; %offset = select i1 %flag, i64 12, i64 {other}; ");
        chosen + &read(0).replace("i64 0;", "i64 %offset;")
    };
    assert_eq!([asked("", &choice(18)).0, asked("", &choice(80)).0], ["", "hostcall_buffer 80"]);
    let callee = format!("define void @f(ptr %flat) noinline {{\n{}\nret void\n}}", read(80).replace("; ", "\n"));
    assert_eq!(asked(&callee, "call void @f(ptr %flat)").0, "hostcall_buffer 80");
    let formats = "!llvm.printf.fmts = !{!0}\n!0 = !{!\"1:1:4:%d\\0A\"}";
    let all = "printf_buffer 72, hostcall_buffer 80, multigrid_sync_arg 88, heap_v1 96, default_queue 104, \
               completion_action 112, queue_ptr 200";
    let escape = format!("{IMPLICIT}; store ptr addrspace(4) %implicit, ptr %flat");
    assert_eq!(asked(formats, &escape), (all.into(), json!(["1:1:4:%d\n"])));
}

#[test]
fn a_trap_that_does_nothing_is_followed_by_the_work_of_its_handler() {
    let text = assembly(&module("", "call void @llvm.trap()"));
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with("s_delay_alu"));
    let expected = [
        "s_trap 2",
        "s_sendmsg_rtn_b32 vcc_lo, 128",
        "s_waitcnt lgkmcnt(0)",
        "s_and_b32 vcc_lo, vcc_lo, 0x3ff",
        "s_or_b32 m0, vcc_lo, 0x400",
        "s_sendmsg 1",
        "s_sethalt 5",
        "s_branch -2",
    ];
    assert_eq!(lines.skip_while(|&line| line != expected[0]).take(8).collect::<Vec<_>>(), expected);
}

#[test]
fn a_pointer_of_32_bits_gets_the_upper_word_that_its_function_states() {
    for upper in ["0xffff8000", "4294934528"] {
        let text = assembly(&short_pointer(upper).replace("%word, ptr addrspace(3) %lds", "0, ptr addrspace(3) %lds"));
        assert!(text.contains("0xffff8000"), "{text}");
        let text = assembly(&short_pointer(upper).replace("ptr addrspace(4) %long,", "i32 0,"));
        assert!(text.contains("0xffff8000"), "{text}");
    }
}

/// A kernel for each integer update, scope, memory and hint, and whether it needs a loop: PCIe carries few updates.
fn updates() -> (String, Vec<bool>) {
    let (mut text, mut loops) = (format!("{TRIPLE}!0 = !{{}}\n"), Vec::new());
    for update in "xchg add sub and or xor max min umax umin uinc_wrap udec_wrap".split(' ') {
        for (space, scope) in [(0, ""), (1, ""), (1, "syncscope(\"workgroup\")"), (3, ""), (7, "syncscope(\"agent\")")]
        {
            let hints = ["", ", !amdgpu.no.fine.grained.memory !0", ", !amdgpu.no.remote.memory !0"];
            // `llc` aborts on a wrapping update of a buffer that is no loop.
            for hint in hints.into_iter().filter(|hint| hint.is_empty() || space != 7 || !update.ends_with("wrap")) {
                text += &format!(
                    "define amdgpu_kernel void @k{}(ptr addrspace({space}) %base) {{\n\
                     %id = call i32 @llvm.amdgcn.workitem.id.x()\n\
                     %at = getelementptr i32, ptr addrspace({space}) %base, i32 %id\n\
                     atomicrmw {update} ptr addrspace({space}) %at, i32 %id {scope} monotonic{hint}\nret void\n}}\n",
                    loops.len()
                );
                loops.push(!matches!(update, "xchg" | "add") && space != 3 && hint.is_empty());
            }
        }
    }
    (text, loops)
}

fn have_loops(assembly: &str) -> Vec<bool> {
    let kernels = assembly.split("\nk").skip(1);
    kernels.map(|kernel| kernel.contains("cmpswap") || kernel.contains("cmpstore")).collect()
}

#[test]
fn an_update_that_may_cross_the_bus_is_a_loop() {
    let (text, loops) = updates();
    assert_eq!(have_loops(&assembly(&text)), loops);
}

#[test]
#[ignore = "needs llc-22"]
fn llc_makes_loops_of_the_same_updates() {
    let (project, (text, loops)) = (Project::new(), updates());
    assert_eq!(have_loops(&peer(project.write("k.ll", text), "llc-22 -mcpu=gfx1100 k.ll -o -")), loops);
}

fn peer(project: &Project, line: &str) -> String {
    let words: Vec<_> = line.split(' ').collect();
    let done = Command::new(words[0]).args(&words[1..]).current_dir(project.path("")).output().expect(line);
    assert!(done.status.success(), "{line}: {}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

type Step<'a> = (String, Vec<&'a str>);

/// What the memory model asks of a kernel's text: its accesses with their cache bits, and between each two what is
/// sure to have finished and which caches are emptied.
fn orderings(assembly: &str) -> Vec<Step<'_>> {
    let (mut steps, mut going, mut emptied) = (Vec::new(), Vec::new(), Vec::new());
    for line in assembly.lines().map(str::trim) {
        let name = line.split(' ').next().unwrap();
        let gives = name.contains("load") || name.contains("atomic") && line.contains("glc");
        match name.split('_').next().unwrap() {
            "ds" | "global" | "flat" => {}
            _ if name == "s_barrier" => {}
            "buffer" => {
                emptied.push(name);
                continue;
            }
            _ => {
                going.retain(|&counter| {
                    !(line.contains(&format!("{counter}(0)")) || counter == "vscnt" && name == "s_waitcnt_vscnt")
                });
                continue;
            }
        }
        let done = ["vmcnt", "vscnt", "lgkmcnt"].into_iter().filter(|counter| !going.contains(counter));
        let bits: String = [" glc", " slc", " dlc"].into_iter().filter(|bit| line.contains(bit)).collect();
        steps.push((format!("{name}{bits}"), done.chain(emptied.drain(..)).collect()));
        going.extend(name.starts_with(['g', 'f']).then_some(if gives { "vmcnt" } else { "vscnt" }));
        going.extend(name.starts_with(['d', 'f']).then_some("lgkmcnt"));
    }
    steps
}

#[test]
#[ignore = "needs llc-22"]
fn fences_order_all_that_those_of_llc_do() {
    let mut bodies = vec!["call void @llvm.amdgcn.s.barrier()".to_owned()];
    for scope in ["syncscope(\"wavefront\")", "syncscope(\"workgroup\")", "syncscope(\"agent\")", ""] {
        bodies.extend(["acquire", "release", "acq_rel", "seq_cst"].map(|ordering| format!("fence {scope} {ordering}")));
        bodies.push(format!("fence {scope} release; call void @llvm.amdgcn.s.barrier(); fence {scope} acquire"));
        for pointer in ["ptr addrspace(1) %own", "ptr addrspace(3) %near", "ptr %any"] {
            bodies.extend(
                ["monotonic", "acquire", "seq_cst"]
                    .map(|ordering| format!("%r = load atomic i32, {pointer} {scope} {ordering}, align 4")),
            );
            bodies.extend(
                ["monotonic", "release", "seq_cst"]
                    .map(|ordering| format!("store atomic i32 %id, {pointer} {scope} {ordering}, align 4")),
            );
            bodies.extend(
                ["monotonic", "acquire", "release", "seq_cst"]
                    .map(|ordering| format!("%r = atomicrmw add {pointer}, i32 %id {scope} {ordering}")),
            );
        }
    }
    let kernel = |(number, body): (usize, &String)| {
        let text = format!(
            "%id = call i32 @llvm.amdgcn.workitem.id.x(); %own = getelementptr i32, ptr addrspace(1) %global, i32 %id; \
             %near = getelementptr i32, ptr addrspace(3) %lds, i32 %id; %wide = zext i32 %id to i64; \
             %bits = xor i64 %wide, 77; %any = inttoptr i64 %bits to ptr; \
             store atomic i32 1, ptr addrspace(3) %near syncscope(\"wavefront\") monotonic, align 4; \
             store atomic i32 1, ptr addrspace(1) %own syncscope(\"wavefront\") monotonic, align 4; {body}; \
             store atomic i32 2, ptr addrspace(1) %own syncscope(\"wavefront\") monotonic, align 4"
        );
        module("", &text).replace(TRIPLE, "").replace("@k(", &format!("@k{number}("))
    };
    let project = Project::new();
    project.write("k.ll", TRIPLE.to_owned() + &bodies.iter().enumerate().map(kernel).collect::<String>());
    project.run("build k.ll -o ours.s --emit asm -O0 --verify-each", 0);
    let (ours, theirs) = (project.text("ours.s"), peer(&project, "llc-22 -mcpu=gfx1100 k.ll -o -"));
    let kernels = || ours.split("s_endpgm").zip(theirs.split("s_endpgm")).zip(&bodies);
    assert_eq!(kernels().count(), bodies.len());
    for ((ours, theirs), body) in kernels() {
        let (ours, theirs) = (orderings(ours), orderings(theirs));
        let covers =
            |(ours, theirs): (&Step, &Step)| ours.0 == theirs.0 && theirs.1.iter().all(|step| ours.1.contains(step));
        assert!(ours.len() == theirs.len() && ours.iter().zip(&theirs).all(covers), "{body}\n{ours:?}\n{theirs:?}");
    }
}

#[test]
fn a_data_layout_must_have_the_pointers_of_the_chip() {
    let body = "%i = load i32, ptr %flat; %at = getelementptr i32, ptr addrspace(1) %global, i32 %i; \
                store i32 0, ptr addrspace(1) %at";
    let project = Project::new();
    for (pointer, status) in [("64:64", 0), ("63:64", 1), ("8:8", 1), ("32:32", 1), ("64:64:64:16", 1)] {
        project.write("k.ll", module(&format!("target datalayout = \"e-p3:32:32-p5:32:32-p1:{pointer}\""), body));
        let printed = project.run("build k.ll -o out", status);
        assert_eq!(printed.stderr.contains("other widths for `ptr addrspace(1)`"), status == 1, "{pointer}");
    }
}
