//! Where a report goes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::Path;

use anstream::AutoStream;
use serde::Serialize;

use crate::terminal::Text;
use crate::{Error, Result};

/// Standard output, as it was before any program ran.
pub struct Output {
    stream: File,
    as_json: bool,
}

impl Output {
    /// With JSON, what the program prints goes to standard error from now on, so that the report stays readable.
    pub fn open(as_json: bool) -> Result<Output> {
        let failed = || Error::file("write to", "standard output");
        let stream = io::stdout().as_fd().try_clone_to_owned().map_err(failed())?.into();
        if as_json {
            rustix::stdio::dup2_stdout(io::stderr()).map_err(|errno| failed()(errno.into()))?;
        }
        Ok(Output { stream, as_json })
    }

    pub fn print<R: Serialize>(&self, report: &R, as_text: impl FnOnce(&R) -> Text) -> Result<()> {
        let written = self.stream.try_clone().and_then(|mut stream| match self.as_json {
            true => stream.write_all((serde_json::to_string(report)? + "\n").as_bytes()),
            false => AutoStream::auto(stream).write_all(as_text(report).styled().as_bytes()),
        });
        match written {
            // A reader such as `head` has seen enough.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other.map_err(Error::file("write to", "standard output")),
        }
    }
}

pub fn save(file: &Path, contents: &str) -> Result<()> {
    fs::write(file, contents).map_err(Error::file("write", file))?;
    _ = writeln!(io::stderr(), "Wrote {}", file.display());
    Ok(())
}
