//! The components of values, blocks, functions and globals: a column for each, with an item for each row.
//!
//! A column of nothing but defaults is left out, and one that is absent gives defaults. So a release can add a
//! component and still read older files, and older releases read those of its states that do not use it.
//!
//! After inlining, most values of a module are removed ones. Those have no items, and come back vacant, except for
//! the few that something still mentions.

use bevy_ecs::system::SystemParam;
use wavekiln_engine::store::{Column, Field, Handle};
use wavekiln_engine::*;

use super::codec::{Code, Decoder, ENDS_EARLY, Encoder};
use super::{Saved, Unread};
use crate::error::Result;

/// Each line is a field of [`Entities`], its component, the name of its column, and its kind of rows.
macro_rules! columns {
    ($($field:ident: $component:ty = $name:literal, $rows:ident;)+) => {
        #[derive(SystemParam)]
        pub(super) struct Entities<'w, 's> {
            $($field: Column<'w, 's, $component>,)+
        }

        impl Entities<'_, '_> {
            fn save_columns(&self, listed: &Listed, saved: &mut Saved) {
                $(save(&self.$field, $name, &listed.$rows, saved);)+
            }

            fn restore_columns(&mut self, listed: &Listed, unread: &mut Unread) -> Result<()> {
                let rows = unread.counts.rows;
                $(
                    self.$field.reset(rows.$rows);
                    unread.optional($name, |from| restore(&mut self.$field, &listed.$rows, from))?;
                )+
                Ok(())
            }
        }
    };
}

columns! {
    ops: Op = "value.op", values;
    details: Detail = "value.detail", values;
    types: Type = "value.type", values;
    operands: Operands = "value.operands", values;
    flags: Flags = "value.flags", values;
    parents: Parent = "value.parent", values;
    origins: Origin = "value.origin", values;
    notes: Notes = "value.notes", values;
    bodies: Body = "block.body", blocks;
    edges: Edges = "block.edges", blocks;
    structures: Structure = "block.structure", blocks;
    labels: Label = "block.label", blocks;
    functions: Function = "function", functions;
    layouts: Layout = "function.layout", functions;
    variables: Variable = "variable", globals;
}

/// A column of each kind of entity, which no state leaves out. Its length bounds the rows that a state can claim.
const ALWAYS_SAVED: [&str; 4] = ["value.type", "block.edges", "function", "variable"];

/// The rows that have items, in order.
struct Listed {
    values: Vec<Value>,
    blocks: Vec<Block>,
    functions: Vec<Func>,
    globals: Vec<Global>,
}

impl Listed {
    fn new(values: Vec<Value>, rows: Rows) -> Self {
        let (blocks, functions) = (all(rows.blocks).collect(), all(rows.functions).collect());
        Self { values, blocks, functions, globals: all(rows.globals).collect() }
    }
}

fn all<R: Handle>(count: u32) -> impl Iterator<Item = R> {
    (0..count).map(R::nth)
}

impl Entities<'_, '_> {
    fn is_removed(&self, value: Value) -> bool {
        matches!(self.ops[value], Op::Vacant | Op::Replaced)
    }

    /// Follows all other columns that can mention a value.
    pub fn save(&self, rows: Rows, saved: &mut Saved) {
        let listed = Listed::new(all(rows.values).filter(|&value| !self.is_removed(value)).collect(), rows);
        saved.column("value.rows", |out| put_bitmap(&listed.values, rows.values, out));
        self.save_columns(&listed, saved);
        saved.column("value.removed", |out| {
            let mut wanted: Vec<_> = all(rows.values).filter(|&it| out.mentions(it) && self.is_removed(it)).collect();
            while let Some(value) = wanted.pop() {
                if let Detail::Successor(next) = self.details[value] {
                    wanted.extend(Some(next).filter(|&next| !out.mentions(next) && self.is_removed(next)));
                }
                value.put(out);
                self.ops[value].put(out);
                self.types[value].put(out);
                self.details[value].put(out);
            }
        });
    }

    pub fn restore(pipeline: &mut Pipeline, unread: &mut Unread) -> Result<()> {
        let (values, rows) = (unread.column("value.rows", get_bitmap)?, unread.counts.rows);
        let claimed = [values.len(), rows.blocks as usize, rows.functions as usize, rows.globals as usize];
        if std::iter::zip(ALWAYS_SAVED, claimed).any(|(name, count)| unread.length(name) < count) {
            return Err(ENDS_EARLY);
        }
        pipeline.make_room::<Op>(rows.values);
        pipeline.make_room::<Body>(rows.blocks);
        pipeline.with::<Entities, _>(|mut entities| entities.fill(&Listed::new(values, rows), unread))
    }

    fn fill(&mut self, listed: &Listed, unread: &mut Unread) -> Result<()> {
        self.restore_columns(listed, unread)?;
        // A state may mention a row that has no items, so each needs a type that exists.
        for value in all::<Value>(unread.counts.rows.values) {
            if self.types[value] == Type::default() {
                self.types[value] = Handle::nth(0);
            }
        }
        unread.column("value.removed", |from| {
            while !from.bytes.is_empty() {
                let value: Value = from.get()?;
                (self.ops[value], self.types[value], self.details[value]) = (from.get()?, from.get()?, from.get()?);
            }
            Ok(())
        })
    }
}

/// A bit for each row, set for those among the ascending `values`.
fn put_bitmap(values: &[Value], rows: u32, out: &mut Encoder) {
    let start = out.bytes.len();
    out.bytes.resize(start + rows.div_ceil(8) as usize, 0);
    for row in values.iter().map(|value| value.index() - 1) {
        out.bytes[start + row / 8] |= 1 << (row % 8);
    }
}

fn get_bitmap(from: &mut Decoder) -> Result<Vec<Value>> {
    let rows = from.counts.rows.values;
    let bitmap = from.bytes.split_off(..rows.div_ceil(8) as usize).ok_or(ENDS_EARLY)?;
    Ok((0..rows).filter(|row| bitmap[*row as usize / 8] >> (row % 8) & 1 == 1).map(Handle::nth).collect())
}

fn save<T: Field + Code>(column: &Column<T>, name: &'static str, listed: &[T::Row], saved: &mut Saved) {
    saved.column(name, |out| listed.iter().for_each(|&row| column[row].put(out)));
    if !ALWAYS_SAVED.contains(&name) {
        saved.drop_last_if_all(&T::default());
    }
}

fn restore<T: Field + Code>(column: &mut Column<T>, listed: &[T::Row], from: &mut Decoder) -> Result<()> {
    listed.iter().try_for_each(|&row| from.get().map(|item| column[row] = item))
}
