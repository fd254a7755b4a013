//! `java.util.zip`.

mod buffers;
mod deflater;
mod inflater;
mod replay;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "Deflater" => deflater::NATIVES,
        "Inflater" => inflater::NATIVES,
        _ => &[],
    }
}
