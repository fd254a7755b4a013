//! `java.util.TimeZone`: the name of the system's zone.

use std::fs;
use std::path::{Path, PathBuf};

use runtime::native::Native;
use runtime::{Env, Result, natives};

use crate::os::locale::seconds_east_of_utc;

pub static TIME_ZONE: &[Native] = natives!["getSystemTimeZoneID" => zone_name, "getSystemGMTOffsetID" => offset_name];

const LOCAL_ZONE: &str = "/etc/localtime";
const ALL_ZONES: &str = "/usr/share/zoneinfo";

fn zone_name(env: &mut Env) -> Result<Option<String>> {
    let name = std::env::var("TZ").ok().filter(|name| !name.is_empty()).or_else(|| env.blocking(configured_zone));
    Ok(name.map(|name| name.trim_start_matches(':').trim_start_matches("posix/").into()))
}

/// `/etc/localtime` is a link to a zone's file, or a copy of it.
fn configured_zone() -> Option<String> {
    let name_in = |file: PathBuf| Some(file.to_str()?.split_once("zoneinfo/")?.1.to_owned());
    let linked = || fs::read_link(LOCAL_ZONE).ok().and_then(name_in);
    let named = || fs::read_to_string("/etc/timezone").ok()?.lines().next().map(str::to_owned);
    linked().or_else(named).or_else(|| name_in(find_copy(ALL_ZONES.as_ref(), &fs::read(LOCAL_ZONE).ok()?)?))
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
