//! SSA construction by Cytron's iterated dominance frontiers.
//!
//! A join is first only a record. It becomes a phi when something reads it, so no dead phi is ever made.

use wavekiln_engine::{Block, Dominators, Editor, Flags, Func, Inst, Ir, Op, Operands, SideTable, Type, Value};

/// Something that is assigned in several places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable(u32);

impl Variable {
    /// How many were declared before it.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
enum Definition {
    Undefined,
    Value(Value),
    Join(u32),
}

struct State {
    ty: Type,
    flags: Flags,
    current: Definition,
    /// A block that assigns it before every read.
    scope: Option<Block>,
}

struct Join {
    variable: Variable,
    block: Block,
    /// Where its inputs start in `SsaBuilder::inputs`.
    inputs: usize,
    /// The next join of the same block.
    next: Option<u32>,
    phi: Option<Value>,
}

/// Declare variables and where they are assigned, [`Self::place_joins`], walk the blocks in the dominators' tree
/// order between [`Self::enter`] and [`Self::leave`], then [`Self::finish`].
#[derive(Default)]
pub struct SsaBuilder {
    variables: Vec<State>,
    assignments: Vec<(Variable, Block)>,
    joins: Vec<Join>,
    first_join: SideTable<Block, u32>,
    inputs: Vec<Definition>,
    /// The joins that have a phi.
    read_joins: Vec<u32>,
    /// What each assignment on the way down the tree has hidden.
    hidden: Vec<(Variable, Definition)>,
    /// The length of `hidden` at each level of the tree.
    levels: Vec<usize>,
    frontiers: Frontiers,
}

impl SsaBuilder {
    /// Forgets the last function.
    pub fn clear(&mut self) {
        self.variables.clear();
        self.assignments.clear();
        self.joins.clear();
        self.first_join.clear();
        self.inputs.clear();
        self.read_joins.clear();
        self.hidden.clear();
        self.levels.clear();
    }

    /// A new variable of a plain type, whose phis get these flags.
    pub fn declare(&mut self, ty: Type, flags: Flags) -> Variable {
        self.variables.push(State { ty, flags, current: Definition::Undefined, scope: None });
        Variable(self.variables.len() as u32 - 1)
    }

    /// Announces that the block will [`Self::write`] the variable.
    pub fn will_write(&mut self, variable: Variable, block: Block) {
        if self.assignments.last() != Some(&(variable, block)) {
            self.assignments.push((variable, block));
        }
    }

    /// Promises that the block assigns the variable before every read, so that no join outside its dominance matters.
    pub fn confine(&mut self, variable: Variable, scope: Block) {
        self.variables[variable.index()].scope = Some(scope);
    }

    /// Finds where assignments meet.
    pub fn place_joins(&mut self, ir: &Ir, dominators: &Dominators, func: Func) {
        if self.assignments.is_empty() {
            return;
        }
        self.frontiers.compute(ir, dominators, func);
        self.assignments.sort_unstable();
        let mut work = Vec::new();
        for assignments in self.assignments.chunk_by(|a, b| a.0 == b.0) {
            let variable = assignments[0].0;
            let scope = self.variables[variable.index()].scope;
            let matters = |&join: &Block| scope.is_none_or(|scope| join != scope && dominators.dominates(scope, join));
            work.extend(assignments.iter().map(|assignment| assignment.1));
            while let Some(assigning) = work.pop() {
                for block in self.frontiers.of(assigning).filter(matters) {
                    let next = self.first_join.get(block);
                    if next.is_none_or(|join| self.joins[join as usize].variable != variable) {
                        self.first_join.insert(block, self.joins.len() as u32);
                        self.joins.push(Join { variable, block, inputs: self.inputs.len(), next, phi: None });
                        self.inputs.extend(ir.preds(block).iter().map(|_| Definition::Undefined));
                        work.push(block);
                    }
                }
            }
        }
    }

