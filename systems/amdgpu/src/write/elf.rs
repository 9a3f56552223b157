//! A program as a shared object that the HSA loader takes as it is.
//!
//! It has three segments: the note, the dynamic symbols and the constants; the code; and what may be written. Each
//! lies one more page above its place in the file than the one before, so that no two share a page.

use object::Endianness;
use object::elf::*;
use object::write::StringId;
use object::write::elf::{FileHeader, ProgramHeader, SectionHeader, SectionIndex, Sym, Writer};

use super::sections::{BSS, DATA, Item, PAGE, Plan, RODATA, SECTIONS, TEXT};
use super::{CODE_OBJECT_VERSION, Resources, metadata, resources};
use crate::mir::Program;

const ELFOSABI_AMDGPU_HSA: u8 = 64;
const NT_AMDGPU_METADATA: u32 = 32;
const DYNAMIC_ENTRIES: usize = 9;
const SYMBOL_BYTES: usize = 24;
const RELOCATION_BYTES: usize = 24;

pub fn code_object(program: &Program) -> Vec<u8> {
    let (resources, mut plan, mut file) = (resources(program), Plan::of(program), Vec::new());
    let note = note(program, &resources);
    let names: Vec<Vec<u8>> =
        plan.items.iter().map(|item| item.name.bytes().filter(|&byte| byte != 0).collect()).collect();
    let mut elf = Writer::new(Endianness::Little, true, &mut file);
    let numbers = Numbers::reserve(&mut elf, &plan, &names);
    let (symbols, relocations) = (numbers.exported.len() as u32 + 1, plan.relocations(program).len());
    let places = Places::reserve(&mut elf, &mut plan, note.len(), symbols, relocations);

    write_headers(&mut elf, program, &plan, &places);
    elf.write(&note);
    elf.write_null_dynamic_symbol();
    numbers.exported.iter().for_each(|&named| elf.write_dynamic_symbol(&numbers.symbol(&plan, named)));
    elf.write_hash(symbols, symbols, |index| Some(hash(&names[numbers.exported[index.checked_sub(1)? as usize].0])));
    elf.write_dynstr();
    elf.write_align_relocation();
    plan.relocations(program).iter().for_each(|relocation| elf.write_relocation(true, relocation));
    for (section, bytes) in [(RODATA, plan.data(program, &resources, RODATA)), (TEXT, plan.code(program))] {
        elf.pad_until(plan.starts[section]);
        elf.write(&bytes);
    }
    write_dynamic(&mut elf, &places);
    elf.pad_until(plan.starts[DATA]);
    elf.write(&plan.data(program, &resources, DATA));
    elf.write_null_symbol();
    numbers.all.iter().for_each(|&named| elf.write_symbol(&numbers.symbol(&plan, named)));
    elf.write_strtab();
    elf.write_shstrtab();
    write_section_headers(&mut elf, &plan, &numbers, &places);
    file
}

/// The numbers that sections, symbols and their names have in the file.
struct Numbers {
    note_name: StringId,
    rela_name: StringId,
    dynsym: SectionIndex,
    /// Those of [`SECTIONS`].
    section_names: [StringId; 4],
    sections: [SectionIndex; 4],
    /// The items of each table of symbols, with their names there.
    exported: Vec<(usize, StringId)>,
    all: Vec<(usize, StringId)>,
}

impl Numbers {
    fn reserve<'a>(elf: &mut Writer<'a>, plan: &Plan, names: &'a [Vec<u8>]) -> Self {
        elf.reserve_null_section_index();
        let (note_name, _) = (elf.add_section_name(b".note"), elf.reserve_section_index());
        let dynsym = elf.reserve_dynsym_section_index();
        elf.reserve_hash_section_index();
        elf.reserve_dynstr_section_index();
        let (rela_name, _) = (elf.add_section_name(b".rela.dyn"), elf.reserve_section_index());
        let section_names = SECTIONS.map(|section| elf.add_section_name(section.0.as_bytes()));
        let [rodata, text] = [(); 2].map(|()| elf.reserve_section_index());
        elf.reserve_dynamic_section_index();
        let sections = [rodata, text, elf.reserve_section_index(), elf.reserve_section_index()];
        elf.reserve_symtab_section_index();
        elf.reserve_strtab_section_index();
        elf.reserve_shstrtab_section_index();

