//! The state behind the heap's lock, and the choice of collections that make room.

use std::time::{Duration, Instant};

use os::memory::Region;

use crate::collection::{CollectionKind, Phase, Report, Request, Roots, Totals};
use crate::compact::Compaction;
use crate::config::{Config, HeapError};
use crate::copy_buffer::max_waste;
use crate::live_map::{CHUNK_SIZE, LiveMap};
use crate::mark::mark;
use crate::object::ObjRef;
use crate::policy::Policy;
use crate::remembered::{Card, RememberedSet};
use crate::scavenge::Scavenge;
use crate::spaces::Spaces;
use crate::team::Pool;
use crate::verify::verify;
use crate::young_policy::Timing;

/// A collection is shared among the workers if it has this much to copy, or to mark. Waking them takes some 100 µs.
const LARGE_COPY: usize = 3 << 20;
const LARGE_HEAP: usize = 32 << 20;
/// What a card, and the stack of a thread, cost a minor collection, in bytes copied.
const CARD_COST: usize = 64;
const THREAD_COST: usize = 4 << 10;

const CHUNKS_IN_WIPE: usize = 64;

pub(crate) struct Collector {
    config: Config,
    pub spaces: Spaces,
    pub policy: Policy,
    pub remembered: RememberedSet,
    /// The cards with remembered slots that are in no mutator's log.
    pub cards: Vec<Card>,
    remembered_table: Region,
    live_table: Region,
    pool: Pool,
    pub totals: Totals,
    last_collection: Instant,
    last_full_collection: Instant,
}

/// What the stages of one collection add to.
#[derive(Default)]
struct Outcome {
    cleared: Vec<ObjRef>,
    phases: Vec<Phase>,
}

impl Collector {
    pub fn new(config: Config) -> Result<Collector, HeapError> {
        let policy = Policy::new(&config);
        let (max_survivors, max_eden) = (policy.young.max_survivors(), policy.young.max_eden);
        let capacity = policy.capacity() + max_waste(max_survivors + max_eden);
        let mut spaces = Spaces::reserve(capacity, max_survivors, max_eden)?;
        let reserve = |bytes| Region::reserve(bytes).map_err(|source| HeapError::Reserve { bytes, source });
        let remembered_table = reserve(RememberedSet::table_size(spaces.young_start() - spaces.old.start))?;
        let mut live_table = reserve(LiveMap::table_size(spaces.addresses().len()))?;
        if config.pre_touch {
            policy.pre_touch(&mut spaces);
            let (live, size) = (LiveMap::new(&mut live_table, spaces.addresses()), policy.committed(&spaces));
            live.expect(size);
            (0..size / CHUNK_SIZE).for_each(|chunk| live.wipe(chunk));
        }
        Ok(Collector {
            // SAFETY: the table is fresh, and lasts as long as the heap.
            remembered: unsafe { RememberedSet::new(remembered_table.start(), spaces.old.start) },
            remembered_table,
            live_table,
            config,
            spaces,
            policy,
            cards: Vec::new(),
            pool: Pool::default(),
            totals: Totals::default(),
            last_collection: Instant::now(),
            last_full_collection: Instant::now(),
        })
    }

