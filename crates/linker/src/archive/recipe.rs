//! A recipe: the class files of a run and the methods that it called, from which another process makes the archive.
//!
//! The run's own classes cannot be saved as they are, since linking has tied them to what else it had loaded.

use std::sync::atomic::Ordering::Relaxed;

use classfile::ClassFile;
use execution::threads::without_collection;
use meta::arena::{self, CLASS_FILES, METADATA, Ptr, Text};
use meta::layout::{self, Identity, nearest_kin};
use meta::owner::Hold;
use meta::{Class, ClassFlags, Id, Loader, Method, Owner, census};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::inflated::{self, Stream};
use super::table::Table;
use super::{Claim, Entry, Index};
use crate::content::{Hash, hash};
use crate::loading::hidden_names;

/// Of all the class files together.
const MAX_BYTES: usize = 96 << 20;

/// In the file it is followed by each class file, and then by each new stream.
#[derive(Serialize, Deserialize)]
struct Recipe<'a> {
    generation: u32,
    #[serde(borrow)]
    classes: Vec<Item<'a>>,
    old_streams: Vec<(Hash, Stream)>,
    new_stream_lengths: Vec<usize>,
}

/// A class is named by its address in the run that wrote the recipe. Its supertypes come before it.
#[derive(Serialize, Deserialize)]
struct Item<'a> {
    address: u32,
    file_length: usize,
    hidden_name: Option<&'a str>,
    is_boot: bool,
    kin: Option<u32>,
    superclass: Option<u32>,
    interfaces: Vec<u32>,
    called_methods: Vec<u32>,
}

impl Item<'_> {
    fn of(class: Class, is_boot: bool, kin: Option<Class>) -> Self {
        let called = class.methods().filter(|method| method.translation_cell().load(Relaxed) != 0);
        Item {
            address: class.bits(),
            file_length: class.file_bytes().len(),
            hidden_name: hidden_names::given(class),
            is_boot,
            kin: kin.map(Class::bits),
            superclass: class.superclass().map(Class::bits),
            interfaces: class.interfaces().iter().map(|interface| interface.bits()).collect(),
            called_methods: called.map(Method::index).collect(),
        }
    }
}

/// Passes on the parts of a recipe for this run's classes. Another input may need other classes of the old archive, so
/// those stay, unless they outnumber this run's.
pub(super) fn write(old: Option<&Index>, save: impl FnOnce(&[&[u8]])) {
    let (defined, _holds) = without_collection(|| {
        let defined = census::defined_since(0);
        let holds = Hold::each(defined.iter().map(|class| class.owner()));
        (defined, holds)
    });
    let mut unused: Vec<Claim> =
        old.iter().flat_map(|old| old.entries.iter()).filter_map(|(_, entry)| Claim::of(entry)).collect();
    unused.sort_unstable_by_key(|claim| claim.class().bits());
    unused.truncate(defined.len());
    let unused = unused.iter().map(|Claim(entry)| (entry.class, entry.is_boot, entry.kin));
    let with_loader =
        |class: Class| (class, class.loader() == Loader::BOOT, nearest_kin(class.superclass(), class.loader()));
    let mut total = 0;
    let has_room = |(class, ..): &(Class, _, _)| {
        total += class.file_bytes().len();
        total <= MAX_BYTES
    };
    let chosen: Vec<_> = defined.into_iter().map(with_loader).chain(unused).take_while(has_room).collect();
    let new_streams = inflated::take_noted();
    let recipe = Recipe {
        generation: old.map_or(0, |old| old.generation + 1),
        classes: chosen.iter().map(|&(class, is_boot, kin)| Item::of(class, is_boot, kin)).collect(),
        old_streams: old.iter().flat_map(|old| old.streams.iter()).copied().collect(),
        new_stream_lengths: new_streams.iter().map(|stream| stream.len()).collect(),
    };
    let Ok(recipe) = postcard::to_allocvec(&recipe) else { return };
    let files = chosen.iter().map(|(class, ..)| class.file_bytes());
    save(&[&recipe[..]].into_iter().chain(files).chain(new_streams.iter().map(|it| &it[..])).collect::<Vec<_>>());
}

/// Assembles the classes and translates their methods. Nothing is linked, so they refer only to their supertypes.
///
/// # Safety
/// A run with this process's snapshot must have written the recipe.
pub(super) unsafe fn follow(bytes: &[u8], translate: fn(Method)) -> Option<Ptr<Index>> {
    let (recipe, mut rest): (Recipe, _) = postcard::take_from_bytes(bytes).ok()?;
    let (mut made, mut by_hash, mut entries) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
    for item in &recipe.classes {
        let file = rest.split_off(..item.file_length)?;
        let find = |address: u32| match arena::is_from_snapshot(address) {
            // SAFETY: the caller's promise.
            true => Some(unsafe { Class::from_bits(address) }),
            false => made.get(&address).copied(),
        };
        let hash = hash(file);
        let Some(class) = (!by_hash.contains_key(&hash)).then(|| assemble(item, file, find)).flatten() else {
            continue;
        };
        item.called_methods.iter().filter_map(|&index| class.methods().nth(index as usize)).for_each(translate);
        made.insert(item.address, class);
        by_hash.insert(hash, class);
        let kin = nearest_kin(class.superclass(), class.loader());
        entries.push((hash, Entry { class, kin, is_boot: item.is_boot, is_claimed: false.into() }));
    }
    for &class in made.values() {
        // SAFETY: nothing uses the class here. The stand-ins must not reach another process.
        unsafe { layout::adopt(class, Loader::BOOT, Owner::PERMANENT, ClassFlags::empty()) };
    }
    let old_streams = recipe.old_streams.iter().filter_map(|(hash, stream)| Some((*hash, stream.moved(&made)?)));
    let new_streams = recipe.new_stream_lengths.iter().filter_map(|&it| Stream::of(rest.split_off(..it)?, &by_hash));
    let streams = Table::of(old_streams.chain(new_streams).collect());
    Some(METADATA.add(Index { entries: Table::of(entries), streams, generation: recipe.generation }))
}

/// `None` if a supertype has been left out.
fn assemble(item: &Item, file: &[u8], find: impl Fn(u32) -> Option<Class>) -> Option<Class> {
    let superclass = find(item.superclass?)?;
    let interfaces: Vec<Class> = item.interfaces.iter().map(|&address| find(address)).collect::<Option<_>>()?;
    let loader = match item.kin {
        _ if item.is_boot => Loader::BOOT,
        Some(kin) => find(kin)?.loader(),
        None => Loader::stand_in(),
    };
    let owner = arena::has_room_for_class(file.len(), true).then_some(Owner::PERMANENT)?;
    let file = ClassFile::parse(CLASS_FILES.copy(file).get()).ok()?;
    let name = match item.hidden_name {
        Some(name) => hidden_names::make(name, file.bytes, owner),
        None => Text::keep(owner, file.name().ok()?),
    };
    layout::assemble(&file, Identity { name, loader, owner }, ClassFlags::empty(), Some(superclass), &interfaces).ok()
}
