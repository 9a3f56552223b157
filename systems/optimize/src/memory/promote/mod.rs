//! Splits local variables into their parts, and turns those into SSA values.
//!
//! Needs: dominators.  Keeps: the CFG.  Cost: two walks, and two more for each level of addresses held in variables.
//! An alloca is promoted if every use is a plain access, copy or fill at a constant offset, or of a vector's lane.

mod cells;
mod debug;
mod survey;

use bevy_ecs::prelude::Local;
use wavekiln_engine::{
    DOMINATORS, Detail, Dominators, Editor, Flags, Func, Inst, Keeps, MemoryAccess, Op, Operands, Pass, Type, Value,
    system,
};

use self::cells::Piece;
use self::survey::{Pointer, Survey};
use super::pieces;
use crate::ssa::{SsaBuilder, Variable};
use wavekiln_engine::edit::Emitter;

/// The pass.
pub const PROMOTE: Pass = Pass::new("promote", "split local variables and make SSA values of them", || system(promote))
    .needs(&[DOMINATORS])
    .keeps(Keeps::CFG);

/// Each round frees the variables whose addresses were held in those of the round before.
const MAX_ROUNDS: usize = 6;

fn promote(mut editor: Editor, dominators: Dominators, mut promoter: Local<Promoter>) {
    for func in editor.definitions() {
        promoter.run(&mut editor, &dominators, func);
    }
}

#[derive(Clone, Copy)]
struct Cell {
    /// The index in [`Survey::objects`].
    object: u32,
    piece: Piece,
    variable: Variable,
}

#[derive(Default)]
pub(crate) struct Promoter {
    survey: Survey,
    cells: Vec<Cell>,
    ssa: SsaBuilder,
    body: Vec<Value>,
}

impl Promoter {
    pub fn run(&mut self, editor: &mut Editor, dominators: &Dominators, func: Func) {
        for _ in 0..MAX_ROUNDS {
            if !self.plan(editor, dominators, func) {
                break;
            }
            self.rewrite(editor, dominators, func);
            if !self.survey.has_stored_addresses {
                break;
            }
        }
    }

    /// Gives each promotable alloca its cells, and says whether there is any.
    fn plan(&mut self, editor: &mut Editor, dominators: &Dominators, func: Func) -> bool {
        self.survey.run(editor, dominators, func);
        self.cells.clear();
        self.ssa.clear();
        for uses in self.survey.uses.chunk_by(|a, b| a.object == b.object) {
            let object = &mut self.survey.objects[uses[0].object as usize];
            let Some(pieces) = cells::divide(editor, dominators, object.ty, uses) else {
                object.is_promotable = false;
                continue;
            };
            let (first, flags) = (self.cells.len(), editor.flags(object.alloca) & Flags::RELAXED_PRECISION);
            let declare =
                |piece: Piece| Cell { object: uses[0].object, piece, variable: self.ssa.declare(piece.ty, flags) };
            self.cells.extend(pieces.into_iter().map(declare));
            object.cells = (first as u32, self.cells.len() as u32);
            let start = uses[0];
            if let [Cell { piece, variable, .. }] = self.cells[first..]
                && (start.writes, start.is_of_lane, start.offset, start.ty)
                    == (true, false, piece.offset, Some(piece.ty))
                && uses.iter().all(|used| dominators.dominates(start.block, used.block))
            {
                // One write needs no join at all.
                if !uses[1..].iter().any(|used| used.writes) {
                    continue;
                }
                self.ssa.confine(variable, start.block);
            }
            for used in uses.iter().filter(|used| used.writes) {
                for cell in overlapping(&self.cells[first..], used.offset, used.size) {
                    self.ssa.will_write(cell.variable, used.block);
                }
            }
        }
        self.survey.objects.iter().any(|object| object.is_promotable)
    }

