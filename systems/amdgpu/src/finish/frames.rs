//! Turns copies and spills into instructions, and gives a function its prologue and its epilogues.
//!
//! A spilled VGPR goes to scratch, after the allocas. A spilled SGPR goes to one lane of a VGPR above all others.
//! A callee keeps the registers that it must below its frame, which begins at the stack pointer that it is given.

use crate::isa::Opcode::*;
use crate::isa::{Bank, Condition, Reg, Segment};
use crate::mir::Word::{self, Const};
use crate::mir::{Access, Function, Inst, Modifiers};
use crate::select::STACK_ALIGN;

const FRAME: Word = Word::Reg(Reg::FRAME);
const STACK: Word = Word::Reg(Reg::STACK);
const SPARE: [Word; 2] = [Word::Reg(Reg::SPARE), Word::Reg(Reg(Reg::SPARE.0 + 1))];

struct Frame {
    is_kernel: bool,
    /// Where the spill slots begin.
    slots: u32,
    first_lanes: usize,
}

pub fn lower_frame(function: &mut Function) {
    let (is_kernel, slots) = (function.kernel.is_some(), function.frame.bytes.next_multiple_of(4));
    function.frame.bytes = slots + 4 * function.spills[1] as u32;
    function.frame.uses_stack |= function.frame.is_dynamic;
    let has_frame = function.frame.bytes > 0 || function.frame.is_dynamic;
    let clobbered = function.insts().flat_map(Inst::clobbers).filter(|it| it.start.bank() == Bank::Vector);
    let first_lanes = clobbered.map(|it| it.end.index() - 256).fold(function.registers[1], usize::max);
    let (vectors, scalars) = if is_kernel { Default::default() } else { kept_registers(function, has_frame) };
    let frame = Frame { is_kernel, slots, first_lanes };
    let lanes = Word::registers(Reg::new(Bank::Vector, first_lanes), (function.spills[0] + scalars.len()).div_ceil(32));
    let kept_bytes =
        if is_kernel { 0 } else { (4 * (lanes.len() + vectors.len()) as u32).next_multiple_of(STACK_ALIGN) };
    let (kept_from, own_bytes) = (function.spills[0], function.frame.bytes.next_multiple_of(STACK_ALIGN));
    let keep = |stores: bool| {
        let mut code = Vec::new();
        if !lanes.is_empty() {
            code.push(Inst::new(s_or_saveexec_b32, &SPARE[..1], &[Word::ONES]));
            code.extend(lanes.iter().zip(0..).map(|(&word, nth)| scratch(stores, word, &[STACK], 4 * nth)));
            code.push(Inst::new(s_mov_b32, &[Word::EXEC], &SPARE[..1]));
        }
        code.extend(
            vectors.iter().zip(lanes.len() as u32..).map(|(&reg, nth)| scratch(stores, reg.into(), &[STACK], 4 * nth)),
        );
        code
    };
    let lane_moves = |stores| {
        scalars.iter().zip(kept_from..).map(|(&reg, slot)| frame.lane(stores, reg.into(), slot)).collect::<Vec<_>>()
    };
    let add = |to, from, bytes: u32| Inst::new(s_add_i32, &[to], &[from, Const(bytes)]);
    let (mut prologue, mut epilogue) = (Vec::new(), Vec::new());
    if is_kernel {
        prologue.extend(function.frame.uses_stack.then(|| Inst::new(s_mov_b32, &[STACK], &[Const(own_bytes)])));
    } else {
        prologue.extend(keep(true).into_iter().chain(lane_moves(true)));
        if has_frame {
            prologue.extend([add(FRAME, STACK, kept_bytes), add(STACK, FRAME, own_bytes)]);
            epilogue.push(add(STACK, FRAME, kept_bytes.wrapping_neg()));
        } else if function.frame.uses_stack && kept_bytes > 0 {
            prologue.push(add(STACK, STACK, kept_bytes));
            epilogue.push(add(STACK, STACK, kept_bytes.wrapping_neg()));
        }
        epilogue.extend(lane_moves(false).into_iter().chain(keep(false)));
    }
    if function.frame.uses_stack || !is_kernel {
        function.frame.bytes = kept_bytes + own_bytes;
    }
    function.rewrite(|_, id, insts, out| {
        out.extend(prologue.drain(..).filter(|_| id == 0));
        insts.for_each(|inst| frame.lower(inst, &epilogue, out));
    });
    function.registers[1] = if lanes.is_empty() { function.registers[1] } else { first_lanes + lanes.len() };
}

