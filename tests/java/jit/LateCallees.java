// flags: -Xbatch
// A call with many receivers meets a new one after it has been compiled.
// compiled: run
public class LateCallees {
    interface Step { int apply(int x); }
    record First() implements Step { public int apply(int x) { return x + 1; } }
    record Second() implements Step { public int apply(int x) { return x ^ 9; } }
    record Third() implements Step { public int apply(int x) { return x * 3; } }
    record Last() implements Step { public int apply(int x) { return x - 7; } }

    static int run(Step step, int x) { return step.apply(x); }

    public static void main(String[] args) {
        Step[] steps = {new First(), new Second(), new Third(), new Last()};
        int x = 0;
        for (int i = 0; i < 30_000; i++) x = run(steps[i % 3], x);
        for (int i = 0; i < 30_000; i++) x = run(steps[3], x);
        System.out.println(x);
    }
}
