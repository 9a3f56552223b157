//! The components that analyses write. They come with a state for as long as they hold, so that a resumed pass
//! sees the very results that it saw in the build. Dominators and cycles follow from the graph alone, and are
//! computed again.

use bevy_ecs::prelude::ResMut;
use wavekiln_analysis::{FIND_ADDRESS_SPACES, UNIFORMITY};
use wavekiln_engine::graph::{BottomUp, Calls, Dominance, Kernels, OWNING_KERNELS, Owners};
use wavekiln_engine::store::Column;
use wavekiln_engine::{CALL_GRAPH, Divergence, Func, Ir, Lockstep, Pass, Pipeline, PointsInto, SideTable, Uniformity};

use super::codec::{Code, Decoder, Encoder, enums, structs};
use super::{Saved, Unread};
use crate::error::{Error, Result};

struct Analysis {
    pass: Pass,
    /// If what its components hold changes, so must this name. The columns of older files are then passed over.
    column: &'static str,
    save: fn(&mut Pipeline, &mut Encoder),
    restore: fn(&mut Pipeline, &mut Decoder) -> Result<()>,
}

const ANALYSES: [Analysis; 4] = [
    Analysis { pass: CALL_GRAPH, column: "analysis.call-graph", save: save_calls, restore: restore_calls },
    Analysis { pass: OWNING_KERNELS, column: "analysis.owning-kernels", save: save_owners, restore: restore_owners },
    Analysis { pass: UNIFORMITY, column: "analysis.uniformity", save: save_uniformity, restore: restore_uniformity },
    Analysis {
        pass: FIND_ADDRESS_SPACES,
        column: "analysis.address-spaces",
        save: save_spaces,
        restore: restore_spaces,
    },
];

structs! {
    Calls { callees, sites, calls_indirectly, calls_unknown, escapes, address_taken, recursive }
    BottomUp { 0 }
    Lockstep { position, start, end }
}

enums! {
    Kernels { 0 => None, 1 => One(kernel), 2 => Several }
    Uniformity {
        0 => Uniform, 1 => Source, 2 => Operand(value), 3 => Temporal(value), 4 => Join(block),
        5 => Irreducible(header), 6 => Argument(call),
    }
}

/// Whether printed IR shows what this pass finds, so that a new state follows it though the code is the same.
pub(crate) fn is_shown(pass: &str) -> bool {
    pass == UNIFORMITY.name
}

pub(super) fn save(pipeline: &mut Pipeline, saved: &mut Saved) {
    for analysis in ANALYSES {
        if pipeline.holds(&analysis.pass) {
            saved.column(analysis.column, |out| (analysis.save)(pipeline, out));
        }
    }
}

pub(super) fn restore(pipeline: &mut Pipeline, unread: &mut Unread) -> Result<()> {
    // An invalid state may lead to a removed block, which no analysis resets.
    pipeline.with::<Column<Dominance>, _>(|mut nodes| nodes.reset(unread.counts.rows.blocks));
    ANALYSES.iter().try_for_each(|it| unread.optional(it.column, |from| (it.restore)(pipeline, from)).map(drop))
}

/// The analyses that these columns hold the results of.
pub(crate) fn analyses_among(columns: &[&str]) -> Vec<Pass> {
    ANALYSES.iter().filter(|analysis| columns.contains(&analysis.column)).map(|analysis| analysis.pass).collect()
}

fn save_calls(pipeline: &mut Pipeline, out: &mut Encoder) {
    pipeline.with::<(Ir, Column<Calls>, ResMut<BottomUp>), _>(|(ir, calls, bottom_up)| {
        bottom_up.put(out);
        ir.functions().iter().for_each(|&func| calls[func].put(out));
    });
}

fn restore_calls(pipeline: &mut Pipeline, from: &mut Decoder) -> Result<()> {
    pipeline.with::<(Ir, Column<Calls>, ResMut<BottomUp>), _>(|(ir, mut calls, mut bottom_up)| {
        *bottom_up = from.get()?;
        ir.functions().iter().try_for_each(|&func| from.get().map(|item| calls[func] = item))?;
        let fits = fits_calls(&ir, &calls, &bottom_up);
        if fits { Ok(()) } else { Err(Error::Damaged("the call graph does not fit the code")) }
    })
}

/// Whether the order has each function once, and only recursive functions call against it.
fn fits_calls(ir: &Ir, calls: &Column<Calls>, BottomUp(order): &BottomUp) -> bool {
    let mut places = SideTable::default();
    order.iter().zip(0_u32..).for_each(|(&func, place)| _ = places.insert(func, place));
    let has_all = order.len() == ir.functions().len() && ir.functions().iter().all(|&func| places.contains(func));
    let is_in_order = |&func: &Func| {
        let made = ir.insts(func).filter_map(|inst| ir.callee(inst));
        made.chain(calls[func].callees.iter().copied()).all(|callee| {
            let is_cycle = || calls[func].recursive && calls[callee].recursive;
            places.contains(callee) && (places.get(callee) < places.get(func) || is_cycle())
        })
    };
    has_all && order.iter().all(is_in_order)
}

fn save_owners(pipeline: &mut Pipeline, out: &mut Encoder) {
    pipeline.with::<(Ir, Owners), _>(|(ir, owners)| {
        ir.functions().iter().for_each(|&func| owners.of_function(func).put(out));
        ir.globals().iter().for_each(|&global| owners.of_variable(global).put(out));
    });
}

fn restore_owners(pipeline: &mut Pipeline, from: &mut Decoder) -> Result<()> {
    pipeline.with::<(Ir, Owners), _>(|(ir, mut owners)| {
        ir.functions().iter().try_for_each(|&func| from.get().map(|kernels| owners.set_function(func, kernels)))?;
        ir.globals().iter().try_for_each(|&global| from.get().map(|kernels| owners.set_variable(global, kernels)))
    })
}

fn save_uniformity(pipeline: &mut Pipeline, out: &mut Encoder) {
    pipeline.with::<(Ir, Divergence), _>(|(ir, divergence)| {
        for func in ir.definitions() {
            ir.params(func).iter().copied().chain(ir.insts(func)).for_each(|value| divergence.values[value].put(out));
            ir.blocks(func).iter().for_each(|&block| divergence.blocks[block].put(out));
        }
    });
}

fn restore_uniformity(pipeline: &mut Pipeline, from: &mut Decoder) -> Result<()> {
    pipeline.with::<(Ir, Divergence), _>(|(ir, mut divergence)| {
        divergence.values.reset(ir.module().rows().values);
        ir.definitions().into_iter().try_for_each(|func| {
            let mut values = ir.params(func).iter().copied().chain(ir.insts(func));
            values.try_for_each(|value| from.get().map(|item| divergence.values[value] = item))?;
            ir.blocks(func).iter().try_for_each(|&block| from.get().map(|item| divergence.blocks[block] = item))
        })
    })
}

fn save_spaces(pipeline: &mut Pipeline, out: &mut Encoder) {
    pipeline.with::<(Ir, Column<PointsInto>), _>(|(ir, known)| {
        ir.all_values().filter(|&value| ir.is_flat(value)).for_each(|pointer| known[pointer].bits().put(out));
    });
}

fn restore_spaces(pipeline: &mut Pipeline, from: &mut Decoder) -> Result<()> {
    pipeline.with::<(Ir, Column<PointsInto>), _>(|(ir, mut known)| {
        let mut pointers = ir.all_values().filter(|&value| ir.is_flat(value));
        pointers.try_for_each(|pointer| from.get().map(|bits| known[pointer] = PointsInto::from_bits_truncate(bits)))
    })
}
