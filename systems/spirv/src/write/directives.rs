//! Records as instructions: capabilities, entry points with their interfaces, and debug information.

use rustc_hash::FxHashMap;
use wavekiln_engine::{AddressSpace, Arg, Func, Op, Record, SideTable, Value};

use super::sections::Section;
use super::{Words, Writer};
use crate::grammar::{Code, DebugOp, GRAMMAR, push_text, version};
use crate::records;

/// The globals and functions that each function names.
#[derive(Default)]
pub(super) struct References {
    by_function: FxHashMap<Func, Vec<Value>>,
    current: Vec<Value>,
    seen: SideTable<Value, ()>,
}

impl References {
    pub fn clear(&mut self) {
        self.by_function.clear();
        self.current.clear();
        self.seen.clear();
    }

    /// Notes that the function being written names a symbol.
    #[inline]
    pub fn add(&mut self, symbol: Value) {
        if self.seen.mark(symbol) {
            self.current.push(symbol);
        }
    }

    pub fn end_function(&mut self, func: Func) {
        self.by_function.insert(func, std::mem::take(&mut self.current));
        self.seen.clear();
    }
}

impl Writer<'_, '_, '_> {
    /// Appends the words of any argument but an operand.
    #[inline]
    pub(super) fn push_arg(&mut self, words: &mut Words, arg: Arg) {
        match arg {
            Arg::Word(word) => words.push(word),
            Arg::Text(name) => push_text(words, &self.ir.names()[name]),
            Arg::Type(ty) | Arg::Operand(ty) => words.push(self.type_id(ty)),
            Arg::Record(record) => words.push(self.record_id(record)),
            Arg::Value(value) | Arg::Weak(value) => {
                let value = self.ir.resolve(value);
                words.push(self.id_as(value, self.ir.ty(value)));
            }
        }
    }

    /// The words of a record's arguments from `first` on.
    pub(super) fn record_words(&mut self, record: Record, first: usize) -> Words {
        let mut words = Words::new();
        for index in first..self.ir.records()[record].args.len() {
            let args = &self.ir.records()[record].args;
            let arg = match args[index] {
                // Only debug information gets here with what may be gone, and its type and set come first.
                Arg::Weak(value) if self.ir.is_removed(value) => {
                    let none = [args[0], args[1], Arg::Word(DebugOp::DebugInfoNone as u32)];
                    Arg::Record(self.ir.records_mut().intern(Code::ExtInst as u32, &none))
                }
                arg => arg,
            };
            self.push_arg(&mut words, arg);
        }
        words
    }

    /// The id that a record stands for. An instruction is written the first time.
    pub(super) fn record_id(&mut self, record: Record) -> u32 {
        if let Some(&id) = self.record_ids.get(&record) {
            return id;
        }
        let fields = &self.ir.records()[record];
        let id = match (fields.code, &*fields.args) {
            (records::TYPED, &[Arg::Type(ty), Arg::Value(value)]) => self.id_as(self.ir.resolve(value), ty),
            (records::HANDLE, _) => self.out.new_id(),
            _ => self.write_record(None, record, None),
        };
        self.record_ids.insert(record, id);
        id
    }

    /// Writes a record as an instruction, in its own section and with a new id unless told otherwise.
    pub(super) fn write_record(&mut self, section: Option<Section>, record: Record, id: Option<u32>) -> u32 {
        let syntax = GRAMMAR.get(self.ir.records()[record].code).expect("the reader makes records of known opcodes");
        let (section, mut words) = (section.unwrap_or(Section::of(syntax.code)), self.record_words(record, 0));
        let id = if syntax.has_result { id.unwrap_or_else(|| self.out.new_id()) } else { 0 };
        if syntax.has_result {
            words.insert(syntax.has_type.into(), id);
        }
        self.out.push_opcode(section, syntax.opcode, [], &words);
        id
    }

    /// Writes the directives that do not depend on the functions, and returns the others.
    pub(super) fn early_directives(&mut self) -> Vec<Record> {
        let (late, early): (Vec<_>, Vec<_>) = self.ir.module().directives.iter().partition(|&&directive| {
            let fields = &self.ir.records()[directive];
            [Code::EntryPoint as u32, records::LATE_DEFINITION].contains(&fields.code)
                || matches!(fields.args.first(), Some(Arg::Type(_)))
        });
        early.into_iter().for_each(|directive| self.directive(directive));
        late
    }

    /// Writes entry points, what follows the functions, and the names and decorations of the types that are used.
    pub(super) fn late_directives(&mut self, directives: Vec<Record>) {
        for directive in directives {
            if !matches!(self.ir.records()[directive].args[0], Arg::Type(ty) if !self.type_ids.contains(ty)) {
                self.directive(directive);
            }
        }
    }

    fn directive(&mut self, directive: Record) {
        let fields = &self.ir.records()[directive];
        match (fields.code, &*fields.args) {
            (records::GENERATOR, &[Arg::Word(generator)]) => self.out.generator = generator,
            (code @ (records::DEFINITION | records::LATE_DEFINITION), &[Arg::Record(handle), Arg::Record(record)]) => {
                let section = if code == records::DEFINITION { Section::Declarations } else { Section::Functions };
                let id = self.record_id(handle);
                self.position.has_variables = true;
                self.write_record(Some(section), record, Some(id));
            }
            (code, &[_, Arg::Value(function), ..]) if code == Code::EntryPoint as u32 => {
                self.entry_point(directive, function)
            }
            (code, _) if code == Code::SourceContinued as u32 => _ = self.write_record(None, directive, None),
            _ => _ = self.record_id(directive),
        }
    }

    /// The interface is what the source listed and still exists, then whatever else the entry point has come to use.
    fn entry_point(&mut self, directive: Record, function: Value) {
        let mut words = Words::new();
        self.references.seen.clear();
        for arg in self.ir.records()[directive].args.clone() {
            match arg {
                Arg::Weak(global) if self.ir.op(global) != Op::Global || !self.references.seen.mark(global) => {}
                Arg::Weak(global) => words.push(self.id(global)),
                _ => self.push_arg(&mut words, arg),
            }
        }
        let lists_all = self.ir.target().spirv_version >= version(4);
        let mut pending = vec![function];
        while let Some(symbol) = pending.pop() {
            if let Some(func) = self.ir.as_function(symbol) {
                let named = self.references.by_function.get(&func).into_iter().flatten();
                pending.extend(named.filter(|&&named| self.references.seen.mark(named)));
            } else if lists_all || matches!(self.ir.space(symbol), Some(AddressSpace::Input | AddressSpace::Output)) {
                words.push(self.id(symbol));
            }
        }
        self.out.push(Section::EntryPoints, Code::EntryPoint, [], &words);
    }
}
