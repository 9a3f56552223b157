//! The one alias query, which every pass that moves, merges or drops a memory operation asks.
//!
//! It asks the target's table of address spaces, then the offsets within one object or else what keeps two objects
//! apart, then scopes and invariance. Each step takes bounded time.

mod accesses;
mod buffers;
mod escapes;
mod objects;
mod offsets;
mod region;

use wavekiln_engine::{AddressSpace, Effects, Flags, Func, Ir, Op, Role, Value};

pub use accesses::accesses;
use escapes::Escapes;
pub use escapes::Usage;
pub(crate) use objects::is_from_host;
pub use objects::{object_of, objects_of};
pub use region::{Mode, Region, points_at_constant};

/// Whether two regions share a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alias {
    /// Never. Where the reason is a promise of the source, they may still share bytes that nothing writes.
    No,
    /// Perhaps.
    May,
    /// They are the same bytes.
    Must,
}

/// What decided a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The two address spaces have no memory in common.
    Spaces,
    /// They are different variables.
    Objects,
    /// Where they lie in one object.
    Offsets,
    /// A parameter is `noalias`, or a buffer is `Restrict`.
    Restrict,
    /// Both are variables that may be bound to the same memory.
    Aliased,
    /// The address of one never gets to where the other pointer comes from.
    Unescaped,
    /// One stays outside the other's scopes.
    Scopes,
    /// One is written, and what the other reads never changes.
    Invariance,
    /// Nothing tells them apart.
    Unknown,
}

/// Answers questions about the memory of one function. Keep it in a `Local`.
#[derive(Default)]
pub struct Aliasing {
    escapes: Escapes,
    role: Role,
}

impl Aliasing {
    /// Turns to a function. The answers hold while no pass gives the address of an object a new kind of use.
    pub fn enter(&mut self, ir: &Ir, func: Func) {
        self.escapes.find(ir, func);
        self.role = ir.function(func).role;
    }

    /// Whether only the instructions that are handed its address reach the region.
    pub fn is_confined(&self, ir: &Ir, region: &Region) -> bool {
        ir.op(region.root) == Op::Alloca && !self.escapes.contains(region.root)
    }

    /// Whether two regions share a byte, when each value in their addresses stands for the same execution in both.
    #[inline]
    pub fn alias(&self, ir: &Ir, a: &Region, b: &Region) -> Alias {
        self.explain(ir, a, b).0
    }

    /// The same, and why.
    pub fn explain(&self, ir: &Ir, a: &Region, b: &Region) -> (Alias, Reason) {
        if !ir.target().spaces_overlap(self.space(ir, a.root, a.space), self.space(ir, b.root, b.space)) {
            return (Alias::No, Reason::Spaces);
        }
        let by_address = match a.root == b.root {
            true => (offsets::compare(ir, a, b), Reason::Offsets),
            false => self.compare_roots(ir, a.root, b.root),
        };
        let spares = |write: &Region, read: &Region| write.mode == Mode::Write && read.is_constant(ir);
        match by_address {
            (Alias::No | Alias::Must, _) => by_address,
            _ if a.scopes.is_some() && ir.records().scopes_separate(a.scopes, b.scopes) => (Alias::No, Reason::Scopes),
            _ if spares(a, b) || spares(b, a) => (Alias::No, Reason::Invariance),
            _ => by_address,
        }
    }

    /// Whether the instruction may change what the region holds.
    pub fn may_write(&self, ir: &Ir, inst: Value, region: &Region) -> bool {
        ir.effects(inst).contains(Effects::WRITES) && !region.is_constant(ir) && self.touches(ir, inst, region, true)
    }

    /// Whether the instruction may look at what the region holds, or let another lane look.
    pub fn may_read(&self, ir: &Ir, inst: Value, region: &Region) -> bool {
        ir.effects(inst).contains(Effects::READS) && self.touches(ir, inst, region, false)
    }

    fn touches(&self, ir: &Ir, inst: Value, region: &Region, writing: bool) -> bool {
        let own = if writing { Region::written_by(ir, inst) } else { Region::read_by(ir, inst) };
        if let Some(own) = own.filter(|_| !region::synchronises(ir, inst)) {
            return self.alias(ir, &own, region) != Alias::No;
        }
        if !ir.effects(inst).contains(Effects::OPERANDS_ONLY) && !self.is_confined(ir, region) {
            return true;
        }
        (0..ir.operands(inst).len())
            .map(|index| (index, ir.operand(inst, index)))
            .filter(|&(_, operand)| ir.op(operand) != Op::Function && ir.space(operand).is_some())
            .filter(|&(index, _)| !writing || Usage::of(ir, inst, index) != Usage::Reads)
            .any(|(_, pointer)| self.alias(ir, &Region::at(ir, pointer, None).seen_by(ir, inst), region) != Alias::No)
    }

    #[inline]
    fn space(&self, ir: &Ir, root: Value, stated: AddressSpace) -> AddressSpace {
        let is_global = stated == AddressSpace::Generic && is_from_host(ir, root, self.role);
        if is_global { AddressSpace::Global } else { stated }
    }

    fn compare_roots(&self, ir: &Ir, a: Value, b: Value) -> (Alias, Reason) {
        let plainly = self.compare_objects(ir, a, b);
        if plainly.0 == Alias::No || ![a, b].iter().any(|&root| matches!(ir.op(root), Op::Phi | Op::Select)) {
            return plainly;
        }
        let Some((ours, theirs)) = objects_of(ir, a).zip(objects_of(ir, b)) else { return plainly };
        let space = |object| self.space(ir, object, ir.space(object).unwrap_or(AddressSpace::BufferResource));
        let mut answer = plainly;
        for (a, b) in ours.iter().flat_map(|&a| theirs.iter().map(move |&b| (a, b))) {
            answer = match ir.target().spaces_overlap(space(a), space(b)) {
                true if a == b => return plainly,
                true => self.compare_objects(ir, a, b),
                false => (Alias::No, Reason::Spaces),
            };
            if answer.0 != Alias::No {
                break;
            }
        }
        answer
    }

    /// Whether two different roots are different memory.
    fn compare_objects(&self, ir: &Ir, a: Value, b: Value) -> (Alias, Reason) {
        let has = |value, flag| ir.flags(value).contains(flag);
        let is_variable = |value| ir.as_global(value).is_some_and(|global| !ir.variable(global).is_alias);
        let is_named = |value| matches!(ir.op(value), Op::Alloca | Op::Param | Op::Global);
        let is_unescaped = |value| escapes::is_tracked(ir, value) && !self.escapes.contains(value);
        let why_apart = if is_variable(a) && is_variable(b) {
            // All workgroup variables without a size start at the same address.
            let size = |value| Some(ir.types().extent(ir.object_type(value)?)?.size);
            if [a, b].into_iter().all(|value| has(value, Flags::MAY_ALIAS) || size(value) == Some(0)) {
                return (Alias::May, Reason::Aliased);
            }
            if has(a, Flags::NO_ALIAS) || has(b, Flags::NO_ALIAS) { Reason::Restrict } else { Reason::Objects }
        } else if is_named(a) && is_named(b) && (objects::is_local(ir, a) || objects::is_local(ir, b)) {
            Reason::Objects
        } else if is_named(a) && is_named(b) && (objects::is_restrict(ir, a) || objects::is_restrict(ir, b)) {
            Reason::Restrict
        } else if is_unescaped(a) || is_unescaped(b) {
            Reason::Unescaped
        } else {
            return (Alias::May, Reason::Unknown);
        };
        (Alias::No, why_apart)
    }
}
