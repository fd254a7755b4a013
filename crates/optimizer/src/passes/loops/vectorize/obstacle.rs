//! Why a loop stays scalar.

pub type Outcome<T> = Result<T, Obstacle>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Short,
    Large,
    Call,
    Allocation,
    Synchronisation,
    Switch,
    References,
    Uncounted,
    UnevenInnerLoop,
    FloatingSum,
    Carried,
    Dependence,
    ScatteredStore,
    GuardedLoad,
    UnboundedRead,
    Masks,
    Operation,
    Costly,
    VectorApi,
}

impl Obstacle {
    pub fn describe(self) -> &'static str {
        macro_rules! because {
            ($($obstacle:ident => $text:literal,)*) => {
                match self {
                    $(Obstacle::$obstacle => concat!("loop stays scalar: ", $text),)*
                    Obstacle::VectorApi => "loop runs in the vectors that the program names",
                }
            };
        }
        because! {
            Short => "it has too few iterations",
            Large => "its body is too large",
            Call => "it calls a method",
            Allocation => "it allocates",
            Synchronisation => "it synchronises with other threads",
            Switch => "it has a switch",
            References => "it works on a different object in each iteration",
            Uncounted => "no counter with a constant step bounds it",
            UnevenInnerLoop => "its inner loop does not run alike in every iteration",
            FloatingSum => "floating-point numbers must be added or multiplied in order",
            Carried => "each iteration needs a result of the one before",
            Dependence => "iterations that are close together touch the same memory",
            ScatteredStore => "it stores to places that are not evenly spaced and close together",
            GuardedLoad => "it reads one place that only a condition makes safe",
            UnboundedRead => "it may stop early in memory whose end is unknown",
            Masks => "this processor cannot leave out some lanes of such a load or store",
            Operation => "this processor has no vector form of one of its operations",
            Costly => "vectors would be no faster",
        }
    }
}
