//! Entities that name each other agree: symbols and their addresses, operations and their details, and edges.

use wavekiln_engine::store::Handle;
use wavekiln_engine::{Block, Detail, Func, Function, Ir, Op, SideTable, TypeKind, Value};

use super::{Checked, ensure};

const SYMBOL: &str = "a function or a global does not fit its address";

pub(super) fn check(ir: &Ir) -> Checked {
    let mut claimed = SideTable::default();
    for &func in ir.functions() {
        check_address(ir, ir.function(func).address, Detail::Function(func), &mut claimed)?;
        check_params(ir, func, &mut claimed)?;
    }
    for &global in ir.globals() {
        check_address(ir, ir.variable(global).address, Detail::Global(global), &mut claimed)?;
    }
    // The blocks of a removed function still lead to it.
    let is_whole = |it: &Function| it.address.is_some() && ir.types().signature(it.signature).is_some();
    ensure((0..ir.module().rows().functions).all(|row| is_whole(ir.function(Handle::nth(row)))), SYMBOL)?;
    ir.all_values().try_for_each(|value| check_value(ir, value, &claimed))?;
    let mut graph = Graph::default();
    ir.functions().iter().try_for_each(|&func| graph.check(ir, func))
}

fn check_address(ir: &Ir, address: Option<Value>, symbol: Detail, claimed: &mut SideTable<Value, ()>) -> Checked {
    let is_pointer = |address| matches!(ir.types().kind(ir.ty(address)), TypeKind::Pointer(_));
    ensure(address.is_some_and(|it| ir.detail(it) == symbol && is_pointer(it) && claimed.mark(it)), SYMBOL)
}

fn check_params(ir: &Ir, func: Func, claimed: &mut SideTable<Value, ()>) -> Checked {
    let (types, params) = (ir.types(), ir.params(func));
    let fits = |(&param, &ty)| ir.op(param) == Op::Param && ir.ty(param) == types.plain(ty) && claimed.mark(param);
    let declared = types.signature(ir.function(func).signature).map(|signature| &signature.params);
    ensure(
        declared.is_some_and(|declared| declared.len() == params.len() && params.iter().zip(declared).all(fits)),
        "a function does not fit its type",
    )
}

#[inline]
fn check_value(ir: &Ir, value: Value, claimed: &SideTable<Value, ()>) -> Checked {
    let fits = match (ir.op(value), ir.detail(value)) {
        (Op::Vacant, Detail::None) | (Op::Replaced, Detail::Successor(_)) => true,
        (Op::Function, Detail::Function(_)) | (Op::Global, Detail::Global(_)) => claimed.contains(value),
        (Op::Const | Op::Specialization, Detail::Bits(_)) => ir.types().int_bits(ir.ty(value)) <= Some(u64::BITS),
        (Op::Vacant | Op::Replaced | Op::Function | Op::Global | Op::Const | Op::Specialization, _) => false,
        (_, Detail::Successor(_) | Detail::Function(_) | Detail::Global(_) | Detail::Bits(_)) => false,
        (Op::Call, _) => !ir.operands(value).is_empty(),
        _ => true,
    };
    ensure(fits, "a value does not fit its operation")
}

#[derive(Default)]
struct Graph {
    homes: SideTable<Block, Func>,
    blocks: Vec<Block>,
    /// Each edge as its source has it, and as its target has it.
    edges: [Vec<(Block, Block)>; 2],
}

impl Graph {
    /// A block that a faulty pass has removed counts as one of the function's for as long as another names it.
    fn check(&mut self, ir: &Ir, func: Func) -> Checked {
        const SHARED: &str = "a block stands in two places";
        let Self { homes, blocks, edges: [out, into] } = self;
        ensure(ir.blocks(func).iter().all(|&block| homes.insert(block, func).is_none()), SHARED)?;
        blocks.extend(ir.blocks(func));
        out.clear();
        into.clear();
        while let Some(block) = blocks.pop() {
            let named = ir.merge(block).into_iter().flat_map(|merge| [Some(merge.block), merge.continue_block]);
            for other in ir.succs(block).iter().copied().chain(named.flatten()) {
                match homes.get(other) {
                    Some(home) => ensure(home == func, SHARED)?,
                    None => {
                        ensure(ir.owner(other).is_none(), SHARED)?;
                        homes.insert(other, func);
                        blocks.push(other);
                    }
                }
            }
            out.extend(ir.succs(block).iter().map(|&succ| (block, succ)));
            into.extend(ir.preds(block).iter().map(|&pred| (pred, block)));
        }
        out.sort_unstable();
        out.dedup();
        into.sort_unstable();
        ensure(out == into, "the two ends of an edge disagree")
    }
}
