// Type, record and enum patterns with guards and null, and an accessor that throws.
// jdk: 21
public class PatternSwitches {
    sealed interface Term {}
    record Literal(long value) implements Term {}
    record Sum(Term left, Term right) implements Term {}
    enum Symbol implements Term { X, Y }
    record Faulty(int value) { public int value() { throw new IllegalStateException("accessor"); } }

    static String describe(Object value) {
        return switch (value) {
            case null -> "null";
            case Integer i when i > 10 -> "large";
            case Number n -> "number " + n;
            case int[] array -> "array " + array.length;
            case Sum(Literal(long a), Literal(var b)) when a == b -> "double " + a;
            case Term term -> switch (term) {
                case Symbol.X -> "x";
                case Symbol.Y -> "y";
                case Literal literal -> "" + literal.value();
                case Sum(var left, var right) -> describe(left) + "+" + describe(right);
            };
            case String text -> switch (text) { case "a", "b" -> "letter"; case String s when s.isEmpty() -> "empty"; default -> "text"; };
            case Faulty(int never) -> "unreachable";
            default -> "other";
        };
    }

    public static void main(String[] args) {
        Term two = new Literal(2);
        for (Object value : new Object[] {null, 11, 10, 2.5, new int[2], new Sum(two, two), new Sum(Symbol.Y, new Sum(two, null)), "b", "", "z", 'c'}) {
            System.out.println(describe(value));
        }
        for (Symbol symbol : Symbol.values()) {
            System.out.println(switch (symbol) { case X -> "first"; case Symbol other -> other.name(); });
        }
        try {
            describe(new Faulty(1));
        } catch (MatchException e) {
            System.out.println(e.getCause());
        }
    }
}
