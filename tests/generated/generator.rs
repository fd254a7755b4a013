//! Expands the grammar into the program of a seed.
//!
//! Each program uses only some features, and favours one, so that rare combinations come up often. See Groce and
//! others, "Swarm Testing".

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::{env, mem};

use fastrand::Rng;

use crate::grammar::{Alternative, Grammar, Role};
use crate::source::{self, Mark, Source};

const MAX_LOOP_COST: u32 = 5;
const MAX_BLOCK_DEPTH: u32 = 4;
const MAX_MEMBERS: usize = 4;
const FAVOUR: u32 = 4;
/// Few locals of each type make statements depend on each other.
const LOCALS_PER_FAMILY: u32 = 3;

/// Those that `STACKLIFT_TEST_SEEDS` names, if it is set.
pub fn chosen_seeds(default: Range<u64>) -> Range<u64> {
    env::var("STACKLIFT_TEST_SEEDS").map_or(default, |range| {
        let bounds = range.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
        bounds.expect("STACKLIFT_TEST_SEEDS looks like 0..1000")
    })
}

struct Generator<'g> {
    grammar: &'g Grammar<'g>,
    seed: u64,
    rng: Rng,
    /// What the weights of each feature's alternatives are multiplied by.
    emphasis: HashMap<&'g str, u32>,
    statements_left: u32,
    expression_depth_left: u32,
    /// Of the loops around this point, in callers too.
    loop_cost: u32,
    is_in_stored_closure: bool,
    members: Vec<String>,
    member: Member<'g>,
}

/// The member of the class that is being written.
#[derive(Default)]
struct Member<'g> {
    name: String,
    /// The locals that have been used since the last `$locals`, by prefix and number.
    locals: BTreeSet<(&'g str, u32)>,
    loops: u32,
    blocks: u32,
}

pub fn generate(grammar: &Grammar, seed: u64) -> Source {
    let mut rng = Rng::with_seed(seed);
    let mut emphasis: HashMap<_, _> =
        grammar.features.iter().map(|&name| (name, u32::from(rng.u8(..3) == 0))).collect();
    emphasis.extend(rng.choice(&grammar.features).map(|&favourite| (favourite, FAVOUR)));
    let mut generator = Generator {
        grammar,
        seed,
        statements_left: rng.u32(5..20),
        rng,
        emphasis,
        expression_depth_left: 0,
        loop_cost: 0,
        is_in_stored_closure: false,
        members: Vec::new(),
        member: Member::default(),
    };
    Source::new(generator.rule("program"))
}

impl<'g> Generator<'g> {
    fn rule(&mut self, name: &str) -> String {
        let rule = self.grammar.rules.get(name).unwrap_or_else(|| panic!("the grammar has no rule `{name}`"));
        let only_leaves = match rule.role {
            Role::Expression(_) => self.expression_depth_left == 0 || self.rng.u8(..5) == 0,
            Role::Statement => self.statements_left == 0 || self.member.blocks >= MAX_BLOCK_DEPTH,
            Role::Plain | Role::Member => false,
        };
        let alternative = self.choose(&rule.alternatives, only_leaves);
        let depth = self.expression_depth_left;
        let text = match rule.role {
            Role::Plain => self.expand(&alternative.text),
            Role::Expression(simplest) => {
                self.expression_depth_left = depth.saturating_sub(1);
                Mark::Expression { rule: name, simplest }.around(&self.expand(&alternative.text))
            }
            Role::Statement => Mark::Statement.around(&self.statement(alternative)),
            Role::Member => self.add_member(alternative),
        };
        self.expression_depth_left = depth;
        text
    }

    fn choose(&mut self, alternatives: &'g [Alternative], only_leaves: bool) -> &'g Alternative<'g> {
        let weight = |alternative: &Alternative| {
            let is_allowed = (alternative.is_leaf || !only_leaves)
                && (self.member.loops > 0 || !alternative.needs_loop)
                && (self.members.len() < MAX_MEMBERS && self.statements_left > 0 || !alternative.adds_member)
                && !(self.is_in_stored_closure && alternative.calls_stored_closure)
                && self.loop_cost + alternative.loop_cost <= MAX_LOOP_COST;
            u32::from(is_allowed) * alternative.weight * alternative.feature.map_or(1, |name| self.emphasis[name])
        };
        let weights: Vec<_> = alternatives.iter().map(weight).collect();
        let (ticket, mut total) = (self.rng.u32(..weights.iter().sum::<u32>()), 0);
        let is_drawn = |weight: &u32| {
            total += weight;
            ticket < total
        };
        &alternatives[weights.iter().position(is_drawn).expect("the ticket is below the total")]
    }

    fn statement(&mut self, alternative: &Alternative) -> String {
        let is_loop = u32::from(alternative.loop_cost > 0);
        self.statements_left = self.statements_left.saturating_sub(1);
        self.expression_depth_left = self.rng.u32(1..4);
        self.loop_cost += alternative.loop_cost;
        self.member.loops += is_loop;
        self.member.blocks += 1;
        let was_in_stored_closure = self.is_in_stored_closure;
        self.is_in_stored_closure |= alternative.stores_closure;
        let text = self.expand(&alternative.text);
        self.is_in_stored_closure = was_in_stored_closure;
        self.member.blocks -= 1;
        self.member.loops -= is_loop;
        self.loop_cost -= alternative.loop_cost;
        text
    }

