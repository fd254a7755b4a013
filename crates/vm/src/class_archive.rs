//! Opens a program's class archive, and has a new one made if the last run has left a recipe.

use runtime::archive::Files;

use crate::snapshot::Snapshot;
use crate::{Jdk, start};

pub struct Archive {
    files: Files,
    had_recipe: bool,
}

impl Archive {
    /// Must come before the VM starts. `program` is what names the code cache too.
    pub fn find(jdk: &Jdk, snapshot: &Snapshot, program: &str) -> Option<Archive> {
        let files = Files::of(&format!("{} {program}", snapshot.key()))?;
        let had_recipe = files.has_recipe();
        if had_recipe {
            let set_up = || start::start_for_cache(jdk).ok().and_then(|options| snapshot.restore(&options).ok());
            // A process has only one VM, and this run is not to wait. If it fails, a later run leaves another recipe.
            _ = os::process::run_in_background(set_up, |_restored| {
                let translate = |method| _ = interpreter::translate(method);
                // SAFETY: the process is for this alone.
                runtime::snapshot::identity().map(|snapshot| unsafe { files.make(snapshot, translate) })
            });
        }
        Some(Archive { files, had_recipe })
    }

    /// # Safety
    /// The snapshot with this identity must have been restored, and nothing have been loaded since.
    pub unsafe fn open(self, snapshot: u64) {
        // SAFETY: the caller's promise.
        unsafe { self.files.open(snapshot, self.had_recipe) }
    }
}
