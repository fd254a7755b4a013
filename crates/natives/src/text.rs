//! File names, arguments and other text of the operating system's, to and from Java strings.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use os::locale::{LOCALE, UTF_8};
use runtime::objects::known::STRING;
use runtime::{Env, KnownMethod, Obj, Result};

/// Decodes text as the class library decodes file names.
pub fn platform_string<'s>(env: &mut Env<'s>, text: impl AsRef<OsStr>) -> Result<Obj<'s>> {
    let bytes = text.as_ref().as_bytes();
    if bytes.is_ascii() || LOCALE.name_encoding() == UTF_8 {
        return env.new_string(&String::from_utf8_lossy(bytes));
    }
    let (bytes, encoding) = (env.new_array_from(bytes)?, env.new_string(LOCALE.name_encoding())?);
    env.construct_by(STRING.get(), "([BLjava/lang/String;)V", &[bytes.into(), encoding.into()])
}

/// A `String[]` of [`platform_string`]s.
pub fn platform_strings<'s>(env: &mut Env<'s>, texts: &[impl AsRef<OsStr>]) -> Result<Obj<'s>> {
    env.new_array_of(STRING.get(), texts, |env, text| platform_string(env, text).map(Some))
}

/// The reverse of [`platform_string`].
pub fn os_string(env: &mut Env, string: Obj) -> Result<OsString> {
    static GET_BYTES: KnownMethod = STRING.method("getBytes", "(Ljava/lang/String;)[B");
    let text = string.to_rust_string();
    if text.is_ascii() || LOCALE.name_encoding() == UTF_8 {
        return Ok(text.into());
    }
    let encoding = env.new_string(LOCALE.name_encoding())?;
    let bytes: Obj = env.call(GET_BYTES.get(), &[string.into(), encoding.into()])?;
    Ok(OsString::from_vec(bytes.elements(env).to_vec()))
}
