//! Makes instructions from words, and knows nothing of the IR.
//!
//! An operation goes to the scalar unit if it can and its operands are there. The builder folds constants, bounds
//! each result, looks through definitions for a shorter form, and makes no pure instruction twice. It leaves behind
//! what turns out unused, and puts any word in any slot: later passes see to both.

mod division;
mod elementary;
mod facts;
mod fields;
mod floats;
mod integers;
mod loops;
mod masks;
mod wide;

use std::cell::RefCell;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

pub use facts::Facts;
pub use fields::Packer;
pub use floats::{Pair, Real, Reals, one};
pub use integers::{Shift, Sign};
pub use wide::pair_of;

use crate::isa::{Bank, Opcode, Slot};
use crate::mir::{Block, BlockId, Exit, Function, Inst, Modifiers, Temp, Word, Words};

/// A block of the IR, which stands for the lanes that run it and the values that they can see.
pub type Scope = wavekiln_engine::Block;

/// A pure instruction without its results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Expr {
    pub op: Opcode,
    pub uses: [Word; 7],
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy)]
struct Known {
    facts: Facts,
    /// Which expression it is a result of, and which word of the results.
    definition: Option<(u32, u8)>,
}

#[derive(Default)]
struct State {
    function: Function,
    block: BlockId,
    scope: Option<Scope>,
    order: Vec<BlockId>,
    known: Vec<Known>,
    made: Vec<Made>,
    /// The hash and the place in `made` of the latest of each expression.
    latest: HashTable<(u32, u32)>,
}

struct Made {
    expr: Expr,
    results: [Word; 3],
    scope: Scope,
}

/// Its methods take `&self`, so that calls nest as the arithmetic does.
pub struct Builder<'a> {
    state: RefCell<State>,
    /// Whether what was computed in the first scope may be used in the second.
    reaches: &'a dyn Fn(Scope, Scope) -> bool,
}

impl<'a> Builder<'a> {
    pub fn new(function: Function, size: usize, reaches: &'a dyn Fn(Scope, Scope) -> bool) -> Self {
        let (known, made) = (Vec::with_capacity(2 * size), Vec::with_capacity(size));
        let latest = HashTable::with_capacity(size);
        Self { state: RefCell::new(State { function, known, made, latest, ..State::default() }), reaches }
    }

    /// The function, with its blocks in the order that they were begun.
    pub fn finish(self) -> Function {
        let State { mut function, order, .. } = self.state.into_inner();
        function.reorder(&order);
        function
    }

    pub fn edit<T>(&self, work: impl FnOnce(&mut Function) -> T) -> T {
        work(&mut self.state.borrow_mut().function)
    }

    pub fn new_block(&self, depth: u8) -> BlockId {
        self.edit(|function| {
            function.blocks.push(Block { depth, ..Block::default() });
            function.blocks.len() - 1
        })
    }

    pub fn begin(&self, block: BlockId) {
        let mut state = self.state.borrow_mut();
        state.block = block;
        state.order.push(block);
    }

    /// Makes room for so many more instructions in the current block.
    pub fn reserve(&self, count: usize) {
        let state = &mut *self.state.borrow_mut();
        state.function.blocks[state.block].insts.reserve(count);
    }

    pub fn set_scope(&self, scope: Scope) {
        self.state.borrow_mut().scope = Some(scope);
    }

    pub fn block(&self) -> BlockId {
        self.state.borrow().block
    }

    /// Ends the current block.
    pub fn end(&self, exit: Exit, lane_succs: &[BlockId]) {
        let id = self.block();
        self.edit(|function| (function.blocks[id].exit, function.blocks[id].lane_succs) = (exit, lane_succs.into()));
    }

    pub fn temp(&self, bank: Bank) -> Temp {
        let mut state = self.state.borrow_mut();
        state.known.push(Known { facts: Facts::NONE, definition: None });
        state.function.temp(bank)
    }

    pub fn temps(&self, bank: Bank, count: usize) -> Words {
        (0..count).map(|_| Word::Temp(self.temp(bank))).collect()
    }

    pub fn push(&self, inst: Inst) {
        let state = &mut *self.state.borrow_mut();
        state.function.blocks[state.block].insts.push(inst);
    }

    /// An instruction with one result that is made anew each time, and that nothing looks through.
    pub fn opaque(&self, op: Opcode, uses: &[Word], modifiers: Modifiers) -> Word {
        let result = Word::Temp(self.temp(op.result_bank(op.row().defs[0])));
        self.push(Inst::new(op, &[result], uses).with_modifiers(modifiers));
        result
    }

