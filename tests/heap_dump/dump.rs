//! A heap dump as the `jvm-hprof` crate reads it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use jvm_hprof::heap_dump::{FieldType, FieldValue, SubRecord};
use jvm_hprof::{IdSize, LineNum};

/// A class, an instance or an array.
#[derive(Default)]
pub struct Node {
    /// `None` for a class.
    pub class: Option<u64>,
    /// Fields, static fields or indices, with their values as `Debug` prints them.
    pub values: HashMap<String, String>,
    pub references: Vec<u64>,
}

#[derive(Default)]
pub struct Dump {
    pub nodes: HashMap<u64, Node>,
    pub class_names: HashMap<u64, String>,
    /// With what holds each: the `method:line` of a frame, or else the kind of root.
    pub roots: Vec<(u64, String)>,
    /// The methods of each thread, innermost first, with spaces between them.
    pub stacks: Vec<String>,
    pub int_arrays: Vec<Vec<i32>>,
}

impl Node {
    fn add(&mut self, name: &str, value: FieldValue) {
        if let FieldValue::ObjectId(id) = value {
            self.references.extend(id.map(|id| id.id()));
        }
        self.values.insert(name.into(), format!("{value:?}"));
    }
}

impl Dump {
    /// Panics at a name, class, frame or thread that the file uses before it has described it.
    pub fn read(file: &Path) -> Dump {
        let (bytes, mut dump) = (std::fs::read(file).unwrap(), Dump::default());
        let hprof = jvm_hprof::parse_hprof(&bytes).unwrap();
        assert_eq!(hprof.header().label(), Ok("JAVA PROFILE 1.0.2"));
        let (mut texts, mut frames, mut traces, mut threads) =
            (HashMap::new(), HashMap::new(), HashMap::new(), HashMap::new());
        let mut layouts = HashMap::<u64, (Option<u64>, Vec<(String, FieldType)>)>::new();
        for record in hprof.records_iter().map(Result::unwrap) {
            if let Some(text) = record.as_utf_8().map(Result::unwrap) {
                texts.insert(text.name_id().id(), String::from_utf8_lossy(text.text()).into_owned());
            } else if let Some(class) = record.as_load_class().map(Result::unwrap) {
                dump.class_names.insert(class.class_obj_id().id(), texts[&class.class_name_id().id()].clone());
            } else if let Some(frame) = record.as_stack_frame().map(Result::unwrap) {
                let line = if let LineNum::Normal(line) = frame.line_num() { line } else { 0 };
                frames.insert(frame.id().id(), format!("{}:{line}", texts[&frame.method_name_id().id()]));
            } else if let Some(trace) = record.as_stack_trace().map(Result::unwrap) {
                let methods: Vec<String> = trace.frame_ids().map(|id| frames[&id.unwrap().id()].clone()).collect();
                traces.insert(trace.stack_trace_serial().num(), methods);
            }
            let Some(segment) = record.as_heap_dump_segment().map(Result::unwrap) else { continue };
            for entry in segment.sub_records().map(Result::unwrap) {
                let mut node = Node::default();
                let id = match entry {
                    SubRecord::Class(class) => {
                        for field in class.static_fields().map(Result::unwrap) {
                            node.add(&texts[&field.name_id().id()], field.value());
                        }
                        let related =
                            [class.super_class_obj_id(), class.class_loader_obj_id()].map(|it| it.map(|it| it.id()));
                        node.references.extend(related.into_iter().flatten());
                        let fields = class.instance_field_descriptors().map(Result::unwrap);
                        let fields = fields.map(|field| (texts[&field.name_id().id()].clone(), field.field_type()));
                        layouts.insert(class.obj_id().id(), (related[0], fields.collect()));
                        class.obj_id()
                    }
                    SubRecord::Instance(instance) => {
                        let mut rest: &[u8] = instance.fields();
                        node.class = Some(instance.class_obj_id().id());
                        for (name, ty) in
                            std::iter::successors(node.class, |it| layouts[it].0).flat_map(|it| &layouts[&it].1)
                        {
                            let (after, value) = ty.parse_value(rest, IdSize::U64).unwrap();
                            node.add(name, value);
                            rest = after;
                        }
                        assert!(rest.is_empty());
                        instance.obj_id()
                    }
                    SubRecord::ObjectArray(array) => {
                        node.class = Some(array.array_class_obj_id().id());
                        node.references
                            .extend(array.elements(IdSize::U64).filter_map(Result::unwrap).map(|id| id.id()));
                        array.obj_id()
                    }
                    SubRecord::PrimitiveArray(array) => {
                        dump.int_arrays.extend(array.ints().map(|ints| ints.map(Result::unwrap).collect()));
                        let shorts = array.shorts().map(|shorts| shorts.map(Result::unwrap).collect::<Vec<_>>());
                        node.values.extend(shorts.map(|shorts| ("shorts".into(), format!("{shorts:?}"))));
                        array.obj_id()
                    }
                    root => {
                        dump.roots.push(match root {
                            SubRecord::GcRootThreadObj(it) => {
                                let methods = &traces[&it.stack_trace_serial().num()];
                                threads.insert(it.thread_serial().num(), methods.clone());
                                dump.stacks.push(methods.join(" "));
                                (it.thread_obj_id().unwrap().id(), "thread".into())
                            }
                            SubRecord::GcRootJavaStackFrame(it) => (
                                it.obj_id().id(),
                                threads[&it.thread_serial().num()][it.frame_index().unwrap() as usize].clone(),
                            ),
                            SubRecord::GcRootSystemClass(it) => (it.obj_id().id(), "class".into()),
                            SubRecord::GcRootThreadBlock(it) => (it.obj_id().id(), "handle".into()),
                            SubRecord::GcRootUnknown(it) => (it.obj_id().id(), "other".into()),
                            _ => panic!("a kind of root that Stacklift does not write"),
                        });
                        continue;
                    }
                };
                assert!(dump.nodes.insert(id.id(), node).is_none(), "an id is used twice");
            }
        }
        dump
    }

    pub fn class(&self, name: &str) -> u64 {
        *self.class_names.iter().find(|(_, other)| *other == name).unwrap_or_else(|| panic!("no class {name}")).0
    }

    pub fn instances(&self, class: &str) -> Vec<u64> {
        let is_of = |node: &Node| node.class.is_some_and(|id| self.class_names[&id] == class);
        self.nodes.iter().filter(|(_, node)| is_of(node)).map(|(&id, _)| id).collect()
    }

    pub fn holders(&self, id: u64) -> Vec<&str> {
        self.roots.iter().filter(|root| root.0 == id).map(|root| root.1.as_str()).collect()
    }

    /// What a viewer finds from the roots. Panics at a reference that leads nowhere.
    pub fn reachable(&self) -> HashSet<u64> {
        let (mut seen, mut pending) = (HashSet::new(), self.roots.iter().map(|root| root.0).collect::<Vec<_>>());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(self.nodes[&id].references.iter().chain(&self.nodes[&id].class));
            }
        }
        seen
    }
}
