//! `--report` and `report diff`.

use serde_json::json;

use crate::project::{KERNEL, Project, SHADER};

#[test]
fn a_report_has_each_module_and_is_the_same_from_the_cache() {
    let project = Project::with_examples();
    project.write("in/bad.ll", "nonsense").run("build in -o out --report cold.json", 1);
    project.run("build in -o out --report warm.json", 1);
    let (cold, warm) = (project.json("cold.json"), project.json("warm.json"));
    assert_eq!([&cold["version"], &cold["summary"]["built"], &warm["summary"]["cached"]], [1, 5, 5]);
    assert_eq!([&cold["modules"][0]["name"], &cold["modules"][0]["status"]], ["bad.hsaco", "failed"]);
    assert_eq!(cold["modules"][0]["diagnostics"][0]["line"], 1);
    let kernel = &cold["modules"][1]["kernels"][0];
    assert!(kernel["vgprs"].as_u64() > Some(0) && kernel["spills"] == 0 && kernel["occupancy"] == 16, "{kernel}");
    let lit = &cold["modules"][2];
    assert_eq!([&lit["bytes_before"], &lit["bytes_after"]], [SHADER.len(), project.read("out/lit.frag.spv").len()]);
    assert!(lit["instructions_after"].as_u64().unwrap() < lit["instructions_before"].as_u64().unwrap());
    for (index, key) in
        (1..6).flat_map(|index| ["bytes_after", "instructions_after", "kernels"].map(|key| (index, key)))
    {
        assert_eq!(cold["modules"][index][key], warm["modules"][index][key]);
    }
}

#[cfg(unix)]
#[test]
fn names_stay_text_in_the_page() {
    let project = Project::new();
    project.write("in/<img src=x>\"'&.ll", KERNEL).write("in/b.ll", "</pre><script>");
    project.run("build in -o out --report r.HTML", 1);
    let page = project.text("r.HTML");
    assert!(
        page.contains("&#60;img src=x&#62;&#34;&#39;&#38;.hsaco") && page.contains("&#60;/pre&#62;&#60;script&#62;")
    );
    assert_eq!(
        [page.matches("<img").count(), page.matches("<script").count(), page.matches("http").count()],
        [0, 1, 0]
    );
}

#[test]
fn a_diff_names_what_is_worse_and_fails_past_its_threshold() {
    let project = Project::new();
    project.write("a.ll", KERNEL).run("build a.ll -o out --emit llvm --report r.json", 0);
    let write = |name: &str, bytes: u64, occupancy: u64, status: &str| {
        let mut report = project.json("r.json");
        let module = &mut report["modules"][0];
        (module["bytes_after"], module["status"]) = (bytes.into(), status.into());
        module["kernels"] = json!([{ "name": "copy", "occupancy": occupancy }]);
        project.write(name, format!("\u{feff}{report}"));
    };
    write("old.json", 200, 8, "compiled");
    write("new.json", 206, 16, "cached");
    write("lost.json", 0, 0, "failed");
    let printed = project.run("report diff old.json new.json", 0);
    assert!(printed.text().contains("bytes HURT: a.ll: 200 -> 206 (+3.00%)"));
    assert!(printed.text().contains("occupancy helped: a.ll copy: 8 -> 16 (+100.00%)"));
    project.run("report diff old.json new.json --threshold 3", 0);
    project.run("report diff old.json new.json --threshold 2.9", 1);
    project.run("report diff new.json old.json --threshold 49", 1);
    assert!(project.run("report diff old.json lost.json --threshold 99", 1).text().contains("LOST: a.ll"));

    project.write("next.json", r#"{"version": 2}"#).run("report diff old.json next.json", 1).says("version 2");
    project.run("report diff old.json a.ll", 1).says("no JSON report");
    project.run("build a.ll -o out --report a.ll", 2);
}

#[test]
fn a_kernel_has_the_resources_of_its_machine_code() {
    let project = Project::new();
    project.write("a.spv", include_bytes!("../../examples/shaders/prefix_sum.comp.spv"));
    project.run("build a.spv -o out --target gfx1100 --report r.json --report r.html", 0);
    let analysed = project.run("analyze resources a.spv --target gfx1100 --format json", 0);
    let expected = &serde_json::from_str::<serde_json::Value>(analysed.text()).unwrap()["kernels"][0];
    let kernel = &project.json("r.json")["modules"][0]["kernels"][0];
    for key in ["code_bytes", "vgprs", "sgprs", "lds_bytes"] {
        assert!(kernel[key] == expected[key] && kernel[key].as_u64() > Some(0), "{key} of {kernel}");
    }
    assert_eq!([&kernel["occupancy"], &kernel["spills"]], [&expected["waves_per_simd"], &json!(0)]);
    assert_eq!(kernel["arguments"][0]["kind"], "buffer");
    assert!(["VGPRs", "spills", "LDS", "occupancy"].iter().all(|head| project.text("r.html").contains(head)));
}

#[test]
fn a_diff_names_a_new_module_that_fails() {
    let project = Project::new();
    project.write("in/a.ll", KERNEL).run("build in -o out --emit llvm --report old.json", 0);
    project.write("in/b.ll", "nonsense").run("build in -o out --emit llvm --report new.json", 1);
    assert!(project.run("report diff old.json new.json", 0).text().contains("NEW AND FAILED: b.ll"));
}
