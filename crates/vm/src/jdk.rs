//! Finds the JDK whose class library a program runs on, and checks that it is one that the VM supports.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// The feature releases whose class library the VM can run.
pub const SUPPORTED_VERSIONS: [u32; 3] = [17, 21, 25];

const REMEDY: &str = "Install JDK 17, 21 or 25, and name its folder with --java-home or JAVA_HOME.";

#[derive(Debug, thiserror::Error)]
pub enum JdkError {
    #[error("no JDK found: JAVA_HOME is not set, and there is no `java` on the PATH.\n{REMEDY}")]
    NotFound,
    #[error("{} is not a JDK: cannot read {}: {cause}.\n{REMEDY}", home.display(), missing.display())]
    Unreadable { home: PathBuf, missing: PathBuf, cause: io::Error },
    #[error("{} is not a JDK: its `release` file states no JAVA_VERSION.\n{REMEDY}", home.display())]
    NoVersion { home: PathBuf },
    #[error("the JDK at {} is version {version}, which is not supported.\n{REMEDY}", home.display())]
    Unsupported { home: PathBuf, version: String },
    #[error("the JDK at {} has no class library: lib/modules is missing.\n{REMEDY}", home.display())]
    NoModules { home: PathBuf },
}

/// An installed JDK of a supported version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jdk {
    home: PathBuf,
    version: String,
    feature_version: u32,
    identity: String,
}

impl Jdk {
    /// The JDK that `JAVA_HOME` names, or else the one that holds the `java` on the `PATH`.
    pub fn discover() -> Result<Jdk, JdkError> {
        Jdk::discover_in(env::var_os("JAVA_HOME"), env::var_os("PATH"))
    }

    /// [`Jdk::discover`] with the values of the two variables given.
    pub fn discover_in(java_home: Option<OsString>, path: Option<OsString>) -> Result<Jdk, JdkError> {
        if let Some(home) = java_home.filter(|home| !home.is_empty()) {
            return Jdk::at(home);
        }
        let is_executable = |file: &PathBuf| {
            fs::metadata(file).is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
        };
        let java = env::split_paths(&path.ok_or(JdkError::NotFound)?)
            .map(|folder| folder.join("java"))
            .find(is_executable)
            .and_then(|java| java.canonicalize().ok())
            .ok_or(JdkError::NotFound)?;
        Jdk::at_real_path(java.ancestors().nth(2).ok_or(JdkError::NotFound)?.to_owned())
    }

    /// The JDK in a folder.
    pub fn at(home: impl AsRef<Path>) -> Result<Jdk, JdkError> {
        let home = home.as_ref();
        let unreadable = |cause| JdkError::Unreadable { home: home.into(), missing: home.into(), cause };
        Jdk::at_real_path(home.canonicalize().map_err(unreadable)?)
    }

    fn at_real_path(home: PathBuf) -> Result<Jdk, JdkError> {
        let release_file = home.join("release");
        let release = match fs::read(&release_file) {
            Ok(release) => release,
            Err(cause) => return Err(JdkError::Unreadable { home, missing: release_file, cause }),
        };
        let Some((version, feature_version)) = parse_release(&String::from_utf8_lossy(&release)) else {
            return Err(JdkError::NoVersion { home });
        };
        if !SUPPORTED_VERSIONS.contains(&feature_version) {
            return Err(JdkError::Unsupported { home, version });
        }
        let Ok(modules) = fs::metadata(home.join("lib/modules")) else {
            return Err(JdkError::NoModules { home });
        };
        let identity = format!("{home:?} {version} {}", crate::cache_dir::file_stamp(&modules));
        Ok(Jdk { home, version, feature_version, identity })
    }

    /// The JDK's folder, free of symbolic links: the value of `java.home`.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The full version, such as `21.0.10`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// One of [`SUPPORTED_VERSIONS`].
    pub fn feature_version(&self) -> u32 {
        self.feature_version
    }

    /// The image that holds the class library.
    pub fn modules_file(&self) -> PathBuf {
        self.home.join("lib/modules")
    }

    /// A program in the JDK's `bin` folder, such as `javac`.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }

    /// Text for cache keys. It changes when the class library is replaced, even under the same version.
    pub fn identity(&self) -> &str {
        &self.identity
    }
}

/// The version that a `release` file states, and its feature number.
fn parse_release(release: &str) -> Option<(String, u32)> {
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?.trim().trim_matches('"');
    let feature = version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    Some((version.to_owned(), feature))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fake_jdk(version: &str) -> tempfile::TempDir {
        let home = tempfile::tempdir().unwrap();
        for file in ["lib/modules", "bin/java"] {
            let file = home.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, "").unwrap();
            fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
        }
        let release = format!("JAVA_VERSION_DATE=\"2025-01-01\"\r\nJAVA_VERSION=\"{version}\"\r\n");
        fs::write(home.path().join("release"), release).unwrap();
        home
    }

    #[test]
    fn java_home_comes_before_the_path_where_links_are_followed() {
        let (named, linked, bin) = (fake_jdk("21.0.2"), fake_jdk("25-ea"), tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(linked.path().join("bin/java"), bin.path().join("java")).unwrap();
        let path = || env::join_paths([&bin.path().join("absent"), bin.path()]).ok();
        assert_eq!(Jdk::discover_in(Some(named.path().into()), path()).unwrap().version(), "21.0.2");
        let jdk = Jdk::discover_in(Some("".into()), path()).unwrap();
        assert_eq!((jdk.home(), jdk.feature_version()), (&*linked.path().canonicalize().unwrap(), 25));
    }

    #[test]
    fn each_failure_names_its_cause() {
        assert!(matches!(Jdk::discover_in(None, None), Err(JdkError::NotFound)));
        assert!(matches!(Jdk::at(fake_jdk("1.8.0_402")), Err(JdkError::Unsupported { .. })));
        assert!(matches!(Jdk::at(fake_jdk("24")), Err(JdkError::Unsupported { .. })));
        assert!(matches!(Jdk::at(fake_jdk("")), Err(JdkError::NoVersion { .. })));
        let home = fake_jdk("17");
        assert!(matches!(Jdk::at(home.path().join("bin")), Err(JdkError::Unreadable { .. })));
        fs::remove_file(home.path().join("lib/modules")).unwrap();
        assert!(matches!(Jdk::at(home), Err(JdkError::NoModules { .. })));
    }

    #[test]
    fn the_identity_follows_the_class_library() {
        let home = fake_jdk("17");
        let before = Jdk::at(&home).unwrap();
        fs::write(before.modules_file(), "patched").unwrap();
        assert_ne!(before.identity(), Jdk::at(&home).unwrap().identity());
    }
}
