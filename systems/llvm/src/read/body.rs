//! The body of a function: its blocks, and the names of its values.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavekiln_engine::{Block, Editor, Flags, Form, Func, Inst, Op, Origin, Type, Value};

use super::Reader;
use super::control::Control;
use super::lexer::{Kind, Token};
use super::tokens::{Id, Result, fail, fail_with_help, quote};
use crate::write::marked_alloca;

/// A terminator's targets.
pub type Targets = SmallVec<[Block; 4]>;

/// The state of the function being read.
#[derive(Default)]
pub struct Body {
    pub func: Option<Func>,
    pub control: Control,
    /// It uses convergence tokens, which an inliner would have to join up.
    pub has_tokens: bool,
    locals: FxHashMap<Id, Local>,
    /// How many locals are used and not yet defined.
    awaited: usize,
    /// The number of the next value or block with no name.
    next_number: u32,
    strict_floats: bool,
    /// The calls and lifetime markers, which can be settled only when all operands are known.
    unsettled: Vec<Value>,
}

#[derive(Clone, Copy)]
struct Local {
    thing: Thing,
    /// Where it was first used, until it is defined.
    awaited_at: Option<u32>,
}

#[derive(Clone, Copy)]
enum Thing {
    Value(Value),
    Block(Block),
}

impl Reader<'_, '_, '_, '_> {
    fn func(&self) -> Func {
        self.body.func.expect("locals are read only in a function")
    }

    /// The value that the next token names. If it is yet to come, it must be of this type.
    #[inline]
    pub(super) fn local(&mut self, ty: Type) -> Result<Value> {
        let token = self.take();
        let reserve = |reader: &mut Self| Thing::Value(reader.editor.create(Inst { ty, ..Inst::default() }));
        match self.look_up(token, reserve)? {
            Thing::Value(value) => {
                self.shapes.note_local(value);
                Ok(value)
            }
            Thing::Block(_) => fail(token.offset, format!("{} is a block, not a value", quote(token))),
        }
    }

    /// The value with this plain name or number, if it has been defined or used.
    #[inline]
    pub(super) fn known_local(&self, name: &str) -> Option<Value> {
        let id = match name.as_bytes()[0] {
            b'0'..=b'9' => Id::Number(name.parse().ok()?),
            _ => Id::Name(self.editor.names().find(name)?),
        };
        if let Thing::Value(value) = self.body.locals.get(&id)?.thing { Some(value) } else { None }
    }

    /// The block that the next token names.
    pub(super) fn block(&mut self) -> Result<Block> {
        let token = self.expect_kind(Kind::Local, "a block")?;
        match self.look_up(token, |reader| Thing::Block(reader.editor.add_block(reader.func())))? {
            Thing::Block(block) => Ok(block),
            Thing::Value(_) => fail(token.offset, format!("{} is a value, not a block", quote(token))),
        }
    }

    #[inline]
    fn look_up(&mut self, token: Token, reserve: impl FnOnce(&mut Self) -> Thing) -> Result<Thing> {
        let id = self.id(token)?;
        if let Some(known) = self.body.locals.get(&id) {
            return Ok(known.thing);
        }
        let thing = reserve(self);
        self.body.locals.insert(id, Local { thing, awaited_at: Some(token.offset) });
        self.body.awaited += 1;
        Ok(thing)
    }

    /// What a definition is called: as it says, or else by the next number.
    #[inline]
    fn new_id(&mut self, name: Option<Token>) -> Result<Id> {
        let next = self.body.next_number;
        let Some(token) = name else {
            self.body.next_number = next.saturating_add(1);
            return Ok(Id::Number(next));
        };
        let id = self.id(token)?;
        match id {
            Id::Number(number) if number < next => {
                return fail(token.offset, format!("numbers must rise, so this one must be at least {next}"));
            }
            Id::Number(number) => self.body.next_number = number.saturating_add(1),
            Id::Name(_) => {}
        }
        Ok(id)
    }

