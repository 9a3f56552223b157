//! Prints each state of a snapshot and replays it to the end. In a build for fuzzing every checksum holds.
//!
//! Restoring and printing may not panic. A pass may, on what no check can know to be false: that is caught, and its
//! place is printed once.

#![no_main]

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic;
use std::sync::Mutex;

use wavekiln::{Rehearsal, Severity};

thread_local! {
    static REHEARSAL: RefCell<Rehearsal> = RefCell::default();
}

/// Takes the place of libFuzzer's hook, which would abort. A panic that nothing catches still does.
fn note_panics() {
    static PLACES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    panic::set_hook(Box::new(|info| {
        if PLACES.lock().unwrap().insert(format!("{:?}", info.location())) {
            eprintln!("{info}");
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: note_panics(), |bytes: &[u8]| {
    for state in REHEARSAL.with_borrow_mut(|rehearsal| rehearsal.run(bytes)).unwrap_or_default() {
        if let Err(error) = state.printed {
            assert!(error.diagnostics.iter().all(|found| found.severity != Severity::Internal), "{error}");
        }
    }
});

// Sections are found by their offsets, and a column is read only if it is whole. So most changes are small, in place,
// and in the columns, which end where the index names the reader.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let columns = bytes[..size].windows(5).position(|text| text == b"read-").filter(|_| random.u8(..8) > 0);
    let at = random.usize(..=columns.unwrap_or(size));
    let (rest, share) = (&mut bytes[at..size], random.u8(..16));
    match rest {
        [byte, ..] if share < 6 => *byte = byte.wrapping_add_signed(random.i8(-3..=3)),
        [byte, ..] if share < 9 => *byte = random.u8(..128),
        [byte, near @ ..] if share < 12 && near.len() >= 8 => *byte = near[random.usize(..8)],
        _ if share < 15 && rest.len() >= 8 => _ = libfuzzer_sys::fuzzer_mutate(&mut rest[..8], 8, 8),
        _ => return libfuzzer_sys::fuzzer_mutate(bytes, size, max_size),
    }
    size
});
