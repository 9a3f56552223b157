//! The passes between the allocation of registers and the encoding.

mod branches;
mod dual;
mod frames;
mod hazards;
mod hints;
mod layout;
mod shrink;
mod waits;

pub use branches::clean_branches;
pub use dual::pair_instructions;
pub use frames::lower_frame;
pub use hazards::avoid_hazards;
pub use hints::add_hints;
pub use layout::lay_out;
pub use shrink::shrink;
pub use waits::insert_waits;

use crate::mir::{Function, Insertions, Inst};

/// Carries a state along the wave's graph until it is stable, and makes the insertions of each block's last visit.
/// `join` adds its second argument to its first, and says whether that has changed.
fn insert_along_flow<S: Clone>(
    function: &mut Function,
    first: S,
    mut visit: impl FnMut(&mut S, &[Inst], &mut Insertions),
    join: impl Fn(&mut S, &S) -> bool,
) {
    let count = function.blocks.len();
    let (mut states, mut is_stale, mut insertions) = (vec![None; count], vec![false; count], vec![Vec::new(); count]);
    (states[0], is_stale[0]) = (Some(first), true);
    let mut id = 0;
    while id < count {
        let mut next = id + 1;
        if let Some(mut state) = std::mem::take(&mut is_stale[id]).then(|| states[id].clone()).flatten() {
            insertions[id].clear();
            visit(&mut state, &function.blocks[id].insts, &mut insertions[id]);
            for &succ in function.blocks[id].exit.targets() {
                is_stale[succ] |= match &mut states[succ] {
                    Some(known) => join(known, &state),
                    empty => empty.replace(state.clone()).is_none(),
                };
                next = if is_stale[succ] { next.min(succ) } else { next };
            }
        }
        id = next;
    }
    function.blocks.iter_mut().zip(insertions).for_each(|(block, insertions)| block.insert(insertions));
}
