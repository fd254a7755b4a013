//! The ways to run a program.

use clap::ValueEnum;
use serde::{Serialize, Serializer};
use vm::Jdk;

/// The first JDK whose HotSpot makes an AOT cache in one step.
pub const AOT_CACHE_RELEASE: u32 = 25;
/// A heap whose pages are touched beforehand spares HotSpot the page faults of a heap that grows.
const TUNED_OPTIONS: [&str; 4] = ["-XX:+UseParallelGC", "-Xms400m", "-Xmn200m", "-XX:+AlwaysPreTouch"];

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub enum Row {
    /// Stacklift with -Xint
    Interpreter,
    /// Stacklift, on a program that it has never run
    Jit,
    /// Stacklift, on a program that it has run before
    JitRepeat,
    /// Stacklift, with an empty cache folder
    JitCold,
    /// Stacklift with --jit direct, which does not optimize
    JitDirect,
    /// HotSpot's defaults
    Hotspot,
    /// HotSpot with -Xint
    HotspotInterpreter,
    /// HotSpot, with an archive made from an earlier run of the program
    HotspotRepeat,
    /// HotSpot set up for throughput: the parallel collector, on a heap that is touched beforehand
    HotspotTuned,
    /// [`Row::Jit`] with a pass left out.
    #[value(skip)]
    Without(&'static str),
}

impl Row {
    pub fn name(self) -> String {
        match self {
            Row::Without(pass) => format!("without {pass}"),
            _ => self.to_possible_value().map_or(String::new(), |value| value.get_name().into()),
        }
    }

    /// The pass that it leaves out.
    pub fn pass(self) -> Option<&'static str> {
        if let Row::Without(pass) = self { Some(pass) } else { None }
    }

    /// What it adds to the VM's options, apart from the files of its caches.
    pub fn options(self) -> Vec<String> {
        match self {
            Row::Interpreter | Row::HotspotInterpreter => vec!["-Xint".into()],
            Row::JitDirect => vec!["--jit".into(), "direct".into()],
            Row::HotspotTuned => TUNED_OPTIONS.map(str::to_owned).into(),
            Row::Without(pass) => vec![format!("-XX:DisablePass={pass}")],
            Row::Jit | Row::JitRepeat | Row::JitCold | Row::Hotspot | Row::HotspotRepeat => Vec::new(),
        }
    }

    pub fn is_hotspot(self) -> bool {
        matches!(self, Row::Hotspot | Row::HotspotInterpreter | Row::HotspotRepeat | Row::HotspotTuned)
    }

    /// Which caches are warm.
    pub fn caches(self, jdk: &Jdk) -> &'static str {
        match self {
            Row::Interpreter | Row::Jit | Row::JitDirect | Row::Without(_) => {
                "what an empty program leaves (the JDK's snapshot), and nothing of this program"
            }
            Row::JitRepeat => "the JDK's snapshot, and the code that earlier runs of this program compiled",
            Row::JitCold => "none, so the time includes making the JDK's snapshot",
            Row::Hotspot | Row::HotspotInterpreter | Row::HotspotTuned => {
                "the JDK's default class archive, if it has one"
            }
            Row::HotspotRepeat if jdk.feature_version() >= AOT_CACHE_RELEASE => "an AOT cache trained on this program",
            Row::HotspotRepeat => "a class archive made from a run of this program",
        }
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name())
    }
}
