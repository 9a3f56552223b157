//! Applies the rules to every instruction, until none applies.
//!
//! Needs: `Cycles`, and the reproducible arithmetic marked.  Keeps: the CFG and the calls.
//!
//! Instructions are visited after their operands. The rules' left sides are matched on the IR itself, which dismisses
//! most instructions at once. For the others, the matched instructions form a window, whose best replacement the
//! e-graph finds once and a memo gives thereafter. Only a gain by the target's cost model is applied, so the pass
//! ends, and what it leaves is a fixed point.

mod code;
mod reproducible;
mod uses;
mod window;

use std::sync::Arc;

use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavekiln_engine::op::eval::{Scalar, Shape};
use wavekiln_engine::*;

use crate::Rulebook;
use crate::facts::Facts;
use crate::graph::{Plan, Step, Term, Window, improve};
use crate::rule::Context;
use code::Code;
pub use reproducible::MARK_REPRODUCIBLE;
use uses::Uses;
use window::Site;

/// All e-graph rules, and the choice between fma and mad.
pub const REWRITE: Pass = Pass::new("rewrite", "apply the algebraic rules, and choose fma or mad", || system(rewrite))
    .needs(&[MARK_REPRODUCIBLE, CYCLES])
    .keeps(Keeps::CFG.union(Keeps::CALLS));

/// A later sweep finds only what the one before made cheaper by removing a use, so real code needs one or two.
const MAX_SWEEPS: usize = 16;
const MAX_REMEMBERED: usize = 1 << 15;

/// For bisection: while the world holds this, the pass counts its rewrites and stops at a limit.
#[derive(Resource, Clone, Debug, Default)]
pub struct Fuel {
    /// How many rewrites may be applied, over all runs of the pass.
    pub limit: u64,
    /// How many have been.
    pub spent: u64,
    /// The rules that took part in the last of them.
    pub last_rules: Vec<&'static str>,
}

impl Fuel {
    /// Enough for this many rewrites.
    pub fn new(limit: u64) -> Self {
        Self { limit, ..Self::default() }
    }

    fn burn(&mut self, plan: &Plan) -> bool {
        let has_some = self.spent < self.limit;
        if has_some {
            self.spent += 1;
            self.last_rules.clone_from(&plan.rules);
        }
        has_some
    }
}

#[derive(Default)]
struct Scratch {
    memo: FxHashMap<Window, Option<Arc<Plan>>>,
    /// The integer instructions of which some bit is known.
    known: SideTable<Value, Facts>,
    uses: Uses,
    site: Site,
    /// The instructions that matched a rule to no gain, which may change when an operand loses a user.
    declined: Vec<Value>,
    /// The rest of the block, last first.
    pending: Vec<Value>,
}

fn rewrite(
    mut editor: Editor,
    cycles: Cycles,
    book: Option<Res<Rulebook>>,
    mut fuel: Option<ResMut<Fuel>>,
    mut scratch: Local<Scratch>,
) {
    if scratch.memo.len() > MAX_REMEMBERED || book.as_ref().is_some_and(Res::is_changed) {
        scratch.memo.clear();
    }
    let book = book.as_deref().unwrap_or_else(|| Rulebook::standard());
    for func in editor.definitions() {
        let context = Context::new(editor.target(), editor.function(func).flushes_f32_denormals);
        let (fuel, scratch) = (fuel.as_deref_mut(), &mut *scratch);
        Rewriter { editor: &mut editor, cycles: &cycles, book, context, fuel, scratch }.run(func);
    }
}

struct Rewriter<'a, 'w, 's, 'cw, 'cs> {
    editor: &'a mut Editor<'w, 's>,
    cycles: &'a Cycles<'cw, 'cs>,
    book: &'a Rulebook,
    context: Context,
    fuel: Option<&'a mut Fuel>,
    scratch: &'a mut Scratch,
}

