//! The operands, result and detail of each operation.

use rustc_hash::FxHashSet;

use super::ensure;
use crate::{AddressSpace, Detail, Form, Global, Ir, Op, Type, TypeKind, Types, Value};

pub(super) fn check_initializer(ir: &Ir, global: Global) -> Result<(), String> {
    let variable = ir.variable(global);
    let Some(initializer) = variable.initializer.map(|value| ir.resolve(value)) else { return Ok(()) };
    ensure!(!ir.is_removed(initializer) && ir.block_of(initializer).is_none(), "the initializer is not a constant");
    let expected = if variable.is_alias { ir.ty(ir.global_address(global)) } else { ir.types().plain(variable.object) };
    ensure!(ir.ty(initializer) == expected, "the initializer is not of type {}", ir.display_type(expected));
    Ok(())
}

pub(super) fn check_outside_functions(ir: &Ir, value: Value) -> Result<(), String> {
    // A value that a pass made and never placed, or that only a removed symbol used, harms nobody.
    let is_stray = ir.operands(value).iter().any(|&operand| ir.is_removed(operand) || ir.block_of(operand).is_some());
    if is_stray || ir.op(value).is_terminator() || ir.op(value) == Op::Phi { Ok(()) } else { check(ir, value) }
}

pub(super) fn check(ir: &Ir, value: Value) -> Result<(), String> {
    let (mut few, mut many, count) = ([Type::default(); 4], Vec::new(), ir.operands(value).len());
    let operands = few.get_mut(..count).unwrap_or_else(|| {
        many.resize(count, Type::default());
        &mut many
    });
    operands.iter_mut().zip(ir.operands(value)).for_each(|(ty, &operand)| *ty = ir.ty(operand));
    let typing = Typing { ir, types: ir.types(), value, result: ir.ty(value), operands };
    let is_plain = typing.types.plain(typing.result) == typing.result;
    if is_plain && operands.iter().all(|&ty| ty != typing.types.void) && typing.fits().unwrap_or(false) {
        return if ir.target().has_buffer_pointers() { check_resources(ir, value) } else { Ok(()) };
    }
    let list: Vec<_> = operands.iter().take(8).map(|&ty| ir.display_type(ty).to_string()).collect();
    let (name, result) = (ir.op(value).name(), ir.display_type(typing.result));
    Err(format!("`{name}` cannot take ({}) and give {result}", list.join(", ")))
}

/// A resource is a descriptor, and no address.
fn check_resources(ir: &Ir, value: Value) -> Result<(), String> {
    let (pointers, name) = match ir.op(value) {
        Op::Access => (&ir.operands(value)[..1], "getelementptr"),
        op => (ir.accessed_pointers(value), op.name()),
    };
    ensure!(
        pointers.iter().all(|&pointer| ir.space(pointer) != Some(AddressSpace::BufferResource)),
        "`{name}` cannot take a buffer resource (address space 8); cast it to address space 7, \
         or pass it to a `llvm.amdgcn.raw.ptr.buffer` intrinsic"
    );
    Ok(())
}

struct Typing<'a, 'w, 's> {
    ir: &'a Ir<'w, 's>,
    types: &'a Types,
    value: Value,
    result: Type,
    operands: &'a [Type],
}

