//! The beans for the minor and the full collector, and their notifications.

use std::time::Duration;

use heap::CollectionKind;
use parking_lot::Mutex;
use runtime::gc_history::Collection;
use runtime::native::{Native, nothing};
use runtime::objects::{Global, Strength};
use runtime::threads::{attached, lifecycle};
use runtime::{Env, KnownClass, KnownField, KnownMethod, Obj, Reference, Result, exception, loading, natives, vm};

use super::memory::{USAGE, heap_usage};

pub static NATIVES: &[Native] = natives![
    "getCollectionCount" => |env: &mut Env, this: Obj| Ok(work_of(env, this).0 as i64),
    "getCollectionTime" => |env: &mut Env, this: Obj| Ok(work_of(env, this).1.as_millis() as i64),
    "getNumGcExtAttributes" => |_: &mut Env| Ok(0),
    "fillGcAttributeInfo" => nothing,
    "getLastGcInfo0" => last_info,
    "setNotificationEnabled" => set_notifying,
];

const MINOR: &str = "Minor";
const FULL: &str = "Full";

const EXTENDED_NAME: &str = "com/sun/management/internal/GarbageCollectorExtImpl";
static EXTENDED: KnownClass = KnownClass::new(EXTENDED_NAME);

/// The beans that have listeners.
static NOTIFYING: Mutex<Vec<Global>> = Mutex::new(Vec::new());

pub fn beans<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    static BEAN: KnownClass = KnownClass::new("java/lang/management/MemoryManagerMXBean");
    static COLLECTOR: KnownClass = KnownClass::new("sun/management/GarbageCollectorImpl");
    let extended = loading::boot_class(EXTENDED_NAME)?;
    env.new_array_of(BEAN.get(), &[MINOR, FULL], |env, name| {
        let name = env.new_string(name)?;
        env.construct_by(extended.unwrap_or(COLLECTOR.get()), "(Ljava/lang/String;)V", &[name.into()]).map(Some)
    })
}

fn kind_of(env: &Env, bean: Obj) -> CollectionKind {
    static MANAGER: KnownClass = KnownClass::new("sun/management/MemoryManagerImpl");
    static NAME: KnownField<Reference> = MANAGER.field("name");
    let is_full = bean.get_object(env, &NAME).is_some_and(|name| name.to_rust_string() == FULL);
    if is_full { CollectionKind::Full } else { CollectionKind::Minor }
}

/// How often a collector has run, and for how long.
fn work_of(env: &Env, bean: Obj) -> (u64, Duration) {
    let totals = vm().heap.totals();
    match kind_of(env, bean) {
        CollectionKind::Full => (totals.full_collections, totals.full_time),
        CollectionKind::Minor => (totals.minor_collections, totals.minor_time),
    }
}

fn last_info<'s>(env: &mut Env<'s>, builder: Obj, bean: Obj) -> Result<Option<Obj<'s>>> {
    vm().gc_history.last(kind_of(env, bean)).map(|collection| info(env, builder, &collection)).transpose()
}

fn info<'s>(env: &mut Env<'s>, builder: Obj, collection: &Collection) -> Result<Obj<'s>> {
    static INFO: KnownClass = KnownClass::new("com/sun/management/GcInfo");
    const CONSTRUCTOR: &str = "(Lcom/sun/management/internal/GcInfoBuilder;JJJ\
        [Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V";
    let mut pools = |used| {
        env.new_array_of(USAGE.get(), &[used], |env, &used| heap_usage(env, used, collection.capacity).map(Some))
    };
    let (before, after) = (pools(collection.used_before)?.into(), pools(collection.used_after)?.into());
    let extras = env.new_array(runtime::objects::known::OBJECT.get(), 0)?.into();
    let [start, end] = [collection.start, collection.end].map(|time| (time.as_millis() as i64).into());
    let arguments = [builder.into(), (collection.number as i64).into(), start, end, before, after, extras];
    env.construct_by(INFO.get(), CONSTRUCTOR, &arguments)
}

fn set_notifying(env: &mut Env, _: Obj, bean: Obj, is_on: bool) -> Result<()> {
    let mut beans = NOTIFYING.lock();
    beans.retain(|other| other.get(env) != Some(bean));
    beans.extend(is_on.then(|| Global::new(bean, Strength::Strong)));
    drop(beans);
    if is_on && vm().gc_history.start_listening() {
        let started = env.blocking(|| lifecycle::spawn(THREAD_NAME, vm().config.stack_size, notify_for_good));
        started.map_err(|error| exception!(OutOfMemoryError, "unable to create native thread: {error}"))?;
    }
    Ok(())
}

const THREAD_NAME: &str = "Notification Thread";

/// What goes wrong, as when the heap is full, costs one notification.
fn notify_for_good(env: &mut Env) {
    let mut is_attached = false;
    loop {
        let collection = env.blocking(|| vm().gc_history.await_next());
        let env = &mut env.scope();
        let attach = |env: &mut Env| attached::attach_as(env, Some(THREAD_NAME), None, true);
        let attached = if is_attached { Ok(()) } else { attach(env) };
        is_attached = attached.is_ok();
        if let Err(throw) = attached.and_then(|()| notify(env, &collection)) {
            env.catch(throw);
        }
    }
}

fn notify(env: &mut Env, collection: &Collection) -> Result<()> {
    static BUILDER: KnownMethod = EXTENDED.only_method("getGcInfoBuilder");
    static NOTIFY: KnownMethod = EXTENDED.only_method("createGCNotification");
    let (name, action) = match collection.kind {
        CollectionKind::Minor => (MINOR, "end of minor GC"),
        CollectionKind::Full => (FULL, "end of major GC"),
    };
    let ended = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + collection.end;
    let timestamp = ended.saturating_sub(vm().started.elapsed()).as_millis() as i64;
    let beans: Vec<Obj> = NOTIFYING.lock().iter().filter_map(|bean| bean.get(env)).collect();
    for bean in beans {
        if kind_of(env, bean) == collection.kind {
            let builder: Obj = env.call(BUILDER.get(), &[bean.into()])?;
            let info = info(env, builder, collection)?.into();
            let (name, action, cause) =
                (env.new_string(name)?, env.new_string(action)?, env.new_string(collection.cause)?);
            env.call::<()>(
                NOTIFY.get(),
                &[bean.into(), timestamp.into(), name.into(), action.into(), cause.into(), info],
            )?;
        }
    }
    Ok(())
}
