//! Our own test files, written twice and saved in other ways.

use std::path::Path;

use crate::{round_trip, run};

/// The inputs of the file tests, without their expected text.
pub fn samples() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/files/llvm");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let texts = paths.iter().map(|path| std::fs::read_to_string(path).unwrap());
    let valid = texts.filter(|text| !text.contains("; EXPECT ERROR"));
    let samples: Vec<_> = valid.map(|text| text.split("; EXPECT").next().unwrap().to_owned()).collect();
    assert!(samples.len() >= 8);
    samples
}

#[test]
fn reading_and_writing_again_changes_nothing() {
    let mut pipeline = round_trip();
    for sample in samples() {
        let once = run(&mut pipeline, sample).unwrap();
        assert_eq!(run(&mut pipeline, &once).unwrap(), once);
    }
}

#[test]
fn a_byte_order_mark_and_other_line_ends_change_nothing() {
    let mut pipeline = round_trip();
    for sample in samples() {
        for line_end in ["\r\n", "\r"] {
            let saved = format!("\u{FEFF}{}", sample.replace('\n', line_end));
            assert_eq!(run(&mut pipeline, saved).unwrap(), run(&mut pipeline, &sample).unwrap());
        }
    }
}
