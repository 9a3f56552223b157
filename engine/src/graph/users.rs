//! Lists of users, built by the few passes that need them.

use crate::{Func, Ir, SideTable, Value};

/// The instructions that use each instruction or parameter of one function. Keep it in a `Local`.
#[derive(Default)]
pub struct Users {
    heads: SideTable<Value, u32>,
    /// Each use, with the index of the one before it, or `u32::MAX`.
    links: Vec<(Value, u32)>,
}

impl Users {
    /// Forgets all uses.
    pub fn clear(&mut self) {
        self.heads.clear();
        self.links.clear();
    }

    /// Lists the uses in `func`.
    pub fn build(&mut self, ir: &Ir, func: Func) {
        self.clear();
        for inst in ir.insts(func) {
            ir.operands(inst).iter().for_each(|&operand| self.add(operand, inst));
        }
    }

    /// Notes one use.
    #[inline]
    pub fn add(&mut self, value: Value, user: Value) {
        let earlier = self.heads.insert(value, self.links.len() as u32);
        self.links.push((user, earlier.unwrap_or(u32::MAX)));
    }

    /// The users of a value, once for each use, the last noted first.
    #[inline]
    pub fn of(&self, value: Value) -> impl Iterator<Item = Value> {
        let mut next = self.heads.get(value).unwrap_or(u32::MAX);
        std::iter::from_fn(move || {
            let user;
            (user, next) = *self.links.get(next as usize)?;
            Some(user)
        })
    }
}
