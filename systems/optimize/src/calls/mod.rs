//! Passes that look across functions.

mod dead_symbols;
mod effects;
mod inline;
mod inline_policy;
mod internalize;
mod merge_returns;
mod shrink;

pub use dead_symbols::DEAD_SYMBOLS;
pub use effects::INFER_EFFECTS;
pub use inline::{INLINE, INLINE_ALL};
pub use internalize::INTERNALIZE;
pub use merge_returns::{MERGE_ALL_RETURNS, MERGE_RETURNS};