        let (globals, locals): (Vec<_>, Vec<_>) = (0..names.len()).partition(|&item| plan.items[item].is_exported);
        let (mut exported, mut all) = (Vec::new(), Vec::new());
        elf.reserve_null_dynamic_symbol_index();
        elf.require_dynstr();
        for &item in &globals {
            elf.reserve_dynamic_symbol_index();
            exported.push((item, elf.add_dynamic_string(&names[item])));
        }
        elf.reserve_null_symbol_index();
        for item in locals.into_iter().chain(globals) {
            elf.reserve_symbol_index(Some(sections[plan.items[item].section]));
            all.push((item, elf.add_string(&names[item])));
        }
        Self { note_name, rela_name, dynsym, section_names, sections, exported, all }
    }

    fn symbol(&self, plan: &Plan, (item, name): (usize, StringId)) -> Sym {
        let Item { section, size, is_exported, .. } = plan.items[item];
        let (binding, visibility) = if is_exported { (STB_GLOBAL, STV_PROTECTED) } else { (STB_LOCAL, STV_DEFAULT) };
        Sym {
            name: Some(name),
            section: Some(self.sections[section]),
            st_info: binding << 4 | if section == TEXT { STT_FUNC } else { STT_OBJECT },
            st_other: visibility,
            st_shndx: 0,
            st_value: plan.address(item) as u64,
            st_size: size as u64,
        }
    }
}

/// Where the parts that hold no symbol lie in the file, and the sizes of some.
struct Places {
    note: usize,
    note_size: usize,
    dynsym: usize,
    hash: usize,
    dynstr: usize,
    dynstr_size: usize,
    rela: usize,
    rela_size: usize,
    dynamic: usize,
    /// The end of what is loaded.
    end: usize,
}

impl Places {
    /// It also gives the plan's sections their starts.
    fn reserve(elf: &mut Writer, plan: &mut Plan, note_size: usize, symbols: u32, relocations: usize) -> Self {
        elf.reserve_file_header();
        elf.reserve_program_headers(5);
        let (note, dynsym) = (elf.reserve(note_size, 4), elf.reserve_dynsym());
        let (hash, dynstr, dynstr_size) = (elf.reserve_hash(symbols, symbols), elf.reserve_dynstr(), elf.dynstr_len());
        let (rela, rela_size) = (elf.reserve_relocations(relocations, true), RELOCATION_BYTES * relocations);
        for section in [RODATA, TEXT] {
            plan.starts[section] = elf.reserve(plan.sizes[section], plan.aligns[section]);
        }
        let dynamic = elf.reserve_dynamic(DYNAMIC_ENTRIES);
        plan.starts[DATA] = elf.reserve(plan.sizes[DATA], plan.aligns[DATA]);
        let end = elf.reserved_len();
        plan.starts[BSS] = end.next_multiple_of(plan.aligns[BSS]);
        elf.reserve_symtab();
        elf.reserve_strtab();
        elf.reserve_shstrtab();
        elf.reserve_section_headers();
        Self { note, note_size, dynsym, hash, dynstr, dynstr_size, rela, rela_size, dynamic, end }
    }
}

fn write_headers(elf: &mut Writer, program: &Program, plan: &Plan, places: &Places) {
    let header = FileHeader {
        os_abi: ELFOSABI_AMDGPU_HSA,
        abi_version: CODE_OBJECT_VERSION - 2,
        e_type: ET_DYN,
        e_machine: EM_AMDGPU,
        e_entry: 0,
        e_flags: program.facts.machine,
    };
    elf.write_file_header(&header).expect("the file is in memory");
    elf.write_align_program_headers();
    let dynamic = places.dynamic;
    let written = [places.end - dynamic, plan.starts[BSS] + plan.sizes[BSS] - dynamic];
    elf.write_program_header(&segment(PT_LOAD, PF_R, 0, 0, [plan.starts[RODATA] + plan.sizes[RODATA]; 2], PAGE));
    elf.write_program_header(&segment(PT_LOAD, PF_R | PF_X, plan.starts[TEXT], 1, [plan.sizes[TEXT]; 2], PAGE));
    elf.write_program_header(&segment(PT_LOAD, PF_R | PF_W, dynamic, 2, written, PAGE));
    elf.write_program_header(&segment(PT_DYNAMIC, PF_R | PF_W, dynamic, 2, [16 * DYNAMIC_ENTRIES; 2], 8));
    elf.write_program_header(&segment(PT_NOTE, PF_R, places.note, 0, [places.note_size; 2], 4));
}

