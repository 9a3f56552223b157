//! Removes the functions and globals that nothing reaches. Writers leave out unused types and constants.
//!
//! Needs: nothing.  Keeps: the CFG of what stays.  Cost: one walk of the code that stays.

use bevy_ecs::prelude::Local;
use wavekiln_engine::{Detail, Editor, Ir, Keeps, Pass, Role, SideTable, Value, system};

/// The pass.
pub const DEAD_SYMBOLS: Pass =
    Pass::new("dead-symbols", "remove unused functions and globals", || system(remove_dead_symbols)).keeps(Keeps::CFG);

fn remove_dead_symbols(mut editor: Editor, mut live: Local<SideTable<Value, ()>>) {
    mark(&editor, &mut live);
    editor.retain_symbols(|address| live.contains(address));
}

fn mark(ir: &Ir, live: &mut SideTable<Value, ()>) {
    let functions = ir.functions().iter().filter(|&&func| {
        let function = ir.function(func);
        function.role != Role::Callee || !function.linkage.may_drop()
    });
    let globals = ir.globals().iter().filter(|&&global| !ir.variable(global).linkage.may_drop());
    let mut work: Vec<Value> = functions.map(|&func| ir.function_address(func)).collect();
    work.extend(globals.map(|&global| ir.global_address(global)));
    work.extend(ir.records().held_values());
    live.clear();
    work.retain(|&root| live.mark(root));
    while let Some(value) = work.pop() {
        let mut reach = |used: &[Value]| {
            for &used in used.iter().filter(|&&used| ir.block_of(used).is_none() && !ir.op(used).is_constant()) {
                if live.mark(ir.resolve(used)) {
                    work.push(ir.resolve(used));
                }
            }
        };
        match ir.detail(value) {
            Detail::Function(func) => ir.insts(func).for_each(|inst| reach(ir.operands(inst))),
            Detail::Global(global) => reach(ir.variable(global).initializer.as_slice()),
            _ => reach(ir.operands(value)),
        }
    }
}
