//! Passes the bytes of a class that is being loaded through every agent's transformers.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use parking_lot::{Mutex, RwLock};
use runtime::prelude::*;
use runtime::{Env, KnownClass, KnownMethod, Loader, Obj, Result, Root, Value, loading};

use super::INSTRUMENTATION;

static AGENTS: RwLock<Vec<&Agent>> = RwLock::new(Vec::new());
/// The threads that are inside a transformer. As on HotSpot, the classes that they load there stay as they are.
static BUSY_THREADS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// Every agent has its turn in the first round before any has one in the second.
#[derive(Clone, Copy, PartialEq)]
pub enum Round {
    Plain,
    /// Of the transformers that were added with `canRetransform`.
    Late,
}

pub struct Agent {
    /// Its `Instrumentation`.
    pub object: Root,
    pub may_be_late: bool,
    rounds: [AtomicBool; 2],
}

impl Agent {
    /// Returns its number.
    pub fn register(may_be_late: bool) -> i64 {
        let agent = Agent { object: Root::allocate(), may_be_late, rounds: Default::default() };
        let mut agents = AGENTS.write();
        agents.push(Box::leak(Box::new(agent)));
        agents.len() as i64 - 1
    }

    pub fn numbered(number: i64) -> &'static Agent {
        AGENTS.read()[number as usize]
    }

    pub fn take_part(&self, round: Round, has_transformers: bool) {
        loading::transform_boot_classes(|env, name, bytes| transform(env, Loader::BOOT, Some(name), None, bytes));
        self.rounds[round as usize].store(has_transformers, SeqCst);
    }
}

/// The bytes to define in place of `original`, if any transformer has replaced them.
pub fn transform(
    env: &mut Env,
    loader: Loader,
    name: Option<&str>,
    domain: Option<Obj>,
    original: &[u8],
) -> Result<Option<Vec<u8>>> {
    let (agents, thread) = (AGENTS.read().clone(), env.thread().id());
    let turns =
        [Round::Plain, Round::Late].into_iter().flat_map(|round| agents.iter().map(move |&agent| (agent, round)));
    let turns: Vec<_> = turns.filter(|&(agent, round)| agent.rounds[round as usize].load(SeqCst)).collect();
    if turns.is_empty() || BUSY_THREADS.lock().contains(&thread) {
        return Ok(None);
    }
    BUSY_THREADS.lock().push(thread);
    let outcome = take_turns(&mut env.scope(), &turns, loader, name, domain, original);
    BUSY_THREADS.lock().retain(|&busy| busy != thread);
    outcome
}

fn take_turns(
    env: &mut Env,
    turns: &[(&Agent, Round)],
    loader: Loader,
    name: Option<&str>,
    domain: Option<Obj>,
    original: &[u8],
) -> Result<Option<Vec<u8>>> {
    static TRANSFORM: KnownMethod = INSTRUMENTATION.only_method("transform");
    static MODULES: KnownClass = KnownClass::new("jdk/internal/module/Modules");
    static READ_AGENTS: KnownMethod = MODULES.only_method("transformedByAgent");
    let module = name.and_then(|name| loader.module_of(name)?.object.get(env));
    let (loader, name) = (loader.object(env), name.map(|name| env.new_string(name)).transpose()?);
    let (mut bytes, mut is_replaced) = (env.new_array_from(original)?, false);
    for &(agent, round) in turns {
        let (this, is_late) = (agent.object.get(env).into(), (round == Round::Late).into());
        let arguments =
            [this, module.into(), loader.into(), name.into(), Value::NULL, domain.into(), bytes.into(), is_late];
        if let Some(replacement) = env.call::<Option<Obj>>(TRANSFORM.get(), &arguments)? {
            (bytes, is_replaced) = (replacement, true);
        }
    }
    // The new code is likely to call the agent's classes, which a named module could not reach.
    if let Some(module) = module.filter(|_| is_replaced) {
        env.call::<()>(READ_AGENTS.get(), &[module.into()])?;
    }
    Ok(is_replaced.then(|| bytes.elements(env).to_vec()))
}
