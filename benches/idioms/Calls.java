// Calls: recursive, virtual, through lambdas and by reflection.
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Calls {
    static class fib implements Idiom.Body {
        int n = 22;

        static int f(int n) {
            return n < 2 ? n : f(n - 1) + f(n - 2);
        }

        public long run() {
            return f(n);
        }
    }

    static class tak implements Idiom.Body {
        int n = 18;

        static int f(int x, int y, int z) {
            return y < x ? f(f(x - 1, y, z), f(y - 1, z, x), f(z - 1, x, y)) : z;
        }

        public long run() {
            return f(n, 12, 6);
        }
    }

    static class Node {
        Node l, r;
        int v;

        static Node make(int d) {
            Node n = new Node();
            n.v = d;
            if (d > 0) {
                n.l = make(d - 1);
                n.r = make(d - 1);
            }
            return n;
        }
    }

    static class treeSum implements Idiom.Body {
        Node t = Node.make(12);

        static int f(Node n) {
            return n == null ? 0 : n.v + f(n.l) + f(n.r);
        }

        public long run() {
            return f(t);
        }
    }

    static class bstInsert implements Idiom.Body {
        int[] k = Idiom.ints(2000, 1 << 20);

        static Node ins(Node n, int v) {
            if (n == null) {
                n = new Node();
                n.v = v;
            } else if (v < n.v) n.l = ins(n.l, v);
            else n.r = ins(n.r, v);
            return n;
        }

        public long run() {
            Node t = null;
            for (int v : k) t = ins(t, v);
            return t.l.v;
        }
    }

    static class mergeSort implements Idiom.Body {
        int[] s = Idiom.ints(4000, 1 << 20), t = new int[4000];

        static void sort(int[] a, int[] t, int lo, int hi) {
            if (hi - lo < 2) return;
            int m = (lo + hi) >>> 1;
            sort(a, t, lo, m);
            sort(a, t, m, hi);
            int i = lo, j = m, k = lo;
            while (i < m && j < hi) t[k++] = a[i] <= a[j] ? a[i++] : a[j++];
            while (i < m) t[k++] = a[i++];
            while (j < hi) t[k++] = a[j++];
            System.arraycopy(t, lo, a, lo, hi - lo);
        }

        public long run() {
            int[] a = s.clone();
            sort(a, t, 0, a.length);
            return a[777];
        }
    }

    static abstract class V {
        abstract int f(int x);
    }

    interface I {
        int g(int x);
    }

    static class V0 extends V implements I {
        int f(int x) {
            return x + 1;
        }

        public int g(int x) {
            return x + 1;
        }
    }

    static class V1 extends V implements I {
        int f(int x) {
            return x ^ 5;
        }

        public int g(int x) {
            return x ^ 5;
        }
    }

    static class V2 extends V implements I {
        int f(int x) {
            return x * 3;
        }

        public int g(int x) {
            return x * 3;
        }
    }

    static class V3 extends V implements I {
        int f(int x) {
            return x - 7;
        }

        public int g(int x) {
            return x - 7;
        }
    }

    static class V4 extends V implements I {
        int f(int x) {
            return x >> 1;
        }

        public int g(int x) {
            return x >> 1;
        }
    }

    static V v(int i) {
        return switch (i) {
            case 0 -> new V0();
            case 1 -> new V1();
            case 2 -> new V2();
            case 3 -> new V3();
            default -> new V4();
        };
    }

    static class megaVirtual implements Idiom.Body {
        V[] a = new V[10000];
        {
            for (int i = 0; i < a.length; i++) a[i] = v(i % 5);
        }

        public long run() {
            int s = 0;
            for (V v : a) s = v.f(s);
            return s;
        }
    }

    static class megaSkewed implements Idiom.Body {
        I[] a = new I[10000];
        {
            for (int i = 0; i < a.length; i++) a[i] = (I) v(i % 20 == 0 ? 1 + i / 20 % 4 : 0);
        }

        public long run() {
            int s = 0;
            for (I v : a) s = v.g(s);
            return s;
        }
    }

    static class instanceofIface implements Idiom.Body {
        Object[] a = new Object[10000];
        {
            Object[] k = {"s", 1, new ArrayList<>(), new HashMap<>(), new V0(), new TreeSet<>(), 2.0, new int[0]};
            for (int i = 0; i < a.length; i++) a[i] = k[i % 8];
        }

        public long run() {
            int s = 0;
            for (Object o : a) {
                if (o instanceof Collection) s++;
                else if (o instanceof Map) s += 2;
                else if (o instanceof Comparable) s += 3;
            }
            return s;
        }
    }

    sealed interface E {}

    record Lit(int v) implements E {}

    record Add(E a, E b) implements E {}

    record Mul(E a, E b) implements E {}

    record Neg(E a) implements E {}

    record Var(int i) implements E {}

    static E expr(Random r, int d) {
        if (d == 0) return r.nextBoolean() ? new Lit(r.nextInt(9)) : new Var(r.nextInt(4));
        return switch (r.nextInt(5)) {
            case 0, 1 -> new Add(expr(r, d - 1), expr(r, d - 1));
            case 2, 3 -> new Mul(expr(r, d - 1), expr(r, d - 1));
            default -> new Neg(expr(r, d - 1));
        };
    }

    static class recordHashEq implements Idiom.Body {
        E e = expr(new Random(1), 11), f = expr(new Random(1), 11);

        public long run() {
            return e.hashCode() + (e.equals(f) ? 1 : 0);
        }
    }

    static class stringSwitch implements Idiom.Body {
        String[] w = new String[5000];
        {
            String[] k = {"get", "put", "post", "delete", "head", "options", "trace", "other"};
            int[] x = Idiom.ints(5000, 8);
            for (int i = 0; i < w.length; i++) w[i] = new String(k[x[i]].toCharArray());
        }

        public long run() {
            int s = 0;
            for (String x : w)
                s += switch (x) {
                    case "get" -> 1;
                    case "put" -> 2;
                    case "post" -> 3;
                    case "delete" -> 5;
                    case "head" -> 7;
                    case "options" -> 11;
                    case "trace" -> 13;
                    default -> 0;
                };
            return s;
        }
    }

    static class lambdaCompose implements Idiom.Body {
        Function<Integer, Integer> f = x -> x + 1;
        {
            f = f.andThen(x -> x * 3).andThen(x -> x ^ 9).compose((Integer x) -> x - 2).andThen(x -> x & 1023);
        }

        public long run() {
            long s = 0;
            for (int i = 0; i < 3000; i++) s += f.apply(i);
            return s;
        }
    }

    static class throwDeep implements Idiom.Body {
        static int f(int d, int i) {
            if (d == 0) {
                if (i % 4 == 0) throw new IllegalStateException("x");
                return i;
            }
            return f(d - 1, i) + 1;
        }

        public long run() {
            long s = 0;
            for (int i = 0; i < 400; i++) try {
                    s += f(6, i);
                } catch (IllegalStateException e) {
                    s--;
                }
            return s;
        }
    }

    public static int target(int a, int b) {
        return a * 31 + b;
    }

    static class reflectInvoke implements Idiom.Body {
        Method m;
        {
            try {
                m = Calls.class.getMethod("target", int.class, int.class);
            } catch (Exception e) {
                throw new Error(e);
            }
        }

        public long run() throws Exception {
            int s = 0;
            for (int i = 0; i < 3000; i++) s = (Integer) m.invoke(null, s, i);
            return s;
        }
    }

    static class reflectField implements Idiom.Body {
        Field f;
        Node n = new Node();
        {
            try {
                f = Node.class.getDeclaredField("v");
            } catch (Exception e) {
                throw new Error(e);
            }
        }

        public long run() throws Exception {
            n.v = 0;
            for (int i = 0; i < 3000; i++) f.setInt(n, f.getInt(n) + i);
            return n.v;
        }
    }

    static class proxy implements Idiom.Body {
        I p = (I) Proxy.newProxyInstance(
                I.class.getClassLoader(), new Class<?>[] {I.class}, (o, m, a) -> (Integer) a[0] + 3);

        public long run() {
            int s = 0;
            for (int i = 0; i < 5000; i++) s = p.g(s);
            return s;
        }
    }
}