    /// Starts a block.
    pub fn enter(&mut self, dominators: &Dominators, block: Block) {
        let depth = dominators.depth(block) as usize;
        if let Some(&length) = self.levels.get(depth) {
            for (variable, definition) in self.hidden.drain(length..).rev() {
                self.variables[variable.index()].current = definition;
            }
            self.levels.truncate(depth);
        }
        self.levels.push(self.hidden.len());
        let mut next = self.first_join.get(block);
        while let Some(join) = next {
            self.assign(self.joins[join as usize].variable, Definition::Join(join));
            next = self.joins[join as usize].next;
        }
    }

    /// Ends a block.
    pub fn leave(&mut self, ir: &Ir, block: Block) {
        for &succ in ir.succs(block) {
            let mut next = self.first_join.get(succ);
            let Some(edge) = next.and_then(|_| ir.pred_index(succ, block)) else { continue };
            while let Some(join) = next.map(|join| &self.joins[join as usize]) {
                self.inputs[join.inputs + edge] = self.variables[join.variable.index()].current;
                next = join.next;
            }
        }
    }

    /// Assigns the variable at this point of the walk.
    pub fn write(&mut self, variable: Variable, value: Value) {
        self.assign(variable, Definition::Value(value));
    }

    /// What the variable holds at this point of the walk.
    pub fn read(&mut self, editor: &mut Editor, variable: Variable) -> Value {
        self.value_of(editor, variable, self.variables[variable.index()].current)
    }

    /// Completes the phis and puts them into their blocks.
    pub fn finish(&mut self, editor: &mut Editor) {
        let mut phis = Vec::new();
        while let Some(join) = self.read_joins.pop() {
            let Join { variable, block, inputs, phi: Some(phi), .. } = self.joins[join as usize] else { continue };
            let inputs = inputs..inputs + editor.preds(block).len();
            let operands: Operands = inputs.map(|input| self.value_of(editor, variable, self.inputs[input])).collect();
            *editor.operands_mut(phi) = operands;
            phis.push((block, join, phi));
        }
        phis.sort_unstable();
        for of_block in phis.chunk_by(|a, b| a.0 == b.0) {
            let values: Vec<_> = of_block.iter().map(|entry| entry.2).collect();
            editor.splice(of_block[0].0, 0, &values);
        }
    }

    /// The phis so far, each with its block and its variable.
    pub fn phis(&self) -> impl Iterator<Item = (Block, Variable, Value)> {
        self.joins.iter().filter_map(|join| Some((join.block, join.variable, join.phi?)))
    }

    fn assign(&mut self, variable: Variable, definition: Definition) {
        let old = std::mem::replace(&mut self.variables[variable.index()].current, definition);
        self.hidden.push((variable, old));
    }

    fn value_of(&mut self, editor: &mut Editor, variable: Variable, definition: Definition) -> Value {
        let State { ty, flags, .. } = self.variables[variable.index()];
        match definition {
            Definition::Undefined => editor.undef(ty),
            Definition::Value(value) => value,
            Definition::Join(join) => *self.joins[join as usize].phi.get_or_insert_with(|| {
                self.read_joins.push(join);
                editor.create(Inst::new(Op::Phi, ty, &[]).with_flags(flags))
            }),
        }
    }
}

/// For each block, the joins where its dominance ends, as linked lists.
#[derive(Default)]
struct Frontiers {
    heads: SideTable<Block, u32>,
    links: Vec<(Block, Option<u32>)>,
}

impl Frontiers {
    fn compute(&mut self, ir: &Ir, dominators: &Dominators, func: Func) {
        self.heads.clear();
        self.links.clear();
        for &join in dominators.tree_order(func).iter().filter(|&&block| ir.preds(block).len() > 1) {
            for &pred in ir.preds(join).iter().filter(|&&pred| dominators.is_reachable(pred)) {
                let mut runner = Some(pred);
                while let Some(block) = runner.filter(|_| runner != dominators.parent(join)) {
                    if self.of(block).next() == Some(join) {
                        break;
                    }
                    let earlier = self.heads.insert(block, self.links.len() as u32);
                    self.links.push((join, earlier));
                    runner = dominators.parent(block);
                }
            }
        }
    }

    fn of(&self, block: Block) -> impl Iterator<Item = Block> {
        let links = std::iter::successors(self.heads.get(block), |&link| self.links[link as usize].1);
        links.map(|link| self.links[link as usize].0)
    }
}
