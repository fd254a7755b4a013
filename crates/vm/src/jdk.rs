//! Finds the JDK whose class library a program runs on, and checks that it is one that the VM supports.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// The feature releases whose class library the VM can run.
pub const SUPPORTED_VERSIONS: [u32; 3] = [17, 21, 25];

/// In a folder that only stands in for a JDK, the link to that JDK.
pub const REAL_JDK_LINK: &str = "real-jdk";

/// Where Linux distributions install JDKs.
const SYSTEM_FOLDER: &str = "/usr/lib/jvm";

const REMEDY: &str = "Install JDK 17, 21 or 25, and name its folder with --java-home or JAVA_HOME.";

#[derive(Debug, thiserror::Error)]
pub enum JdkError {
    #[error("no JDK found: JAVA_HOME is not set, and no `java` on the PATH belongs to one.\n{REMEDY}")]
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
    is_debians: bool,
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
        let path = path.unwrap_or_default();
        let commands = env::split_paths(&path).map(|folder| folder.join("java")).filter(is_executable);
        let mut homes =
            commands.filter_map(|java| Some(java.canonicalize().ok()?.ancestors().nth(2)?.to_owned())).peekable();
        homes.peek().ok_or(JdkError::NotFound)?;
        // A `java` outside any JDK may be Stacklift itself, which can even have taken the place of the system's.
        homes.find(|home| home.join("release").is_file()).map_or_else(Jdk::newest_installed, Jdk::at_real_path)
    }

    fn newest_installed() -> Result<Jdk, JdkError> {
        let installed =
            fs::read_dir(SYSTEM_FOLDER).into_iter().flatten().flatten().flat_map(|home| Jdk::at(home.path()));
        installed.max_by_key(|jdk| (jdk.feature_version, jdk.home.clone())).ok_or(JdkError::NotFound)
    }

    /// The JDK in a folder.
    pub fn at(home: impl AsRef<Path>) -> Result<Jdk, JdkError> {
        let home = home.as_ref();
        let unreadable = |cause| JdkError::Unreadable { home: home.into(), missing: home.into(), cause };
        Jdk::at_real_path(home.canonicalize().map_err(unreadable)?)
    }

    fn at_real_path(home: PathBuf) -> Result<Jdk, JdkError> {
        let home = fs::read_link(home.join(REAL_JDK_LINK)).unwrap_or(home);
        let release_file = home.join("release");
        let release = match fs::read(&release_file) {
            Ok(release) => String::from_utf8_lossy(&release).into_owned(),
            Err(cause) => return Err(JdkError::Unreadable { home, missing: release_file, cause }),
        };
        let Some((version, feature_version)) = parse_release(&release) else {
            return Err(JdkError::NoVersion { home });
        };
        if !SUPPORTED_VERSIONS.contains(&feature_version) {
            return Err(JdkError::Unsupported { home, version });
        }
        let Ok(modules) = fs::metadata(home.join("lib/modules")) else {
            return Err(JdkError::NoModules { home });
        };
        let identity = format!("{home:?} {version} {}", cache_dir::file_stamp(&modules));
        let is_debians = matches!(value_in(&release, "IMPLEMENTOR"), Some("Debian" | "Ubuntu" | "Private Build"));
        Ok(Jdk { home, version, feature_version, identity, is_debians })
    }

    /// The JDK's folder, free of symbolic links.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The full version, such as `21.0.10`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// What the JDK's `release` file says of it, such as its `JAVA_VERSION_DATE`.
    pub fn release_value(&self, key: &str) -> Option<String> {
        value_in(&fs::read_to_string(self.home.join("release")).ok()?, key).map(str::to_owned)
    }

    /// One of [`SUPPORTED_VERSIONS`].
    pub fn feature_version(&self) -> u32 {
        self.feature_version
    }

    /// The image that holds the class library.
    pub fn modules_file(&self) -> PathBuf {
        self.home.join("lib/modules")
    }

    /// The options that `jlink --add-options` has stored in the image, for every run on it.
    pub fn stored_options(&self) -> io::Result<Option<OsString>> {
        let image = runtime::loading::Image::open(&self.modules_file())?;
        let options = image.find_resource("/java.base/jdk/internal/vm/options")?;
        Ok(options.map(|options| OsString::from_vec(options.into_owned())))
    }

    /// A program in the JDK's `bin` folder, such as `javac`.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }

    /// The default of `java.library.path`, as the JDK's own VM has it built in. Debian and Ubuntu add the folders into
    /// which their packages install JNI libraries.
    pub fn library_path(&self) -> OsString {
        let target = format!("{}-linux-gnu", std::env::consts::ARCH);
        let system = match self.is_debians {
            true => format!("/usr/lib/{target}/jni:/lib/{target}:/usr/lib/{target}:/usr/lib/jni"),
            false => "/usr/lib64:/lib64".into(),
        };
        let mut path = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        path.push(if path.is_empty() { "" } else { ":" });
        path.push(format!("/usr/java/packages/lib:{system}:/lib:/usr/lib"));
        path
    }

    /// Text for cache keys. It changes when the class library is replaced, even under the same version.
    pub fn identity(&self) -> &str {
        &self.identity
    }
}

/// The version that a `release` file states, and its feature number.
fn parse_release(release: &str) -> Option<(String, u32)> {
    let version = value_in(release, "JAVA_VERSION")?;
    let feature = version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    Some((version.to_owned(), feature))
}

fn value_in<'a>(release: &'a str, key: &str) -> Option<&'a str> {
    Some(release.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='))?.trim().trim_matches('"'))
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
