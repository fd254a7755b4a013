//! The locale that the environment asks for.

use std::ffi::CStr;
use std::sync::LazyLock;

pub const ASCII: &str = "ANSI_X3.4-1968";
pub const UTF_8: &str = "UTF-8";

pub struct Locale {
    /// The locale for formats, such as `de_DE.UTF-8`.
    pub format: String,
    /// The locale for messages.
    pub display: String,
    pub encoding: String,
}

pub static LOCALE: LazyLock<Locale> = LazyLock::new(|| Locale::built_in().unwrap_or_else(Locale::installed));

impl Locale {
    /// The usual cases of servers and containers, which spare the C library reading a dozen files.
    fn built_in() -> Option<Locale> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let has_categories = || std::env::vars_os().any(|(name, _)| name.as_encoded_bytes().starts_with(b"LC_"));
        let name = match variable("LC_ALL") {
            Some(name) => name,
            None if has_categories() => return None,
            None => variable("LANG").unwrap_or_else(|| "C".into()),
        };
        let encoding = match name.as_str() {
            "C" | "POSIX" => ASCII,
            "C.UTF-8" | "C.utf8" => UTF_8,
            _ => return None,
        };
        Some(Locale { format: name.clone(), display: name, encoding: encoding.into() })
    }

    /// A locale that is not installed counts as `C`.
    fn installed() -> Locale {
        // SAFETY: this runs once, early in the boot, when no other thread uses the locale. Each result is a C string.
        unsafe {
            let text = |text: *mut libc::c_char| CStr::from_ptr(text).to_string_lossy().into_owned();
            libc::setlocale(libc::LC_ALL, c"".as_ptr());
            Locale {
                format: text(libc::setlocale(libc::LC_CTYPE, std::ptr::null())),
                display: text(libc::setlocale(libc::LC_MESSAGES, std::ptr::null())),
                encoding: text(libc::nl_langinfo(libc::CODESET)),
            }
        }
    }

    /// The encoding of file names and arguments. Where the locale knows only ASCII, UTF-8 keeps accents usable.
    pub fn name_encoding(&self) -> &str {
        if self.encoding == ASCII { UTF_8 } else { &self.encoding }
    }
}

/// How far local time is ahead of UTC now.
pub fn seconds_east_of_utc() -> i64 {
    // SAFETY: zeros are a valid `tm`, and both pointers are to locals.
    unsafe {
        let mut local: libc::tm = std::mem::zeroed();
        libc::localtime_r(&libc::time(std::ptr::null_mut()), &mut local);
        local.tm_gmtoff
    }
}