/// The VGPRs and the SGPRs that a callee changes and must give back as they were.
fn kept_registers(function: &Function, has_frame: bool) -> (Vec<Reg>, Vec<Reg>) {
    let defs = function.insts().filter(|inst| inst.op != p_undefined).flat_map(|inst| &inst.defs);
    let mut written: Vec<Reg> = defs.filter_map(|def| def.reg()).collect();
    written.extend(function.insts().flat_map(Inst::clobbers).flat_map(|it| it.start.0..it.end.0).map(Reg));
    written.sort_unstable();
    written.dedup();
    let first_kept = [Reg::CALLER_SAVED, function.free_vgprs];
    written.retain(|&reg| reg.is_allocatable() && reg != Reg::VCC && reg.number() >= first_kept[reg.bank() as usize]);
    written.extend(has_frame.then_some(Reg::FRAME));
    written.into_iter().partition(|reg| reg.bank() == Bank::Vector)
}

fn scratch(stores: bool, word: Word, base: &[Word], offset: u32) -> Inst {
    let access = Access { segment: Segment::Scratch, ..Access::default() };
    match stores {
        true => Inst::memory(store_b32, &[], &[&[], base, &[], &[word]], access, offset as i32),
        false => Inst::memory(load_b32, &[word], &[&[], base], access, offset as i32),
    }
}

impl Frame {
    fn lower(&self, mut inst: Inst, epilogue: &[Inst], out: &mut Vec<Inst>) {
        match inst.op {
            p_undefined | p_stay => {}
            p_copy if inst.defs[0] == inst.uses[0] => {}
            p_copy => out.push(Inst { op: if inst.defs[0].is_vector() { v_mov_b32 } else { s_mov_b32 }, ..inst }),
            p_spill => self.spill(true, inst.uses[0], inst.modifiers.immediate as u32, out),
            p_reload => self.spill(false, inst.defs[0], inst.modifiers.immediate as u32, out),
            s_setpc_b64 => {
                // The epilogue may put back what the caller had in the registers of the return address.
                if inst.uses[0].reg().is_some_and(|reg| reg.number() >= Reg::CALLER_SAVED) {
                    let address = Word::registers(Reg::RETURN, 2);
                    out.push(Inst::new(s_mov_b64, &address, &inst.uses[..2]));
                    inst.uses[..2].copy_from_slice(&address);
                }
                out.extend(epilogue.iter().cloned().chain([inst]));
            }
            _ => out.push(inst),
        }
    }

    fn lane(&self, stores: bool, word: Word, slot: usize) -> Inst {
        let (lanes, lane) = (Reg::new(Bank::Vector, self.first_lanes + slot / 32).into(), Const(slot as u32 % 32));
        if stores {
            Inst::new(v_writelane_b32, &[lanes], &[word, lane])
        } else {
            Inst::new(v_readlane_b32, &[word], &[lanes, lane])
        }
    }

    /// Stores or loads a slot. SCC may be live.
    fn spill(&self, stores: bool, word: Word, slot: u32, out: &mut Vec<Inst>) {
        if !word.is_vector() {
            return out.push(self.lane(stores, word, slot as usize));
        }
        let (offset, reach) = (self.slots + 4 * slot, *Segment::Scratch.offsets().end() as u32);
        let base = match (offset & !reach, self.is_kernel) {
            (0, true) => &[][..],
            (0, false) => &[FRAME],
            (far, true) => {
                out.push(Inst::new(s_mov_b32, &SPARE[..1], &[Const(far)]));
                &SPARE[..1]
            }
            (far, false) => {
                let is_set = Modifiers { condition: Condition::NE, ..Modifiers::default() };
                out.push(Inst::new(s_cselect_b32, &SPARE[1..], &[Word::ONES, Word::ZERO, Word::SCC]));
                out.push(Inst::new(s_add_i32, &SPARE[..1], &[FRAME, Const(far)]));
                out.push(Inst::new(s_cmp_u32, &[Word::SCC], &[SPARE[1], Word::ZERO]).with_modifiers(is_set));
                &SPARE[..1]
            }
        };
        out.push(scratch(stores, word, base, offset & reach));
    }
}