    /// Binds a name to what `make` gives, unless an earlier use has reserved something for it.
    #[inline]
    fn bind(&mut self, id: Id, offset: u32, make: impl FnOnce(&mut Editor) -> Thing) -> Result<Thing> {
        match self.body.locals.entry(id) {
            Entry::Vacant(entry) => Ok(entry.insert(Local { thing: make(self.editor), awaited_at: None }).thing),
            Entry::Occupied(mut entry) if entry.get().awaited_at.is_some() => {
                entry.get_mut().awaited_at = None;
                self.body.awaited -= 1;
                Ok(entry.get().thing)
            }
            Entry::Occupied(_) => fail(offset, "this name is defined twice"),
        }
    }

    pub(super) fn function_body(&mut self, func: Func, params: &[Option<Token>], strict_floats: bool) -> Result {
        let body = &mut self.body;
        (body.func, body.next_number, body.strict_floats, body.has_tokens) = (Some(func), 0, strict_floats, false);
        for (index, &name) in params.iter().enumerate() {
            let (id, param) = (self.new_id(name)?, self.editor.params(func)[index]);
            self.bind(id, name.unwrap_or(self.token).offset, |_| Thing::Value(param))?;
            self.editor.notes_mut(param).name = self.name_of(id);
        }
        self.expect(b'{')?;
        loop {
            self.basic_block()?;
            if self.at(b'}') || self.token.text == "uselistorder" {
                break;
            }
        }
        self.skip_use_orders()?;
        self.expect(b'}')?;
        self.finish_body(func)
    }

    fn skip_use_orders(&mut self) -> Result {
        while self.eat_word("uselistorder") {
            while !self.eat(b'}') {
                if self.take().kind == Kind::End {
                    return self.expected("`}`");
                }
            }
        }
        Ok(())
    }

    fn finish_body(&mut self, func: Func) -> Result {
        if self.body.awaited > 0 {
            self.seek(self.body.locals.values().filter_map(|local| local.awaited_at).min().unwrap_or(0));
            return fail(self.token.offset, format!("{} is not defined", quote(self.token)));
        }
        self.fill_phis()?;
        let mut has_removed = false;
        for inst in self.body.unsettled.drain(..) {
            if self.editor.op(inst) == Op::Call {
                self.editor.flags_mut(inst).insert(if self.body.has_tokens {
                    Flags::NO_INLINE
                } else {
                    Flags::empty()
                });
            } else if let Some(alloca) = marked_alloca(self.editor, inst) {
                self.editor.set_operand(inst, 0, alloca);
            } else {
                self.editor.remove(inst);
                has_removed = true;
            }
        }
        if has_removed {
            self.editor.commit(func);
        }
        // Emptying a table costs as much as its room, which one large function must not make all others pay.
        let used = self.body.locals.len();
        self.body.locals.clear();
        self.body.locals.shrink_to(4 * used + 1024);
        self.body.func = None;
        Ok(())
    }

    fn basic_block(&mut self) -> Result {
        let (offset, func) = (self.token.offset, self.func());
        let label = (self.token.kind == Kind::Label).then(|| self.take());
        let id = self.new_id(label)?;
        let Thing::Block(block) = self.bind(id, offset, |editor| Thing::Block(editor.add_block(func)))? else {
            return fail(offset, "this block's name is used as a value");
        };
        let name = self.name_of(id);
        self.editor.set_block_name(block, name);
        while !self.statement(block)? {}
        Ok(())
    }

