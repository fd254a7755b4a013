//! Class loading, linking, threads, monitors, frames and exceptions.
