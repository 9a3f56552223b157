//! Finds which memories each flat pointer of the module may point into.
//!
//! Needs: the call graph.  Writes: [`PointsInto`].  Cost: one walk, and at most seven visits of each flow.
//! Every pointer starts with what its own operation shows, and gains all that flows into it: from its operands, from
//! the arguments of a function that only this module calls, and from what a callee returns.

use bevy_ecs::prelude::Local;
use bevy_ecs::system::SystemParam;
use wavekiln_engine::store::Column;
use wavekiln_engine::{
    AddressSpace, CALL_GRAPH, CallGraph, Detail, Flags, Func, Intrinsic, Ir, Keeps, Linkage, Op, Pass, PointsInto,
    Role, SideTable, Users, Value, system,
};

use crate::alias::is_from_host;

/// Computes what [`Spaces`] reads.
pub const FIND_ADDRESS_SPACES: Pass =
    Pass::analysis("find-address-spaces", "find where each flat pointer may point", Keeps::all(), || system(find))
        .needs(&[CALL_GRAPH])
        .for_chips();

/// Where flat pointers point, for a pass that needs [`FIND_ADDRESS_SPACES`]. It knows no value made since.
#[derive(SystemParam)]
pub struct Spaces<'w, 's> {
    known: Column<'w, 's, PointsInto>,
}

impl Spaces<'_, '_> {
    /// What is known of a flat pointer.
    #[inline]
    pub fn of(&self, pointer: Value) -> PointsInto {
        self.known[pointer]
    }

    /// The one space that can spell all these addresses, null aside.
    pub fn common(ir: &Ir, known: PointsInto) -> Option<AddressSpace> {
        use AddressSpace::{Cluster, Constant, Global, Private, Workgroup};
        if known.memories() == PointsInto::GLOBAL | PointsInto::CONSTANT && ir.target().is_flat_identity(Constant) {
            return Some(Global);
        }
        [Global, Constant, Workgroup, Cluster, Private]
            .into_iter()
            .find(|&of| PointsInto::of_space(of) == known.memories())
    }
}

fn find(ir: Ir, graph: CallGraph, mut spaces: Spaces, mut flows: Local<Users>, mut seen: Local<SideTable<Value, ()>>) {
    flows.clear();
    let (mut changed, mut nulls) = (Vec::new(), Vec::new());
    for pointer in ir.all_values().filter(|&value| !ir.is_removed(value) && ir.space(value).is_some()) {
        changed.extend(ir.is_flat(pointer).then_some(pointer));
        nulls.extend(is_null(&ir, pointer).then_some(pointer));
    }
    changed.iter().for_each(|&pointer| spaces.known[pointer] = outside_functions(&ir, pointer));
    for func in ir.definitions() {
        spaces.known[result_of(&ir, func)] = PointsInto::empty();
        if changed.is_empty() {
            continue;
        }
        let mut scan = Scan { ir: &ir, graph: &graph, flows: &mut flows, func };
        for &param in ir.params(func).iter().filter(|&&param| ir.is_flat(param)) {
            spaces.known[param] = scan.own_part(param);
        }
        for inst in ir.insts(func) {
            match ir.op(inst) {
                op if op.form().takes_only_numbers() => continue,
                Op::Call | Op::Return => scan.note_passing(inst),
                _ => {}
            }
            if ir.is_flat(inst) {
                spaces.known[inst] = scan.own_part(inst);
            }
        }
    }
    offsets_from_null(&ir, &flows, nulls, &mut seen)
        .into_iter()
        .for_each(|offset| spaces.known[offset] = PointsInto::all());
    changed.reverse();
    while let Some(source) = changed.pop() {
        for pointer in flows.of(source) {
            if !spaces.of(pointer).contains(spaces.of(source)) {
                spaces.known[pointer] = spaces.of(pointer) | spaces.of(source);
                changed.push(pointer);
            }
        }
    }
}

/// The offsets that may start from the constant null, and so spell any address. A null that the host passes, or that a
/// variable of another space holds, only stands for the lack of an object.
fn offsets_from_null(ir: &Ir, flows: &Users, mut nulls: Vec<Value>, seen: &mut SideTable<Value, ()>) -> Vec<Value> {
    seen.clear();
    let mut offsets = Vec::new();
    while let Some(null) = nulls.pop() {
        for pointer in flows.of(null).filter(|&pointer| seen.mark(pointer)) {
            let may_leave = ir.op(pointer) == Op::Access && !ir.flags(pointer).contains(Flags::IN_BOUNDS);
            if may_leave { offsets.push(pointer) } else { nulls.push(pointer) }
        }
    }
    offsets
}

/// Whether it is a constant with the bits of flat null.
fn is_null(ir: &Ir, value: Value) -> bool {
    ir.op(value).is_constant()
        && ir.is_zero(value)
        && ir.space(value).is_some_and(|space| ir.target().is_flat_identity(space))
}

/// What stands for all that a function returns. A terminator has no value of its own to describe.
fn result_of(ir: &Ir, func: Func) -> Value {
    ir.terminator(ir.entry(func))
}

fn outside_functions(ir: &Ir, pointer: Value) -> PointsInto {
    match ir.as_global(pointer).map(|global| ir.variable(global)) {
        Some(variable) if variable.is_alias => PointsInto::all(),
        Some(_) if is_object(ir, pointer) => PointsInto::GLOBAL,
        Some(_) => PointsInto::GLOBAL | PointsInto::NULL,
        None if ir.op(pointer).is_undefined() => PointsInto::empty(),
        None if ir.is_zero(pointer) => PointsInto::NULL,
        None => PointsInto::all(),
    }
}

