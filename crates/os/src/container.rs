//! The limits of the control groups that hold the process, in either version of their file system.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub(crate) static OWN: LazyLock<Container> = LazyLock::new(|| Container {
    root: "/sys/fs/cgroup".into(),
    groups: fs::read_to_string("/proc/self/cgroup").unwrap_or_default(),
});

pub(crate) struct Container {
    root: PathBuf,
    /// Lines of `<number>:<controllers>:<group>`. The second version names no controllers.
    groups: String,
}

impl Container {
    /// In bytes.
    pub fn memory(&self) -> Option<u64> {
        let modern = self.lowest("", |group| numbers(&group.join("memory.max"))?.first().copied());
        modern
            .or_else(|| self.lowest("memory", |group| numbers(&group.join("memory.limit_in_bytes"))?.first().copied()))
    }

    /// How many processors its share of their time amounts to, rounded up as HotSpot does.
    pub fn processors(&self) -> Option<u64> {
        let share = |numbers: Vec<u64>| match numbers[..] {
            [quota, period] if quota > 0 && period > 0 => Some(quota.div_ceil(period)),
            _ => None,
        };
        let from_two_files = |group: &Path| {
            share([numbers(&group.join("cpu.cfs_quota_us"))?, numbers(&group.join("cpu.cfs_period_us"))?].concat())
        };
        self.lowest("", |group| share(numbers(&group.join("cpu.max"))?)).or_else(|| self.lowest("cpu", from_two_files))
    }

    /// The lowest limit of a controller's group and those above it.
    fn lowest(&self, controller: &str, limit: impl Fn(&Path) -> Option<u64>) -> Option<u64> {
        let group = self.groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|name| name == controller).then_some(group)
        })?;
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| limit(&self.root.join(controller).join(group))).min()
    }
}

/// `None` for `max` and `-1`, which mean that there is no limit.
fn numbers(file: &Path) -> Option<Vec<u64>> {
    fs::read_to_string(file).ok()?.split_whitespace().map(|word| word.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(groups: &str, files: &[(&str, &str)]) -> (Option<u64>, Option<u64>) {
        let root = tempfile::tempdir().unwrap();
        for (name, contents) in files {
            let file = root.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, contents)).unwrap();
        }
        let container = Container { root: root.path().into(), groups: groups.into() };
        (container.memory(), container.processors())
    }

    #[test]
    fn the_lowest_limit_counts_and_a_part_of_a_processor_is_a_whole_one() {
        let files = [
            ("pod/cpu.max", "150000 100000\n"),
            ("pod/app/cpu.max", "max 100000\n"),
            ("pod/memory.max", "900\n"),
            ("pod/app/memory.max", "500\n"),
        ];
        assert_eq!(limits("0::/pod/app\n", &files), (Some(500), Some(2)));
        assert_eq!(limits("0::/\n", &[("cpu.max", "20000 100000\n"), ("memory.max", "max\n")]), (None, Some(1)));
    }

    #[test]
    fn the_first_version_mounts_a_containers_group_as_the_root() {
        let groups = "5:cpuset:/other\n4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n0::/\n";
        let files = |quota| {
            [
                ("memory/memory.limit_in_bytes", "700\n"),
                ("cpu/cpu.cfs_quota_us", quota),
                ("cpu/cpu.cfs_period_us", "1000\n"),
            ]
        };
        assert_eq!(limits(groups, &files("2001\n")), (Some(700), Some(3)));
        assert_eq!(limits(groups, &files("-1\n")), (Some(700), None));
    }
}
