//! The text of a module. PTX declares before use, so prototypes come first, then variables, then bodies.

mod capacity;
mod kernels;
mod names;
mod variables;

use std::fmt::Write;

use wavekiln_engine::target::Family;
use wavekiln_engine::{Cycles, Diagnostic, Func, Ir, Linkage, Place, Role, SideTable, Value};
use wavekiln_llvm::nvvm::{self, Annotations};

use crate::code::Printer;
use crate::passing::Signature;
use crate::refusal::Refusal;
use crate::select::Tables;
pub use names::Names;

/// The version that is written unless something needs a newer one. CUDA 12 and driver 525 take it.
const OLDEST_VERSION: u32 = 80;

/// Keep it in a `Local`.
#[derive(Default)]
pub struct Writer {
    names: Names,
    tables: Tables,
    printer: Printer,
    bodies: String,
    /// The functions that an instruction or an initializer names.
    mentioned: SideTable<Value, ()>,
}

impl Writer {
    pub fn write(&mut self, ir: &Ir, cycles: &Cycles) -> Result<String, Diagnostic> {
        let mut version = oldest_version(ir)?;
        self.names.assign(ir)?;
        self.mentioned.clear();
        let annotations = Annotations::of(ir)?;
        let variables = variables::declare(ir, &self.names, &annotations, &mut self.mentioned)?;
        capacity::check(ir)?;
        let (mut out, mut bodies) = (String::new(), std::mem::take(&mut self.bodies));
        bodies.clear();
        for func in ir.definitions() {
            let mut signature = self.head(ir, func, &mut bodies)?;
            if ir.function(func).role == Role::Kernel {
                let blame = |refusal: Refusal| refusal.at(ir, ir.function_address(func));
                kernels::write_bounds(ir, &annotations.bounds(ir, func)?, &mut bodies).map_err(blame)?;
                version = version.max(kernels::version_for(ir, &signature).map_err(blame)?);
                for index in annotations.grid_constants(ir, func) {
                    signature.params.get_mut(index).into_iter().for_each(|param| param.passing.is_grid_constant = true);
                }
            }
            bodies.push('\n');
            let code = self.tables.select(ir, cycles, func, &signature, &mut self.mentioned)?;
            self.printer.print(code, &self.names, &mut bodies);
        }
        for &func in ir.functions().iter().filter(|&&func| self.mentioned.contains(ir.function_address(func))) {
            self.head(ir, func, &mut out)?;
            out.push_str(";\n");
        }
        nvvm::module_assembly(ir).for_each(|line| out.extend([&line, "\n"]));
        let (major, minor, chip) = (version / 10, version % 10, ir.target().chip.name);
        let start = format!(".version {major}.{minor}\n.target {chip}\n.address_size 64\n");
        self.bodies = bodies;
        Ok([&*start, &out, &variables, &self.bodies].concat())
    }

    /// Writes a function's linkage, name, result and parameters.
    fn head(&self, ir: &Ir, func: Func, out: &mut String) -> Result<Signature, Diagnostic> {
        let (function, address) = (ir.function(func), ir.function_address(func));
        let signature = Signature::of_function(ir, func).map_err(|refusal| refusal.at(ir, address))?;
        let kind = if function.role == Role::Kernel { ".entry " } else { ".func " };
        out.extend(["\n", linkage(ir, address, function.linkage, !ir.blocks(func).is_empty()), kind]);
        if let Some(result) = signature.result {
            _ = write!(out, "({}) ", result.declared_as("%result"));
        }
        out.extend([self.names.of(address), "("]);
        for (index, param) in signature.params.iter().enumerate() {
            out.push_str(if index == 0 { "\n\t" } else { ",\n\t" });
            _ = write!(out, "{}", param.declared_as(format_args!("%param{index}")));
        }
        out.push(')');
        Ok(signature)
    }
}

/// The version that the chip and the module's attributes ask for.
fn oldest_version(ir: &Ir) -> Result<u32, Diagnostic> {
    let chip = ir.target().chip;
    if chip.family != Family::Nvptx {
        let error = Diagnostic::error(Place::File, "only a module for nvptx64 can be compiled to PTX");
        return Err(error.with_help("compile the source with `--target=nvptx64-nvidia-cuda`"));
    }
    let Some(sm) = chip.sm else {
        let error =
            Diagnostic::error(Place::File, "PTX is written for one of the NVIDIA chips that `wavekiln targets` lists");
        return Err(error.with_help("name one with `--target`; the driver compiles its PTX for every later chip too"));
    };
    Ok(nvvm::ptx_version(ir).unwrap_or(0).max(sm.ptx_version).max(OLDEST_VERSION))
}

fn linkage(ir: &Ir, address: Value, linkage: Linkage, is_defined: bool) -> &'static str {
    match nvvm::stated_linkage(ir, address, linkage) {
        _ if !is_defined => ".extern ",
        Linkage::Internal => "",
        Linkage::External => ".visible ",
        Linkage::Discardable | Linkage::Replaceable => ".weak ",
    }
}
