//! A line that has the shape of an earlier one is read as if it were parsed.

use fastrand::Rng;
use wavekiln_engine::{Pipeline, Place};

use crate::samples::samples;
use crate::{round_trip, run};

/// The output or the error, which must be the same if a comment on each line keeps all from serving as models.
fn read_both_ways(pipeline: &mut Pipeline, lines: &[String]) -> bool {
    let [remembered, parsed] = ["  \n", " ;\n"].map(|end| run(pipeline, lines.join(end) + end));
    assert_eq!(remembered, parsed, "{}", lines.join("\n"));
    assert!(parsed.as_ref().err().is_none_or(|error| error.place != Place::File));
    parsed.is_ok()
}

fn locals(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', ',', '(', ')']).filter(|word| word.starts_with('%'))
}

/// Repeats a statement somewhere after it, with a new result, and often with another operand or without its name.
fn repeat_statement(lines: &mut Vec<String>, random: &mut Rng) {
    let is_statement = |&at: &usize| lines[at].starts_with(' ') && !lines[at].trim().is_empty();
    let Some(at) = random.choice((0..lines.len()).filter(is_statement).collect::<Vec<_>>()) else { return };
    let mut line = match lines[at].split_once(" = ") {
        Some((_, rest)) if random.u8(..20) == 0 => format!("  = {rest}"),
        Some((_, rest)) => format!("  %again{} = {rest}", lines.len()),
        None => lines[at].clone(),
    };
    let near = &lines[at.saturating_sub(4)..lines.len().min(at + 3)];
    let old = random.choice(locals(&lines[at]).collect::<Vec<_>>());
    let new = random.choice(near.iter().flat_map(|line| locals(line)).collect::<Vec<_>>());
    if let Some((old, new)) = old.zip(new).filter(|_| random.bool()) {
        line = line.replacen(old, new, 1);
    }
    lines.insert(lines.len().min(at + random.usize(1..3)), line);
}

#[test]
fn a_repeated_statement_is_read_as_if_it_were_parsed() {
    let (mut pipeline, mut counts) = (round_trip(), [0; 2]);
    for sample in samples() {
        for seed in 0..60 {
            let mut lines: Vec<_> = sample.lines().map(str::to_owned).collect();
            let mut random = Rng::with_seed(seed);
            (0..=seed % 2).for_each(|_| repeat_statement(&mut lines, &mut random));
            counts[usize::from(read_both_ways(&mut pipeline, &lines))] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?} are refused and taken");
}

#[test]
fn a_shape_says_whether_the_result_has_a_name() {
    for (model, line) in [("%a = add i32 %n, 1", "= add i32 %n, 1"), ("add i32 %n, 1", "%\"a\"add i32 %n, 1")] {
        let lines = ["define void @f(i32 %n) {", model, line, "ret void }"].map(str::to_owned);
        assert!(!read_both_ways(&mut round_trip(), &lines), "{line}");
    }
}
