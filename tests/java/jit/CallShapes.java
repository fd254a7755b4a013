// Recursion, and call sites and type checks that go from one receiver class to many.
// flags: -Xbatch
// compiled: visit fibonacci ackermann even odd spill
public class CallShapes {
    interface Step { long apply(long x); default int weight() { return 1; } }
    interface Tagged { default int tag() { return 7; } }
    abstract static class Base implements Step { int depth() { return 0; } }
    static class A extends Base { public long apply(long x) { return x + 1; } }
    static class B extends A implements Tagged { public long apply(long x) { return super.apply(x) * 3; } int depth() { return 2; } }
    static class C extends B { public int weight() { return 5; } }
    static class D extends C { public int tag() { return 9; } }
    static class E extends D {}
    static class F extends E {}
    static class G extends F {}
    static class H extends G {}
    static class I extends H { int depth() { return 9; } }
    static class J extends I { public long apply(long x) { return x >>> 1; } }

    static long visit(Step step, long x) {
        x = step.apply(x) + step.weight();
        if (step instanceof Tagged tagged) x += tagged.tag();
        if (step instanceof Base base) x += base.depth();
        return step instanceof I ? ~x : x;
    }

    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    static int ackermann(int m, int n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }
    static boolean even(int n) { return n == 0 || odd(n - 1); }
    static boolean odd(int n) { return n != 0 && even(n - 1); }

    static double spill(int n, long a, double b, float c, int d, long e, double f, float g, int h, long i, double j, double k, double l, double m,
            double o, String p) {
        return n == 0 ? a + b - c + d - e + f - g + h - i + j * k - l * m + o + p.length()
            : b + spill(n - 1, e, f, g, h, i, j, c, d + 1, a, k, l, m, o, b, p) / 2 - o;
    }

    public static void main(String[] args) {
        Step[] steps = {new A(), new B(), x -> x ^ 0x55, new C(), new D(), new J(), Long::reverse, new I(), null};
        for (int kinds : new int[] {1, 2, 3, 8, 9}) {
            long x = 1;
            try {
                for (int i = 0; i < 15_000; i++) x = visit(steps[i % kinds], x);
            } catch (NullPointerException e) {
                System.out.print("null ");
            }
            System.out.println(x);
        }
        double sum = 0;
        for (int i = 0; i < 2000; i++) sum += spill(i % 13, i, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, "p");
        for (int i = 0; i < 300; i++) sum += even(i) ? 1 : 2;
        System.out.println(fibonacci(23) + " " + ackermann(2, 150) + " " + even(2001) + " " + sum);
    }
}
