//! Each `console` block of the tutorial is what its command prints. `UPDATE_TUTORIAL=1` rewrites the blocks.

use std::path::Path;
use std::{env, fs};

use crate::command;
use crate::support::{process, repository};

const OPENING: &str = "```console\n$ ";

#[test]
fn the_tutorial_shows_what_its_commands_print() {
    let file = repository().join("docs/tutorial.md");
    let written = fs::read_to_string(&file).unwrap();
    let mut parts = written.split(OPENING);
    let mut actual = parts.next().unwrap().to_owned();
    for part in parts {
        let (block, prose) = part.split_once("```").unwrap();
        let line = block.lines().next().unwrap();
        actual += &format!("{OPENING}{line}\n{}```{prose}", shell(line));
    }
    assert!(actual.contains(OPENING));
    if env::var_os("UPDATE_TUTORIAL").is_some() {
        return fs::write(file, actual).unwrap();
    }
    let difference = similar::TextDiff::from_lines(&written, &actual).unified_diff().to_string();
    assert!(
        difference.is_empty(),
        "{difference}\nIf this is right, run the test with UPDATE_TUTORIAL=1 and check the text around."
    );
}

fn shell(line: &str) -> String {
    let (stacklift, mut shell) = (command(), process::isolated("sh"));
    let folder = Path::new(stacklift.get_program()).parent().unwrap().to_owned();
    let path = env::join_paths([folder].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    shell.envs(stacklift.get_envs().filter_map(|(name, value)| Some((name, value?)))).env("PATH", path);
    process::run(shell.current_dir(repository().join("docs/tutorial")).args(["-c", line])).success().to_owned()
}
