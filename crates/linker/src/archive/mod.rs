//! The class archive: a program's classes as an earlier run needed them, parsed, laid out and translated.
//!
//! It is mapped on top of the snapshot, but no loader knows its classes. A class file that the program defines is looked
//! up by a hash of its bytes, and the archived class is *adopted* in place of a new one if it has the same supertypes.
//! So classes are loaded exactly as without it, and nothing in it can be stale.
//!
//! A run that has missed many classes leaves a [`recipe`], from which the next one has the archive made on the side.

pub mod inflated;
mod recipe;
mod table;

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use cache_dir::{CacheDir, Contents, SealedFile};
use execution::vm;
use meta::arena::Ptr;
use meta::layer::{ALIGNMENT, Layer};
use meta::layout::{adopt, nearest_kin};
use meta::{Class, ClassFlags, Id, Loader, Method, Owner, census, fatal};

use crate::content::Hash;
use table::Table;

const ARCHIVES: (&str, u64) = ("archives", 512 << 20);
const RECIPES: (&str, u64) = ("recipes", 128 << 20);
/// An archive is made when a run has missed this many classes, and also this part of the number that it has found.
const LEAST_MISSES: usize = 100;
const MISSED_SHARE: usize = 8;
/// A program may make other classes in each run, so each archive is kept twice as long as the last, up to this.
const MAX_PAUSE: Duration = Duration::from_secs(3600);

struct Index {
    entries: Table<Entry>,
    /// By the hash of all the input that the inflater was first given.
    streams: Table<inflated::Stream>,
    /// How many archives of this program have come before.
    generation: u32,
}

struct Entry {
    class: Class,
    kin: Option<Class>,
    is_boot: bool,
    /// A second loader of the same bytes needs a class of its own.
    is_claimed: AtomicBool,
}

/// The files of one program.
#[derive(Clone)]
pub struct Files {
    archive: SealedFile,
    recipe: SealedFile,
}

struct Open {
    files: Files,
    seal: String,
    mapped: Option<(Layer, &'static Index)>,
    had_recipe: bool,
    adoptions: AtomicUsize,
    repeats: AtomicUsize,
}

static OPEN: OnceLock<Open> = OnceLock::new();

impl Files {
    /// `key` names the build, the JDK and the program.
    pub fn of(key: &str) -> Option<Files> {
        let cache = CacheDir::open()?;
        let [archive, recipe] = [ARCHIVES, RECIPES].map(|(folder, bound)| SealedFile::new(&cache, folder, bound, key));
        Some(Files { archive, recipe })
    }

    pub fn has_recipe(&self) -> bool {
        self.recipe.exists()
    }

    /// Makes the archive from the recipe, which it removes.
    ///
    /// # Safety
    /// The process must have restored the snapshot with this identity, and do nothing else before or after.
    pub unsafe fn make(&self, snapshot: u64, translate: fn(Method)) -> io::Result<()> {
        let seal = snapshot.to_string();
        let recipe = self.recipe.read(&seal);
        // Of two runs at once, only one gets past this.
        self.recipe.remove()?;
        let recipe = recipe.ok_or(io::ErrorKind::InvalidData)?;
        // SAFETY: the seal shows that a run with this snapshot wrote the recipe.
        let (layer, index) = Layer::of(|| unsafe { recipe::follow(recipe.bytes(), translate) });
        let index = index.ok_or(io::ErrorKind::InvalidData)?;
        let mut header = postcard::to_allocvec(&(&layer, index.bits())).map_err(io::Error::other)?;
        header.resize(ALIGNMENT - Contents::OFFSET, 0);
        // SAFETY: the caller's promise.
        let parts: Vec<&[u8]> = [&header[..]].into_iter().chain(unsafe { layer.contents() }).collect();
        self.archive.write_parts(&parts, &seal)
    }

