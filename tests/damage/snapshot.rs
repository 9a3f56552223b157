//! Snapshots whose checksums hold, with states that no build leaves.

use std::path::Path;
use std::process::Command;

use bevy_ecs::prelude::ResMut;
use wavekiln::{Rehearsal, Severity};
use wavekiln_engine::graph::{BottomUp, Calls};
use wavekiln_engine::store::{Column, Handle};
use wavekiln_engine::types::Opaque;
use wavekiln_engine::verify::{CHECK_INPUT, PRUNE};
use wavekiln_engine::*;
use wavekiln_llvm::{READ_LLVM, WRITE_LLVM};
use wavekiln_snapshots::{Recording, Writer};

const MODULE: &str = "@table = global [2 x i32] [i32 1, i32 2]
define i32 @twice(i32 %n) {
  %sum = add i32 %n, %n
  ret i32 %sum
}
define i32 @count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %step = call i32 @twice(i32 %i)
  %next = add i32 %step, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret i32 %next
}";

/// A snapshot with one state, which is that of [`MODULE`] after `prune` and then after `forge`.
fn forged(forge: impl FnOnce(&mut Pipeline)) -> Vec<u8> {
    let mut pipeline = Pipeline::new(&[READ_LLVM, CHECK_INPUT, PRUNE, CALL_GRAPH, WRITE_LLVM], false);
    let mut recording = Recording::default();
    pipeline.start(Source { bytes: MODULE.into(), chip: None });
    recording.start(&pipeline);
    while !pipeline.holds(&CALL_GRAPH) {
        pipeline.step();
        if !pipeline.holds(&CALL_GRAPH) {
            recording.after_step(&mut pipeline, true, false);
        }
    }
    forge(&mut pipeline);
    recording.after_step(&mut pipeline, true, true);
    let mut writer = Writer::new(Vec::new(), String::new(), String::new()).unwrap();
    writer.add("a.ll".into(), "a.ll".into(), recording).unwrap();
    writer.finish().unwrap()
}

/// Whether the state can still be shown.
#[track_caller]
fn assert_refused(sign: &str, forge: impl FnOnce(&mut Pipeline)) -> bool {
    let state = Rehearsal::default().run(&forged(forge)).unwrap().remove(0);
    let error = state.replayed.expect_err(sign).diagnostics.remove(0);
    let is_clear = error.message.contains("damaged") && error.message.contains(sign);
    assert!(is_clear && error.severity == Severity::Error, "{sign}: {error:?}");
    assert_eq!(state.shown.is_ok(), state.printed.is_ok(), "{sign}");
    state.shown.is_ok()
}

type Edit = fn(&mut Editor);

fn named(ir: &Ir, name: &str) -> Value {
    ir.all_values().find(|&value| ir.name(value) == Some(name)).unwrap()
}

fn set_initializer(editor: &mut Editor, value: Value) {
    let (table, ty) = (editor.globals()[0], editor.ty(value));
    (editor.variable_mut(table).object, editor.variable_mut(table).initializer) = (ty, Some(value));
}

/// Makes `times` sums outside all functions, each of `parts` copies of the one before.
fn nest(editor: &mut Editor, times: u32, parts: usize) {
    let (one, mut sum) = (editor.index(1), editor.index(2));
    for _ in 0..times {
        sum = editor.create(Inst::new(Op::Add, editor.ty(one), &[sum, if parts == 2 { sum } else { one }]));
    }
    set_initializer(editor, sum);
}

#[test]
fn the_state_that_is_forged_is_sound_before() {
    let state = Rehearsal::default().run(&forged(|_| {})).unwrap().remove(0);
    assert!(state.shown.unwrap().contains("fn @count") && state.replayed.is_ok());
}

