//! The classes that this run has defined and not yet unloaded.

use crate::owner::Swept;
use crate::{Class, dictionary};

struct Census {
    /// Each with the number of those that were defined before it.
    classes: Vec<(usize, Class)>,
    defined: usize,
    mortal_file_bytes: usize,
}

static CENSUS: Swept<Census> = Swept::new(Census { classes: Vec::new(), defined: 0, mortal_file_bytes: 0 }, |census| {
    let dead = census.classes.extract_if(.., |(_, class)| class.owner().is_dead());
    census.mortal_file_bytes -= dead.map(|(_, class)| class.file_bytes().len()).sum::<usize>();
});

pub fn note_defined(class: Class) {
    let Census { classes, defined, mortal_file_bytes } = &mut *CENSUS.lock();
    classes.push((*defined, class));
    *defined += 1;
    *mortal_file_bytes += if class.owner().is_permanent() { 0 } else { class.file_bytes().len() };
}

/// The size of the files of the classes that can be unloaded.
pub fn mortal_file_bytes() -> usize {
    CENSUS.lock().mortal_file_bytes
}

pub fn defined_count() -> usize {
    CENSUS.lock().defined
}

/// The classes, in order, but for the first `skipped` that were defined. The next collection may unload any of them.
pub fn defined_since(skipped: usize) -> Vec<Class> {
    let classes = &CENSUS.lock().classes;
    classes[classes.partition_point(|&(number, _)| number < skipped)..].iter().map(|&(_, class)| class).collect()
}

/// With those of the snapshot that are in use, and those that have been unloaded since.
pub fn loaded_count() -> usize {
    defined_count() + dictionary::classes_in_use().count()
}

pub fn unloaded_count() -> usize {
    let census = CENSUS.lock();
    census.defined - census.classes.len()
}