    /// Maps the archive, if there is one. `had_recipe` says that the next one is already on its way.
    ///
    /// # Safety
    /// The snapshot with this identity must be all that the arenas hold.
    pub unsafe fn open(self, snapshot: u64, had_recipe: bool) {
        let seal = snapshot.to_string();
        let mapped = self.archive.open(&seal).and_then(|(contents, file)| {
            let (layer, index): (Layer, u32) = postcard::from_bytes(contents.bytes()).ok()?;
            // SAFETY: the seal shows that `make` wrote the file with this snapshot, and it is only ever replaced.
            unsafe {
                let failure = layer.map(&file, ALIGNMENT).err();
                failure.inspect(|error| fatal(format_args!("cannot map the class archive: {error}. Try -Xshare:off.")));
                Some((layer, Ptr::<Index>::from_bits(index).get()))
            }
        });
        OPEN.get_or_init(|| Open { files: self, seal, mapped, had_recipe, adoptions: 0.into(), repeats: 0.into() });
    }
}

fn index() -> Option<&'static Index> {
    Some(OPEN.get()?.mapped.as_ref()?.1)
}

/// Takes the page faults that the program is about to, for a thread that has nothing else to do.
pub fn populate() {
    OPEN.get().and_then(|open| open.mapped.as_ref()).inspect(|(layer, _)| layer.populate());
}

/// How many classes this run has taken from the archive.
pub fn adoptions() -> usize {
    OPEN.get().map_or(0, |open| open.adoptions.load(Relaxed))
}

/// Leaves a recipe, if a new archive would be worth it. A cache that cannot be written is done without.
pub fn save() {
    let Some(open) = OPEN.get().filter(|open| !open.had_recipe) else { return };
    let misses = census::defined_count().saturating_sub(adoptions() + open.repeats.load(Relaxed));
    if misses < LEAST_MISSES.max(adoptions() / MISSED_SHARE) {
        return;
    }
    let pause = |index: &Index| Duration::from_secs(2u64.saturating_pow(index.generation) - 1).min(MAX_PAUSE);
    let least_age = vm().started.elapsed() + index().map_or(Duration::ZERO, pause);
    if open.files.archive.age().is_none_or(|age| age > least_age) {
        recipe::write(index(), |parts| _ = open.files.recipe.write_parts(parts, &open.seal));
    }
}

/// An archived class that only the holder may adopt. Until then only what its file says may be asked of it.
pub(crate) struct Claim(&'static Entry);

impl Claim {
    /// `hash` is called only if there is an archive.
    pub fn on(hash: impl FnOnce() -> Hash) -> Option<Claim> {
        let claim = Claim::of(index()?.entries.get(&hash())?);
        OPEN.get()?.repeats.fetch_add(claim.is_none().into(), Relaxed);
        claim
    }

    fn of(entry: &'static Entry) -> Option<Claim> {
        (!entry.is_claimed.swap(true, Acquire)).then_some(Claim(entry))
    }

    pub fn give_up(self) {
        self.0.is_claimed.store(false, Release);
    }

    pub fn class(&self) -> Class {
        self.0.class
    }

    /// `None` if the class was assembled for other supertypes, or for another relation to their loaders.
    pub fn adopt(self, loader: Loader, owner: Owner, flags: ClassFlags, parents: &Parents) -> Option<Class> {
        let (&Entry { class, kin, is_boot, .. }, (superclass, interfaces)) = (self.0, parents);
        let fits = (class.superclass(), class.interfaces()) == (*superclass, interfaces)
            && (is_boot, kin) == (loader == Loader::BOOT, nearest_kin(*superclass, loader));
        OPEN.get()?.adoptions.fetch_add(fits.into(), Relaxed);
        // SAFETY: that has just been checked, and there is no other claim.
        fits.then(|| unsafe { adopt(class, loader, owner, flags) }).map(|()| class)
    }
}

/// A superclass and the direct superinterfaces.
pub(crate) type Parents = (Option<Class>, Vec<Class>);
