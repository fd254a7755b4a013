//! `java.util`: the name of the system's time zone, and the files behind `Preferences`.

use std::fs;
use std::path::{Path, PathBuf};

use os::constants;
use os::errors::error_number;
use os::files::Fd;
use os::locale::seconds_east_of_utc;
use runtime::native::Native;
use runtime::{Env, Obj, Result, natives, vm};
use rustix::fs::{Mode, OFlags};

use crate::system_call::system_call;
use crate::text::os_string;

pub static TIME_ZONE: &[Native] = natives!["getSystemTimeZoneID" => zone_name, "getSystemGMTOffsetID" => offset_name];

pub static PREFERENCES: &[Native] = natives![
    "chmod" => change_mode,
    "lockFile0" => lock_file,
    // Closing the file lifts its lock.
    "unlockFile0" => |_: &mut Env, file: Fd| Ok(error_number(file.close())),
];

fn zone_name(env: &mut Env) -> Result<Option<String>> {
    let configured = || env.blocking(|| configured_zone(Path::new("/"), vm().config.java_release));
    let name = std::env::var("TZ").ok().filter(|name| !name.is_empty()).or_else(configured);
    Ok(name.map(|name| name.trim_start_matches(':').trim_start_matches("posix/").into()))
}

/// `/etc/localtime` is a link to a zone's file, or a copy of it. JDK 17 prefers the name in `/etc/timezone`.
fn configured_zone(root: &Path, java_release: u16) -> Option<String> {
    let local = root.join("etc/localtime");
    let name_in = |file: PathBuf| Some(file.to_str()?.split_once("zoneinfo/")?.1.to_owned());
    let named = || {
        let text = fs::read_to_string(root.join("etc/timezone")).ok()?;
        Some(text.trim_start_matches('\u{feff}').lines().next()?.trim().to_owned()).filter(|name| !name.is_empty())
    };
    let linked = || fs::read_link(&local).ok().and_then(name_in);
    let copied = || name_in(find_copy(&root.join("usr/share/zoneinfo"), &fs::read(&local).ok()?)?);
    (java_release <= 17).then(named).flatten().or_else(linked).or_else(copied)
}

fn find_copy(folder: &Path, contents: &[u8]) -> Option<PathBuf> {
    // The other entries, such as `posixrules`, are not zones.
    let is_zone = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes()[0].is_ascii_uppercase();
    folder.read_dir().ok()?.flatten().filter(is_zone).map(|entry| entry.path()).find_map(|path| match fs::read(&path) {
        Ok(bytes) => (bytes == contents).then_some(path),
        Err(_) => find_copy(&path, contents),
    })
}

fn offset_name(_: &mut Env) -> Result<String> {
    Ok(match seconds_east_of_utc() / 60 {
        0 => "GMT".into(),
        east => format!("GMT{}{:02}:{:02}", if east < 0 { '-' } else { '+' }, east.abs() / 60, east.abs() % 60),
    })
}

fn change_mode(env: &mut Env, path: Obj, mode: i32) -> Result<i32> {
    let path = os_string(env, path)?;
    Ok(error_number(system_call(env, || rustix::fs::chmod(&path, Mode::from_raw_mode(mode as u32)))))
}

/// Returns the descriptor or zero, and the error number or zero.
fn lock_file<'s>(env: &mut Env<'s>, path: Obj, mode: i32, shared: bool) -> Result<Obj<'s>> {
    let path = os_string(env, path)?;
    let (flags, kind) = if shared {
        (OFlags::RDONLY, constants::F_RDLCK)
    } else {
        (OFlags::WRONLY | OFlags::CREATE, constants::F_WRLCK)
    };
    let locked = system_call(env, || {
        let file = Fd::from(rustix::fs::open(&path, flags, Mode::from_raw_mode(mode as u32))?);
        file.lock(kind, 0, 0, false).map(|()| file.0).inspect_err(|_| _ = file.close())
    });
    env.new_array_from(&[locked.unwrap_or(0), error_number(locked)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_jdk_17_reads_the_name_of_the_zone() {
        let root = tempfile::tempdir().unwrap();
        let (root, etc) = (root.path(), root.path().join("etc"));
        fs::create_dir(&etc).unwrap();
        std::os::unix::fs::symlink("../usr/share/zoneinfo/Asia/Tokyo", etc.join("localtime")).unwrap();
        for (text, on_17) in [("Europe/Oslo\n", "Europe/Oslo"), ("\u{feff}UTC\r\n", "UTC"), ("\n", "Asia/Tokyo")] {
            fs::write(etc.join("timezone"), text).unwrap();
            assert_eq!([17, 21].map(|release| configured_zone(root, release).unwrap()), [on_17, "Asia/Tokyo"]);
        }
    }
}
