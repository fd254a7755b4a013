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

    /// That cell of each line. It is empty if the table or the line lacks it, or if it is `-`.
    pub fn optional(&self, title: &str) -> impl Iterator<Item = &str> + use<'_> {
        let mut lines = self.lines();
        let column = lines.next().and_then(|titles| titles.iter().position(|other| *other == title));
        lines.map(move |cells| column.and_then(|it| cells.get(it).copied()).filter(|&cell| cell != "-").unwrap_or(""))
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