impl Rewriter<'_, '_, '_, '_, '_> {
    fn run(&mut self, func: Func) {
        self.scratch.uses.count(self.editor, func);
        for _ in 0..MAX_SWEEPS {
            if !self.sweep(func) {
                return;
            }
            let has_news = self.has_news_for_loops(func);
            self.editor.commit(func);
            let declined = std::mem::take(&mut self.scratch.declined);
            if !has_news && !declined.into_iter().any(|inst| self.plan(inst).is_some()) {
                return;
            }
        }
    }

    /// Whether a value that goes round a loop has become one that is known at the loop's phi.
    fn has_news_for_loops(&self, func: Func) -> bool {
        let (ir, cycles) = (&**self.editor, self.cycles);
        cycles.order(func).iter().filter(|&&block| cycles.is_header(block)).any(|&header| {
            let replaced = ir.phis(header).flat_map(|phi| ir.operands(phi)).filter(|&&operand| ir.is_removed(operand));
            replaced
                .map(|&operand| ir.resolve(operand))
                .any(|new| ir.op(new) == Op::Phi || ir.block_of(new).is_none_or(|home| !cycles.contains(header, home)))
        })
    }

    /// Says whether anything changed.
    fn sweep(&mut self, func: Func) -> bool {
        self.scratch.known.clear();
        self.scratch.declined.clear();
        let mut has_changed = false;
        for &block in self.cycles.order(func) {
            self.editor.take_body(block, &mut self.scratch.pending);
            self.scratch.pending.reverse();
            while let Some(inst) = self.scratch.pending.pop() {
                if has_changed {
                    self.editor.resolve_operands(inst);
                }
                if let Some(facts) = (Code { ir: self.editor, known: &self.scratch.known }).derive(inst) {
                    self.scratch.known.insert(inst, facts);
                }
                let op = self.editor.op(inst);
                let plan = (op.is_evaluable() || op == Op::Construct).then(|| self.plan(inst)).flatten();
                match plan.filter(|plan| self.fuel.as_mut().is_none_or(|fuel| fuel.burn(plan))) {
                    Some(plan) => {
                        self.apply(block, inst, &plan);
                        has_changed = true;
                    }
                    None => self.editor.attach(block, inst),
                }
            }
        }
        has_changed
    }

    #[inline]
    fn plan(&mut self, inst: Value) -> Option<Arc<Plan>> {
        let Scratch { memo, known, uses, site, declined, .. } = &mut *self.scratch;
        let code = Code { ir: self.editor, known };
        if !site.find(&code, self.book, self.context, inst) {
            return None;
        }
        let window = site.describe(&code, uses, self.cycles, self.context)?;
        let plan = match memo.get(window) {
            Some(plan) => plan,
            None => memo.entry(window.clone()).or_insert(improve(window, self.book).map(Arc::new)),
        };
        if plan.is_none() {
            declined.push(inst);
        }
        plan.clone()
    }

    /// Replaces the root of the site. What is new is visited next.
    fn apply(&mut self, block: Block, root: Value, plan: &Plan) {
        let Scratch { known, uses, site, pending, .. } = &mut *self.scratch;
        let editor = &mut *self.editor;
        let (old, first_new) = (editor.inst(root), pending.len());
        let (relaxed, fast_math) = (site.relaxed_precision(editor), site.fast_math(editor));
        let mut values = SmallVec::<[Value; 16]>::new();
        uses.release(editor, root);
        known.remove(root);
        for step in &plan.steps {
            values.push(match *step {
                Step::Reuse(index) | Step::Make(Term::Input { index, .. }) => site.value(index),
                Step::Make(Term::Constant { shape, ref lanes }) => {
                    let ty = type_of(editor.types_mut(), shape);
                    editor.constant_from_lanes(ty, lanes)
                }
                Step::Make(Term::Apply { op, shape, flags, ref operands }) => {
                    let repeats = if op == Op::Construct { shape.count() } else { 1 };
                    let operands = (0..repeats).flat_map(|_| operands).map(|&step| values[usize::from(step)]).collect();
                    let flags = if matches!(op, Op::FNeg | Op::FAbs) { fast_math } else { flags };
                    let flags = if shape.scalar == Scalar::Int(1) { flags } else { flags | relaxed };
                    let ty = type_of(editor.types_mut(), shape);
                    let inst = Inst { op, ty, operands, flags, origin: old.origin, ..Inst::default() };
                    let value = if values.len() + 1 == plan.steps.len() {
                        editor.define(root, inst.with_notes(Notes { annotations: None, ..old.notes }));
                        root
                    } else {
                        editor.create_for(block, inst)
                    };
                    uses.retain(editor, value);
                    pending.push(value);
                    value
                }
            });
        }
        pending[first_new..].reverse();
        if let Some(&result) = values.last().filter(|&&result| result != root) {
            uses.transfer(root, result);
            editor.replace(root, result);
        }
        uses.remove_unused(editor, &old.operands);
    }
}

pub(crate) fn type_of(types: &mut Types, shape: Shape) -> Type {
    let scalar = match shape.scalar {
        Scalar::Int(bits) => types.int(bits),
        Scalar::F16 => types.float(Float::Half),
        Scalar::F32 => types.float(Float::Single),
        Scalar::F64 => types.float(Float::Double),
    };
    let column = if shape.rows == 1 { scalar } else { types.vector(scalar, shape.rows) };
    if shape.columns == 1 { column } else { types.intern(TypeKind::Matrix { column, count: shape.columns }) }
}
