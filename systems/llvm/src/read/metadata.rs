//! Metadata nodes, and their attachments to symbols and instructions.

use smallvec::SmallVec;
use wavekiln_engine::{AddressSpace, Arg, Detail, Effects, Flags, Inst, Op, Record, Type, UniformityClass, Value};

use super::Reader;
use super::lexer::Kind;
use super::outline::Span;
use super::tokens::{Result, fail};
use crate::carried::{self, Code};

/// Whether an attachment stays true wherever its instruction is moved or copied to. One that is not known may not.
fn holds_anywhere(kind: &str) -> bool {
    matches!(kind, "tbaa" | "tbaa.struct" | "fpmath" | "nontemporal" | "mmra" | "srcloc" | "annotation" | "nosanitize")
        || matches!(kind, "amdgpu.no.fine.grained.memory" | "amdgpu.no.remote.memory" | "amdgpu.ignore.denormal.mode")
        || kind == "noalias.addrspace"
}

/// A kind of metadata and its node, on an instruction with this operation and type.
pub type Attachment<'t> = (&'t str, Record, Op, Type);

impl<'t> Reader<'t, '_, '_, '_> {
    pub(super) fn number_nodes(&mut self, definitions: &[Span]) -> Result {
        self.references.reserve(definitions.len());
        for span in definitions {
            self.seek(span.start);
            let number = self.sigiled_number()?;
            let reference = self.record(Code::Reference, &[Arg::Word(number)]);
            if self.references.insert(number, reference).is_some() {
                return fail(span.start, format!("`!{number}` is defined twice"));
            }
        }
        Ok(())
    }

    pub(super) fn node_definition(&mut self) -> Result {
        let number = self.sigiled_number()?;
        self.expect(b'=')?;
        let (distinct, body) = (self.eat_word("distinct"), self.node_body()?);
        self.add_directive(Code::Definition, &[Arg::Word(number), Arg::Word(distinct.into()), Arg::Record(body)]);
        Ok(())
    }

    pub(super) fn named_nodes(&mut self) -> Result {
        let name = self.take().text;
        let mut args = vec![self.text_arg(name)];
        for mark in *b"=!{" {
            self.expect(mark)?;
        }
        self.list(b'}', |reader| reader.node().map(|node| args.push(Arg::Record(node))))?;
        if name == "!nvvm.annotations" {
            args.iter().for_each(|&node| self.note_annotation(node));
        }
        self.add_directive(Code::NamedNodes, &args);
        Ok(())
    }

    /// A node, by its number or written in place.
    #[inline]
    pub(super) fn node(&mut self) -> Result<Record> {
        if self.token.kind != Kind::MetadataNumber {
            return self.node_body();
        }
        let (offset, number) = (self.token.offset, self.sigiled_number()?);
        self.references
            .get(&number)
            .map_or_else(|| fail(offset, format!("`!{number}` is not defined")), |&node| Ok(node))
    }

    fn node_body(&mut self) -> Result<Record> {
        let mut args = SmallVec::<[Arg; 16]>::new();
        self.nested(|reader| {
            if reader.eat(b'!') {
                reader.expect(b'{')?;
                reader.list(b'}', |reader| reader.item().map(|item| args.push(item)))?;
                return Ok(reader.record(Code::Tuple, &args));
            }
            if !reader.token.text.starts_with("!DI") && reader.token.text != "!GenericDINode" {
                return reader.expected("a metadata node");
            }
            let kind = reader.take();
            let has_labels = !matches!(kind.text, "!DIExpression" | "!DIArgList");
            args.push(reader.text_arg(&kind.text[1..]));
            reader.expect(b'(')?;
            reader.list(b')', |reader| reader.field(has_labels).map(|field| args.extend(field)))?;
            Ok(reader.record(Code::Specialized, &args))
        })
    }

    /// An item of a tuple.
    fn item(&mut self) -> Result<Arg> {
        match self.token.kind {
            Kind::MetadataNumber | Kind::MetadataName | Kind::Mark(b'!') => self.node().map(Arg::Record),
            _ if self.token.kind == Kind::MetadataString || self.token.text == "null" => {
                let literal = self.take().text;
                Ok(self.text_arg(literal))
            }
            _ => {
                // An expression in metadata must not become an instruction.
                let expressions = self.expressions.len();
                let value = self.nested(Self::typed_value)?;
                self.expressions.truncate(expressions);
                Ok(Arg::Weak(value))
            }
        }
    }

    /// The label and the item of a specialized node's field.
    fn field(&mut self, has_label: bool) -> Result<[Arg; 2]> {
        let label = if has_label { self.expect_kind(Kind::Label, "a field")?.text.trim_end_matches(':') } else { "" };
        let (label, first) = (self.text_arg(label), self.token);
        let is_literal = match first.kind {
            Kind::Word => matches!(self.peek().kind, Kind::Mark(b',' | b')' | b'|')),
            kind => matches!(kind, Kind::Number | Kind::String),
        };
        if !is_literal {
            return Ok([label, self.item()?]);
        }
        self.take();
        while self.eat(b'|') {
            self.expect_kind(if self.token.kind == Kind::Number { Kind::Number } else { Kind::Word }, "a flag")?;
        }
        Ok([label, self.text_arg(self.text_from(first.offset))])
    }

    /// Metadata as the argument of a call.
    pub(super) fn metadata_value(&mut self, ty: Type) -> Result<Value> {
        self.shapes.spoil();
        let item = self.item()?;
        let record = self.record(Code::MetadataValue, &[item]);
        let detail = Detail::Carried { record, effects: Effects::empty(), class: UniformityClass::Uniform };
        Ok(self.editor.create(Inst::new(Op::Carried, ty, &[]).with_detail(detail)))
    }

    pub(super) fn symbol_attachments(&mut self) -> Result {
        while self.token.kind == Kind::MetadataName && self.peek().kind != Kind::Mark(b'=') {
            let kind = &self.take().text[1..];
            let args = [self.text_arg(kind), Arg::Record(self.node()?)];
            self.annotate(Code::Attachment, &args);
        }
        Ok(())
    }

    pub(super) fn instruction_attachment(&mut self, inst: &mut Inst) -> Result {
        let kind = &self.expect_kind(Kind::MetadataName, "an attachment such as `!dbg`")?.text[1..];
        let (offset, node) = (self.token.offset, self.node()?);
        match kind {
            "dbg" => inst.origin.location = Some(self.location(node, offset)?),
            "invariant.load" if inst.op == Op::Load => inst.flags |= Flags::INVARIANT,
            "llvm.loop" => {
                self.shapes.spoil();
                inst.flags |= self.unrolling(node);
                let home = self.body.func.map(|func| Arg::Weak(self.editor.function_address(func)));
                let args: SmallVec<[Arg; 2]> = [Arg::Record(node)].into_iter().chain(home).collect();
                self.annotate(Code::Loop, &args);
            }
            // It links a store to a `#dbg_assign`, and those are read as plain values.
            "DIAssignID" => {}
            _ => {
                match kind {
                    "alias.scope" | "noalias" => self.has_scopes = true,
                    "invariant.load" if inst.op == Op::Call => inst.flags |= Flags::INVARIANT,
                    "noalias.addrspace" if self.excludes_private(node) => inst.flags |= Flags::NOT_PRIVATE,
                    "amdgpu.no.fine.grained.memory" | "amdgpu.no.remote.memory" if inst.op == Op::AtomicUpdate => {
                        inst.flags |= Flags::NOT_ACROSS_BUS
                    }
                    _ => {}
                }
                let record = self.attachment((kind, node, inst.op, inst.ty));
                self.annotations.push(record);
            }
        }
        Ok(())
    }

    fn attachment(&mut self, key @ (kind, node, op, ty): Attachment<'t>) -> Record {
        if let Some(&known) = self.attachments.get(&key) {
            return known;
        }
        let args = [self.text_arg(kind), Arg::Record(node), self.text_arg(op.name()), Arg::Type(ty)];
        let make = if holds_anywhere(kind) { Self::record } else { Self::positional_record };
        let record = make(self, Code::Attachment, &args);
        *self.attachments.entry(key).or_insert(record)
    }

    /// Whether one of a node's ranges of address spaces holds the private one.
    fn excludes_private(&self, node: Record) -> bool {
        let private = self.family.number(AddressSpace::Private).map(u64::from);
        self.nodes.items(self.editor, Arg::Record(node)).chunks_exact(2).any(|range| match *range {
            [Arg::Weak(start), Arg::Weak(end)] => {
                (self.editor.as_bits(start)..self.editor.as_bits(end)).contains(&private)
            }
            _ => false,
        })
    }

    fn unrolling(&self, node: Record) -> Flags {
        let wish = |&property: &Arg| {
            let (&name, values) = self.nodes.items(self.editor, property).split_first()?;
            match (carried::text(self.editor, name)?.strip_prefix("!\"llvm.loop.unroll.")?, values) {
                ("enable\"" | "full\"", _) => Some(Flags::UNROLL),
                ("disable\"", _) => Some(Flags::NO_UNROLL),
                ("count\"", &[Arg::Weak(count)]) if self.editor.as_bits(count) == Some(1) => Some(Flags::NO_UNROLL),
                _ => None,
            }
        };
        self.nodes.items(self.editor, Arg::Record(node)).iter().filter_map(wish).collect()
    }
}
