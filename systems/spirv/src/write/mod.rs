//! The writer.
//!
//! Needs: IR that the reader made and passes kept structured, and `Dominators`.  Keeps: all code.
//!
//! Types and constants are declared when something first names them, so only used ones appear. Before a function is
//! written, `typing` gives its values back their signs and pointees.

mod constants;
mod debug;
mod decorations;
mod directives;
mod expansions;
mod functions;
mod instructions;
mod memory;
mod sections;
mod types;
mod typing;

use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavekiln_engine::{
    Block, DOMINATORS, Diagnostic, Diagnostics, Dominators, Editor, Keeps, Output, Pass, Place, Record, SideTable,
    Type, Value, system,
};

use crate::environment::Environment;
use crate::grammar::operations::{SPELLINGS, Spelling};
use sections::Sections;

/// Turns IR that came from SPIR-V into a binary.
pub const WRITE_SPIRV: Pass =
    Pass::analysis("write-spirv", "write a SPIR-V binary", Keeps::all(), || system(write)).needs(&[DOMINATORS]);

/// The operands of one instruction.
type Words = SmallVec<[u32; 12]>;

/// The tables that are kept between modules to spare allocations.
#[derive(Default)]
struct Scratch {
    sections: Sections,
    values: SideTable<Value, u32>,
    blocks: SideTable<Block, u32>,
    types: SideTable<Type, u32>,
    records: FxHashMap<Record, u32>,
    typing: typing::Typing,
    references: directives::References,
    /// The block in which an instruction was last written.
    written_in: SideTable<Value, Block>,
    /// For an alloca, the first instruction of the entry block that uses it.
    first_uses: SideTable<Value, Value>,
}

struct Writer<'a, 'w, 's> {
    /// Only to intern types, constants and records.
    ir: &'a mut Editor<'w, 's>,
    dominators: &'a Dominators<'a, 'a>,
    environment: Environment,
    spellings: &'static [[Option<Spelling>; 2]],
    out: &'a mut Sections,
    value_ids: &'a mut SideTable<Value, u32>,
    block_ids: &'a mut SideTable<Block, u32>,
    type_ids: &'a mut SideTable<Type, u32>,
    record_ids: &'a mut FxHashMap<Record, u32>,
    typing: &'a mut typing::Typing,
    references: &'a mut directives::References,
    written_in: &'a mut SideTable<Value, Block>,
    first_uses: &'a mut SideTable<Value, Value>,
    forward_pointers: types::ForwardPointers,
    exchanges: memory::Exchanges,
    position: debug::Position,
    /// The block being written.
    block: Option<Block>,
    /// The vectors that this block has made of scalar conditions, by condition and type.
    conditions: FxHashMap<(u32, Type), u32>,
    glsl_set: Option<u32>,
    failure: Option<Diagnostic>,
}

impl Writer<'_, '_, '_> {
    fn module(&mut self) {
        let globals = self.ir.globals().to_vec();
        globals.iter().for_each(|&global| self.global(global));
        globals.iter().for_each(|&global| self.decorate_symbol(self.ir.global_address(global)));
        for value in self.ir.module().specializations.clone() {
            self.id(self.ir.resolve(value));
        }
        // Debug information precedes the calls that inlining adds to it.
        let late = self.early_directives();
        // Declarations of functions must precede their definitions.
        let mut functions = self.ir.functions().to_vec();
        functions.sort_by_key(|&func| !self.ir.blocks(func).is_empty());
        functions.into_iter().for_each(|func| self.function(func));
        self.late_directives(late);
    }

    /// Notes that a pass has left something that SPIR-V cannot say. Writing goes on, to no effect.
    #[cold]
    fn refuse(&mut self, value: Value) {
        let message = format!("SPIR-V has no form for `{}`", self.ir.display(value));
        self.failure.get_or_insert(Diagnostic::internal(Place::Offset(self.ir.origin(value).offset), message));
    }
}

fn write(
    mut ir: Editor,
    dominators: Dominators,
    mut output: ResMut<Output>,
    mut diagnostics: ResMut<Diagnostics>,
    mut scratch: Local<Scratch>,
) {
    if ir.target().is_chip() {
        return diagnostics.report(Diagnostic::error(Place::File, "only SPIR-V can be written as SPIR-V"));
    }
    let Scratch { sections, values, blocks, types, records, typing, references, written_in, first_uses } =
        &mut *scratch;
    sections.clear();
    values.clear();
    blocks.clear();
    types.clear();
    records.clear();
    typing.clear();
    references.clear();
    written_in.clear();
    first_uses.clear();
    let mut writer = Writer {
        environment: Environment::of(&ir),
        ir: &mut ir,
        dominators: &dominators,
        spellings: &SPELLINGS,
        out: sections,
        value_ids: values,
        block_ids: blocks,
        type_ids: types,
        record_ids: records,
        typing,
        references,
        written_in,
        first_uses,
        forward_pointers: Default::default(),
        exchanges: Default::default(),
        position: Default::default(),
        block: None,
        conditions: FxHashMap::default(),
        glsl_set: None,
        failure: None,
    };
    writer.module();
    match writer.failure.map_or_else(|| sections.finish(ir.target().spirv_version), Err) {
        Ok(bytes) => output.bytes = Some(bytes),
        Err(diagnostic) => diagnostics.report(diagnostic),
    }
}