    fn rewrite(&mut self, editor: &mut Editor, dominators: &Dominators, func: Func) {
        self.ssa.place_joins(editor, dominators, func);
        let mut body = std::mem::take(&mut self.body);
        for &block in dominators.tree_order(func) {
            self.ssa.enter(dominators, block);
            editor.take_body(block, &mut body);
            for &inst in &body {
                let mut out = Emitter { origin: editor.origin(inst), editor, block };
                if !self.rewrite_inst(&mut out, inst) {
                    editor.attach(block, inst);
                } else if !editor.is_removed(inst) {
                    editor.remove(inst);
                }
            }
            self.ssa.leave(editor, block);
        }
        self.body = body;
        self.ssa.finish(editor);
        if !self.survey.declarations.is_empty() {
            debug::show_phis(editor, &self.survey, &self.cells, &self.ssa);
        }
        for &(object, declaration) in &self.survey.declarations {
            if self.survey.objects[object as usize].is_promotable {
                editor.remove(declaration);
            }
        }
        editor.commit(func);
    }

    /// Where a value points, if that is into a promoted alloca.
    fn promoted(&self, value: Value) -> Option<Pointer> {
        self.survey.pointers.get(value).filter(|pointer| self.survey.objects[pointer.object as usize].is_promotable)
    }

    /// Does on the cells what the instruction does on a promoted alloca, if it is one that does.
    fn rewrite_inst(&mut self, out: &mut Emitter, inst: Value) -> bool {
        let target = || self.promoted(out.operands(inst)[0]);
        match out.op(inst) {
            Op::Alloca | Op::Access | Op::SpaceCast | Op::Copy => self.promoted(inst).is_some(),
            Op::LifetimeStart | Op::LifetimeEnd => target().is_some(),
            Op::Load => target().map(|pointer| self.load(out, inst, pointer)).is_some(),
            Op::Store => target().map(|pointer| self.store(out, out.operand(inst, 1), pointer)).is_some(),
            Op::MemSet => target().map(|pointer| self.fill(out, inst, pointer)).is_some(),
            Op::MemCopy | Op::MemMove => self.copy(out, inst).is_some(),
            _ => false,
        }
    }

    fn load(&mut self, out: &mut Emitter, load: Value, pointer: Pointer) {
        let ty = out.ty(load);
        let mut value = self.read(out, pointer, pointer.lane.map_or(ty, |lane| lane.0));
        if let Some((_, lane)) = pointer.lane {
            value = out.emit(Op::Extract, ty, &[value, lane]);
        }
        if out.flags(load).contains(Flags::NON_UNIFORM) && !out.flags(value).contains(Flags::NON_UNIFORM) {
            value = out.inst(Inst::new(Op::Copy, ty, &[value]).with_flags(Flags::NON_UNIFORM));
        }
        out.replace(load, value);
    }

    fn store(&mut self, out: &mut Emitter, mut value: Value, pointer: Pointer) {
        if let Some((vector, lane)) = pointer.lane {
            let old = self.read(out, pointer, vector);
            value = out.emit(Op::Insert, vector, &[old, value, lane]);
        }
        self.write(out, pointer, value);
    }

    fn fill(&mut self, out: &mut Emitter, fill: Value, pointer: Pointer) {
        let [byte, size] = [1, 2].map(|index| out.as_bits(out.operand(fill, index)).unwrap_or(0));
        for (offset, ty) in self.runs(out, pointer, size) {
            let value = pieces::fill(out, ty, byte as u8);
            self.write(out, pointer.after(offset), value);
        }
    }

    fn copy(&mut self, out: &mut Emitter, copy: Value) -> Option<()> {
        let [to, from] = [0, 1].map(|index| self.promoted(out.operands(copy)[index]));
        let runs = self.runs(out, to.or(from)?, out.as_bits(out.operand(copy, 2))?);
        let MemoryAccess { align, source_align, .. } = out.memory_access(copy);
        let access = |out: &mut Emitter, op, ty, side, offset: u64, value: Option<Value>| {
            let address = out.offset(out.operand(copy, side), offset);
            let align = 1 << (u64::from([align, source_align][side].max(1)) | offset).trailing_zeros();
            let operands: Operands = std::iter::once(address).chain(value).collect();
            let detail = Detail::Memory(MemoryAccess { align, ..MemoryAccess::default() });
            let flags = if op == Op::Load { out.flags(copy) & Flags::INVARIANT } else { Flags::empty() };
            out.inst(Inst::new(op, ty, &operands).with_detail(detail).with_flags(flags))
        };
        let read = |&(offset, ty): &(u64, Type)| match from {
            Some(from) => self.read(out, from.after(offset), ty),
            None => access(out, Op::Load, ty, 1, offset, None),
        };
        let values: Vec<_> = runs.iter().map(read).collect();
        for ((offset, _), value) in runs.into_iter().zip(values) {
            match to {
                Some(to) => self.write(out, to.after(offset), value),
                None => _ = access(out, Op::Store, out.types().void, 0, offset, Some(value)),
            }
        }
        Some(())
    }

