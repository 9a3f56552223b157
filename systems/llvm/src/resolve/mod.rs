//! Turns into operations the calls that LLVM would resolve by itself, so that no back end needs their names:
//! reductions, three-way comparisons, some conversions and logarithms, NVVM's own atomics and loads, and libdevice's
//! `__nvvm_reflect`.
//!
//! Needs: nothing.  Keeps: the CFG.  Cost: a look at the declarations, and one walk if any is such.

mod rare;

use std::f64::consts::{LOG2_10, LOG10_2};

use bevy_ecs::prelude::Local;
use wavekiln_engine::edit::Emitter;
use wavekiln_engine::edit::terms::typed;
use wavekiln_engine::types::Struct;
use wavekiln_engine::{
    AddressSpace, Detail, Editor, Flags, Float, Func, Inst, Intrinsic, Ir, Keeps, Member, MemoryAccess, Op, Ordering,
    Pass, SideTable, Type, TypeKind, Value, system,
};

use crate::nodes::Nodes;
use rare::{Rare, recognise};

/// The pass.
pub const RESOLVE_INTRINSICS: Pass =
    Pass::new("resolve-intrinsics", "turn reductions and other rare intrinsics into operations", || system(resolve))
        .keeps(Keeps::CFG)
        .for_chips();

fn resolve(mut editor: Editor, mut rare: Local<SideTable<Func, Rare>>, mut body: Local<Vec<Value>>) {
    rare.clear();
    let found = editor.functions().iter().filter_map(|&func| Some(rare.insert(func, recognise(&editor, func)?)));
    if found.count() == 0 {
        return;
    }
    let answers = reflections(&editor);
    for func in editor.definitions() {
        for block in editor.blocks(func).to_vec() {
            editor.take_body(block, &mut body);
            for &inst in body.iter() {
                let callee = editor
                    .callee(inst)
                    .filter(|&callee| editor.detail(inst) == Detail::Type(editor.function(callee).signature));
                let code = &mut Emitter { origin: editor.origin(inst), editor: &mut editor, block };
                match callee.and_then(|callee| spell(code, inst, rare.get(callee)?, &answers)) {
                    Some(result) => editor.replace(inst, result),
                    None => editor.attach(block, inst),
                }
            }
        }
        editor.commit(func);
    }
}

