//! The reader: a recursive-descent parser that builds the IR as it goes.
//!
//! It checks what only the text can get wrong: syntax, names, and that each operand has the type written before it.
//! The engine's `CHECK_INPUT` then checks operations and dominance.

mod attributes;
mod body;
mod calls;
mod constants;
mod control;
mod debug;
mod effects;
mod instructions;
mod lds;
pub(crate) mod lexer;
mod memory;
mod metadata;
mod numbers;
mod outline;
mod scopes;
mod shapes;
mod symbols;
mod target;
mod tokens;
mod types;
mod uniformity;

use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use wavekiln_engine::target::{Chip, Family};
use wavekiln_engine::{
    Diagnostic, Diagnostics, Editor, KeepNumbers, Location, Pass, Place, Record, Source, Value, system,
};

use crate::nodes::Nodes;
use lexer::Token;
use tokens::{Result, fail_with_help};

/// Reads LLVM IR text.
pub const READ_LLVM: Pass = Pass::new("read-llvm", "read LLVM IR text", || system(read));

/// How deeply types, constants and metadata may nest in the text.
const MAX_NESTING: u32 = 100;

struct Reader<'t, 'e, 'w, 's> {
    editor: &'e mut Editor<'w, 's>,
    text: &'t str,
    /// The next token.
    token: Token<'t>,
    /// Where the token before it ends.
    taken_to: u32,
    nesting: u32,
    family: Family,
    /// The chip that the user asked for.
    chip: Option<&'static Chip>,
    types: types::TypeTable,
    attributes: attributes::AttributeTable<'t>,
    symbols: symbols::SymbolTable,
    /// A reference to each numbered node.
    references: FxHashMap<u32, Record>,
    nodes: Nodes,
    attachments: FxHashMap<metadata::Attachment<'t>, Record>,
    locations: FxHashMap<Record, Location>,
    body: body::Body,
    shapes: shapes::Shapes<'t>,
    /// Those of the symbol or the instruction being read.
    annotations: Vec<Record>,
    /// The constant expressions just read. In a function they become instructions.
    expressions: Vec<Value>,
    /// Some instruction names an alias scope.
    has_scopes: bool,
    keeps_numbers: bool,
}

fn read(
    mut editor: Editor,
    source: Res<Source>,
    numbers: Option<Res<KeepNumbers>>,
    mut diagnostics: ResMut<Diagnostics>,
) {
    let keeps_numbers = numbers.is_some();
    let outcome = text_of(&source.bytes)
        .and_then(|text| Reader { keeps_numbers, ..Reader::new(&mut editor, text, source.chip) }.module());
    if let Err(diagnostic) = outcome {
        diagnostics.report(*diagnostic);
    } else if source.bytes.is_empty() {
        // That is a module to LLVM, but more often what a failed front end leaves.
        diagnostics.report(Diagnostic::warning(Place::File, "the file is empty"));
    }
}

fn text_of(bytes: &[u8]) -> Result<&str> {
    let refuse = |message| Diagnostic::error(Place::File, message);
    if bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B") {
        let help = "convert it with `llvm-dis FILE -o FILE.ll`, or give clang `-S -emit-llvm`";
        return Err(refuse("this is LLVM bitcode, and only LLVM IR text is read").with_help(help).into());
    }
    if bytes.starts_with(&0x0723_0203_u32.to_le_bytes()) {
        return Err(refuse("this is SPIR-V, not LLVM IR").with_help("give the file the suffix `.spv`").into());
    }
    if u32::try_from(bytes.len()).is_err() {
        return Err(refuse("the file is larger than the limit of 4 GiB").into());
    }
    str::from_utf8(bytes)
        .or_else(|error| fail_with_help(error.valid_up_to() as u32, "the text is not UTF-8", "save the file as UTF-8"))
}

impl<'t, 'e, 'w, 's> Reader<'t, 'e, 'w, 's> {
    fn new(editor: &'e mut Editor<'w, 's>, text: &'t str, chip: Option<&'static Chip>) -> Self {
        let start = text.len() - text.trim_start_matches('\u{FEFF}').len();
        Self {
            editor,
            text,
            token: lexer::token_at(text, start as u32),
            taken_to: 0,
            nesting: 0,
            family: Family::Amdgcn,
            chip,
            types: Default::default(),
            attributes: Default::default(),
            symbols: Default::default(),
            references: Default::default(),
            nodes: Default::default(),
            attachments: Default::default(),
            locations: Default::default(),
            body: Default::default(),
            shapes: Default::default(),
            annotations: Vec::new(),
            expressions: Vec::new(),
            has_scopes: false,
            keeps_numbers: false,
        }
    }

    fn module(&mut self) -> Result {
        let outline = self.outline()?;
        self.target(&outline.headers)?;
        self.types.bodies = outline.type_bodies;
        self.read_each(&outline.types, Self::type_definition)?;
        self.read_each(&outline.comdats, Self::comdat)?;
        self.read_each(&outline.groups, Self::attribute_group)?;
        self.number_nodes(&outline.nodes)?;
        let mut heads = Vec::with_capacity(outline.symbols.len());
        for span in &outline.symbols {
            self.seek(span.start);
            heads.push(self.symbol_head()?);
        }
        self.choose_chip();
        self.read_each(&outline.nodes, Self::node_definition)?;
        self.nodes = Nodes::of(self.editor);
        self.read_each(&outline.named_nodes, Self::named_nodes)?;
        for (head, &span) in heads.into_iter().zip(&outline.symbols) {
            self.symbol_rest(head)?;
            self.expect_end(span)?;
        }
        self.finish_symbols();
        if self.has_scopes {
            scopes::translate(self.editor, &self.nodes);
        }
        Ok(())
    }
}
