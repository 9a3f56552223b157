//! Handles as their places in their tables, from 1, and checked against the sizes of those.

use wavekiln_engine::store::Handle;
use wavekiln_engine::{Annotations, Block, Func, Global, Location, Name, Record, Rows, Type, Value};

use super::codec::{Code, Decoder, Encoder, OUT_OF_RANGE, structs};
use crate::error::Result;

/// How many of each thing a state has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub rows: Rows,
    pub types: u32,
    pub names: u32,
    pub records: u32,
    pub annotations: u32,
    pub locations: u32,
}

structs! {
    Rows { values, blocks, functions, globals }
    Counts { rows, types, names, records, annotations, locations }
}

macro_rules! rows {
    ($($row:ident $count:ident $($marks:ident)?),+) => {$(
        impl Code for $row {
            #[inline]
            fn put(&self, out: &mut Encoder) {
                $(out.$marks[self.index()] = true;)?
                (self.index() as u64).put(out);
            }

            #[inline]
            fn get(from: &mut Decoder) -> Result<Self> {
                let earlier = from.get::<u32>()?.wrapping_sub(1);
                if earlier < from.counts.rows.$count { Ok(Handle::nth(earlier)) } else { Err(OUT_OF_RANGE) }
            }
        }
    )+};
}

rows!(Value values mentioned, Block blocks, Func functions, Global globals);

macro_rules! keys {
    ($($key:ident $count:ident),+) => {$(
        impl Code for $key {
            #[inline]
            fn put(&self, out: &mut Encoder) {
                (self.index() as u64).put(out);
            }

            #[inline]
            fn get(from: &mut Decoder) -> Result<Self> {
                let earlier = from.get::<u32>()?.wrapping_sub(1);
                if earlier < from.counts.$count { Ok(Handle::nth(earlier)) } else { Err(OUT_OF_RANGE) }
            }
        }
    )+};
}

keys!(Type types, Name names, Record records, Annotations annotations, Location locations);
