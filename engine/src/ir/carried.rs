//! Names, and the records that carry what no pass understands from a reader to its writer.

use std::ops::{Index, Range};

use bevy_ecs::prelude::*;

use crate::store::{Interner, keys};
use crate::{Type, Value};

keys! {
    /// An interned string.
    pub struct Name;
    /// An interned [`Fields`]: a carried operation, type, decoration, attribute or module-level directive.
    pub struct Record;
    /// An interned list of records that describe one thing.
    pub struct Annotations;
}

/// All strings of the module, end to end.
#[derive(Resource, Default)]
pub struct Names {
    text: String,
    spans: Interner<Name, Range<usize>>,
}

impl Names {
    /// The one key for this string.
    pub fn intern(&mut self, name: &str) -> Name {
        let (start, mut is_new) = (self.text.len(), false);
        let make = |name: &str| {
            is_new = true;
            start..start + name.len()
        };
        let key = self.spans.intern(name, |span, name| self.text.as_bytes()[span.clone()] == *name.as_bytes(), make);
        if is_new {
            self.text.push_str(name);
        }
        key
    }

    /// The key for this string, if it has one.
    pub fn find(&self, name: &str) -> Option<Name> {
        self.spans.find(&name, |span, name| self.text.as_bytes()[span.clone()] == *name.as_bytes())
    }

    /// Every string, oldest first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &str> {
        self.spans.iter().map(|(_, span)| &self.text[span.clone()])
    }
}

impl Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.text[self.spans.get(name).clone()]
    }
}

/// One argument of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    /// A number.
    Word(u32),
    /// A string.
    Text(Name),
    /// A declared type.
    Type(Type),
    /// A value outside all functions, which this keeps alive.
    Value(Value),
    /// A value outside all functions that may have been removed: check [`crate::Ir::is_removed`].
    Weak(Value),
    /// Another record.
    Record(Record),
    /// In a carried operation: its next operand, which the source gave this declared type.
    Operand(Type),
}

/// The contents of a record. Only the format's own crate knows what they mean.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fields {
    /// What kind of record it is.
    pub code: u32,
    /// Its arguments.
    pub args: Box<[Arg]>,
    /// As an annotation it holds only where it stands, so an instruction loses it when inlined or speculated.
    pub positional: bool,
}

/// All records of the module.
#[derive(Resource, Default)]
pub struct Records {
    records: Interner<Record, Fields>,
    lists: Interner<Annotations, Box<[Record]>>,
    held: Vec<Value>,
}

impl Records {
    /// The one key for this record.
    pub fn intern(&mut self, code: u32, args: &[Arg]) -> Record {
        self.intern_fields(code, args, false)
    }

    /// The one key for this annotation, which is [`Fields::positional`].
    pub fn intern_positional(&mut self, code: u32, args: &[Arg]) -> Record {
        self.intern_fields(code, args, true)
    }

    fn intern_fields(&mut self, code: u32, args: &[Arg], positional: bool) -> Record {
        self.records.intern(
            (code, args, positional),
            |known, probe| (known.code, &*known.args, known.positional) == *probe,
            |_| {
                self.held.extend(args.iter().filter_map(|&arg| if let Arg::Value(it) = arg { Some(it) } else { None }));
                Fields { code, args: args.into(), positional }
            },
        )
    }

    /// The one key for this list, or `None` if it is empty.
    pub fn annotations(&mut self, list: &[Record]) -> Option<Annotations> {
        (!list.is_empty()).then(|| self.lists.intern(list, |known, list| **known == **list, Into::into))
    }

    /// The records of a list.
    #[inline]
    pub fn list(&self, annotations: Option<Annotations>) -> &[Record] {
        annotations.map_or(&[], |list| self.lists.get(list))
    }

    /// The annotations that still hold when their instruction moves.
    pub fn movable(&mut self, annotations: Option<Annotations>) -> Option<Annotations> {
        let list = self.list(annotations);
        if !list.iter().any(|&record| self[record].positional) {
            return annotations;
        }
        let kept: Vec<_> = list.iter().copied().filter(|&record| !self[record].positional).collect();
        self.annotations(&kept)
    }

    /// Every record, oldest first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &Fields> {
        self.records.iter().map(|(_, fields)| fields)
    }

    /// Every list of annotations, oldest first.
    pub fn all_lists(&self) -> impl ExactSizeIterator<Item = &[Record]> {
        self.lists.iter().map(|(_, list)| &**list)
    }

    /// Every value that some record keeps alive.
    pub fn held_values(&self) -> impl Iterator<Item = Value> {
        self.held.iter().copied()
    }
}

impl Index<Record> for Records {
    type Output = Fields;

    #[inline]
    fn index(&self, record: Record) -> &Fields {
        self.records.get(record)
    }
}
