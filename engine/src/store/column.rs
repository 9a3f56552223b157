//! One component of all entities of a kind, as a system parameter.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use bevy_ecs::change_detection::{ContiguousMut, Tick};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemAccess, SystemMeta, SystemParam, SystemParamValidationError};
use bevy_ecs::world::unsafe_world_cell::UnsafeWorldCell;

use super::{Field, Handle, Row};

/// The component `T` of every entity that has it, indexed by handle.
///
/// A system cannot spawn while it runs. If it writes past the end of the table, the components move to a larger room
/// until the system ends, and then back into the table with its new entities. So a read is always that of one slice.
pub struct Column<'w, 's, T: Field> {
    rows: &'s mut [T],
    next_room: Option<&'s mut Option<Box<Room<T>>>>,
    table: PhantomData<&'w mut [T]>,
}

/// Rooms form a chain, so that a column can borrow the latest and the place for the next at once.
struct Room<T> {
    rows: Vec<T>,
    next: Option<Box<Room<T>>>,
}

impl<T: Field> Column<'_, '_, T> {
    /// The component, unless the table has no such row yet.
    #[inline]
    pub fn get(&self, row: T::Row) -> Option<&T> {
        self.rows.get(row.index())
    }

    /// Gives the first `count` rows their default.
    pub fn reset(&mut self, count: u32) {
        if count as usize >= self.rows.len() {
            self.grow(count as usize + 1);
        }
        self.rows[..=count as usize].fill_with(T::default);
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        let length = needed.max(self.rows.len() + self.rows.len() / 2 + 32);
        let mut rows = Vec::with_capacity(length);
        rows.extend(self.rows.iter_mut().map(std::mem::take));
        rows.resize_with(length, T::default);
        let place = self.next_room.take().expect("each room has a place for the next");
        let Room { rows, next } = &mut **place.insert(Box::new(Room { rows, next: None }));
        (self.rows, self.next_room) = (rows, Some(next));
    }
}

impl<T: Field> Index<T::Row> for Column<'_, '_, T> {
    type Output = T;

    #[inline]
    fn index(&self, row: T::Row) -> &T {
        &self.rows[row.index()]
    }
}

impl<T: Field> IndexMut<T::Row> for Column<'_, '_, T> {
    #[inline]
    fn index_mut(&mut self, row: T::Row) -> &mut T {
        if row.index() >= self.rows.len() {
            self.grow(row.index() + 1);
        }
        &mut self.rows[row.index()]
    }
}

fn table_of<'w, T: Field>(query: Query<'w, '_, &'static mut T>) -> &'w mut [T] {
    let mut tables = query.contiguous_iter_inner().expect("IR components are table components");
    // Marking a table as changed would cost its length in every system.
    tables.next().map_or(&mut [], |table| ContiguousMut::bypass_change_detection_split(table).0)
}

/// What a system keeps for one of its columns between runs.
pub struct ColumnState<T: Field> {
    query: QueryState<&'static mut T>,
    rooms: Option<Box<Room<T>>>,
}

#[allow(unsafe_code, reason = "bevy's only way to derive a parameter's value from a query is this unsafe trait")]
// SAFETY: all access to the world is registered and made by the one `Query` parameter that this wraps.
unsafe impl<T: Field> SystemParam for Column<'_, '_, T> {
    type State = ColumnState<T>;
    type Item<'w, 's> = Column<'w, 's, T>;

    fn init_state(world: &mut World) -> Self::State {
        ColumnState { query: Query::<&mut T>::init_state(world), rooms: None }
    }

    fn init_access(state: &Self::State, meta: &mut SystemMeta, access: &mut SystemAccess, world: &mut World) {
        meta.set_has_deferred();
        Query::<&mut T>::init_access(&state.query, meta, access, world);
    }

    fn apply(state: &mut Self::State, _: &SystemMeta, world: &mut World) {
        let Some(mut room) = state.rooms.take() else { return };
        while let Some(larger) = room.next.take() {
            room = larger;
        }
        let missing = room.rows.len().saturating_sub(table_of(state.query.query_mut(&mut *world)).len());
        T::Row::spawn(world, missing);
        table_of(state.query.query_mut(world))[..room.rows.len()].swap_with_slice(&mut room.rows);
    }

    #[inline]
    unsafe fn get_param<'w, 's>(
        state: &'s mut Self::State,
        meta: &SystemMeta,
        world: UnsafeWorldCell<'w>,
        tick: Tick,
    ) -> Result<Self::Item<'w, 's>, SystemParamValidationError> {
        // SAFETY: the caller's promises are those that `Query` asks for, and `init_access` registered its access.
        let table = table_of(unsafe { Query::<&mut T>::get_param(&mut state.query, meta, world, tick) }?);
        // SAFETY: bevy does not relate the two lifetimes. The column holds both, and lends its rows only for a borrow
        // of itself.
        let rows = unsafe { &mut *std::ptr::from_mut(table) };
        Ok(Column { rows, next_room: Some(&mut state.rooms), table: PhantomData })
    }
}
