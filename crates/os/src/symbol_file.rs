//! Writes an ELF shared object that has no code or data, only symbols with absolute addresses.
//!
//! ```text
//! | header | 3 segments | dynamic section | symbols | hash table | version definitions | versions | names |
//! ```

const MACHINE: u16 = if cfg!(target_arch = "aarch64") { libc::EM_AARCH64 } else { libc::EM_X86_64 };
const HEADER_SIZE: usize = size_of::<libc::Elf64_Ehdr>();
const SEGMENT_SIZE: usize = size_of::<libc::Elf64_Phdr>();
const SYMBOL_SIZE: usize = size_of::<libc::Elf64_Sym>();
const SEGMENTS: usize = 3;
const DYNAMIC_START: usize = HEADER_SIZE + SEGMENTS * SEGMENT_SIZE;
const DYNAMIC_SIZE: usize = 10 * 2 * size_of::<u64>();
/// A multiple of every page size.
const ALIGNMENT: u64 = 64 << 10;

const GLOBAL_FUNCTION: u8 = 0x12;
const ABSOLUTE: u16 = 0xfff1;
/// The first version definition names the file itself.
const VERSION_INDEX: u16 = 2;

#[derive(Clone, Copy)]
enum Tag {
    End = 0,
    HashTable = 4,
    Names = 5,
    Symbols = 6,
    NamesSize = 10,
    SymbolSize = 11,
    OwnName = 14,
    Versions = 0x6fff_fff0,
    Definitions = 0x6fff_fffc,
    DefinitionCount = 0x6fff_fffd,
}

/// Appends integers, each as wide as its type.
macro_rules! put {
    ($bytes:expr; $($value:expr),*) => {{ $($bytes.extend($value.to_le_bytes());)* }};
}

/// The hash function of the System V ABI.
fn hash(name: &str) -> u32 {
    name.bytes().fold(0, |hash: u32, byte| {
        let hash = (hash << 4).wrapping_add(byte.into());
        (hash ^ (hash & 0xf000_0000) >> 24) & 0x0fff_ffff
    })
}

pub fn write(name: &str, version: &str, symbols: &[(&str, usize)]) -> Vec<u8> {
    let (mut tables, mut names) = (Vec::new(), vec![0]);
    let mut add_name = |name: &str| {
        let offset = names.len() as u32;
        names.extend(name.bytes().chain([0]));
        offset
    };
    let position = |tables: &Vec<u8>| DYNAMIC_START + DYNAMIC_SIZE + tables.len();
    let mut dynamic = vec![(Tag::OwnName, add_name(name) as usize), (Tag::SymbolSize, SYMBOL_SIZE)];

    dynamic.push((Tag::Symbols, position(&tables)));
    tables.extend([0; SYMBOL_SIZE]);
    for &(name, address) in symbols {
        put!(tables; add_name(name), GLOBAL_FUNCTION, 0u8, ABSOLUTE, address, 0u64);
    }

    // One bucket, whose chain leads from the last symbol to the first.
    dynamic.push((Tag::HashTable, position(&tables)));
    let count = symbols.len() as u32;
    put!(tables; 1u32, count + 1, count, 0u32);
    (0..count).for_each(|previous| put!(tables; previous));

    dynamic.extend([(Tag::Definitions, position(&tables)), (Tag::DefinitionCount, 2)]);
    for (name, index, is_base, next) in [(name, 1, 1u16, 28u32), (version, VERSION_INDEX, 0, 0)] {
        put!(tables; 1u16, is_base, index, 1u16, hash(name), 20u32, next, add_name(name), 0u32);
    }
    dynamic.push((Tag::Versions, position(&tables)));
    put!(tables; 0u16);
    symbols.iter().for_each(|_| put!(tables; VERSION_INDEX));

    dynamic.extend([(Tag::Names, position(&tables)), (Tag::NamesSize, names.len()), (Tag::End, 0)]);
    tables.extend(names);

    let mut file = headers(position(&tables));
    dynamic.into_iter().for_each(|(tag, value)| put!(file; tag as u64, value));
    [file, tables].concat()
}

fn headers(file_size: usize) -> Vec<u8> {
    let mut bytes = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec();
    put!(bytes; libc::ET_DYN, MACHINE, libc::EV_CURRENT, 0u64, HEADER_SIZE, 0u64, 0u32);
    put!(bytes; HEADER_SIZE as u16, SEGMENT_SIZE as u16, SEGMENTS as u16, 0u16, 0u16, 0u16);
    // Without the last, the linker would make every stack executable.
    let segments: [_; SEGMENTS] =
        [(libc::PT_LOAD, 0, file_size), (libc::PT_DYNAMIC, DYNAMIC_START, DYNAMIC_SIZE), (libc::PT_GNU_STACK, 0, 0)];
    for (kind, start, size) in segments {
        put!(bytes; kind, libc::PF_R | libc::PF_W, start, start, start, size, size, ALIGNMENT);
    }
    bytes
}
