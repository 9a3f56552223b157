//! The call graph, with Tarjan's algorithm for recursion.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use crate::store::Column;
use crate::{Effects, Func, Ir, Keeps, Op, Pass, Role, SideTable, Value, system};

/// Computes what [`CallGraph`] reads.
pub const CALL_GRAPH: Pass = Pass::analysis("call-graph", "find who calls whom", Keeps::CALLS, || system(find_calls));

/// A function's place in the call graph.
#[derive(Component, Debug, Default)]
pub struct Calls {
    /// The functions that it calls directly, each once.
    pub callees: Vec<Func>,
    /// How many direct calls of it there are.
    pub sites: u32,
    /// It makes a call through a pointer.
    pub calls_indirectly: bool,
    /// It may call any function that escapes: through a pointer, in assembly, or because its code is elsewhere.
    pub calls_unknown: bool,
    /// Running code can get at its address. Being on a keep list is not enough.
    pub escapes: bool,
    /// Its address is used other than to call it.
    pub address_taken: bool,
    /// A chain of direct calls leads from it back to it.
    pub recursive: bool,
}

/// What [`CallGraph::bottom_up`] reads.
#[derive(Resource, Default)]
pub struct BottomUp(pub Vec<Func>);

/// The call graph, for a pass that needs [`CALL_GRAPH`]. It describes the calls as the pass found them.
#[derive(SystemParam)]
pub struct CallGraph<'w, 's> {
    nodes: Column<'w, 's, Calls>,
    bottom_up: ResMut<'w, BottomUp>,
}

impl CallGraph<'_, '_> {
    /// What is known of one function.
    pub fn of(&self, func: Func) -> &Calls {
        &self.nodes[func]
    }

    /// All functions, each after those that it calls, recursion aside.
    pub fn bottom_up(&self) -> &[Func] {
        &self.bottom_up.0
    }

    /// The functions that an unknown call may reach.
    pub fn escaping(&self, ir: &Ir) -> impl Iterator<Item = Func> {
        ir.functions().iter().copied().filter(|&func| self.of(func).escapes && ir.function(func).role == Role::Callee)
    }

    #[inline]
    fn note_use(&mut self, ir: &Ir, value: Value, escapes: bool) {
        if ir.op(value) == Op::Function
            && let Some(func) = ir.as_function(value)
        {
            self.nodes[func].address_taken = true;
            self.nodes[func].escapes |= escapes;
        }
    }

    fn scan(&mut self, ir: &Ir, func: Func) {
        let mut callees = Vec::new();
        for inst in ir.insts(func) {
            let mut skipped = 0;
            match ir.op(inst) {
                op if op.form().takes_only_numbers() => continue,
                Op::Call if let Some(callee) = ir.callee(inst) => {
                    self.nodes[callee].sites += 1;
                    callees.push(callee);
                    skipped = 1;
                }
                Op::Call => (self.nodes[func].calls_indirectly, self.nodes[func].calls_unknown) = (true, true),
                Op::Carried => self.nodes[func].calls_unknown |= ir.effects(inst) == Effects::UNKNOWN,
                _ => {}
            }
            ir.operands(inst)[skipped..].iter().for_each(|&operand| self.note_use(ir, operand, true));
        }
        self.nodes[func].calls_unknown |= ir.blocks(func).is_empty() && !ir.function(func).is_builtin;
        callees.sort_unstable();
        callees.dedup();
        self.nodes[func].recursive = callees.contains(&func);
        self.nodes[func].callees = callees;
    }

    fn sort(&mut self, ir: &Ir, lows: &mut SideTable<Func, usize>) {
        const DONE: usize = usize::MAX;
        lows.clear();
        let mut open: Vec<Func> = Vec::new();
        // Each frame has a function, its index in `open`, and how many of its callees have been searched.
        let mut frames: Vec<(Func, usize, usize)> = Vec::new();
        for &root in ir.functions() {
            let mut entering = Some(root).filter(|&root| !lows.contains(root));
            loop {
                if let Some(func) = entering.take() {
                    lows.insert(func, open.len());
                    frames.push((func, open.len(), 0));
                    open.push(func);
                }
                let Some(&mut (func, index, ref mut searched)) = frames.last_mut() else { break };
                let low = lows.get(func).unwrap_or(index);
                match self.nodes[func].callees.get(*searched).map(|&callee| (callee, lows.get(callee))) {
                    Some((callee, None)) => entering = Some(callee),
                    Some((_, Some(callee_low))) => {
                        lows.insert(func, low.min(callee_low));
                        *searched += 1;
                    }
                    None if low < index => _ = frames.pop(),
                    None => {
                        frames.pop();
                        let is_cycle = open.len() - index > 1;
                        for member in open.drain(index..) {
                            lows.insert(member, DONE);
                            self.nodes[member].recursive |= is_cycle;
                            self.bottom_up.0.push(member);
                        }
                    }
                }
            }
        }
    }
}

fn find_calls(ir: Ir, mut graph: CallGraph, mut lows: Local<SideTable<Func, usize>>) {
    graph.bottom_up.0.clear();
    ir.functions().iter().for_each(|&func| graph.nodes[func] = Calls::default());
    ir.functions().iter().for_each(|&func| graph.scan(&ir, func));
    ir.held_outside_functions().for_each(|value| graph.note_use(&ir, value, false));
    let data = ir.globals().iter().map(|&global| ir.variable(global)).filter(|variable| !variable.is_keep_list);
    let in_data = ir.symbols_in(data.filter_map(|variable| variable.initializer));
    in_data.into_iter().for_each(|address| graph.note_use(&ir, address, true));
    graph.sort(&ir, &mut lows);
}