    /// A copy that nothing looks through.
    pub fn copy(&self, bank: Bank, word: Word) -> Word {
        let result = Word::Temp(self.temp(bank));
        self.push(Inst::copy(result, word));
        self.assume(result, Facts { is_uniform: false, ..self.facts(word) })
    }

    /// The word of the first active lane, as a scalar.
    pub fn scalar(&self, word: Word) -> Word {
        if !word.is_vector() {
            return word;
        }
        self.assume(self.opaque(Opcode::v_readfirstlane_b32, &[word], Modifiers::default()), self.facts(word))
    }

    /// The words of the results of a pure instruction.
    pub fn results(&self, op: Opcode, uses: &[Word], modifiers: Modifiers) -> [Word; 3] {
        let expr = Expr { op, uses: std::array::from_fn(|nth| uses.get(nth).copied().unwrap_or_default()), modifiers };
        let State { function, block, scope, known, made, latest, .. } = &mut *self.state.borrow_mut();
        let here = scope.expect("code is made within a scope");
        let (hash, number) = (FxBuildHasher.hash_one((op, uses, modifiers.immediate)) as u32, made.len() as u32);
        // The table looks at both ends of a hash.
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        match latest.entry(spread(hash), |it| it.0 == hash && made[it.1 as usize].expr == expr, |it| spread(it.0)) {
            Entry::Occupied(mut entry) => match &made[entry.get().1 as usize] {
                twin if twin.scope == here || (self.reaches)(twin.scope, here) => return twin.results,
                _ => entry.get_mut().1 = number,
            },
            Entry::Vacant(entry) => _ = entry.insert((hash, number)),
        }
        if let (Some(Slot::Scc), Some(Word::Temp(mask))) = (op.row().uses.last(), uses.last()) {
            let Known { facts, definition } = known[mask.index()];
            let is_carry =
                definition.is_some_and(|(by, _)| made[by as usize].expr.op.row().defs.last() == Some(&Slot::Scc));
            assert!(facts.is_uniform || is_carry, "`{}` reads a condition that differs between lanes", op.row().name);
        }
        let (mut results, mut count) = ([Word::Undefined; 3], 0);
        for &slot in op.row().defs {
            for _ in 0..if op == Opcode::p_address { 2 } else { slot.width() } {
                known.push(Known { facts: Facts::NONE, definition: Some((number, count as u8)) });
                results[count] = Word::Temp(function.temp(op.result_bank(slot)));
                count += 1;
            }
        }
        made.push(Made { expr, results, scope: here });
        function.blocks[*block].insts.push(Inst::new(op, &results[..count], uses).with_modifiers(modifiers));
        results
    }

    /// The result of a pure instruction with no modifiers.
    pub fn op(&self, op: Opcode, uses: &[Word]) -> Word {
        self.results(op, uses, Modifiers::default())[0]
    }

    /// The first of two opcodes if all sources are scalar, and else the second.
    pub fn either_unit(&self, [scalar, vector]: [Opcode; 2], uses: &[Word]) -> Word {
        self.op(if any_vector(uses) { vector } else { scalar }, uses)
    }

    /// The pure instruction that gave a word as the first of its results.
    pub fn definition(&self, word: Word) -> Option<Expr> {
        self.nth_definition(word, 0)
    }

    fn nth_definition(&self, word: Word, nth: u8) -> Option<Expr> {
        let state = self.state.borrow();
        let (expr, _) = state.known[word.temp()?.index()].definition.filter(|definition| definition.1 == nth)?;
        Some(state.made[expr as usize].expr)
    }

    pub fn facts(&self, word: Word) -> Facts {
        match word {
            Word::Temp(temp) => self.state.borrow().known[temp.index()].facts,
            Word::Const(bits) => Facts::of_constant(bits),
            Word::Reg(_) | Word::Undefined => Facts::NONE,
        }
    }

    pub fn max(&self, word: Word) -> u64 {
        self.facts(word).max.into()
    }

    /// Adds to what is known of a word. Other values may share the word, and `freeze` gives it as it is, so this must
    /// hold of its very bits and may not rest on a promise whose breach is poison.
    pub fn assume(&self, word: Word, more: Facts) -> Word {
        if let Word::Temp(temp) = word {
            let facts = &mut self.state.borrow_mut().known[temp.index()].facts;
            *facts = Facts {
                max: facts.max.min(more.max),
                signed_bits: facts.signed_bits.min(more.signed_bits),
                zeros: facts.zeros.max(more.zeros),
                is_uniform: facts.is_uniform || more.is_uniform,
            };
        }
        word
    }
}

pub fn any_vector(words: &[Word]) -> bool {
    words.iter().any(|word| word.is_vector())
}

/// A word with so many low bits set.
pub fn low_bits(count: u32) -> u32 {
    u32::MAX.checked_shr(32 - count).unwrap_or(0)
}
