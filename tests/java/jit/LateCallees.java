// flags: -Xbatch
// A call with too many receivers to inline meets a new one after it has been compiled.
// compiled: run
public class LateCallees {
    interface Step { int apply(int x); }
    record First() implements Step { public int apply(int x) { return x + 1; } }
    record Second() implements Step { public int apply(int x) { return x ^ 9; } }
    record Third() implements Step { public int apply(int x) { return x * 3; } }
    record Fourth() implements Step { public int apply(int x) { return x >>> 1; } }
    record Fifth() implements Step { public int apply(int x) { return ~x; } }
    record Sixth() implements Step { public int apply(int x) { return x + 77; } }
    record Last() implements Step { public int apply(int x) { return x - 7; } }

    static int run(Step step, int x) { return step.apply(x); }

    public static void main(String[] args) {
        Step[] steps = {new First(), new Second(), new Third(), new Fourth(), new Fifth(), new Sixth(), new Last()};
        int x = 0;
        for (int i = 0; i < 30_000; i++) x = run(steps[i % 6], x);
        for (int i = 0; i < 30_000; i++) x = run(steps[6], x);
        System.out.println(x);
    }
}
