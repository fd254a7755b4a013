//! Splits assembly into statements, and expands `each` and `repeat`.

/// A keyword or a mnemonic, then its operands. A label is a statement of its own.
pub type Statement = Vec<String>;

pub fn statements(text: &str) -> Vec<Statement> {
    let mut statements = Vec::new();
    for phrase in text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| line.split(", ")) {
        let mut words: Statement = phrase.split_whitespace().map(String::from).collect();
        while words.first().is_some_and(|word| word.ends_with(':')) {
            statements.push(vec![words.remove(0)]);
        }
        statements.extend((!words.is_empty()).then_some(words));
    }
    expand(&statements)
}

fn expand(mut rest: &[Statement]) -> Vec<Statement> {
    let opens = |statement: &Statement| matches!(&*statement[0], "each" | "repeat");
    let mut expanded = Vec::new();
    while let Some(first) = rest.split_off_first() {
        if !opens(first) {
            expanded.push(first.clone());
            continue;
        }
        let mut depth = 1;
        let closes = |statement: &Statement| {
            depth += i32::from(opens(statement)) - i32::from(statement[0] == "end");
            depth == 0
        };
        let (body, after) = rest.split_at(rest.iter().position(closes).expect("a loop has an `end`"));
        rest = &after[1..];
        let values = match &*first[0] {
            "each" => first[2..].to_vec(),
            _ => (0..=first[2].parse::<u32>().unwrap()).map(|number| number.to_string()).collect(),
        };
        let (variable, following) = (&first[1], format!("{}+", first[1]));
        for (number, value) in values[..values.len() - usize::from(first[0] == "repeat")].iter().enumerate() {
            let fill = |word: &String| {
                word.replace(&following, values.get(number + 1).unwrap_or(value)).replace(variable, value)
            };
            expanded.extend(expand(&Vec::from_iter(body.iter().map(|statement| statement.iter().map(fill).collect()))));
        }
    }
    expanded
}
