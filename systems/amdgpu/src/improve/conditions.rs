//! Gives SCC to the instructions that read it, and VCC to those that read that.
//!
//! Until now a mask has stood for SCC. A scalar comparison is made again wherever SCC no longer holds it, and only a
//! result that is also needed as a mask is copied to one.

use crate::isa::Opcode::*;
use crate::isa::{Format, Reg, Slot, Traits};
use crate::mir::{Function, Insertions, Inst, Temp, Word};

/// The temporary that stands for the SCC which an instruction sets.
fn condition_of(inst: &Inst) -> Option<Temp> {
    (inst.op.row().defs.last() == Some(&Slot::Scc)).then(|| inst.defs.last()?.temp())?
}

pub fn place_conditions(function: &mut Function) {
    let mut mask_uses = function.use_counts();
    for inst in function.insts().filter(|inst| inst.op.row().uses.last() == Some(&Slot::Scc)) {
        inst.uses.last().and_then(|word| word.temp()).into_iter().for_each(|temp| mask_uses[temp.index()] -= 1);
    }
    // A whole mask has all its bits alike, so that it says the same as the SCC of the instruction that makes it.
    let (mut is_whole, mut comparisons) = (vec![false; function.temps], vec![u32::MAX; function.temps]);
    let mut saved = Vec::<Inst>::new();
    function.rewrite(|_, _, insts, out| {
        let mut held = None;
        for mut inst in insts {
            match (inst.op.row().uses.last(), inst.uses.last_mut()) {
                (Some(Slot::Scc), Some(word)) => {
                    let mask = std::mem::replace(word, Word::SCC);
                    if held.replace(mask) != Some(mask) {
                        out.push(match mask.temp().and_then(|temp| saved.get(comparisons[temp.index()] as usize)) {
                            Some(comparison) => comparison.clone(),
                            None => Inst::new(
                                s_and_b32,
                                &[Word::NULL],
                                &[mask.bits().map_or(mask, Word::Const), Word::EXEC],
                            ),
                        });
                        let carry = mask.temp().filter(|temp| comparisons[temp.index()] == u32::MAX);
                        carry.into_iter().for_each(|temp| mask_uses[temp.index()] += 1);
                    }
                }
                (Some(Slot::Vcc), Some(word)) => {
                    out.push(Inst::copy(Reg::VCC.into(), std::mem::replace(word, Reg::VCC.into())))
                }
                _ => {}
            }
            let condition = condition_of(&inst);
            if let Some(temp) = condition.filter(|_| inst.op.format() == Format::Sopc) {
                (is_whole[temp.index()], comparisons[temp.index()]) = (true, saved.len() as u32);
                saved.push(Inst { defs: [Word::SCC][..].into(), ..inst.clone() });
                if mask_uses[temp.index()] == 0 {
                    continue;
                }
            }
            let word_is_whole = |word: &Word| {
                matches!(*word, Word::ZERO | Word::ONES) || word.temp().is_some_and(|temp| is_whole[temp.index()])
            };
            let is_logic =
                inst.op.is(Traits::TESTS_RESULT) && inst.op != s_bcnt1_i32_b32 && inst.uses.iter().all(word_is_whole);
            let whole = inst.defs.first().and_then(|def| def.temp()).filter(|_| is_logic);
            whole.into_iter().for_each(|temp| is_whole[temp.index()] = true);
            if inst.op.is(Traits::CLOBBERS_SCC) {
                held = condition.or(whole).map(Word::Temp);
            }
            out.extend((inst.op != p_test).then_some(inst));
        }
    });
    for block in &mut function.blocks {
        let mut masks = Insertions::new();
        for (place, inst) in block.insts.iter_mut().enumerate() {
            let Some(temp) = condition_of(inst) else { continue };
            inst.defs.last_mut().into_iter().for_each(|def| *def = Word::SCC);
            let mask = || Inst::new(s_cselect_b32, &[Word::Temp(temp)], &[Word::ONES, Word::ZERO, Word::SCC]);
            masks.extend((mask_uses[temp.index()] > 0).then(|| (place + 1, mask())));
        }
        block.insert(masks);
    }
}
