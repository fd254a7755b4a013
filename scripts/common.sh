# shellcheck shell=bash
# Sourced by the other scripts: where the repository is, and how to get the tools that they need.

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() {
    echo "$*" >&2
}

has() {
    command -v "$1" >/dev/null
}

as_root() {
    if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

# Runs a command in the repository, where its rust-toolchain.toml applies.
in_repository() {
    (cd "$repository" && "$@")
}

# Builds the executables as `scripts/test` does, and prints their folder.
# With the examples, the dependencies have the same features as under `cargo test`, so nothing is built twice.
build_as_for_tests() {
    in_repository cargo build --profile tested --workspace --bins --examples &&
        in_repository realpath "${CARGO_TARGET_DIR:-target}/tested"
}

package_manager() {
    local manager
    for manager in apt-get dnf pacman zypper apk; do
        if has "$manager"; then
            echo "$manager"
            return
        fi
    done
}

# Installs the first of the given packages that the system's package manager has. Several in one word go together.
install_first_of() {
    local manager package install together
    manager=$(package_manager)
    case $manager in
        apt-get)
            as_root apt-get update -qq >&2 || true
            install=(env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends)
            ;;
        dnf) install=(dnf install -y) ;;
        pacman) install=(pacman -S --needed --noconfirm) ;;
        zypper) install=(zypper --non-interactive install) ;;
        apk) install=(apk add) ;;
        *) return 1 ;;
    esac
    for package in "$@"; do
        say "Installing $package with $manager."
        read -ra together <<<"$package"
        if as_root "${install[@]}" "${together[@]}" >&2; then return; fi
    done
    return 1
}

is_supported_jdk() {
    [[ -x $1/bin/javac && -f $1/lib/modules ]] && grep -Eqs '^JAVA_VERSION="(17|21|25)[^0-9]' "$1/release"
}

# Exports JAVA_HOME if a supported JDK is at JAVA_HOME, on the PATH or under /usr/lib/jvm.
find_jdk() {
    local home on_path=
    if has java; then on_path=$(dirname "$(dirname "$(readlink -f "$(command -v java)")")"); fi
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/lib64/jvm/*; do
        if is_supported_jdk "$home"; then
            if [[ ${JAVA_HOME:-$home} != "$home" ]]; then say "JAVA_HOME is not JDK 17, 21 or 25; using $home."; fi
            # The `java` in one of Stacklift's homes is no HotSpot to compare with.
            if [[ -L $home/real-jdk ]]; then home=$(readlink "$home/real-jdk"); fi
            export JAVA_HOME=$home
            return
        fi
    done
    return 1
}

require_jdk() {
    if find_jdk; then return; fi
    say "No JDK 17, 21 or 25 was found, so one is installed now."
    case $(package_manager) in
        apt-get) install_first_of openjdk-{25,21,17}-jdk-headless ;;
        dnf | zypper) install_first_of java-{25,21,17}-openjdk-devel ;;
        pacman) install_first_of jdk{25,21,17}-openjdk ;;
        apk) install_first_of openjdk{25,21,17}-jdk ;;
    esac || true
    if find_jdk; then return; fi
    say "Could not install a JDK. Install JDK 17, 21 or 25 and set JAVA_HOME to its folder."
    exit 1
}