    pub fn collect(&mut self, request: Request, roots: &mut dyn Roots) -> Report {
        let Request { mut kind, bytes, clear_soft_references } = request;
        let (start, used_before) = (Instant::now(), self.spaces.used());
        let (mut outcome, mut threads) = (Outcome::default(), 0);
        self.policy.is_exhausted = false;
        roots.visit_mutators(&mut |mutator| threads += usize::from(mutator.flush(&mut self.cards)));

        if clear_soft_references || self.policy.full_is_due(&self.spaces, bytes) {
            kind = CollectionKind::Full;
        }
        if kind == CollectionKind::Minor {
            self.collect_young(threads, roots, &mut outcome);
            if self.policy.is_cramped(&self.spaces, bytes) {
                kind = CollectionKind::Full;
            }
        }
        let mut satisfied = true;
        if kind == CollectionKind::Full {
            let since_full = self.last_collection.saturating_duration_since(self.last_full_collection);
            let soft_lifetime = self.policy.soft_lifetime(request, since_full);
            let kept_soft = self.collect_all(bytes, soft_lifetime, roots, &mut outcome);
            if kept_soft && !self.policy.fits(&self.spaces, bytes) {
                self.collect_all(bytes, Duration::ZERO, roots, &mut outcome);
            }
            satisfied = self.policy.fits(&self.spaces, bytes);
        }
        self.policy.is_exhausted = !satisfied;
        self.policy.trim_to_maximum(&mut self.spaces);

        let elapsed = start.elapsed();
        let (count, time) = match kind {
            CollectionKind::Minor => (&mut self.totals.minor_collections, &mut self.totals.minor_time),
            CollectionKind::Full => (&mut self.totals.full_collections, &mut self.totals.full_time),
        };
        *count += 1;
        *time += elapsed;
        if self.config.verify {
            verify(&self.spaces, &LiveMap::new(&mut self.live_table, self.spaces.addresses()), self.remembered, roots);
        }
        self.last_collection = Instant::now();
        let (used_after, capacity) = (self.spaces.used(), self.policy.committed(&self.spaces));
        let Outcome { cleared: cleared_references, phases } = outcome;
        Report { kind, satisfied, cleared_references, used_before, used_after, capacity, elapsed, phases }
    }

    /// `threads` is the number of those that have allocated since the last collection.
    fn collect_young(&mut self, threads: usize, roots: &mut dyn Roots, outcome: &mut Outcome) {
        let start = Instant::now();
        let work =
            self.policy.young.expected_survivors(&self.spaces) + self.cards.len() * CARD_COST + threads * THREAD_COST;
        let team = &mut self.pool.team(&self.config, work >= LARGE_COPY, &mut outcome.phases);
        self.spaces.expect_old_growth(self.policy.young.expected_promotion(&self.spaces));
        let scavenge = Scavenge {
            spaces: &mut self.spaces,
            remembered: self.remembered,
            cards: &mut self.cards,
            survivor_size: self.policy.young.survivor_size(),
            poison: self.config.poison,
        };
        let survival = scavenge.run(team, roots, &mut outcome.cleared);
        let timing = Timing { pause: start.elapsed(), interval: start - self.last_collection };
        self.policy.after_minor(&mut self.spaces, &survival, timing);
    }

    /// Returns whether clearing soft references might free more.
    fn collect_all(
        &mut self,
        bytes: usize,
        soft_lifetime: Duration,
        roots: &mut dyn Roots,
        outcome: &mut Outcome,
    ) -> bool {
        let start = Instant::now();
        let team = &mut self.pool.team(&self.config, self.spaces.used() >= LARGE_HEAP, &mut outcome.phases);
        // Nothing will be young afterwards.
        self.cards = Vec::new();
        self.remembered_table.release(self.remembered_table.start()..self.remembered_table.end());

        let live = LiveMap::new(&mut self.live_table, self.spaces.addresses());
        live.expect(self.spaces.old.used());
        let chunks = live.chunks_of(&self.spaces.occupied());
        let kept_soft = mark(team, &live, roots, soft_lifetime, &mut outcome.cleared);
        let allowed_waste = &|live_bytes| self.policy.allowed_waste(live_bytes, bytes);
        let compaction =
            Compaction { live: &live, spaces: &mut self.spaces, allowed_waste, poison: self.config.poison };
        compaction.run(team, roots, &mut outcome.cleared);
        if self.config.pre_touch {
            team.for_each(chunks.chunks(CHUNKS_IN_WIPE), |chunks| chunks.iter().for_each(|&chunk| live.wipe(chunk)));
        } else {
            live.release();
        }

        let timing = Timing { pause: start.elapsed(), interval: start - self.last_full_collection };
        self.policy.after_full(&mut self.spaces, bytes, timing);
        team.end_phase("Compact");
        self.last_full_collection = Instant::now();
        kept_soft
    }
}
