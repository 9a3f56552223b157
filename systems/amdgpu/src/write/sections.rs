//! The sections that hold a program's code and data: where each symbol lies in them, and their bytes.

use object::elf::{SHF_EXECINSTR, SHF_WRITE, SHT_NOBITS, SHT_PROGBITS};
use object::write::elf::Rel;

use super::descriptor::{DESCRIPTOR_BYTES, descriptor};
use super::{KERNEL_ALIGN, Resources, encode};
use crate::isa::Opcode::{self, p_address, s_code_end, s_nop};
use crate::mir::{Inst, Pointer, Program, bundles};

pub const PAGE: usize = 0x1000;
const R_AMDGPU_RELATIVE64: u32 = 13;

/// The sections that hold symbols, each with its type, its flags besides `SHF_ALLOC`, and its segment.
pub const SECTIONS: [(&str, u32, u32, usize); 4] = [
    (".rodata", SHT_PROGBITS, 0, 0),
    (".text", SHT_PROGBITS, SHF_EXECINSTR, 1),
    (".data", SHT_PROGBITS, SHF_WRITE, 2),
    (".bss", SHT_NOBITS, SHF_WRITE, 2),
];
pub const RODATA: usize = 0;
pub const TEXT: usize = 1;
pub const DATA: usize = 2;
pub const BSS: usize = 3;

/// A function, a variable or a descriptor.
pub struct Item {
    pub name: String,
    pub section: usize,
    /// Where it is in its section.
    offset: usize,
    pub size: usize,
    pub is_exported: bool,
}

/// Where everything goes.
#[derive(Default)]
pub struct Plan {
    /// The program's symbols, and then the kernels' descriptors.
    pub items: Vec<Item>,
    pub sizes: [usize; 4],
    pub aligns: [usize; 4],
    /// Where each section is in the file.
    pub starts: [usize; 4],
}

impl Plan {
    pub fn of(program: &Program) -> Self {
        let mut plan = Self { aligns: [64, KERNEL_ALIGN, 8, 8], ..Self::default() };
        let mut code_sizes = program.functions.iter().map(|function| 4 * function.words);
        for symbol in &program.symbols {
            let (section, size, align) = match &symbol.data {
                Some(data) => {
                    let section = SECTIONS.iter().position(|it| it.0 == data.section()).unwrap_or(DATA);
                    (section, data.size as usize, data.align as usize)
                }
                None => (TEXT, code_sizes.next().unwrap_or(0), if symbol.is_exported { KERNEL_ALIGN } else { 4 }),
            };
            plan.add(symbol.name.clone(), section, size, align, symbol.is_exported);
        }
        for (function, _) in program.kernels() {
            plan.add(format!("{}.kd", program.name(function)), RODATA, DESCRIPTOR_BYTES, DESCRIPTOR_BYTES, true);
        }
        plan.sizes[TEXT] = plan.sizes[TEXT].next_multiple_of(program.facts.cache_line) + program.facts.prefetched;
        plan
    }

    fn add(&mut self, name: String, section: usize, size: usize, align: usize, is_exported: bool) {
        let offset = self.sizes[section].next_multiple_of(align);
        (self.sizes[section], self.aligns[section]) = (offset + size, self.aligns[section].max(align));
        self.items.push(Item { name, section, offset, size, is_exported });
    }

    pub fn base(&self, section: usize) -> usize {
        self.starts[section] + PAGE * SECTIONS[section].3
    }

    pub fn address(&self, item: usize) -> i64 {
        (self.base(self.items[item].section) + self.items[item].offset) as i64
    }

    pub fn code(&self, program: &Program) -> Vec<u8> {
        let filler = |op: Opcode| encode::encode(&[Inst::control(op, 0)])[0];
        let mut words = Vec::with_capacity(self.sizes[TEXT] / 4);
        for function in &program.functions {
            words.resize(self.items[function.symbol].offset / 4, filler(s_nop));
            for (_, bundle) in function.blocks.iter().flat_map(|block| bundles(&block.insts)) {
                let distance = |symbol| self.address(symbol as usize) - (self.base(TEXT) + 4 * words.len()) as i64;
                let code = match &bundle[0] {
                    inst if inst.op == p_address => encode::address(inst, distance(inst.modifiers.immediate)),
                    _ => encode::encode(bundle),
                };
                words.extend_from_slice(&code);
            }
        }
        words.resize(self.sizes[TEXT] / 4, filler(s_code_end));
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    pub fn data(&self, program: &Program, resources: &[Resources], section: usize) -> Vec<u8> {
        let mut bytes = vec![0; self.sizes[section]];
        let mut put = |item: &Item, own: &[u8]| {
            if item.section == section {
                bytes[item.offset..][..own.len()].copy_from_slice(own);
            }
        };
        program
            .symbols
            .iter()
            .zip(&self.items)
            .for_each(|(symbol, item)| symbol.data.iter().for_each(|data| put(item, &data.bytes)));
        for (((function, kernel), needs), item) in program.kernels().zip(resources).zip(program.symbols.len()..) {
            let to_code = self.address(function.symbol) - self.address(item);
            put(&self.items[item], &descriptor(program.facts, kernel, needs, to_code));
        }
        bytes
    }

    pub fn relocations(&self, program: &Program) -> Vec<Rel> {
        let data =
            program.symbols.iter().enumerate().filter_map(|(number, symbol)| Some((number, symbol.data.as_ref()?)));
        let pointers = data.flat_map(|(number, data)| data.pointers.iter().map(move |pointer| (number, pointer)));
        let relocation = |(number, pointer): (usize, &Pointer)| Rel {
            r_offset: self.address(number) as u64 + pointer.at,
            r_sym: 0,
            r_type: R_AMDGPU_RELATIVE64,
            r_addend: self.address(pointer.symbol).wrapping_add(pointer.addend),
        };
        pointers.map(relocation).collect()
    }
}
