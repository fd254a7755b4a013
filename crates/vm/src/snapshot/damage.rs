//! Finds damage in a snapshot, without reading all of it at every start.
//!
//! The checksum is compared only when there is cause: before a run, if the file has been written to or an earlier run
//! never came to its end; and in a run, when something goes wrong. A damaged file is removed, and so made again.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use runtime::snapshot::{Header, Key};
use rustix::io::Errno;
use rustix::process::{Pid, getpid, test_kill_process};

/// The snapshot of this run.
static IN_USE: OnceLock<(PathBuf, Key, Option<Slot>)> = OnceLock::new();

/// Opens a snapshot, unless it is of another build or is found to be damaged.
pub fn open(path: &Path, key: Key, is_suspect: bool) -> io::Result<File> {
    let file = File::open(path)?;
    let checked = Header::read(&file, key).and_then(|header| {
        let is_touched = file.metadata()?.modified()? != header.date();
        if is_suspect || is_touched {
            header.verify(&file)?;
            // A file that is new, or has only been copied, need not be read again.
            _ = file.set_modified(header.date());
        }
        Ok(())
    });
    checked.inspect_err(|cause| discard(path, cause, "It is being made again."))?;
    Ok(file)
}

/// Allocates nothing, so that a crashed process can call it.
fn discard(path: &Path, cause: &io::Error, consequence: &str) {
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    if cause.kind() == io::ErrorKind::InvalidData {
        _ = fs::remove_file(path);
        if !HAS_WARNED.swap(true, Relaxed) {
            let path = path.display();
            _ = writeln!(io::stderr(), "stacklift: the start-up snapshot {path} is damaged. {consequence}");
        }
    }
}

/// From now on, whatever goes wrong makes this run or the next look for damage.
pub fn watch(path: PathBuf, key: Key, runs: Option<Runs>) {
    IN_USE.get_or_init(|| (path, key, runs.and_then(Runs::join)));
    runtime::before_fatal_error(look_for_damage);
    os::crashes::before_crash(look_for_damage);
}

pub fn look_for_damage() {
    let Some((path, key, _)) = IN_USE.get() else { return };
    if let Err(cause) = File::open(path).and_then(|file| Header::read(&file, *key)?.verify(&file)) {
        discard(path, &cause, "That may have made this run go wrong. The next run makes it again.");
    }
}

pub fn conclude(went_well: bool) {
    if !went_well {
        look_for_damage();
    }
    if let Some((.., Some(Slot { file, offset }))) = IN_USE.get() {
        _ = File::options().write(true).open(file).and_then(|file| file.write_all_at(&[0; 4], *offset));
    }
}

/// The runs that use a snapshot, which a killed one cannot take itself out of: a small table of process ids, in a file.
///
/// It takes no lock. A race can only cause a needless check, or put one off until the next run that ends badly.
pub struct Runs {
    path: PathBuf,
    file: File,
    slots: [[u8; 4]; 64],
    has_casualties: bool,
}

struct Slot {
    file: PathBuf,
    offset: u64,
}

impl Runs {
    pub fn of(snapshot: &Path) -> Option<Runs> {
        let path = snapshot.with_extension("runs");
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path).ok()?;
        let mut runs = Runs { path, file, slots: [[0; 4]; _], has_casualties: false };
        runs.file.read_at(runs.slots.as_flattened_mut(), 0).ok()?;
        // In a container, each run may have the same id.
        let is_gone = |process| process == getpid() || test_kill_process(process) == Err(Errno::SRCH);
        for slot in &mut runs.slots {
            if Pid::from_raw(i32::from_ne_bytes(*slot).max(0)).is_some_and(is_gone) {
                (*slot, runs.has_casualties) = ([0; 4], true);
            }
        }
        Some(runs)
    }

    /// Whether a run has ended without saying so.
    pub fn has_casualties(&self) -> bool {
        self.has_casualties
    }

    fn join(self) -> Option<Slot> {
        if self.has_casualties {
            self.file.write_all_at(self.slots.as_flattened(), 0).ok()?;
        }
        let (own, count) = (std::process::id(), self.slots.len());
        let free = (0..count).map(|step| (own as usize + step) % count).find(|&index| self.slots[index] == [0; 4])?;
        let offset = 4 * free as u64;
        self.file.write_all_at(&own.to_ne_bytes(), offset).ok()?;
        Some(Slot { file: self.path, offset })
    }
}
