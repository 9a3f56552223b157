//! How a pass describes itself.

use bevy_ecs::prelude::*;
use bevy_ecs::system::ScheduleSystem;

bitflags::bitflags! {
    /// What a pass leaves as it was, and so which analyses still hold after it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Keeps: u8 {
        /// The blocks, their edges and their constructs.
        const CFG = 1 << 0;
        /// The calls, and all other uses of functions.
        const CALLS = 1 << 1;
        /// All other instructions.
        const CODE = 1 << 2;
        /// Which values and branches differ between lanes.
        const UNIFORMITY = 1 << 3;
        /// The components that say which kernels reach what.
        const OWNERS = 1 << 7;
    }
}

/// A system with a name, the analyses that it needs, and what it keeps.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it does, as a short imperative.
    pub summary: &'static str,
    pub(super) system: fn() -> ScheduleSystem,
    pub(super) needs: &'static [Pass],
    pub(super) keeps: Keeps,
    /// What it establishes holds until a pass fails to keep this.
    pub(super) rests_on: Keeps,
    /// It has nothing to do on SPIR-V, so no pipeline runs it there, and `-O2` also leaves out all that it needs.
    pub is_for_chips: bool,
}

impl Pass {
    /// A transform that needs nothing and keeps nothing.
    pub const fn new(name: &'static str, summary: &'static str, system: fn() -> ScheduleSystem) -> Self {
        Self { name, summary, system, needs: &[], keeps: Keeps::empty(), rests_on: Keeps::all(), is_for_chips: false }
    }

    /// A pass that changes no code, and whose result holds for as long as `rests_on` is kept.
    pub const fn analysis(
        name: &'static str,
        summary: &'static str,
        rests_on: Keeps,
        system: fn() -> ScheduleSystem,
    ) -> Self {
        Self { name, summary, system, needs: &[], keeps: Keeps::all(), rests_on, is_for_chips: false }
    }

    /// The passes whose results must hold when this one runs. The pipeline runs those that do not, in this order.
    pub const fn needs(self, needs: &'static [Pass]) -> Self {
        Self { needs, ..self }
    }

    /// What the pass leaves as it was.
    pub const fn keeps(self, keeps: Keeps) -> Self {
        Self { keeps, ..self }
    }

    /// The same, with [`Self::is_for_chips`].
    pub const fn for_chips(self) -> Self {
        Self { is_for_chips: true, ..self }
    }

    /// The passes that this one needs directly.
    pub fn dependencies(&self) -> &'static [Pass] {
        self.needs
    }

    /// Whether it is a reader or a transform.
    pub fn changes_code(&self) -> bool {
        self.keeps != Keeps::all()
    }
}

/// A function as the system of a [`Pass`].
pub fn system<Marker>(function: impl IntoSystem<(), (), Marker>) -> ScheduleSystem {
    Box::new(IntoSystem::into_system(function))
}