/// In these methods `None` also means that the value is wrong.
impl Typing<'_, '_, '_> {
    fn fits(&self) -> Option<bool> {
        let (op, result) = (self.ir.op(self.value), self.result);
        let all_are = |count: u8, ty| self.operands.len() == count.into() && self.operands.iter().all(|&of| of == ty);
        Some(match (op.form(), self.operands) {
            (Form::Leaf, _) => true,
            (Form::Constant, _) => op != Op::Composite || self.fills(result)?,
            (Form::Int(count), _) => self.is_int(result) && all_are(count, result),
            (Form::Float(count), _) => {
                let has_lanes = op != Op::Cross || self.types.lanes(result) == Some(3);
                self.is_float(result) && all_are(count, result) && has_lanes
            }
            (Form::Shift, &[base, amount]) => {
                base == result && self.is_int(base) && self.is_int(amount) && self.same_lanes(base, amount)
            }
            (Form::BitField(count), [bases @ .., offset, width]) => {
                let are_bases = bases.len() == count.into() && bases.iter().all(|&base| base == result);
                self.is_int(result) && are_bases && self.is_scalar_int(*offset) && self.is_scalar_int(*width)
            }
            (Form::IntCompare, &[a, b]) => a == b && (self.is_int(a) || self.is_pointer(a)) && self.tests(a),
            (Form::FloatCompare(count), &[a, ..]) => self.is_float(a) && all_are(count, a) && self.tests(a),
            (Form::Convert, &[from]) => self.same_lanes(from, result) && self.converts(op, from)?,
            (Form::Linear, _) => self.is_linear(op)?,
            (Form::Special, _) => self.is_data(op).or_else(|| self.is_memory(op))?,
            (Form::Terminator, _) => self.terminates(op)?,
            _ => false,
        })
    }

    fn is_int(&self, ty: Type) -> bool {
        self.types.int_bits(ty).is_some()
    }

    fn is_scalar_int(&self, ty: Type) -> bool {
        matches!(self.types.kind(ty), TypeKind::Int { .. })
    }

    fn is_float(&self, ty: Type) -> bool {
        self.types.float_format(ty).is_some() && !matches!(self.types.kind(ty), TypeKind::Matrix { .. })
    }

    fn is_pointer(&self, ty: Type) -> bool {
        self.types.space(ty).is_some()
    }

    fn is_scalar_pointer(&self, ty: Type) -> bool {
        matches!(self.types.kind(ty), TypeKind::Pointer(_))
    }

    fn same_lanes(&self, a: Type, b: Type) -> bool {
        self.types.lanes(a) == self.types.lanes(b)
    }

    /// Whether the result is a boolean for each lane of `ty`.
    fn tests(&self, ty: Type) -> bool {
        self.types.scalar(self.result) == self.types.bool && self.same_lanes(self.result, ty)
    }

    fn converts(&self, op: Op, from: Type) -> Option<bool> {
        let to = self.result;
        Some(match op {
            Op::Trunc => self.types.int_bits(from)? > self.types.int_bits(to)?,
            Op::ZExt | Op::SExt => self.types.int_bits(from)? < self.types.int_bits(to)?,
            Op::FConvert => self.is_float(from) && self.is_float(to),
            Op::FToU | Op::FToS => self.is_float(from) && self.is_int(to),
            Op::UToF | Op::SToF => self.is_int(from) && self.is_float(to),
            Op::PtrToInt => self.is_pointer(from) && self.is_int(to),
            Op::IntToPtr => self.is_int(from) && self.is_pointer(to),
            _ => self.is_pointer(from) && self.is_pointer(to),
        })
    }

    /// The rows and columns of a float vector or matrix. A vector is a column.
    fn dimensions(&self, ty: Type) -> Option<(u32, u32)> {
        self.types.float_format(ty)?;
        match *self.types.kind(ty) {
            TypeKind::Matrix { column, count } => Some((self.types.lanes(column)?, count)),
            _ => Some((self.types.lanes(ty)?, 1)),
        }
    }

    fn is_linear(&self, op: Op) -> Option<bool> {
        let (types, result) = (self.types, self.result);
        let same_scalars = self.operands.iter().all(|&ty| types.scalar(ty) == types.scalar(result));
        let shapes_fit = match (op, self.operands) {
            (Op::Scale, &[a, factor]) => a == result && self.dimensions(a).is_some() && factor == types.scalar(a),
            (Op::Dot, &[a, b]) => a == b && self.dimensions(a)?.1 == 1 && result == types.scalar(a),
            (Op::Length, &[a]) => self.is_float(a) && result == types.scalar(a),
            (Op::Distance, &[a, b]) => a == b && self.is_float(a) && result == types.scalar(a),
            (Op::Transpose, &[a]) => {
                let (rows, columns) = self.dimensions(a)?;
                self.dimensions(result)? == (columns, rows)
            }
            (Op::MatrixMul, &[a, b]) => match (self.dimensions(a)?, self.dimensions(b)?) {
                ((lanes, 1), (rows, columns)) => lanes == rows && self.dimensions(result)? == (columns, 1),
                ((rows, inner), (depth, columns)) => inner == depth && self.dimensions(result)? == (rows, columns),
            },
            (Op::Any | Op::All, &[a]) => result == types.bool && types.lanes(a).is_some(),
            _ => false,
        };
        Some(same_scalars && shapes_fit)
    }

    /// Whether the operands are the parts of `ty`.
    fn fills(&self, ty: Type) -> Option<bool> {
        let types = self.types;
        if let Some(lanes) = types.lanes(ty) {
            let given: u64 = self.operands.iter().map(|&part| u64::from(types.lanes(part).unwrap_or(1))).sum();
            let same_scalars = self.operands.iter().all(|&part| types.scalar(part) == types.scalar(ty));
            let are_flat = self.operands.iter().all(|&part| !matches!(types.kind(part), TypeKind::Matrix { .. }));
            return Some(given == lanes.into() && same_scalars && are_flat);
        }
        let has_all = types.part_count(ty).is_none_or(|count| count == self.operands.len() as u64);
        let is_part = |(index, &given)| types.part(ty, index).is_some_and(|part| types.plain(part) == given);
        Some(has_all && (0..).zip(self.operands).all(is_part))
    }

    /// The plain type of the part that the operands from `first` on name.
    fn part(&self, first: usize) -> Option<Type> {
        let (mut ty, indices) = (self.operands[0], &self.ir.operands(self.value)[first..]);
        if let (Some(_), &[index]) = (self.types.lanes(ty), indices) {
            return self.is_scalar_int(self.ir.ty(index)).then(|| self.types.scalar(ty));
        }
        for &index in indices {
            let index = self.ir.as_bits(index).filter(|&index| self.types.part_count(ty).is_none_or(|n| index < n))?;
            ty = self.types.part(ty, index)?;
        }
        Some(self.types.plain(ty))
    }

    fn width(&self, ty: Type) -> Option<u64> {
        let pointer = |space| u64::from(self.types.data_layout().pointer(space).bits);
        let lanes = u64::from(self.types.lanes(ty).unwrap_or(1));
        self.types.bits(ty).or_else(|| Some(lanes * pointer(self.types.space(ty)?)))
    }

    fn is_data(&self, op: Op) -> Option<bool> {
        let (ir, types, result) = (self.ir, self.types, self.result);
        Some(match (op, self.operands) {
            (Op::Bitcast, &[from]) => self.width(from).is_some() && self.width(from) == self.width(result),
            (Op::Copy | Op::Freeze, &[from]) => from == result,
            (Op::Relayout, &[from]) => {
                types.is_aggregate(result) && has_same_parts(types, from, result, &mut FxHashSet::default())
            }
            (Op::Select, &[condition, a, b]) => {
                let lanes_fit = types.lanes(condition).is_none() || self.same_lanes(condition, result);
                a == result && b == result && types.scalar(condition) == types.bool && lanes_fit
            }
            (Op::Phi, _) => result != types.void && self.operands.iter().all(|&ty| ty == result),
            (Op::Construct, _) => self.fills(result)?,
            (Op::Extract, [_, _, ..]) => self.part(1)? == result,
            (Op::Insert, &[whole, part, _, ..]) => whole == result && self.part(2)? == part,
            (Op::Shuffle, [a, b, lanes @ ..]) => {
                let choices = u64::from(types.lanes(*a)?) + u64::from(types.lanes(*b)?);
                let is_lane = |&lane| ir.as_bits(lane).map_or(ir.op(lane).is_undefined(), |lane| lane < choices);
                types.lanes(result)? as usize == lanes.len()
                    && [*a, *b].iter().all(|&source| types.scalar(source) == types.scalar(result))
                    && ir.operands(self.value)[2..].iter().all(is_lane)
            }
            (Op::Call, [callee, arguments @ ..]) => self.is_scalar_pointer(*callee) && self.calls(arguments)?,
            (Op::Carried, _) => matches!(ir.detail(self.value), Detail::Carried { .. }),
            (Op::DebugValue, [] | [_]) | (Op::DebugDeclare, []) => {
                matches!(ir.detail(self.value), Detail::Debug { .. })
            }
            _ => return None,
        })
    }

    fn calls(&self, arguments: &[Type]) -> Option<bool> {
        let Detail::Type(ty) = self.ir.detail(self.value) else { return None };
        let (types, signature) = (self.types, self.types.signature(ty)?);
        let are_given = signature.params.iter().zip(arguments).all(|(&param, &given)| types.plain(param) == given);
        Some(types.plain(signature.result) == self.result && arguments.len() >= signature.params.len() && are_given)
    }

    fn is_memory(&self, op: Op) -> Option<bool> {
        let (types, result, detail) = (self.types, self.result, self.ir.detail(self.value));
        let is_void = result == types.void;
        let is_pointer = |ty| self.is_scalar_pointer(ty);
        Some(match (op, self.operands) {
            (Op::Alloca, [] | [_]) => {
                let is_counted = self.operands.iter().all(|&count| self.is_scalar_int(count));
                matches!(detail, Detail::Object { .. }) && is_pointer(result) && is_counted
            }
            (Op::Access, [base, indices @ ..]) => {
                let fits_lanes = |&ty: &Type| types.lanes(ty).is_none() || self.same_lanes(ty, result);
                self.ir.accessed_type(self.value)?;
                types.space(*base)? == types.space(result)?
                    && indices.iter().all(|&index| self.is_int(index))
                    && self.operands.iter().all(fits_lanes)
            }
            (Op::Load, &[pointer]) => is_pointer(pointer) && !is_void,
            (Op::Store, &[pointer, _]) | (Op::LifetimeStart | Op::LifetimeEnd, &[pointer]) => {
                is_pointer(pointer) && is_void
            }
            (Op::MemCopy | Op::MemMove, &[to, from, size]) => {
                is_pointer(to) && is_pointer(from) && self.is_scalar_int(size) && is_void
            }
            (Op::MemSet, &[to, byte, size]) => {
                is_pointer(to) && types.bits(byte) == Some(8) && self.is_scalar_int(size) && is_void
            }
            (Op::AtomicUpdate, &[pointer, operand]) => is_pointer(pointer) && operand == result,
            (Op::CompareExchange, &[pointer, expected, new]) => {
                let parts = [0, 1].map(|index| types.part(result, index));
                is_pointer(pointer) && expected == new && parts == [Some(new), Some(types.bool)]
            }
            (Op::Fence, []) => is_void,
            _ => false,
        })
    }

    fn terminates(&self, op: Op) -> Option<bool> {
        let (ir, types) = (self.ir, self.types);
        Some(match (op, self.operands) {
            (Op::Jump | Op::Unreachable, []) | (Op::Exit, _) => true,
            (Op::Branch, &[condition]) => condition == types.bool,
            (Op::Switch, [selector, cases @ ..]) => {
                let mut values = ir.operands(self.value)[1..].to_vec();
                values.sort_unstable();
                self.is_scalar_int(*selector)
                    && cases.iter().all(|case| case == selector)
                    && values.iter().all(|&case| matches!(ir.op(case), Op::Const | Op::WideConst))
                    && values.windows(2).all(|pair| pair[0] != pair[1])
            }
            (Op::Return, [] | [_]) => {
                let declared = ir.result_type(ir.owner(ir.block_of(self.value)?)?);
                self.operands.first().copied().unwrap_or(types.void) == types.plain(declared)
            }
            _ => false,
        })
    }
}

/// Types may share parts, so a pair that has been `seen` is not compared again.
fn has_same_parts(types: &Types, a: Type, b: Type, seen: &mut FxHashSet<(Type, Type)>) -> bool {
    if types.plain(a) == types.plain(b) || !seen.insert((a, b)) {
        return true;
    }
    let (parts_of_a, parts_of_b) = (types.kind(a).parts(), types.kind(b).parts());
    types.is_aggregate(a)
        && std::mem::discriminant(types.kind(a)) == std::mem::discriminant(types.kind(b))
        && types.part_count(a) == types.part_count(b)
        && parts_of_a.zip(parts_of_b).all(|(a, b)| has_same_parts(types, a, b, seen))
}
