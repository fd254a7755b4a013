//! `inspect` and `javap -v` agree on every class of `java.base`.
//!
//! Both outputs are reduced to one line for each fact: a constant, a member's descriptor and flags, a frame's sizes,
//! an instruction, a handler, a line number, a local variable, a stack map frame.

use serde_json::Value;

use crate::support::{jdks, process};
use crate::{command, items, plain};

/// Keeps the command lines and the outputs small.
const CLASSES_PER_RUN: usize = 1000;

#[test]
fn every_method_of_java_base_has_the_facts_that_javap_prints() {
    let jdk = jdks::newest();
    let listing = process::run(
        process::isolated(jdk.tool("jimage")).args(["list", "--include", "/java.base/**"]).arg(jdk.modules_file()),
    );
    let names = listing.success().lines().filter_map(|line| line.trim().strip_suffix(".class"));
    let classes: Vec<String> = names.filter(|name| *name != "module-info").map(|name| name.replace('/', ".")).collect();
    let mut methods = 0;
    for classes in classes.chunks(CLASSES_PER_RUN) {
        let ours = process::run(command().args(["inspect", "--json"]).args(classes));
        let theirs = process::run(
            process::isolated(jdk.tool("javap")).args(["-v", "-p", "--module", "java.base"]).args(classes),
        );
        let (ours, theirs): (Vec<_>, Vec<_>) =
            (ours.success().lines().collect(), theirs.success().split("\nClassfile ").collect());
        assert_eq!([ours.len(), theirs.len()], [classes.len(); 2]);
        for ((class, ours), theirs) in classes.iter().zip(ours).zip(theirs) {
            let report: Value = serde_json::from_str(ours).unwrap();
            methods += items(&report["methods"]).len();
            let (ours, theirs) = (own_facts(&report), javap_facts(theirs));
            ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "in {class}"));
            assert_eq!(ours.len(), theirs.len(), "in {class}");
        }
    }
    println!("{} classes, {methods} methods", classes.len());
    assert!(methods > 50_000);
}

fn own_facts(class: &Value) -> Vec<String> {
    let fields = |value: &Value, keys: &[&str]| {
        keys.iter().map(|key| plain(&value[key])).collect::<Vec<_>>().join(" ").trim_end().to_owned()
    };
    let flags = |value: &Value| format!("flags {:#06x}", value["flags"]["bits"].as_u64().unwrap());
    let mut facts = vec![flags(class)];
    facts.extend(
        items(&class["constants"]).iter().map(|entry| format!("#{}", fields(entry, &["index", "tag", "parts"]))),
    );
    for member in items(&class["fields"]).iter().chain(items(&class["methods"])) {
        facts.extend([format!("descriptor {}", plain(&member["descriptor"])), flags(member)]);
        let code = &member["code"];
        if code.is_null() {
            continue;
        }
        assert!(code["problem"].is_null(), "{}.{}: {}", class["class"], member["name"], code["problem"]);
        facts.push(format!(
            "stack={}, locals={}, args_size={}",
            code["max_stack"], code["max_locals"], code["arguments"]
        ));
        facts.extend(items(&code["instructions"]).iter().map(|line| fields(line, &["offset", "mnemonic", "operands"])));
        facts.extend(
            items(&code["handlers"]).iter().map(|handler| fields(handler, &["start", "end", "target", "catches"])),
        );
        facts.extend(
            items(&code["line_numbers"]).iter().map(|entry| format!("line {}: {}", entry["line"], entry["offset"])),
        );
        facts.extend(
            items(&code["local_variables"])
                .iter()
                .map(|local| fields(local, &["start", "length", "slot", "name", "descriptor"])),
        );
        facts.extend(items(&code["stack_maps"]).iter().map(|map| plain(&map["form"])));
    }
    facts
}

fn javap_facts(text: &str) -> Vec<String> {
    let (mut facts, mut section, mut lines) = (Vec::new(), "", text.lines().take_while(|line| *line != "}"));
    while let Some(line) = lines.next() {
        let words: Vec<&str> = line.split(" //").next().unwrap().split_whitespace().collect();
        let is_row = words.first().is_some_and(|word| word.trim_end_matches(':').parse::<u32>().is_ok());
        match (section, &words[..]) {
            ("Constant pool:", [index, "=", tag, rest @ ..]) => {
                let is_literal = matches!(*tag, "Utf8" | "Integer" | "Long" | "Float" | "Double");
                facts.push(if is_literal { format!("{index} {tag}") } else { format!("{index} {tag} {}", rest[0]) });
            }
            (_, ["flags:", bits, ..]) => facts.push(format!("flags {}", bits.trim_matches(['(', ')']))),
            (_, ["descriptor:", descriptor]) => facts.push(format!("descriptor {descriptor}")),
            ("Code:", [sizes, ..]) if sizes.starts_with("stack=") => facts.push(words.join(" ")),
            ("Code:", [offset, switch, "{"]) if is_row => {
                let cases: Vec<&str> = lines.by_ref().map(str::trim).take_while(|line| *line != "}").collect();
                facts.push(format!("{} {switch} {{{}}}", offset.trim_end_matches(':'), cases.join(", ")));
            }
            // javap also prints the two bytes after the index, which are always zero.
            ("Code:", [offset, "invokedynamic", index, "0"]) => {
                facts.push(format!("{} invokedynamic {}", offset.trim_end_matches(':'), index.trim_end_matches(',')));
            }
            ("Code:", _) if is_row => facts.push(words.join(" ").replacen(':', "", 1)),
            ("Exception table:", [start, end, target, .., class]) if is_row => {
                facts.push(format!(
                    "{start} {end} {target} {}",
                    if *class == "any" { "null".into() } else { class.replace('/', ".") }
                ));
            }
            ("LineNumberTable:", ["line", ..]) => facts.push(words.join(" ")),
            ("LocalVariableTable:", _) if is_row => facts.push(words.join(" ")),
            (_, ["frame_type", "=", _, "/*", form, "*/"]) => facts.push(form.split("_frame").next().unwrap().into()),
            (_, [first, ..]) if line.ends_with(':') || first.ends_with(':') => section = line.trim(),
            _ => {}
        }
    }
    facts
}
