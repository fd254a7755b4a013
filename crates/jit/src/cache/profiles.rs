//! The profiles behind cached code.
//!
//! A method whose code came from the cache has hardly been interpreted. If it is compiled again, or inlined, what
//! earlier runs saw is added to the little that this one has.

use codegen::ids::Names;
use optimizer::ir::Reason;
use optimizer::vm::{ClassId, Site, TypeProfile};
use parking_lot::RwLock;
use regcode::Position;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::names::Index;
use crate::unloading;

/// `C` names a class.
#[derive(Clone, Serialize, Deserialize)]
pub enum Observation<C> {
    Branch([u32; 2]),
    Switch(Vec<u32>),
    Types { classes: Vec<(C, u32)>, others: u32, nulls: u32 },
    Thrown,
    Failed(Reason),
}

#[derive(Serialize, Deserialize)]
pub struct Hint {
    pub method: Index,
    pub position: Position,
    pub observation: Observation<Index>,
}

impl<C> Observation<C> {
    /// `None` if nothing was seen. A class that has no new name is counted among the others.
    pub fn rename<D>(self, mut name: impl FnMut(C) -> Option<D>) -> Option<Observation<D>> {
        Some(match self {
            Observation::Branch([0, 0]) => return None,
            Observation::Branch(counts) => Observation::Branch(counts),
            Observation::Switch(counts) => Observation::Switch(counts),
            Observation::Types { classes, mut others, nulls } => {
                let mut rename = |(class, count)| {
                    let renamed = name(class).map(|class| (class, count));
                    others = sum(others, if renamed.is_none() { count } else { 0 });
                    renamed
                };
                Observation::Types { classes: classes.into_iter().filter_map(&mut rename).collect(), others, nulls }
            }
            Observation::Thrown => Observation::Thrown,
            Observation::Failed(reason) => Observation::Failed(reason),
        })
    }
}

/// Counts are added up over many runs, and the optimizer adds several of them.
fn sum(first: u32, second: u32) -> u32 {
    first.saturating_add(second).min(first.max(1 << 28))
}

#[derive(Default)]
pub struct EarlierProfiles(RwLock<FxHashMap<Site, Vec<Observation<ClassId>>>>);

impl EarlierProfiles {
    /// The first observation of each kind at a site is kept.
    pub fn remember(&self, observations: Vec<(Site, Observation<ClassId>)>) {
        let mut sites = self.0.write();
        for (site, observation) in observations {
            let is_same_kind = |other: &Observation<ClassId>| match (other, &observation) {
                (Observation::Failed(first), Observation::Failed(second)) => first == second,
                _ => std::mem::discriminant(other) == std::mem::discriminant(&observation),
            };
            let known = sites.entry(site).or_default();
            if !known.iter().any(is_same_kind) {
                known.push(observation);
            }
        }
    }

    pub fn forget_dead(&self) {
        let mut sites = self.0.write();
        sites.retain(|site, _| !unloading::is_dead(site));
        for observation in sites.values_mut().flatten() {
            if let Observation::Types { classes, .. } = observation {
                classes.retain(|(class, _)| !class.handle().owner().is_dead());
            }
        }
    }

    fn any(&self, site: Site, visit: impl FnMut(&Observation<ClassId>) -> bool) -> bool {
        self.0.read().get(&site).is_some_and(|observations| observations.iter().any(visit))
    }

    /// For a branch or a switch. A switch that this run has not counted has no counts yet.
    pub fn add_counts(&self, site: Site, counts: &mut Vec<u32>) {
        self.any(site, |observation| {
            let earlier = match observation {
                Observation::Branch(earlier) => &earlier[..],
                Observation::Switch(earlier) => earlier,
                _ => return false,
            };
            counts.resize(counts.len().max(earlier.len()), 0);
            counts.iter_mut().zip(earlier).for_each(|(count, &earlier)| *count = sum(*count, earlier));
            true
        });
    }

    pub fn add_types(&self, site: Site, profile: &mut TypeProfile) {
        self.any(site, |observation| {
            let &Observation::Types { ref classes, others, nulls } = observation else { return false };
            (profile.others, profile.nulls) = (sum(profile.others, others), sum(profile.nulls, nulls));
            for &(class, earlier) in classes {
                let has_room = profile.classes.len() < interpreter::PROFILED_CLASSES;
                match profile.classes.iter_mut().find(|(known, _)| *known == class) {
                    Some((_, count)) => *count = sum(*count, earlier),
                    None if has_room => profile.classes.push((class, earlier)),
                    None => profile.others = sum(profile.others, earlier),
                }
            }
            true
        });
    }

    pub fn has_thrown(&self, site: Site) -> bool {
        self.any(site, |observation| matches!(observation, Observation::Thrown))
    }

    pub fn has_failed(&self, site: Site, reason: Reason) -> bool {
        self.any(site, |observation| matches!(observation, Observation::Failed(failed) if *failed == reason))
    }
}
