//! Types, records, constants and forwarding addresses hold one another, and code recurses over them. So none may hold
//! itself, nest without bound, or share its parts so often that its text has no end.

use wavekiln_engine::store::Handle;
use wavekiln_engine::types::Array;
use wavekiln_engine::{
    AddressSpace, Annotations, Arg, Detail, Ir, Length, Op, Record, SideTable, Type, TypeKind, Value,
};

use super::{Checked, ensure};

/// Several times what the limits of the readers add up to.
const MAX_DEPTH: u32 = 1 << 11;
/// SPIR-V names each part once, so this limit is for the formats of chips.
const MAX_PARTS: u32 = 1 << 26;

#[derive(Clone, Copy)]
enum Node {
    Type(Type),
    Record(Record),
    Value(Value),
}

#[derive(Clone, Copy, Default)]
struct Size {
    depth: u32,
    /// How many nodes it has when it is spelled out; 0 while it is being measured.
    parts: u32,
}

const LEAF: Size = Size { depth: 0, parts: 1 };

pub(super) fn check(ir: &Ir) -> Checked {
    let mut search = Search::default();
    ir.types().all().try_for_each(|ty| search.measure(ir, Node::Type(ty)))?;
    (0..ir.records().all().len() as u32).try_for_each(|row| search.measure(ir, Node::Record(Handle::nth(row))))?;
    ir.all_values().filter(|&value| has_parts(ir, value)).try_for_each(|value| search.measure(ir, Node::Value(value)))
}

/// An instruction is only ever named, so it ends a search.
#[inline]
fn has_parts(ir: &Ir, value: Value) -> bool {
    match ir.op(value) {
        Op::Vacant => false,
        op => op == Op::Replaced || ir.block_of(value).is_none(),
    }
}

#[derive(Default)]
struct Search {
    types: SideTable<Type, Size>,
    records: SideTable<Record, Size>,
    values: SideTable<Value, Size>,
    /// Each node, with whether its parts are measured.
    stack: Vec<(Node, bool)>,
}

impl Search {
    fn get(&self, node: Node) -> Option<Size> {
        match node {
            Node::Type(ty) => self.types.get(ty),
            Node::Record(record) => self.records.get(record),
            Node::Value(value) => self.values.get(value),
        }
    }

    fn set(&mut self, node: Node, size: Size) {
        _ = match node {
            Node::Type(ty) => self.types.insert(ty, size),
            Node::Record(record) => self.records.insert(record, size),
            Node::Value(value) => self.values.insert(value, size),
        };
    }

    fn measure(&mut self, ir: &Ir, root: Node) -> Checked {
        self.stack.push((root, false));
        while let Some((node, is_ready)) = self.stack.pop() {
            match self.get(node) {
                _ if is_ready => self.finish(ir, node)?,
                Some(size) => ensure(size.parts > 0, "a type, a record or a value holds itself")?,
                None => {
                    self.set(node, Size::default());
                    self.stack.push((node, true));
                    each_part(ir, node, |part| self.stack.push((part, false)));
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, ir: &Ir, node: Node) -> Checked {
        let (mut size, is_chip) = (LEAF, ir.target().is_chip());
        // Forwarding addresses and SPIR-V's expressions come in chains of any length, which are walked by loops.
        let is_link = matches!(node, Node::Value(it) if ir.is_removed(it) || !is_chip && !ir.op(it).is_constant());
        each_part(ir, node, |part| {
            let Size { depth, parts } = self.get(part).unwrap_or(LEAF);
            size.depth = size.depth.max(depth + u32::from(!is_link));
            if !matches!((node, part), (Node::Value(_), Node::Type(_))) {
                size.parts = size.parts.saturating_add(parts);
            }
        });
        self.set(node, size);
        ensure(size.depth <= MAX_DEPTH, "a type, a record or a value nests too deeply")?;
        ensure(size.parts <= MAX_PARTS || !is_chip, "a type, a record or a value has too many parts")
    }
}

/// What a writer spells or declares along with the node.
#[inline]
fn each_part(ir: &Ir, node: Node, mut visit: impl FnMut(Node)) {
    let mut visit = |part| match part {
        Node::Value(value) if !has_parts(ir, value) => {}
        _ => visit(part),
    };
    let annotations = |list: Option<Annotations>| ir.records().list(list).iter().map(|&record| Node::Record(record));
    match node {
        Node::Type(ty) => {
            let kind = ir.types().kind(ty);
            kind.parts().for_each(|part| visit(Node::Type(part)));
            match *kind {
                TypeKind::Array(Array { length, annotations: list, .. }) => {
                    annotations(list).for_each(&mut visit);
                    if let Length::Specialized(count) = length {
                        visit(Node::Value(count));
                    }
                }
                TypeKind::Struct(ref definition) => {
                    let lists = definition.members.iter().map(|member| member.annotations);
                    lists.chain([definition.annotations]).flat_map(annotations).for_each(visit);
                }
                // A physical pointer may lead back to its own struct.
                TypeKind::TypedPointer { space: AddressSpace::Global, pointee, .. }
                    if matches!(ir.types().kind(pointee), TypeKind::Struct(_)) => {}
                TypeKind::TypedPointer { pointee, .. } => visit(Node::Type(pointee)),
                TypeKind::Function(ref signature) => {
                    signature.params.iter().chain([&signature.result]).for_each(|&part| visit(Node::Type(part)));
                }
                TypeKind::Opaque(opaque) => visit(Node::Record(opaque.record)),
                _ => {}
            }
        }
        Node::Record(record) => {
            for &arg in &ir.records()[record].args {
                match arg {
                    Arg::Word(_) | Arg::Text(_) => {}
                    Arg::Type(ty) | Arg::Operand(ty) => visit(Node::Type(ty)),
                    Arg::Value(value) | Arg::Weak(value) => visit(Node::Value(value)),
                    Arg::Record(inner) => visit(Node::Record(inner)),
                }
            }
        }
        Node::Value(value) => {
            visit(Node::Type(ir.ty(value)));
            ir.operands(value).iter().for_each(|&operand| visit(Node::Value(operand)));
            match ir.detail(value) {
                Detail::Successor(next) => visit(Node::Value(next)),
                Detail::Type(ty) => visit(Node::Type(ty)),
                Detail::Carried { record, .. } => visit(Node::Record(record)),
                _ => {}
            }
        }
    }
}
