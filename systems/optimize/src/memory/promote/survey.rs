//! Finds each use of each alloca, and which allocas must stay in memory.

use wavekiln_engine::address::Address;
use wavekiln_engine::{Block, Detail, Dominators, Func, Ir, Op, SideTable, Type, Value};

use crate::memory::pieces::bytes;

/// Longer copies and fills stay as they are.
const MAX_BLOCK_BYTES: u64 = 1024;

/// A pointer at a known offset into an alloca.
#[derive(Clone, Copy)]
pub struct Pointer {
    /// The index in [`Survey::objects`].
    pub object: u32,
    pub offset: u64,
    /// The type of the vector at `offset` and an index into it that is not constant, if the pointer has one.
    pub lane: Option<(Type, Value)>,
}

impl Pointer {
    pub fn after(self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

/// What one instruction does with a range of an alloca.
#[derive(Clone, Copy)]
pub struct Use {
    pub object: u32,
    pub offset: u64,
    pub size: u64,
    /// The type that is loaded or stored; `None` for a copy or a fill of bytes.
    pub ty: Option<Type>,
    pub writes: bool,
    /// It is of one lane, so a write keeps the others.
    pub is_of_lane: bool,
    pub block: Block,
}

/// What an access reads or writes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moved {
    Value(Type),
    Bytes(u64),
}

pub struct Object {
    pub alloca: Value,
    /// Its declared type.
    pub ty: Type,
    pub is_promotable: bool,
    /// The index in `Promoter::cells` of its first cell, and of the first after its last.
    pub cells: (u32, u32),
}

#[derive(Default)]
pub struct Survey {
    pub objects: Vec<Object>,
    /// In order of their objects, and then with dominators first.
    pub uses: Vec<Use>,
    /// The debug instructions that name whole objects, in order of those.
    pub declarations: Vec<(u32, Value)>,
    pub pointers: SideTable<Value, Pointer>,
    /// Whether an alloca is held in memory only because its address is stored in another.
    pub has_stored_addresses: bool,
}

impl Survey {
    pub fn run(&mut self, ir: &Ir, dominators: &Dominators, func: Func) {
        self.objects.clear();
        self.uses.clear();
        self.declarations.clear();
        self.pointers.clear();
        self.has_stored_addresses = false;
        let mut phis = Vec::new();
        for &block in dominators.tree_order(func) {
            for &inst in ir.body(block) {
                match ir.op(inst) {
                    Op::Alloca => self.add_object(ir, inst),
                    Op::Phi if ir.space(inst).is_some() => phis.push(inst),
                    op if self.objects.is_empty() || op.form().takes_only_numbers() => {}
                    _ => self.visit(ir, block, inst),
                }
            }
        }
        phis.into_iter().for_each(|phi| self.pin(ir.operands(phi)));
        self.uses.retain(|used| self.objects[used.object as usize].is_promotable);
        self.uses.sort_by_key(|used| used.object);
        self.declarations.sort_unstable();
    }

    pub fn declarations_of(&self, object: u32) -> impl Iterator<Item = Value> {
        let rest = &self.declarations[self.declarations.partition_point(|entry| entry.0 < object)..];
        rest.iter().take_while(move |entry| entry.0 == object).map(|entry| entry.1)
    }

    fn add_object(&mut self, ir: &Ir, alloca: Value) {
        let Some(ty) = ir.object_type(alloca) else { return };
        let is_promotable = ir.operands(alloca).is_empty() && ir.is_simple_access(alloca);
        self.pointers.insert(alloca, Pointer { object: self.objects.len() as u32, offset: 0, lane: None });
        self.objects.push(Object { alloca, ty, is_promotable, cells: (0, 0) });
    }

