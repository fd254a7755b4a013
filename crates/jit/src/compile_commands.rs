//! What `-XX:CompileCommand` asks of the compiler, method by method.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    /// Neither compile nor inline it.
    Exclude,
    /// Compile no method that lacks this. The others may still be inlined.
    CompileOnly,
    Inline,
    DontInline,
    /// Compute the arguments of each call, although the method is empty.
    Blackhole,
    /// Print its graph after each pass.
    Print,
}

/// Turns a directive on or off for some methods.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileCommand {
    pub directive: Directive,
    pub methods: MethodPattern,
    pub is_on: bool,
}

/// In the order given. Of two that disagree about a method, the later wins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompileCommands(pub Vec<CompileCommand>);

/// The names of a method: its class in internal form, its own name, and its descriptor.
pub type MethodName<'a> = [&'a str; 3];

pub(crate) fn name_of(method: runtime::Method) -> MethodName<'static> {
    [method.holder().name(), method.name(), method.descriptor()]
}

/// JMH can give its commands only to a fork. Without one it trusts that an object which may escape here is allocated,
/// but escape analysis would put that off until it does, and the benchmark would measure nothing.
const JMH_SINK: [&str; 2] = ["org/openjdk/jmh/infra/Blackhole", "consumeFull"];

impl CompileCommands {
    pub fn mention(&self, directive: Directive) -> bool {
        self.0.iter().any(|command| command.directive == directive)
    }

    pub fn ask(&self, directive: Directive, method: MethodName) -> bool {
        self.last(&[directive], method).is_some_and(|command| command.is_on)
    }

    pub fn allow_compiling(&self, method: MethodName) -> bool {
        let is_chosen = !self.mention(Directive::CompileOnly) || self.ask(Directive::CompileOnly, method);
        is_chosen && !self.ask(Directive::Exclude, method)
    }

    /// Whether the method must be inlined or must not, if either has been asked for.
    pub fn inlining(&self, method: MethodName) -> Option<bool> {
        if self.ask(Directive::Exclude, method) {
            return Some(false);
        }
        match self.last(&[Directive::Inline, Directive::DontInline], method) {
            Some(command) => command.is_on.then_some(command.directive == Directive::Inline),
            None => method.starts_with(&JMH_SINK).then_some(false),
        }
    }

    fn last(&self, directives: &[Directive], method: MethodName) -> Option<&CompileCommand> {
        self.0.iter().rfind(|command| directives.contains(&command.directive) && command.methods.matches(method))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodPattern {
    /// With slashes. Like the method's name, it may start or end with `*`.
    pub class: String,
    pub method: String,
    /// How the descriptor starts, such as `(I)`. Empty covers all overloads.
    pub descriptor: String,
}

impl MethodPattern {
    pub fn matches(&self, [class, method, descriptor]: MethodName) -> bool {
        wildcard_matches(&self.class, class)
            && wildcard_matches(&self.method, method)
            && descriptor.starts_with(&self.descriptor)
    }
}

impl fmt::Display for MethodPattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}{}", self.class, self.method, self.descriptor)
    }
}

fn wildcard_matches(pattern: &str, name: &str) -> bool {
    let fixed = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(fixed),
        (true, false) => name.ends_with(fixed),
        (false, true) => name.starts_with(fixed),
        (false, false) => name == fixed,
    }
}

#[cfg(test)]
mod tests {
    use super::Directive::*;
    use super::*;

    const GET: MethodName = ["java/util/HashMap", "getNode", "(I)V"];

    fn pattern([class, method, descriptor]: MethodName) -> MethodPattern {
        MethodPattern { class: class.into(), method: method.into(), descriptor: descriptor.into() }
    }

    fn commands(list: &[(Directive, &str, bool)]) -> CompileCommands {
        let command =
            |&(directive, name, is_on)| CompileCommand { directive, methods: pattern(["*", name, ""]), is_on };
        CompileCommands(list.iter().map(command).collect())
    }

    #[test]
    fn a_pattern_takes_a_star_at_either_end_and_the_start_of_a_descriptor() {
        for covering in [GET, ["java/util/*", "*", ""], ["*Map", "*Nod*", "(I"]] {
            assert!(pattern(covering).matches(GET), "{covering:?}");
        }
        for other in [["HashMap", "*", ""], ["*", "get", ""], ["*", "*", "(J)"]] {
            assert!(!pattern(other).matches(GET), "{other:?}");
        }
    }

    #[test]
    fn the_later_command_wins_but_exclusion_always_does() {
        assert_eq!(commands(&[(DontInline, "*", true), (Inline, "get*", true)]).inlining(GET), Some(true));
        assert_eq!(commands(&[(Inline, "get*", true), (DontInline, "*", true)]).inlining(GET), Some(false));
        assert_eq!(commands(&[(DontInline, "*", true), (DontInline, "get*", false)]).inlining(GET), None);
        assert_eq!(commands(&[(Exclude, "*", true), (Inline, "*", true)]).inlining(GET), Some(false));
        assert_eq!(commands(&[]).inlining([JMH_SINK[0], JMH_SINK[1], "(I)V"]), Some(false));
        assert!(commands(&[(CompileOnly, "put", true), (CompileOnly, "get*", true)]).allow_compiling(GET));
        assert!(!commands(&[(CompileOnly, "put", true)]).allow_compiling(GET));
        assert!(!commands(&[(Exclude, "get*", true), (CompileOnly, "*", true)]).allow_compiling(GET));
    }
}