    /// Reads an instruction or a debug record, and says whether it ends the block.
    fn statement(&mut self, block: Block) -> Result<bool> {
        let offset = self.token.offset;
        let name = Some(self.token).filter(|token| token.kind == Kind::Local);
        let mut targets = Targets::new();
        let mut inst = match self.known_instruction(name) {
            Some(inst) => inst,
            None => self.new_instruction(block, &mut targets)?,
        };
        inst.origin.offset = offset;
        if self.body.strict_floats && matches!(inst.op.form(), Form::Float(_) | Form::FloatCompare(_) | Form::Convert) {
            inst.flags |= Flags::STRICT;
        }
        for expression in self.expressions.drain(..) {
            self.editor
                .set_origin(expression, Origin { location: inst.origin.location, ..self.editor.origin(expression) });
            self.editor.attach(block, expression);
        }
        let op = inst.op;
        let value = self.define(inst, name)?;
        self.editor.attach(block, value);
        match op {
            Op::Call | Op::LifetimeStart | Op::LifetimeEnd => self.body.unsettled.push(value),
            Op::Phi => self.body.control.await_operands(value),
            _ if op.is_terminator() => self.editor.set_succs(block, &targets),
            _ => {}
        }
        Ok(op.is_terminator())
    }

    /// Parses a statement.
    #[inline(never)]
    fn new_instruction(&mut self, block: Block, targets: &mut Targets) -> Result<Inst> {
        if self.token.kind == Kind::Local {
            self.take();
            self.expect(b'=')?;
        }
        let mut inst = self.instruction(block, targets)?;
        while self.eat(b',') {
            self.instruction_attachment(&mut inst)?;
        }
        if !self.annotations.is_empty() {
            inst.notes.annotations = self.editor.records_mut().annotations(&self.annotations);
            self.annotations.clear();
        }
        if !self.body.has_tokens {
            self.learn_shape(&inst);
        }
        Ok(inst)
    }

    #[inline]
    fn define(&mut self, mut inst: Inst, name: Option<Token>) -> Result<Value> {
        let offset = inst.origin.offset;
        if inst.ty == self.editor.types().void {
            return if name.is_some() {
                fail(offset, "this instruction has no result to name")
            } else {
                Ok(self.editor.create(inst))
            };
        }
        let (id, ty) = (self.new_id(name)?, inst.ty);
        inst.notes.name = self.name_of(id);
        let mut inst = Some(inst);
        let thing = self.bind(id, offset, |editor| Thing::Value(editor.create(inst.take().unwrap_or_default())))?;
        match (thing, inst) {
            (Thing::Block(_), _) => fail(offset, "this value's name is used as a block"),
            (Thing::Value(value), None) => Ok(value),
            (Thing::Value(value), Some(inst)) if self.editor.ty(value) == ty => {
                self.editor.define(value, inst);
                Ok(value)
            }
            (Thing::Value(value), _) => {
                let (ty, used) = (self.show(ty), self.show(self.editor.ty(value)));
                fail(offset, format!("this value has the type {ty}, and an earlier line uses it as {used}"))
            }
        }
    }

    #[inline]
    fn instruction(&mut self, block: Block, targets: &mut Targets) -> Result<Inst> {
        match self.token.text {
            "load" => self.load_or_store(Op::Load),
            "store" => self.load_or_store(Op::Store),
            "call" | "tail" | "musttail" | "notail" => self.call(),
            "alloca" => self.alloca(),
            "br" | "ret" | "switch" | "indirectbr" | "unreachable" => self.terminator(targets),
            "callbr" => self.call_and_branch(block, targets),
            "phi" => self.phi(),
            "atomicrmw" => self.atomic_update(),
            "cmpxchg" => self.compare_exchange(),
            "fence" => self.fence(),
            "va_arg" => self.next_argument(),
            word @ ("invoke" | "resume" | "landingpad" | "catchswitch" | "catchpad" | "catchret" | "cleanuppad"
            | "cleanupret") => {
                let message = format!("`{word}` handles exceptions, which no GPU has");
                fail_with_help(self.token.offset, message, "compile the source with `-fno-exceptions`")
            }
            _ if self.token.kind == Kind::DebugRecord => self.debug_record(),
            _ => self.computation(false)?.map_or_else(|| self.expected("an instruction"), Ok),
        }
    }
}
