//! `jdk.internal.util.SystemProps$Raw`: what the system properties are made from.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use os::files::Fd;
use os::locale::LOCALE;
use os::users::User;
use runtime::native::Native;
use runtime::objects::known::STRING;
use runtime::prelude::*;
use runtime::{Env, KnownClass, Obj, Result, fatal, natives, vm};
use rustix::termios::isatty;

use crate::text::{platform_string, platform_strings};

pub static NATIVES: &[Native] = natives!["platformProperties" => platform_properties, "vmProperties" => vm_properties];

/// Keys and values in turn. A later value replaces an earlier one.
fn vm_properties<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let config = &vm().config;
    let (release, libraries) = (config.java_release.to_string(), config.java_home.join("lib"));
    let own: [(&str, &OsStr); _] = [
        ("java.home", config.java_home.as_ref()),
        ("java.class.path", "".as_ref()),
        ("sun.boot.library.path", libraries.as_ref()),
        ("java.vm.specification.name", "Java Virtual Machine Specification".as_ref()),
        ("java.vm.specification.vendor", "Oracle Corporation".as_ref()),
        ("java.vm.specification.version", release.as_ref()),
        // JMH gives its compile commands only to a VM whose name has a word that it knows.
        ("java.vm.name", "Stacklift for OpenJDK".as_ref()),
        ("java.vm.vendor", "The Stacklift project".as_ref()),
        ("java.vm.version", env!("CARGO_PKG_VERSION").as_ref()),
        ("jdk.debug", "release".as_ref()),
    ];
    let own = own.into_iter().flat_map(|(key, value)| [key.as_ref(), value]);
    let given = config.properties.iter().flat_map(|(key, value)| [key.as_os_str(), value]);
    platform_strings(env, &own.chain(given).collect::<Vec<_>>())
}

/// The class says where each value goes: that of `os_name` at the index `_os_name_NDX`.
fn platform_properties<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    static RAW: KnownClass = KnownClass::new("jdk/internal/util/SystemProps$Raw");
    let (platform, constants) = (Platform::inspect(), RAW.get().fields().filter(|field| field.is_static()));
    let values = env.new_array(STRING.get(), constants.clone().count() as i32)?;
    for constant in constants {
        let name = constant.name().strip_prefix('_').and_then(|name| name.strip_suffix("_NDX"));
        if let Some(value) = name.and_then(|name| platform.value(name)) {
            let value = platform_string(env, value)?;
            values.set_element(env, constant.read(env, None).slot().int() as usize, value);
        }
    }
    Ok(values)
}

struct Platform {
    user: Option<User>,
    home_variable: Option<OsString>,
    directory: OsString,
    kernel: rustix::system::Uname,
}

impl Platform {
    fn inspect() -> Platform {
        let lost = |error| fatal(format_args!("cannot find the working folder: {error}. Change to one that exists."));
        let directory = std::env::current_dir().unwrap_or_else(lost).into();
        let home_variable = std::env::var_os("HOME").filter(|home| !home.is_empty());
        Platform { user: User::current(), home_variable, directory, kernel: rustix::system::uname() }
    }

    fn value(&self, name: &str) -> Option<&OsStr> {
        let (user, unknown) = (self.user.as_ref(), OsStr::new("?"));
        let if_terminal = |number| isatty(Fd(number)).then_some(LOCALE.encoding.as_str());
        let text = match name {
            "user_dir" => return Some(&self.directory),
            "user_name" => return Some(user.map_or(unknown, |user| &user.name)),
            "user_home" => {
                let listed = user.map(|user| user.home.as_os_str()).filter(|home| home.len() > 1);
                return listed.or(self.home_variable.as_deref()).or(Some(unknown));
            }
            "os_version" => return Some(OsStr::from_bytes(self.kernel.release().to_bytes())),
            "os_name" => "Linux",
            "os_arch" if cfg!(target_arch = "x86_64") => "amd64",
            "os_arch" => std::env::consts::ARCH,
            "file_separator" => "/",
            "path_separator" => ":",
            "line_separator" => "\n",
            "java_io_tmpdir" => "/tmp",
            "sun_arch_data_model" => "64",
            "sun_cpu_endian" => "little",
            "sun_io_unicode_encoding" => "UnicodeLittle",
            "file_encoding" | "native_encoding" => &LOCALE.encoding,
            "sun_jnu_encoding" => LOCALE.name_encoding(),
            "stdout_encoding" | "sun_stdout_encoding" => if_terminal(1)?,
            "stderr_encoding" | "sun_stderr_encoding" => if_terminal(2)?,
            _ => match name.split_once('_')? {
                ("display", part) => locale_part(&LOCALE.display, part)?,
                ("format", part) => locale_part(&LOCALE.format, part)?,
                _ => return None,
            },
        };
        Some(text.as_ref())
    }
}

/// A part of a locale whose name has the form `language_COUNTRY.encoding@modifier`.
fn locale_part<'a>(locale: &'a str, part: &str) -> Option<&'a str> {
    let locale = if matches!(locale, "C" | "POSIX") { "en_US" } else { locale };
    let (locale, modifier) = locale.split_once('@').unwrap_or((locale, ""));
    let mut names = locale.split('.').next()?.split('_');
    match (part, modifier) {
        ("language", _) => names.next().map(|language| if language == "C" { "en" } else { language }),
        ("country", _) => names.nth(1),
        ("script", "latin" | "iqtelif") => Some("Latn"),
        ("script", "cyrillic") => Some("Cyrl"),
        ("script", "devanagari") => Some("Deva"),
        ("script", "arabic") => Some("Arab"),
        ("variant", "nynorsk") => Some("NY"),
        ("variant", "valencia") => Some("valencia"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::locale_part;

    #[test]
    fn a_locale_name_is_taken_apart() {
        let parts = |locale| ["language", "country", "script"].map(|part| locale_part(locale, part));
        assert_eq!(parts("C"), [Some("en"), Some("US"), None]);
        assert_eq!(parts("C.UTF-8"), [Some("en"), None, None]);
        assert_eq!(parts("de_DE@euro"), [Some("de"), Some("DE"), None]);
        assert_eq!(parts("sr_RS.UTF-8@latin"), [Some("sr"), Some("RS"), Some("Latn")]);
    }
}
