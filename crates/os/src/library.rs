//! Shared libraries.

use std::ffi::{CStr, CString, OsStr, c_int, c_void};
use std::fs::File;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::os::fd::IntoRawFd;
use std::os::unix::ffi::OsStrExt;

use rustix::fs::{MemfdFlags, memfd_create};

/// A library that the dynamic linker has loaded. It stays so until it is closed.
#[derive(Clone, Copy)]
pub struct Library(NonZeroUsize);

impl Library {
    /// Fails with the dynamic linker's message.
    ///
    /// # Safety
    /// Loading runs the library's initialisers, which can do anything.
    pub unsafe fn open(name: &OsStr) -> Result<Library, String> {
        // SAFETY: the caller's promise.
        unsafe { Library::open_with(name, libc::RTLD_LAZY) }
    }

    unsafe fn open_with(name: &OsStr, flags: c_int) -> Result<Library, String> {
        let name = CString::new(name.as_bytes()).map_err(|error| error.to_string())?;
        // SAFETY: the caller's promise. After a failure there is a message, which lasts until this thread's next call.
        unsafe {
            let library = Library::from_handle(libc::dlopen(name.as_ptr(), flags) as usize);
            library.ok_or_else(|| CStr::from_ptr(libc::dlerror()).to_string_lossy().into_owned())
        }
    }

    /// Makes these addresses known to all that is loaded later, as the symbols of a library called `name`.
    pub fn define(name: &str, version: &str, symbols: &[(&str, usize)]) -> io::Result<()> {
        let mut file = File::from(memfd_create(name, MemfdFlags::CLOEXEC)?);
        file.write_all(&crate::symbol_file::write(name, version, symbols))?;
        // The linker remembers the path, so no other file may get this number.
        let path = format!("/proc/self/fd/{}", file.into_raw_fd());
        // SAFETY: the file has no code.
        unsafe { Library::open_with(path.as_ref(), libc::RTLD_LAZY | libc::RTLD_GLOBAL) }
            .map(drop)
            .map_err(io::Error::other)
    }

    /// Makes the functions of `math.h` known to all that is loaded later. Without them nothing else is amiss.
    pub fn share_math() {
        // SAFETY: it is a part of the C library.
        _ = unsafe { Library::open_with("libm.so.6".as_ref(), libc::RTLD_LAZY | libc::RTLD_GLOBAL) };
    }

    /// # Safety
    /// `handle` must be zero, or that of a library which is open for as long as the value is used.
    pub unsafe fn from_handle(handle: usize) -> Option<Library> {
        NonZeroUsize::new(handle).map(Library)
    }

    pub fn handle(self) -> usize {
        self.0.get()
    }

    /// Searches the library, and then those that it needs.
    pub fn symbol(self, name: &str) -> Option<usize> {
        let name = CString::new(name).ok()?;
        // SAFETY: the library is open, and the name ends with a zero.
        NonZeroUsize::new(unsafe { libc::dlsym(self.handle() as *mut c_void, name.as_ptr()) } as usize).map(usize::from)
    }

    /// # Safety
    /// Nothing may use the library afterwards, and its finalisers can do anything.
    pub unsafe fn close(self) {
        // SAFETY: the caller's promise.
        unsafe { libc::dlclose(self.handle() as *mut c_void) };
    }
}

/// The path and the start of the loaded file in which an address lies, and the exported function.
fn locate(address: usize) -> Option<(String, usize, Option<String>)> {
    // SAFETY: any address may be asked about, and the names belong to a library that is loaded.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        let text = |name: *const libc::c_char| (!name.is_null()).then(|| CStr::from_ptr(name).to_string_lossy().into());
        (libc::dladdr(address as *const c_void, &mut found) != 0)
            .then(|| (text(found.dli_fname).unwrap_or_default(), found.dli_fbase as usize, text(found.dli_sname)))
    }
}

/// Where an address lies, such as `libm.so.6+0x2a0f1, in sin`.
pub fn describe(address: usize) -> String {
    let Some((file, start, function)) = locate(address) else { return format!("{address:#x}") };
    format!("{file}+{:#x}{}", address - start, function.map(|name| format!(", in {name}")).unwrap_or_default())
}

/// Such as `[libm.so.6] sin`, or only the library. `None` in the executable itself.
pub fn function_at(address: usize) -> Option<String> {
    let own_start = locate(function_at as *const () as usize).map(|own| own.1);
    let (file, _, function) = locate(address).filter(|found| Some(found.1) != own_start)?;
    Some(format!("[{}]{}", file.rsplit('/').next()?, function.map(|name| format!(" {name}")).unwrap_or_default()))
}

/// The addresses of the C library's `vfprintf` and `vsnprintf`, which take a `va_list`.
pub fn formatting_functions() -> [usize; 2] {
    unsafe extern "C" {
        fn vfprintf();
        fn vsnprintf();
    }
    [vfprintf as *const () as usize, vsnprintf as *const () as usize]
}

/// The calling thread's `errno`.
pub extern "C" fn errno() -> c_int {
    io::Error::last_os_error().raw_os_error().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_defined_library_is_found_by_its_name_and_has_its_symbols() {
        Library::define("libdefined.so", "OWN_1", &[("first", 0x1234), ("second", 0x5678)]).unwrap();
        // SAFETY: it has no code.
        let library = unsafe { Library::open("libdefined.so".as_ref()) }.unwrap();
        assert_eq!(["first", "second", "third"].map(|name| library.symbol(name)), [Some(0x1234), Some(0x5678), None]);
    }
}
