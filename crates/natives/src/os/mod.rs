//! What the native methods need of the operating system and cannot get from `rustix` or `std` in safe form.

pub mod clocks;
pub mod errors;
pub mod files;
pub mod locale;
pub mod memory;
pub mod signals;
pub mod text;
pub mod users;
