//! Tables with tabs between their cells, and the titles of the columns in the first line.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Error, Result};

pub struct Table {
    file: PathBuf,
    text: String,
}

impl Table {
    /// `None` if there is no such file.
    pub fn read(file: &Path) -> Result<Option<Table>> {
        match fs::read(file) {
            Ok(bytes) => Ok(Some(Table { file: file.into(), text: encoding_rs::UTF_8.decode(&bytes).0.into() })),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::file("read", file)(error)),
        }
    }

    fn lines(&self) -> impl Iterator<Item = Vec<&str>> {
        self.text.lines().filter(|line| !line.trim().is_empty()).map(|line| line.split('\t').map(str::trim).collect())
    }

    pub fn has_column(&self, title: &str) -> bool {
        self.lines().next().is_some_and(|titles| titles.contains(&title))
    }

    /// Those cells of each line. One that a line lacks is empty.
    pub fn columns<const N: usize>(&self, wanted: [&str; N]) -> Result<impl Iterator<Item = [&str; N]> + use<'_, N>> {
        let mut lines = self.lines();
        let titles = lines.next().unwrap_or_default();
        let mut columns = [0; N];
        for (column, title) in columns.iter_mut().zip(wanted) {
            *column = titles.iter().position(|other| *other == title).ok_or_else(|| {
                Error::new(format!("{} has no column {title}, only: {}", self.file.display(), titles.join(", ")))
            })?;
        }
        Ok(lines.map(move |cells| columns.map(|column| cells.get(column).copied().unwrap_or(""))))
    }
}
