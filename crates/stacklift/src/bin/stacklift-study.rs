//! The study tools, to which `stacklift` hands over. They are an executable of their own because the loader would
//! otherwise relocate their tables, the disassembler's above all, at the start of every run.

#![forbid(unsafe_code)]

fn main() {
    stacklift::tools_main()
}