    fn add_member(&mut self, alternative: &Alternative) -> String {
        let (index, name) = (self.members.len(), format!("member{}", self.members.len()));
        self.members.push(String::new());
        let caller = mem::replace(&mut self.member, Member { name: name.clone(), ..Member::default() });
        // A closure may be stored and then called from any loop, so a member starts with part of the cost spent.
        let cost = self.loop_cost;
        self.loop_cost = cost.max(MAX_LOOP_COST - 3);
        self.members[index] = Mark::Declaration(&name).around(&self.expand(&alternative.text));
        (self.member, self.loop_cost) = (caller, cost);
        name
    }

    /// Fills the holes of a text. Its `$locals` wait until the rest has shown which are used.
    fn expand(&mut self, text: &str) -> String {
        if let Some((before, after)) = text.split_once("$locals") {
            let (before, after) = (self.expand(before), self.expand(after));
            let locals = mem::take(&mut self.member.locals);
            let declarations: String = locals.into_iter().map(|local| self.declaration(local)).collect();
            return before + &declarations + &after;
        }
        self.fill(text, &mut HashMap::new())
    }

    fn fill(&mut self, mut text: &str, repeated: &mut HashMap<char, String>) -> String {
        let mut filled = String::new();
        while let Some(start) = text.find(['$', '@']) {
            filled += &text[..start];
            let (hole, rest) = split_hole(&text[start..]);
            let number = rest.strip_prefix('#').and_then(|rest| rest.chars().next());
            text = if number.is_some() { &rest[2..] } else { rest };
            let known = number.and_then(|number| repeated.get(&number)).cloned();
            let filling = known.unwrap_or_else(|| self.hole(hole, repeated));
            filled += &filling;
            repeated.extend(number.map(|number| (number, filling)));
        }
        filled + text
    }

    fn hole(&mut self, hole: &str, repeated: &mut HashMap<char, String>) -> String {
        let loops = self.member.loops;
        if let Some(choices) = hole.strip_prefix("${") {
            let choices: Vec<_> = choices.trim_end_matches('}').split(',').collect();
            let choice = choices[self.rng.usize(..choices.len())];
            return self.fill(choice, repeated);
        }
        if let Some(prefix) = hole.strip_prefix("@@") {
            return self.local(prefix, loops);
        }
        if let Some(prefix) = hole.strip_prefix('@') {
            let number = self.rng.u32(..LOCALS_PER_FAMILY).min(self.rng.u32(..=LOCALS_PER_FAMILY));
            return self.local(prefix, number);
        }
        // The innermost loop is the likeliest.
        let some_loop = |rng: &mut Rng, loops: u32| rng.u32(1..=2 * loops).min(loops);
        match &hole[1..] {
            "class" => source::CLASS.into(),
            "seed" => format!("{}L", self.seed as i64),
            "name" => self.member.name.clone(),
            "members" => self.members.concat(),
            "random" => format!("({})", self.rng.i32(..)),
            "depth" => loops.to_string(),
            "label" => format!("loop{loops}"),
            "any_label" => format!("loop{}", some_loop(&mut self.rng, loops)),
            "counter" if loops > 0 => {
                let depth = some_loop(&mut self.rng, loops);
                self.local("k", depth)
            }
            "outer_counter" if loops > 1 => self.local("k", loops - 1),
            "counter" | "outer_counter" => "x".into(),
            "statements" => self.statements(),
            "observations" => self.observations(),
            name => self.rule(name),
        }
    }

    fn statements(&mut self) -> String {
        let is_top = self.member.blocks == 0 && self.member.name.is_empty();
        let mut text = self.rule("statement");
        while self.statements_left > 0 && (is_top || self.rng.bool()) {
            text += &self.rule("statement");
        }
        text
    }

    fn local(&mut self, prefix: &str, number: u32) -> String {
        let family = self.grammar.variables.get_key_value(prefix);
        self.member.locals.insert((family.unwrap_or_else(|| panic!("the grammar has no `@{prefix}`")).0, number));
        format!("{prefix}{number}")
    }

    fn declaration(&mut self, (prefix, number): (&str, u32)) -> String {
        let (variable, name) = (&self.grammar.variables[prefix], format!("{prefix}{number}"));
        Mark::Declaration(&name).around(&format!("{} {name} = {};", variable.ty, self.expand(variable.first_value)))
    }

    /// Makes most numbers count in the result. Fewer objects do, as that makes them escape.
    fn observations(&mut self) -> String {
        let mut text = String::new();
        for &(prefix, number) in &self.member.locals {
            let ty = self.grammar.variables[prefix].ty;
            let is_number = ty.starts_with(char::is_lowercase) && !ty.ends_with(']');
            if self.rng.u8(..8) < if is_number { 7 } else { 2 } {
                text += &Mark::Statement.around(&format!("see({prefix}{number});"));
            }
        }
        text
    }
}

/// The hole at the start of a text, and the rest.
fn split_hole(text: &str) -> (&str, &str) {
    if text.starts_with("${") {
        return text.split_at(text.find('}').expect("a choice is closed") + 1);
    }
    let name = text.strip_prefix("@@").unwrap_or(&text[1..]);
    let rest = name.trim_start_matches(|letter: char| letter.is_ascii_lowercase() || letter == '_');
    text.split_at(text.len() - rest.len())
}
