//! The `stacklift` command.

#![forbid(unsafe_code)]

fn main() {
    stacklift::launcher_main()
}
