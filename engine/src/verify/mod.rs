//! The verifier. What it accepts, no pass needs to check again.
//!
//! - `flow`: each block is phis, other instructions and one terminator; edges and phis agree; nothing enters the
//!   entry block; each operand is alive, belongs to the same function, and dominates its use.
//! - `structure`: where control flow is structured, constructs nest, and every edge stays inside its construct or
//!   leaves it in one of the permitted ways.
//! - `typing`: each operation has the operands, the result and the detail that the operation table describes,
//!   and no buffer resource is used as an address.

mod flow;
mod structure;
mod typing;

use bevy_ecs::prelude::*;

use crate::pipeline::Suspect;
use crate::{
    Block, DOMINATORS, Diagnostic, Diagnostics, Dominators, Editor, Ir, Keeps, Pass, Place, SideTable, Value, system,
};

/// Follows every reader, and blames the input for what is wrong.
pub const CHECK_INPUT: Pass =
    Pass::analysis("check-input", "check types, dominance and structure", Keeps::empty(), || system(check_input))
        .needs(&[DOMINATORS]);

/// The same checks, which blame the compiler.
pub const VERIFY: Pass =
    Pass::analysis("verify", "check that the passes so far left valid IR", Keeps::all(), || system(verify))
        .needs(&[DOMINATORS]);

/// Follows [`CHECK_INPUT`]. Unreachable code obeys no rule of dominance, so no other pass should meet it.
pub const PRUNE: Pass = Pass::new("prune", "remove blocks that no path reaches", || system(prune));

/// What is wrong, and with which value.
struct Fault {
    value: Value,
    message: String,
}

/// Returns the message as an error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}
use ensure;

fn blame(value: Value) -> impl FnOnce(String) -> Fault {
    move |message| Fault { value, message }
}

fn check(ir: &Ir, dominators: &Dominators, defined: &mut SideTable<Value, ()>) -> Result<(), Fault> {
    for &global in ir.globals() {
        typing::check_initializer(ir, global).map_err(blame(ir.global_address(global)))?;
    }
    for value in ir.all_values().filter(|&value| !ir.is_removed(value) && ir.block_of(value).is_none()) {
        typing::check_outside_functions(ir, value).map_err(blame(value))?;
    }
    for func in ir.definitions() {
        flow::check(ir, dominators, func, defined)?;
        for inst in ir.insts(func) {
            typing::check(ir, inst).map_err(blame(inst))?;
        }
        if ir.target().is_structured() {
            for &block in dominators.order(func) {
                structure::check(ir, dominators, block).map_err(blame(ir.terminator(block)))?;
            }
        }
    }
    Ok(())
}

/// Whether a value has the operands, the result and the detail of its operation.
pub(crate) fn is_well_typed(ir: &Ir, value: Value) -> bool {
    typing::check(ir, value).is_ok()
}

fn check_input(ir: Ir, dominators: Dominators, mut out: ResMut<Diagnostics>, mut defined: Local<SideTable<Value, ()>>) {
    if let Err(Fault { value, message }) = check(&ir, &dominators, &mut defined) {
        out.report(Diagnostic::error(Place::Offset(ir.origin(value).offset), message));
    }
}

fn verify(
    ir: Ir,
    dominators: Dominators,
    suspect: Res<Suspect>,
    mut out: ResMut<Diagnostics>,
    mut defined: Local<SideTable<Value, ()>>,
) {
    if let Err(Fault { value, message }) = check(&ir, &dominators, &mut defined) {
        let culprit = suspect.0.map_or("a pass".into(), |name| format!("`{name}`"));
        let message = format!("{culprit} left invalid IR at `{}`: {message}", ir.display(value));
        out.report(Diagnostic::internal(Place::Offset(ir.origin(value).offset), message));
    }
}

fn prune(mut editor: Editor, mut reached: Local<SideTable<Block, ()>>) {
    for func in editor.definitions() {
        if editor.remove_unreachable(func, &mut reached) {
            editor.commit(func);
        }
    }
}