fn write_dynamic(elf: &mut Writer, places: &Places) {
    let entries: [_; DYNAMIC_ENTRIES] = [
        (DT_SYMTAB, places.dynsym),
        (DT_SYMENT, SYMBOL_BYTES),
        (DT_STRTAB, places.dynstr),
        (DT_STRSZ, places.dynstr_size),
        (DT_HASH, places.hash),
        (DT_RELA, places.rela),
        (DT_RELASZ, places.rela_size),
        (DT_RELAENT, RELOCATION_BYTES),
        (DT_NULL, 0),
    ];
    elf.write_align_dynamic();
    entries.into_iter().for_each(|(tag, value)| elf.write_dynamic(tag, value as u64));
}

fn write_section_headers(elf: &mut Writer, plan: &Plan, numbers: &Numbers, places: &Places) {
    let own = |nth: usize| {
        let ((_, kind, flags, _), offset) = (SECTIONS[nth], plan.starts[nth].min(places.end));
        section(numbers.section_names[nth], kind, flags, offset, plan.base(nth), plan.sizes[nth], plan.aligns[nth])
    };
    elf.write_null_section_header();
    elf.write_section_header(&section(numbers.note_name, SHT_NOTE, 0, places.note, places.note, places.note_size, 4));
    elf.write_dynsym_section_header(places.dynsym as u64, 1);
    elf.write_hash_section_header(places.hash as u64);
    elf.write_dynstr_section_header(places.dynstr as u64);
    let rela = section(numbers.rela_name, SHT_RELA, 0, places.rela, places.rela, places.rela_size, 8);
    elf.write_section_header(&SectionHeader { sh_link: numbers.dynsym.0, sh_entsize: RELOCATION_BYTES as u64, ..rela });
    [RODATA, TEXT].into_iter().for_each(|nth| elf.write_section_header(&own(nth)));
    elf.write_dynamic_section_header((places.dynamic + 2 * PAGE) as u64);
    [DATA, BSS].into_iter().for_each(|nth| elf.write_section_header(&own(nth)));
    elf.write_symtab_section_header((numbers.all.len() - numbers.exported.len()) as u32 + 1);
    elf.write_strtab_section_header();
    elf.write_shstrtab_section_header();
}

fn note(program: &Program, resources: &[Resources]) -> Vec<u8> {
    let mut body = rmp::encode::ByteBuf::new();
    metadata::pack(&metadata::metadata(program, resources), &mut body);
    let header = [7, body.as_slice().len() as u32, NT_AMDGPU_METADATA].map(u32::to_le_bytes);
    let mut note = [header.as_flattened(), b"AMDGPU\0\0", body.as_slice()].concat();
    note.resize(note.len().next_multiple_of(4), 0);
    note
}

fn segment(kind: u32, flags: u32, offset: usize, page: usize, sizes: [usize; 2], align: usize) -> ProgramHeader {
    let (address, [p_filesz, p_memsz]) = ((offset + PAGE * page) as u64, sizes.map(|size| size as u64));
    ProgramHeader {
        p_type: kind,
        p_flags: flags,
        p_offset: offset as u64,
        p_vaddr: address,
        p_paddr: address,
        p_filesz,
        p_memsz,
        p_align: align as u64,
    }
}

fn section(
    name: StringId,
    kind: u32,
    flags: u32,
    offset: usize,
    address: usize,
    size: usize,
    align: usize,
) -> SectionHeader {
    let [sh_offset, sh_addr, sh_size, sh_addralign] = [offset, address, size, align].map(|number| number as u64);
    SectionHeader {
        name: Some(name),
        sh_type: kind,
        sh_flags: (flags | SHF_ALLOC).into(),
        sh_addr,
        sh_offset,
        sh_size,
        sh_link: 0,
        sh_info: 0,
        sh_addralign,
        sh_entsize: 0,
    }
}
