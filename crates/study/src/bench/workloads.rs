//! The lines of a suite's `workloads.tsv`.

use std::path::{Path, PathBuf};

use super::tsv;
use crate::Result;

const FILE: &str = "workloads.tsv";
/// Where Debian's packages put their jars.
const SYSTEM_JARS: &str = "/usr/share/java";

#[derive(Default)]
pub struct Workload {
    pub name: String,
    pub group: String,
    /// Each is one word, as in `--add-modules=java.sql`.
    pub options: Vec<String>,
    pub class: String,
    pub arguments: Vec<String>,
    pub jars: Vec<PathBuf>,
    /// Its `main` may name files that lie beside the table.
    pub runs_in_suite: bool,
    /// Why it cannot run on this machine.
    pub lack: Option<String>,
}

impl Workload {
    pub fn of_class(name: String) -> Workload {
        Workload { class: name.clone(), name, ..Workload::default() }
    }
}

/// `None` if the folder has no table.
pub fn read(folder: &Path, size: &str) -> Result<Option<Vec<Workload>>> {
    let Some(table) = tsv::Table::read(&folder.join(FILE))? else { return Ok(None) };
    let mut optional = ["group", "main", "jars", "packages"].map(|title| table.optional(title));
    let workloads = table.columns(["name", size])?.map(|[name, last_words]| {
        let [group, main, jars, packages] = optional.each_mut().map(|cells| cells.next().unwrap_or(""));
        let (options, mut words) = split_options(main);
        let class = words.next().unwrap_or(name).into();
        let arguments = words.chain(last_words.split_whitespace().filter(|_| last_words != "-"));
        let place = |jar: &str| if jar.contains('/') { folder } else { Path::new(SYSTEM_JARS) }.join(jar);
        let jars: Vec<_> = jars.split_whitespace().map(place).collect();
        let advice = if packages.is_empty() { String::new() } else { format!("; install {packages}") };
        Workload {
            name: name.into(),
            group: group.into(),
            options,
            class,
            arguments: arguments.map(str::to_owned).collect(),
            runs_in_suite: !main.is_empty(),
            lack: jars.iter().find(|jar| !jar.exists()).map(|jar| format!("{} is missing{advice}", jar.display())),
            jars,
        }
    });
    Ok(Some(workloads.collect()))
}

/// The VM's options, and the words from the class on.
fn split_options(main: &str) -> (Vec<String>, impl Iterator<Item = &str>) {
    let (mut words, mut options) = (main.split_whitespace().peekable(), Vec::new());
    while let Some(option) = words.next_if(|word| word.starts_with('-')) {
        let takes_value = option.starts_with("--") && !option.contains('=') && option != "--enable-preview";
        options.push(words.next_if(|_| takes_value).map_or(option.into(), |value| format!("{option}={value}")));
    }
    (options, words)
}