    fn visit(&mut self, ir: &Ir, block: Block, inst: Value) {
        let operands = ir.operands(inst);
        match ir.op(inst) {
            Op::Access | Op::SpaceCast | Op::Copy => {
                let Some(base) = self.pointers.get(operands[0]) else { return };
                match derive(ir, base, inst) {
                    Some(pointer) => _ = self.pointers.insert(inst, pointer),
                    None => self.pin(operands),
                }
            }
            Op::Load if ir.is_simple_access(inst) => {
                self.access(ir, block, operands[0], Moved::Value(ir.ty(inst)), false)
            }
            Op::Store if ir.is_simple_access(inst) => {
                self.access(ir, block, operands[0], Moved::Value(ir.ty(operands[1])), true);
                self.has_stored_addresses |= self.pointers.contains(operands[1]);
                self.pin(&operands[1..]);
            }
            op @ (Op::MemCopy | Op::MemMove | Op::MemSet) if ir.is_simple_access(inst) => {
                let is_known = op != Op::MemSet || ir.as_bits(operands[1]).is_some();
                let Some(size) = ir.as_bits(operands[2]).filter(|&size| is_known && size <= MAX_BLOCK_BYTES) else {
                    return self.pin(operands);
                };
                self.access(ir, block, operands[1], Moved::Bytes(size), false);
                self.access(ir, block, operands[0], Moved::Bytes(size), true);
            }
            Op::LifetimeStart | Op::LifetimeEnd => {}
            Op::DebugDeclare => {
                let is_whole = |&subject: &Value| matches!(ir.op(subject), Op::Alloca | Op::SpaceCast);
                let pointer = ir.debug_subject(inst).filter(is_whole).and_then(|subject| self.pointers.get(subject));
                self.declarations.extend(pointer.filter(|at| at.offset == 0).map(|at| (at.object, inst)));
            }
            _ => self.pin(operands),
        }
    }

    fn access(&mut self, ir: &Ir, block: Block, address: Value, what: Moved, writes: bool) {
        let Some(Pointer { object, offset, lane }) = self.pointers.get(address) else { return };
        let what = match lane {
            Some((vector, _)) if what == Moved::Value(ir.types().scalar(vector)) => Moved::Value(vector),
            Some(_) => return self.pin(&[address]),
            None => what,
        };
        let (ty, size) = match what {
            Moved::Value(ty) => (Some(ty), bytes(ir, ty)),
            Moved::Bytes(size) => (None, size),
        };
        let declared = self.objects[object as usize].ty;
        let room = ir.types().extent(declared).map_or(1, |extent| extent.size);
        let is_sized = ir.types().extent(declared).is_some() || ty == Some(declared);
        if size == 0 || offset + size > room || !is_sized {
            return self.pin(&[address]);
        }
        self.uses.push(Use { object, offset, size, ty, writes, is_of_lane: lane.is_some(), block });
    }

    fn pin(&mut self, values: &[Value]) {
        for pointer in values.iter().filter_map(|&value| self.pointers.get(value)) {
            self.objects[pointer.object as usize].is_promotable = false;
        }
    }
}

/// Where an access path, a cast or a copy leads from `base`.
fn derive(ir: &Ir, base: Pointer, inst: Value) -> Option<Pointer> {
    let types = ir.types();
    if base.lane.is_some() || types.lanes(ir.ty(inst)).is_some() {
        return None;
    }
    let mut address = Address::of(inst);
    address.advance(ir, inst);
    let offset = base.offset.checked_add_signed(address.offset).filter(|&offset| offset <= u32::MAX.into())?;
    let lane = match (&*address.terms, ir.operands(inst), ir.detail(inst)) {
        ([], ..) if address.matrix.is_none() => None,
        ([term], [_, _, path @ .., last], Detail::Type(ty)) if term.index == *last => {
            let holder = path.iter().try_fold(ty, |ty, &index| types.part(ty, ir.as_bits(index)?))?;
            types.lanes(holder).filter(|_| address.matrix.is_none())?;
            Some((types.plain(holder), *last))
        }
        _ => return None,
    };
    address.is_exact.then_some(Pointer { offset, lane, ..base })
}
