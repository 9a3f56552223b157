//! A restored state is trusted no more than a reader's input.
//!
//! - `links` and `nesting` hold what the editor keeps true whatever a pass does. They run on every state, and make it
//!   safe to print and to verify.
//! - `code` adds to the verifier what passes take for granted. A faulty pass can break that, so it is a pass of its own.

mod code;
mod links;
mod nesting;

use wavekiln_engine::Ir;

use crate::error::{Error, Result};
pub use code::CHECK_STATE;

/// What gives a state away, if anything does.
type Checked = std::result::Result<(), &'static str>;

#[inline]
fn ensure(holds: bool, sign: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(sign) }
}

/// Refuses a state that no pass can have left.
pub(crate) fn integrity(ir: &Ir) -> Result<()> {
    nesting::check(ir).and_then(|()| links::check(ir)).map_err(Error::Damaged)
}
