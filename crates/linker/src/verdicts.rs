//! The class cache: which class files earlier runs of this program have found to be in order.
//!
//! A file is known by a hash of its bytes, wherever it comes from. Its format depends on nothing else. Its verification
//! also depends on other classes, so the verifier's questions about those are kept with their answers, and asked again.

use std::borrow::Cow;
use std::sync::OnceLock;

use cache_dir::{CacheDir, Contents, SealedFile};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::content::Hash;

const FOLDER: &str = "classes";
const FOLDER_BOUND: u64 = 64 << 20;
const FILE_BOUND: usize = 8 << 20;
/// Checking this many class files takes about as long as reading or writing the cache.
const FEW: usize = 8;
/// The entries that a run has not used are dropped once they outnumber the others by this factor.
const MAX_UNUSED: usize = 8;

struct Entry {
    /// `None` if the class has not been verified.
    findings: Option<Cow<'static, [u8]>>,
    is_used: bool,
}

#[derive(Default)]
struct Entries {
    all: FxHashMap<Hash, Entry>,
    has_read_file: bool,
    /// How many notes this run has added since, and their size.
    added: usize,
    added_bytes: usize,
    reuses: usize,
}

struct Cache {
    key: String,
    saved: OnceLock<Option<Contents>>,
    entries: Mutex<Entries>,
}

static CACHE: OnceLock<Cache> = OnceLock::new();

/// Turns the cache on. `key` names the build, the JDK and the program.
pub fn open(key: String) {
    CACHE.get_or_init(|| Cache { key, saved: OnceLock::new(), entries: Mutex::default() });
}

/// Adds this run's verdicts to the file. A cache that cannot be written is done without.
pub fn save() {
    let Some(cache) = CACHE.get() else { return };
    let Entries { all, has_read_file: true, added: FEW.., .. } = &*cache.entries.lock() else { return };
    let keeps_unused = all.len() <= all.values().filter(|entry| entry.is_used).count() * MAX_UNUSED;
    let kept = all.iter().filter(|(_, entry)| entry.is_used || keeps_unused);
    let kept: Vec<_> = kept.map(|(hash, entry)| (hash, entry.findings.as_deref())).collect();
    let contents = postcard::to_allocvec(&kept).ok().filter(|contents| contents.len() <= FILE_BOUND);
    cache.file().zip(contents).inspect(|(file, contents)| _ = file.write(contents, ""));
}

/// How many classes this run has not had to verify.
pub fn reuses() -> usize {
    CACHE.get().map_or(0, |cache| cache.entries.lock().reuses)
}

impl Cache {
    fn file(&self) -> Option<SealedFile> {
        Some(SealedFile::new(&CacheDir::open()?, FOLDER, FOLDER_BOUND, &self.key))
    }

    fn read_into(&'static self, entries: &mut Entries) {
        let saved = self.saved.get_or_init(|| self.file()?.read("")).as_ref();
        let saved: Vec<(Hash, Option<&[u8]>)> =
            saved.and_then(|contents| postcard::from_bytes(contents.bytes()).ok()).unwrap_or_default();
        entries.all.reserve(saved.len());
        for (hash, findings) in saved {
            let entry = entries.all.entry(hash).or_insert(Entry { findings: None, is_used: false });
            entry.findings = entry.findings.take().or(findings.map(Cow::Borrowed));
        }
        (entries.has_read_file, entries.added) = (true, 0);
    }
}

/// What is known of one class file.
pub(crate) struct Verdict(Option<(&'static Cache, Hash)>);

impl Verdict {
    /// Knows nothing, and keeps nothing.
    pub const NONE: Verdict = Verdict(None);

    /// `hash` is called only if there is a cache.
    pub fn on(hash: impl FnOnce() -> Hash) -> Verdict {
        Verdict(CACHE.get().map(|cache| (cache, hash())))
    }

    fn look_up<T>(&self, read: impl FnOnce(&Entry) -> Option<T>) -> Option<T> {
        let (cache, hash) = self.0?;
        let entries = &mut *cache.entries.lock();
        if !entries.has_read_file && entries.all.len() >= FEW {
            cache.read_into(entries);
        }
        let entry = entries.all.get_mut(&hash)?;
        entry.is_used = true;
        read(entry)
    }

    pub fn is_well_formed(&self) -> bool {
        self.look_up(|_| Some(())).is_some()
    }

    /// What was last given to [`Self::note`], if the file has been verified.
    pub fn findings(&self) -> Option<Cow<'static, [u8]>> {
        self.look_up(|entry| entry.findings.clone())
    }

    pub fn count_reuse(&self) {
        self.0.inspect(|(cache, _)| cache.entries.lock().reuses += 1);
    }

    /// Says that the file is well formed and, with findings, that it has been verified.
    pub fn note(&self, findings: Option<Vec<u8>>) {
        let Some((cache, hash)) = self.0 else { return };
        let entries = &mut *cache.entries.lock();
        entries.added_bytes += size_of::<(Hash, Entry)>() + findings.as_ref().map_or(0, Vec::len);
        // A program that makes new classes without end must not fill its memory with their verdicts.
        if entries.added_bytes <= FILE_BOUND / 2 {
            entries.all.insert(hash, Entry { findings: findings.map(Cow::Owned), is_used: true });
            entries.added += 1;
        }
    }
}