#[test]
fn what_no_pass_can_leave_is_refused_when_it_is_restored() {
    let cases: [(&str, Edit); 10] = [
        ("holds itself", |editor| {
            let (sum, next) = (named(editor, "sum"), named(editor, "next"));
            editor.replace(sum, next);
            editor.define(next, Inst::new(Op::Replaced, editor.ty(sum), &[]).with_detail(Detail::Successor(sum)));
        }),
        ("holds itself", |editor| {
            nest(editor, 1, 1);
            let sum = editor.all_values().last().unwrap();
            editor.set_operand(sum, 0, sum);
        }),
        ("holds itself", |editor| {
            let next = Type::nth(editor.types().all().len() as u32);
            let record = editor.records_mut().intern(0, &[Arg::Type(next)]);
            editor.types_mut().intern(TypeKind::Opaque(Opaque { record, element: None }));
        }),
        ("nests too deeply", |editor| nest(editor, 100_000, 1)),
        ("too many parts", |editor| nest(editor, 60, 2)),
        ("does not fit its address", |editor| editor.function_mut(Func::nth(0)).address = None),
        ("does not fit its type", |editor| editor.function_mut(Func::nth(0)).params.clear()),
        ("does not fit its operation", |editor| editor.rewrite(named(editor, "step"), Op::Call, &[])),
        ("does not fit its operation", |editor| editor.rewrite(named(editor, "sum"), Op::Replaced, &[])),
        ("two places", |editor| {
            let [from, to] = [0, 1].map(|index| editor.entry(editor.functions()[index]));
            editor.set_succs(from, &[to]);
        }),
    ];
    for (sign, edit) in cases {
        assert!(!assert_refused(sign, |pipeline| pipeline.with::<Editor, _>(|mut editor| edit(&mut editor))));
    }
    assert_refused("edge disagree", |pipeline| {
        pipeline.with::<Column<Edges>, _>(|mut edges| _ = edges[Block::nth(2)].preds.pop());
    });
}

#[test]
fn a_call_graph_must_fit_the_code() {
    assert_refused("call graph", |pipeline| pipeline.with::<ResMut<BottomUp>, _>(|mut order| order.0.reverse()));
    assert_refused("call graph", |pipeline| pipeline.with::<ResMut<BottomUp>, _>(|mut order| order.0.truncate(1)));
    assert_refused("call graph", |pipeline| {
        pipeline.with::<Column<Calls>, _>(|mut calls| calls[Func::nth(0)].callees.push(Func::nth(0)));
    });
}

#[test]
fn what_a_faulty_pass_can_leave_is_shown_and_meets_no_pass() {
    let cases: [(&str, Edit); 7] = [
        ("stray instruction", |editor| editor.remove(named(editor, "sum"))),
        ("cannot take", |editor| editor.set_type(named(editor, "sum"), editor.types().bool)),
        ("not in its function", |editor| {
            let count = editor.functions()[1];
            editor.remove_block(editor.blocks(count)[2]);
            editor.commit(count);
        }),
        ("no path reaches", |editor| {
            let (block, i32) = (editor.add_block(editor.functions()[0]), editor.types().i32);
            let copy = editor.append(block, Inst::new(Op::Copy, i32, &[]));
            editor.operands_mut(copy).push(copy);
            editor.terminate_with(block, Op::Return, &[copy], &[]);
        }),
        ("stray instruction", |editor| {
            let sum = named(editor, "sum");
            editor.splice(editor.block_of(sum).unwrap(), 0, &[sum]);
        }),
        ("constant is malformed", |editor| {
            let one = editor.index(1);
            editor.set_detail(one, Detail::Bits(1 << 40));
        }),
        ("constant is malformed", |editor| {
            let copy = editor.create(Inst::new(Op::Copy, editor.types().i32, &[named(editor, "sum")]));
            set_initializer(editor, copy);
        }),
    ];
    for (sign, edit) in cases {
        assert!(assert_refused(sign, |pipeline| pipeline.with::<Editor, _>(|mut editor| edit(&mut editor))), "{sign}");
    }
}

#[test]
fn every_state_that_a_build_leaves_passes_the_checks() {
    let (folder, mut rehearsal) = (tempfile::tempdir().unwrap(), Rehearsal::default());
    let snapshot = folder.path().join("s.snap");
    for (inputs, emit) in [("tests/files/llvm", "llvm"), ("tests/files/lds", "llvm")] {
        let mut build = Command::new(env!("CARGO_BIN_EXE_wavekiln"));
        build.arg("build").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(inputs)).args(["--no-cache", "--emit", emit]);
        build.arg("-o").arg(folder.path().join("out")).arg("--snapshot").arg(&snapshot).output().unwrap();
        let states = rehearsal.run(&std::fs::read(&snapshot).unwrap()).unwrap();
        assert!(states.iter().filter(|state| state.replayed.is_ok()).count() > 10, "{inputs}");
        for error in states.into_iter().flat_map(|state| [state.shown.err(), state.replayed.err()]).flatten() {
            assert!(!error.to_string().contains("damaged"), "{error}");
        }
    }
}
