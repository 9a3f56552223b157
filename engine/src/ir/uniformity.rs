//! Which values differ between the lanes that run together, as the analysis `uniformity` leaves it.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use crate::store::Column;
use crate::{AddressSpace, Block, Detail, Flags, Ir, Op, Ordering, UniformityClass, Value};

/// How many access paths an input is followed through to its variable.
const MAX_PATHS: usize = 8;

/// The name of the pass whose result [`Divergence`] reads.
pub const UNIFORMITY_NAME: &str = "uniformity";

/// Whether all lanes that define a value together get the same, and if not, one reason. A branch is divergent if
/// its lanes may go different ways.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Uniformity {
    /// They get the same, except where it is undefined.
    #[default]
    Uniform,
    /// Each lane has its own, whatever the operands.
    Source,
    /// It is computed from this divergent value.
    Operand(Value),
    /// It is computed from this value, which lanes take out of a cycle in different iterations.
    Temporal(Value),
    /// It is a phi where lanes meet that parted at the end of this block.
    Join(Block),
    /// It is in the irreducible cycle with this header, in which lanes fall out of step.
    Irreducible(Block),
    /// It is a parameter, to which this call passes a divergent value.
    Argument(Value),
}

/// Where the values of a block stay uniform.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lockstep {
    /// The block's own position in the cycles' order.
    pub position: u32,
    /// The first position of the innermost cycle around it that has a divergent exit, or else 0.
    pub start: u32,
    /// The first position after that cycle, or else after all blocks.
    pub end: u32,
}

/// Both questions of uniformity, for a pass that needs the analysis. They may be asked of the values and blocks that
/// the pass found, in any form of SSA.
#[derive(SystemParam)]
pub struct Divergence<'w, 's> {
    /// For the analysis to write.
    pub values: Column<'w, 's, Uniformity>,
    /// For the analysis to write.
    pub blocks: Column<'w, 's, Lockstep>,
}

impl Divergence<'_, '_> {
    /// Whether the value may differ between the lanes that define it together, or the branch may part them.
    #[inline]
    pub fn divergent_at_def(&self, value: Value) -> bool {
        self.values[value] != Uniformity::Uniform
    }

    /// Whether the value may differ between the lanes that run `user` together. A phi uses its operands in its own
    /// block.
    #[inline]
    pub fn divergent_at_use(&self, ir: &Ir, value: Value, user: Value) -> bool {
        let blocks = ir.block_of(value).zip(ir.block_of(user));
        self.divergent_at_def(value) || blocks.is_some_and(|(home, there)| self.crosses_divergent_exit(home, there))
    }

    /// Whether lanes that are together in `to` may have last run `from` in different iterations.
    #[inline]
    pub fn crosses_divergent_exit(&self, from: Block, to: Block) -> bool {
        let Lockstep { start, end, .. } = self.blocks[from];
        !(start..end).contains(&self.blocks[to].position)
    }
}

impl Ir<'_, '_> {
    /// How the result of this very instruction varies between lanes.
    #[inline]
    pub fn uniformity_class(&self, inst: Value) -> UniformityClass {
        match self.op(inst) {
            Op::Load if !self.is_shared_read(inst) => UniformityClass::Divergent,
            Op::Carried if let Detail::Carried { class, .. } = self.detail(inst) => class,
            Op::Call if let Some(callee) = self.callee(inst).map(|callee| self.function(callee)) => {
                callee.intrinsic.map_or(callee.class, |intrinsic| intrinsic.uniformity_class())
            }
            op => op.uniformity_class(),
        }
    }

    /// Whether lanes that give a load the same address get the same value.
    #[inline(never)]
    fn is_shared_read(&self, load: Value) -> bool {
        use AddressSpace::*;
        let pointer = self.operand(load, 0);
        match self.space(pointer) {
            None | Some(Generic | Private | PrivateGlobal | Output | Other(_)) => false,
            Some(Input) => {
                let base = |&pointer: &Value| (self.op(pointer) == Op::Access).then(|| self.operand(pointer, 0));
                let root = std::iter::successors(Some(pointer), base).take(MAX_PATHS).last();
                root.is_some_and(|root| self.op(root) == Op::Global && self.flags(root).contains(Flags::UNIFORM))
            }
            Some(_) => self.memory_access(load).ordering == Ordering::NotAtomic,
        }
    }
}
