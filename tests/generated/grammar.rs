//! Reads `grammar.txt`.
//!
//! A rule starts with its [`Role`] and name. Each indented line after it is an alternative, `<weight> <tags> | <text>`,
//! and lines indented further continue one. `variable <prefix> <type> <first value>` declares a family of locals.
//!
//! | In the text | Becomes |
//! |---|---|
//! | `$name` | An alternative of that rule, or one of the generator's own holes |
//! | `${a,b}` | `a` or `b` |
//! | `@i` | One of the locals with the prefix `i` |
//! | `@@k` | The innermost loop's own local with the prefix `k` |
//! | `#1` after any of these | The same text wherever that number recurs in the alternative |
//!
//! | Tag | The alternative |
//! |---|---|
//! | `leaf` | May be chosen when nothing more may nest |
//! | `short`, `loop`, `long` | Is a loop of a few, some dozen or some thousand iterations |
//! | `inner` | Needs a loop around it |
//! | `call` | Adds a member to the class |
//! | `stored`, `unstored` | Keeps a closure for later, or must not be part of one because it might call it again |
//! | Any other | Belongs to a feature, which each program switches on or off |

use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Copy, PartialEq)]
pub enum Role<'g> {
    /// `rule`: plain text.
    Plain,
    /// `expression`, with the simplest of its type, which the shrinker may put in its place.
    Expression(&'g str),
    /// `statement`, which the shrinker may drop.
    Statement,
    /// `member`: it is added to the class, and the hole becomes its name.
    Member,
}

pub struct Rule<'g> {
    pub role: Role<'g>,
    pub alternatives: Vec<Alternative<'g>>,
}

#[derive(Default)]
pub struct Alternative<'g> {
    pub weight: u32,
    pub is_leaf: bool,
    pub needs_loop: bool,
    pub adds_member: bool,
    pub stores_closure: bool,
    pub calls_stored_closure: bool,
    /// Zero unless it is a loop. It grows with the logarithm of the iterations, so that nested loops add up.
    pub loop_cost: u32,
    pub feature: Option<&'g str>,
    pub text: String,
}

pub struct Variable<'g> {
    pub ty: &'g str,
    pub first_value: &'g str,
}

#[derive(Default)]
pub struct Grammar<'g> {
    pub rules: HashMap<&'g str, Rule<'g>>,
    pub variables: HashMap<&'g str, Variable<'g>>,
    pub features: BTreeSet<&'g str>,
}

impl<'g> Grammar<'g> {
    pub fn parse(text: &'g str) -> Grammar<'g> {
        let mut grammar = Grammar::default();
        let mut current = "";
        for line in text.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with('#')) {
            if !line.starts_with(' ') {
                current = grammar.declare(line);
                continue;
            }
            let alternatives = &mut grammar.rules.get_mut(current).expect("alternatives follow a rule").alternatives;
            match line.strip_prefix("       ") {
                Some(rest) => alternatives.last_mut().expect("there is a line to continue").text += rest,
                None => alternatives.push(Alternative::parse(line)),
            }
            grammar.features.extend(alternatives.last().and_then(|alternative| alternative.feature));
        }
        grammar
    }

    fn declare(&mut self, line: &'g str) -> &'g str {
        let (name, role) = match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
            ["variable", prefix, ty, first_value] => {
                self.variables.insert(prefix, Variable { ty, first_value });
                return "";
            }
            ["rule", name] => (name, Role::Plain),
            ["expression", name, simplest] => (name, Role::Expression(simplest)),
            ["statement", name] => (name, Role::Statement),
            ["member", name] => (name, Role::Member),
            _ => panic!("bad line in the grammar: {line}"),
        };
        self.rules.insert(name, Rule { role, alternatives: Vec::new() });
        name
    }
}

impl<'g> Alternative<'g> {
    fn parse(line: &'g str) -> Alternative<'g> {
        let (head, text) = line.split_once(" | ").unwrap_or_else(|| panic!("bad line in the grammar: {line}"));
        let mut alternative = Alternative { text: text.to_owned(), ..Alternative::default() };
        for word in head.split_whitespace() {
            match word {
                "leaf" => alternative.is_leaf = true,
                "inner" => alternative.needs_loop = true,
                "call" => alternative.adds_member = true,
                "stored" => alternative.stores_closure = true,
                "unstored" => alternative.calls_stored_closure = true,
                "short" => alternative.loop_cost = 1,
                "loop" => alternative.loop_cost = 2,
                "long" => alternative.loop_cost = 4,
                _ => match word.parse() {
                    Ok(weight) => alternative.weight = weight,
                    Err(_) => alternative.feature = Some(word),
                },
            }
        }
        alternative
    }
}
