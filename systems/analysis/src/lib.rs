//! Internal to wavekiln: what passes ask about memory and control.

mod alias;
mod points_into;
mod uniformity;

pub use alias::{Alias, Aliasing, Mode, Reason, Region, Usage, accesses, object_of, objects_of, points_at_constant};
pub use points_into::{FIND_ADDRESS_SPACES, Spaces};
pub use uniformity::UNIFORMITY;
