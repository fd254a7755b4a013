//! Pages that work offline: the styles, the script and the report are all in one file.

use std::path::Path;

use askama::Template;
use serde::Serialize;

use crate::{Error, Result, output};

pub const STYLE: &str = include_str!("../web/page.css");
pub const PROFILE_STYLE: &str = include_str!("../web/profile.css");
pub const THEME_SCRIPT: &str = include_str!("../web/theme.js");
pub const SHARED_SCRIPT: &str = concat!(include_str!("../web/common.js"), include_str!("../web/list.js"));

/// A page whose script draws the report.
#[derive(Template)]
#[template(path = "interactive.html")]
pub struct Interactive<'a, R: Serialize> {
    pub tool: &'a str,
    pub title: &'a str,
    pub report: &'a R,
    pub script: &'a str,
}

pub fn save(file: &Path, page: &impl Template) -> Result<()> {
    output::save(file, &page.render().map_err(Error::new)?)
}