    /// Cuts so many bytes at a pointer along the cells: the distance from the pointer and the type of each run.
    fn runs(&self, out: &mut Emitter, pointer: Pointer, size: u64) -> Vec<(u64, Type)> {
        let run = |&Cell { piece, .. }: &Cell| {
            let (start, end) = (piece.offset.max(pointer.offset), piece.end().min(pointer.offset + size));
            (
                start - pointer.offset,
                if end - start == piece.size { piece.ty } else { pieces::integer(out, end - start) },
            )
        };
        self.cells_at(pointer, size).iter().map(run).collect()
    }

    fn cells_at(&self, pointer: Pointer, size: u64) -> &[Cell] {
        let (first, end) = self.survey.objects[pointer.object as usize].cells;
        overlapping(&self.cells[first as usize..end as usize], pointer.offset, size)
    }

    /// The cell that holds all of a value of this type at the pointer.
    fn holder(&self, out: &Emitter, pointer: Pointer, ty: Type) -> Option<Cell> {
        let &[cell] = self.cells_at(pointer, pieces::bytes(out, ty)) else { return None };
        let offset = pointer.offset.checked_sub(cell.piece.offset)?;
        pieces::can_reach(out, cell.piece.ty, offset, ty).then_some(cell)
    }

    fn read(&mut self, out: &mut Emitter, pointer: Pointer, ty: Type) -> Value {
        if let Some(cell) = self.holder(out, pointer, ty) {
            let whole = self.ssa.read(out, cell.variable);
            return pieces::extract(out, whole, pointer.offset - cell.piece.offset, ty);
        }
        if cells::is_split(out, ty) {
            let parts = cells::parts(out, ty).into_iter();
            let parts: Operands = parts.map(|(_, start, part)| self.read(out, pointer.after(start), part)).collect();
            return out.emit(Op::Construct, ty, &parts);
        }
        // A copy between allocas that are divided differently.
        let mut value = out.undef(ty);
        for (offset, run) in self.runs(out, pointer, pieces::bytes(out, ty)) {
            let piece = self.read(out, pointer.after(offset), run);
            value = pieces::insert(out, value, offset, piece);
        }
        value
    }

    fn write(&mut self, out: &mut Emitter, pointer: Pointer, value: Value) {
        let ty = out.ty(value);
        if let Some(cell) = self.holder(out, pointer, ty) {
            let is_whole = cell.piece.size == pieces::bytes(out, ty);
            let old = if cell.piece.ty == ty {
                value
            } else if is_whole {
                out.undef(cell.piece.ty)
            } else {
                self.ssa.read(out, cell.variable)
            };
            let new = pieces::insert(out, old, pointer.offset - cell.piece.offset, value);
            self.ssa.write(cell.variable, new);
            let mut shown = Vec::new();
            debug::show(out, &self.survey, cell, new, &mut shown);
            shown.into_iter().for_each(|inst| out.editor.attach(out.block, inst));
        } else if cells::is_split(out, ty) {
            for (index, start, _) in cells::parts(out, ty) {
                let part = out.part(value, index);
                self.write(out, pointer.after(start), part);
            }
        }
    }
}

#[inline]
fn overlapping(cells: &[Cell], offset: u64, size: u64) -> &[Cell] {
    if let [only] = cells
        && size > 0
        && (only.piece.offset, only.piece.size) == (offset, size)
    {
        return cells;
    }
    let rest = &cells[cells.partition_point(|cell| cell.piece.end() <= offset)..];
    &rest[..rest.partition_point(|cell| size > 0 && cell.piece.offset < offset + size)]
}