/// Whether it is the address of a variable that is sure to exist.
fn is_object(ir: &Ir, pointer: Value) -> bool {
    ir.op(pointer) == Op::Alloca
        || ir.as_global(pointer).is_some_and(|global| ir.variable(global).linkage != Linkage::Replaceable)
}

struct Scan<'a, 'w, 's> {
    ir: &'a Ir<'w, 's>,
    graph: &'a CallGraph<'a, 'a>,
    flows: &'a mut Users,
    func: Func,
}

impl Scan<'_, '_, '_> {
    /// What a pointer's own operation shows. Notes what else flows into it.
    fn own_part(&mut self, pointer: Value) -> PointsInto {
        let (ir, operands) = (self.ir, self.ir.operands(pointer));
        let nothing = PointsInto::empty();
        let (own, sources) = match ir.op(pointer) {
            _ if is_from_host(ir, pointer, ir.function(self.func).role) => {
                return PointsInto::GLOBAL | PointsInto::NULL;
            }
            Op::Alloca => return PointsInto::PRIVATE,
            Op::Param if self.sees_all_calls(self.func) && ir.detail(pointer) == Detail::None => return nothing,
            Op::Phi | Op::SpaceCast | Op::Copy | Op::Construct => (nothing, operands),
            Op::Select => (nothing, &operands[1..]),
            Op::Bitcast | Op::Extract if ir.is_flat(operands[0]) => (nothing, &operands[..1]),
            Op::Insert | Op::Shuffle => (nothing, &operands[..2]),
            // An offset from null is a way to spell any address.
            Op::Access if ir.is_zero(operands[0]) => return PointsInto::all(),
            Op::Access if ir.flags(pointer).contains(Flags::IN_BOUNDS) => (nothing, &operands[..1]),
            Op::Access => (PointsInto::STRAY, &operands[..1]),
            Op::IntToPtr if self.is_same_address(pointer) => (nothing, ir.operands(operands[0])),
            Op::Call => return self.of_call(pointer),
            _ => return PointsInto::all(),
        };
        sources.iter().fold(own, |own, &source| own | self.flow(source, pointer))
    }

    /// Lets a flat source flow into `pointer`, or gives what a cast of any other shows.
    fn flow(&mut self, source: Value, pointer: Value) -> PointsInto {
        let ir = self.ir;
        let Some(space) = ir.space(source).filter(|_| !ir.is_flat(source)) else {
            self.flows.add(source, pointer);
            return PointsInto::empty();
        };
        if is_null(ir, source) {
            self.flows.add(source, pointer);
        }
        let is_inside = |access| ir.op(access) == Op::Access && ir.flags(access).contains(Flags::IN_BOUNDS);
        let object = if is_inside(source) { ir.operand(source, 0) } else { source };
        let may_be_null = ir.target().casts_keep_null(space) && !is_object(ir, object);
        PointsInto::of_space(space) | if may_be_null { PointsInto::NULL } else { PointsInto::empty() }
    }

    /// Whether an integer that becomes a flat pointer is all the bits of one.
    fn is_same_address(&self, pointer: Value) -> bool {
        let (ir, bits) = (self.ir, self.ir.operand(pointer, 0));
        ir.op(bits) == Op::PtrToInt
            && ir.types().int_bits(ir.ty(bits)) >= Some(ir.types().data_layout().pointer(AddressSpace::Generic).bits)
            && ir.space(ir.operand(bits, 0)).is_some_and(|space| ir.target().is_flat_identity(space))
    }

    fn of_call(&mut self, call: Value) -> PointsInto {
        let ir = self.ir;
        let Some(callee) = ir.callee(call).filter(|&callee| self.fits(call, callee)) else { return PointsInto::all() };
        let keeps_aperture = |mask| ir.as_bits(mask).is_some_and(|mask| mask >> 32 == u64::from(u32::MAX));
        match ir.function(callee).intrinsic {
            Some(Intrinsic::ReadFirstLane | Intrinsic::ReadLane) => self.flow(ir.operand(call, 1), call),
            Some(Intrinsic::MaskPointer) if keeps_aperture(ir.operand(call, 2)) => {
                self.flow(ir.operand(call, 1), call) | PointsInto::STRAY
            }
            _ if ir.blocks(callee).is_empty() || ir.function(callee).linkage == Linkage::Replaceable => {
                PointsInto::all()
            }
            _ => {
                self.flows.add(result_of(ir, callee), call);
                PointsInto::empty()
            }
        }
    }

    /// Notes the pointers that an instruction passes to a callee or to its caller.
    fn note_passing(&mut self, inst: Value) {
        let ir = self.ir;
        if let (Op::Return, &[result]) = (ir.op(inst), ir.operands(inst)) {
            if ir.is_flat(result) {
                self.flows.add(result, result_of(ir, self.func));
            }
        } else if let Some(callee) = ir.callee(inst).filter(|&callee| self.sees_all_calls(callee)) {
            for (index, &param) in ir.params(callee).iter().enumerate().filter(|param| ir.is_flat(*param.1)) {
                // A call with another type is undefined, but may never run.
                if self.fits(inst, callee) {
                    self.flows.add(ir.operand(inst, index + 1), param);
                }
            }
        }
    }

    fn fits(&self, call: Value, callee: Func) -> bool {
        self.ir.detail(call) == Detail::Type(self.ir.function(callee).signature)
    }

    fn sees_all_calls(&self, func: Func) -> bool {
        let (function, calls) = (self.ir.function(func), self.graph.of(func));
        function.linkage == Linkage::Internal
            && function.role == Role::Callee
            && !calls.address_taken
            && calls.sites > 0
    }
}
