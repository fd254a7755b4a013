// Collections, streams and concurrent containers.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;

public class Containers {
    record P(String name, int age, double pay) {}

    record Pt(int x, int y) {}

    static List<P> people(int n) {
        String[] w = Idiom.words(n, 50);
        int[] a = Idiom.ints(n, 70);
        List<P> l = new ArrayList<>();
        for (int i = 0; i < n; i++) l.add(new P(w[i], a[i], i * 37 % 1000));
        return l;
    }

    static class streamSum implements Idiom.Body {
        List<P> l = people(5000);

        public long run() {
            return l.stream().filter(p -> p.age > 20).mapToInt(P::age).map(x -> x * 2).sum();
        }
    }

    static class streamFlat implements Idiom.Body {
        public long run() {
            return IntStream.range(0, 60)
                    .boxed()
                    .flatMap(i -> IntStream.range(0, 40).mapToObj(j -> i * j))
                    .distinct()
                    .count();
        }
    }

    static class optional implements Idiom.Body {
        String[] w = Idiom.words(4000, 100);
        {
            for (int i = 0; i < w.length; i += 5) w[i] = null;
        }

        public long run() {
            long s = 0;
            for (String x : w) s += Optional.ofNullable(x).map(String::length).filter(n -> n > 4).orElse(-1);
            return s;
        }
    }

    static class hashMapGet implements Idiom.Body {
        String[] w = Idiom.words(5000, 500);
        Map<String, Integer> m = new HashMap<>();
        {
            for (String x : Idiom.words(600, 500)) m.put(x, x.length());
        }

        public long run() {
            long s = 0;
            for (String x : w) s += m.getOrDefault(x, 0);
            return s;
        }
    }

    static class hashSetRecord implements Idiom.Body {
        int[] k = Idiom.ints(4001, 50);

        public long run() {
            Set<Pt> m = new HashSet<>();
            for (int i = 0; i < 4000; i++) m.add(new Pt(k[i], k[i + 1]));
            return m.size();
        }
    }

    static class treeMap implements Idiom.Body {
        int[] k = Idiom.ints(2000, 100000);

        public long run() {
            TreeMap<Integer, Integer> m = new TreeMap<>();
            for (int x : k) m.put(x, x);
            long s = 0;
            for (int x : k) {
                Integer f = m.floorKey(x - 5);
                if (f != null) s += f;
            }
            return s;
        }
    }

    static class priorityQueue implements Idiom.Body {
        int[] k = Idiom.ints(2000, 100000);

        public long run() {
            PriorityQueue<Integer> q = new PriorityQueue<>();
            for (int x : k) q.add(x);
            long s = 0;
            while (!q.isEmpty()) s = s * 3 + q.poll();
            return s;
        }
    }

    static class lruCache implements Idiom.Body {
        int[] k = Idiom.ints(5000, 1000);

        public long run() {
            var m = new LinkedHashMap<Integer, Integer>(64, .75f, true) {
                protected boolean removeEldestEntry(Map.Entry<Integer, Integer> e) {
                    return size() > 256;
                }
            };
            long s = 0;
            for (int x : k)
                if (m.get(x) == null) m.put(x, x);
                else s++;
            return s;
        }
    }

    static class arrayList implements Idiom.Body {
        public long run() {
            List<Integer> l = new ArrayList<>();
            for (int i = 0; i < 5000; i++) l.add(i);
            long s = 0;
            for (int x : l) s += x;
            for (int i = 0; i < l.size(); i++) s ^= l.get(i);
            return s;
        }
    }

    static class smallCopies implements Idiom.Body {
        List<Integer> l = new ArrayList<>(List.of(1, 2, 3, 4, 5));

        public long run() {
            long s = 0;
            for (int i = 0; i < 2000; i++) {
                List<Integer> c = new ArrayList<>(l);
                c.add(i);
                c.remove(0);
                s += c.toArray(new Integer[0])[4] + List.copyOf(c).size();
            }
            return s;
        }
    }

    static class bitSet implements Idiom.Body {
        int[] k = Idiom.ints(8000, 100000);

        public long run() {
            BitSet b = new BitSet();
            for (int x : k) b.set(x);
            long s = 0;
            for (int i = b.nextSetBit(0); i >= 0; i = b.nextSetBit(i + 1)) s += i;
            return s;
        }
    }

    static class threadLocal implements Idiom.Body {
        static final ThreadLocal<int[]> T = ThreadLocal.withInitial(() -> new int[1]);

        public long run() {
            T.get()[0] = 0;
            for (int i = 0; i < 10000; i++) T.get()[0] += i;
            return T.get()[0];
        }
    }

    static class atomics implements Idiom.Body {
        AtomicLong a = new AtomicLong();
        LongAdder d = new LongAdder();
        AtomicReference<Integer> r = new AtomicReference<>();

        public long run() {
            a.set(0);
            d.reset();
            r.set(0);
            for (int i = 0; i < 3000; i++) {
                a.incrementAndGet();
                d.add(i);
                r.updateAndGet(x -> x + 1);
            }
            return a.get() + d.sum() + r.get();
        }
    }

    static class chm implements Idiom.Body {
        int[] k = Idiom.ints(4000, 1500);

        public long run() {
            var m = new ConcurrentHashMap<Integer, Integer>();
            long s = 0;
            for (int x : k) s += m.computeIfAbsent(x, y -> y * 2) + m.getOrDefault(x + 1, 0);
            return s;
        }
    }

    static class volatileField implements Idiom.Body {
        volatile int v;

        public long run() {
            v = 0;
            for (int i = 0; i < 5000; i++) v = v + i;
            return v;
        }
    }

    static class futures implements Idiom.Body {
        public long run() {
            long s = 0;
            for (int i = 0; i < 1000; i++) {
                var f = new CompletableFuture<Integer>();
                var g = f.thenApply(x -> x + 1).thenCompose(x -> CompletableFuture.completedFuture(x * 2));
                f.complete(i);
                s += g.join();
            }
            return s;
        }
    }
}