fn spell(code: &mut Emitter, call: Value, rare: Rare, answers: &[(&str, u64)]) -> Option<Value> {
    let (ty, flags, a) = (code.ty(call), code.flags(call) & Flags::FAST_MATH, code.operand(call, 1));
    let emit = |code: &mut Emitter, op, operands: &[Value]| code.inst(Inst::new(op, ty, operands).with_flags(flags));
    Some(match rare {
        Rare::Reduce(op) => {
            let first = (code.ty(a) == ty).then_some(a);
            let vector = code.operand(call, 1 + usize::from(first.is_some()));
            let lanes: Vec<_> =
                (0..code.types().lanes(code.ty(vector))?).map(|lane| code.part(vector, lane.into())).collect();
            first.into_iter().chain(lanes).reduce(|so_far, lane| emit(code, op, &[so_far, lane]))?
        }
        Rare::Order(less) => {
            let (b, bool) = (code.operand(call, 2), code.types().bool);
            let truths = code.types_mut().shaped_like(ty, bool);
            let [above, below] = [[b, a], [a, b]].map(|operands| {
                let truth = code.emit(less, truths, &operands);
                code.emit(Op::ZExt, ty, &[truth])
            });
            code.emit(Op::Sub, ty, &[above, below])
        }
        Rare::Log10 => {
            let operands = [emit(code, Op::Log2, &[a]), typed(code, LOG10_2, ty)];
            emit(code, Op::FMul, &operands)
        }
        // The error of the product grows with the operand.
        Rare::Exp10 if flags.contains(Flags::APPROXIMATE) => {
            let factor = typed(code, LOG2_10, ty);
            let exponent = emit(code, Op::FMul, &[a, factor]);
            emit(code, Op::Exp2, &[exponent])
        }
        Rare::Exp10 => return None,
        Rare::FromHalfBits | Rare::ToHalfBits => {
            let half = code.types_mut().float(Float::Half);
            let [first, second] = if matches!(rare, Rare::ToHalfBits) {
                [Op::FConvert, Op::Bitcast]
            } else {
                [Op::Bitcast, Op::FConvert]
            };
            let between = code.emit(first, half, &[a]);
            code.emit(second, ty, &[between])
        }
        Rare::Nearest { ties_away } => {
            let real = code.ty(a);
            let whole = if ties_away {
                code.intrinsic_call(Intrinsic::Round, real, &[a])
            } else {
                code.emit(Op::RoundEven, real, &[a])
            };
            // What does not fit gives some number, and not poison.
            let number = code.emit(Op::FToS, ty, &[whole]);
            code.emit(Op::Freeze, ty, &[number])
        }
        Rare::Update(update, scope) => {
            relaxed(code, call, Op::AtomicUpdate, ty, MemoryAccess { update, scope, ..MemoryAccess::default() })?
        }
        Rare::CompareExchange(scope) => {
            let members = [ty, code.types().bool].map(Member::of).into();
            let pair = code.types_mut().intern(TypeKind::Struct(Box::new(Struct { members, ..Struct::default() })));
            let memory = MemoryAccess { failure: Ordering::Relaxed, scope, ..MemoryAccess::default() };
            let attempt = relaxed(code, call, Op::CompareExchange, pair, memory)?;
            code.part(attempt, 0)
        }
        Rare::GlobalLoad(flags) => {
            let align = code.as_bits(code.operand(call, 2)).filter(|align| align.is_power_of_two())? as u32;
            let global = code.types_mut().pointer(AddressSpace::Global);
            let pointer = if code.ty(a) == global { a } else { code.emit(Op::SpaceCast, global, &[a]) };
            let memory = Detail::Memory(MemoryAccess { align, ..MemoryAccess::default() });
            code.inst(Inst::new(Op::Load, ty, &[pointer]).with_detail(memory).with_flags(flags))
        }
        Rare::Reflect => {
            let key = c_string(code, a)?;
            code.constant(ty, answers.iter().find(|answer| answer.0.as_bytes() == key).map_or(0, |answer| answer.1))
        }
    })
}

/// An atomic operation on the operands of a call, which orders nothing else.
fn relaxed(code: &mut Emitter, call: Value, op: Op, ty: Type, memory: MemoryAccess) -> Option<Value> {
    let align = (code.types().bits(code.ty(call))? / 8) as u32;
    let memory = Detail::Memory(MemoryAccess { align, ordering: Ordering::Relaxed, ..memory });
    Some(code.inst(Inst::new(op, ty, &code.operands(call)[1..]).with_detail(memory)))
}

/// The text that a pointer is plainly the start of.
fn c_string(ir: &Ir, pointer: Value) -> Option<Vec<u8>> {
    let address = Some(ir.address(pointer)).filter(|address| address.constant_offset() == Some(0))?;
    let letters = ir.operands(ir.variable(ir.as_global(address.base)?).initializer?).iter();
    letters.map(|&letter| ir.as_bits(letter).map(|bits| bits as u8)).take_while(|&letter| letter != Some(0)).collect()
}

/// What `__nvvm_reflect` answers, from the chip and the module's flags. To any other question it answers 0.
fn reflections(ir: &Ir) -> [(&'static str, u64); 3] {
    let nodes = Nodes::of(ir);
    let flag = |name| nodes.module_flag(ir, name);
    [
        ("__CUDA_ARCH", ir.target().chip.sm.map(|sm| 10 * u64::from(sm.capability))),
        ("__CUDA_FTZ", flag("nvvm-reflect-ftz")),
        ("__CUDA_PREC_SQRT", flag("nvvm-reflect-prec-sqrt")),
    ]
    .map(|(key, answer)| (key, answer.unwrap_or(0)))
}
