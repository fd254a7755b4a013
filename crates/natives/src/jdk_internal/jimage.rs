//! `jdk.internal.jimage.NativeImageBuffer`: the class library reads the JDK's image through the VM's mapping.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use runtime::native::Native;
use runtime::{Env, Obj, Result, loading, natives, vm};

use crate::java_nio::direct_buffer;
use crate::text::os_string;

pub static NATIVES: &[Native] = natives!["getNativeMap" => native_map];

fn native_map<'s>(env: &mut Env<'s>, path: Obj) -> Result<Option<Obj<'s>>> {
    // `java.home` may lead to the image through a link.
    let identity = |path: PathBuf| path.metadata().map(|file| (file.dev(), file.ino())).ok();
    let is_ours = identity(os_string(env, path)?.into()) == identity(vm().config.java_home.join("lib/modules"));
    is_ours.then(|| direct_buffer(env, loading::image().bytes())).transpose()
}
