//! Refuses to build an interpreter whose handlers would call each other until the stack overflows.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!(
            "cargo::error=the interpreter must be optimized: set opt-level = 3 under [profile.dev.package.stacklift-interpreter]"
        );
    }
}
