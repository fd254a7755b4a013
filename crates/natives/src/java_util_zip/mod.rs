//! `java.util.zip`.

mod buffers;
mod checksums;
mod deflater;
mod inflater;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "Adler32" => checksums::ADLER32,
        "CRC32" => checksums::CRC32,
        "Deflater" => deflater::NATIVES,
        "Inflater" => inflater::NATIVES,
        _ => &[],
    }
}
