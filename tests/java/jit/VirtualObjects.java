// Objects whose allocation is removed keep their identity, contents and locks through merges, loops and failed guards.
// flags: -Xbatch
// compiled: cycle aliases swaps carried peeled chain partial boxes *Boxes storeCheck varargs narrowElements thrownPast
// compiled: iterators atomics fenced *Locks
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;

public class VirtualObjects {
    static final int ROUNDS = 3000;
    static Object sink;

    static class Link {
        Link next;
        Object other;
        int count;
        long wide;
        double real;
        byte small;

        Link(int count) { this.count = count; }

        synchronized void bump() { count++; }
    }

    record Pair(int a, long b) {
        Pair plus(Pair other) { return new Pair(a + other.a, b + other.b); }
    }

    record Span(Pair from, Pair to) {}

    /** False while the callers are profiled and compiled. */
    static boolean late(int i) { return i > ROUNDS - 20; }

    static long cycle(int i) {
        Link a = new Link(i), b = new Link(-i);
        a.next = b;
        b.next = a;
        a.other = new long[] {i, 0, -1L << 40};
        b.other = a.other;
        b.real = -0.0;
        b.small = (byte) (i * 77);
        synchronized (a) {
            synchronized (b) {
                a.bump();
                if (late(i)) {
                    a.notify();
                    long sum = (Thread.holdsLock(b) ? 1 : 0) + (a.next.next == a ? 2 : 0) + (a.other == b.other ? 4 : 0);
                    b.wide = sum + ((long[]) b.other)[2] + Double.doubleToRawLongBits(b.real);
                    sink = a;
                }
            }
        }
        return a.count + b.wide + b.small + (sink != null && Thread.holdsLock(sink) ? 1000 : 0);
    }

    static long aliases(int i) {
        Link a = new Link(1), b = new Link(2);
        Link x = i % 3 == 0 ? a : b, y = i % 5 == 0 ? a : new Link(3);
        x.count += 10;
        y.count += 100;
        return a.count * 7 + x.count * 3 + y.count + (x == y ? 1000 : 0);
    }

    static long swaps(int i) {
        Link a = new Link(i), b = new Link(1), kept = new Link(0);
        for (int k = 0; k < i % 7; k++) {
            Link t = a;
            a = b;
            b = t;
            a.count += b.count;
            kept.wide += a.count;
            if (k == 5) b = a;
        }
        return a.count * 31L + b.count + kept.wide + (a == b ? 5 : 0);
    }

    static long carried(int i) {
        Span span = new Span(new Pair(0, 0), new Pair(i, 1));
        for (int k = 0; k < i % 5; k++) {
            for (int j = 0; j < k; j++) span = new Span(span.to, span.from.plus(span.to));
            if (late(i) && k == 2) sink = span;
        }
        return span.from.a + span.to.b * 3 + (sink == span ? 9 : 0);
    }

    static final Pair ZERO = new Pair(0, 0);

    static long peeled(int i) {
        Pair sum = ZERO;
        for (int k = 0; k < i % 16; k++) {
            if (late(i) && sum == ZERO) sink = sum;
            sum = sum.plus(new Pair(k, i));
        }
        return sum.a + sum.b + (sum == ZERO ? 1 : 0) + (sink == ZERO ? 2 : 0);
    }

    static long chain(int i) {
        Link head = new Link(0), first = head;
        for (int k = 1; k < i % 6; k++) {
            Link link = new Link(k);
            link.next = head;
            head = link;
        }
        first.count = i;
        long sum = 0;
        for (; head != null; head = head.next) sum = sum * 5 + head.count;
        return sum;
    }

    static long partial(int i) {
        Link inner = new Link(i), outer = new Link(2);
        outer.next = inner;
        if (i % 4 == 0) sink = inner;
        if (i % 6 == 0) sink = outer;
        if (sink instanceof Link seen) seen.count += 3;
        return outer.next.count * 11L + outer.count;
    }

    static long boxes(int i) {
        int value = i % 400 - 200;
        Integer a = value, b = value;
        Long wide = (long) value << (i & 32);
        Character letter = (char) (value + 200);
        Short small = (short) value;
        Byte tiny = (byte) value;
        Integer sum = 0;
        for (int k = 0; k < i % 4; k++) sum += a;
        if (!late(i)) return a + b + wide + letter + small + tiny + sum;
        Integer same = a;
        return (a == b ? 1 : 0) + (same == a ? 2 : 0) + (wide == Long.valueOf(wide.longValue()) ? 4 : 0)
                + (letter == Character.valueOf(letter.charValue()) ? 8 : 0)
                + (small == Short.valueOf(small.shortValue()) ? 16 : 0) + (tiny == Byte.valueOf(tiny.byteValue()) ? 32 : 0)
                + (sum == Integer.valueOf(sum.intValue()) ? 64 : 0);
    }

    static long cachedBoxes(int i) {
        Integer a = i % 100, b = i % 100;
        Long wide = (long) i % 100;
        return late(i) ? (a == b ? 1 : 0) + (wide == Long.valueOf(i % 100) ? 2 : 0) : a + b + wide;
    }

    static long comparedBoxes(int i) {
        Integer a = i % 300 - 150, b = i % 300 - 150, chosen = i % 2 == 0 ? a : Integer.valueOf(i % 300 - 150);
        sink = Long.valueOf(i * 0x10000001L);
        return (a == b ? 1 : 0) + (chosen == a ? 2 : 0) + (Long) sink;
    }

    static long storeCheck(int i) {
        Object[] numbers = new Number[2];
        try {
            numbers[0] = late(i) ? new Link(i) : (Object) i;
            numbers[i > ROUNDS - 5 ? 2 : 1] = 1.5;
        } catch (ArrayStoreException | ArrayIndexOutOfBoundsException e) {
            return e.getClass().getName().length();
        }
        return ((Number) numbers[0]).intValue();
    }

    static long total(int i, Pair... pairs) {
        long sum = 0;
        for (Pair pair : pairs) {
            if (late(i) && pair.a == 2) sink = pairs;
            sum = sum * 3 + pair.b;
        }
        return sum;
    }

    static long varargs(int i) {
        Pair twice = new Pair(1, i);
        return total(i, twice, new Pair(2, 5), twice) + (sink instanceof Pair[] pairs && pairs[2] == twice ? 1 : 0);
    }

    static long narrowElements(int i) {
        byte[] bytes = {(byte) i, 0};
        char[] chars = new char[1];
        boolean[] flags = {i % 2 == 0, false};
        bytes[1] += i * 3;
        chars[0] -= i;
        if (late(i)) sink = List.of(bytes, chars, flags);
        return bytes[0] + bytes[1] * 256 + chars[0] + (flags[0] ? 1 : 0);
    }

    static final class Failure extends Exception {
        final Link link;

        Failure(Link link) {
            super(null, null, false, false);
            this.link = link;
        }
    }

    static long thrownPast(int i) {
        Link link = new Link(i);
        try {
            synchronized (link) {
                link.count++;
                if (i % 3 == 0) throw new Failure(link);
                link.count += 100 / (late(i) ? i % 2 : 1);
                link.count += Integer.parseInt(i == ROUNDS - 1 ? "x" : "1");
            }
        } catch (Failure failure) {
            return failure.link == link ? link.count : -1;
        } catch (RuntimeException e) {
            return Thread.holdsLock(link) ? -2 : link.count;
        }
        return link.count;
    }

    static long iterators(int i) {
        List<Integer> list = new ArrayList<>(List.of(i, 2, 300));
        long sum = 0;
        int bias = i % 9;
        IntToLongFunction scaled = value -> value * 3L + bias;
        for (int value : list) {
            sum += scaled.applyAsLong(value);
            if (i == ROUNDS - 3 && value == 2) list.remove(0);
        }
        return sum;
    }

    static long atomics(int i) {
        AtomicLong cell = new AtomicLong(i);
        cell.compareAndSet(i | 1, 7);
        return cell.getAndAdd(5) + cell.getAndSet(2) * 3 + cell.get();
    }

    static long fenced(int i) {
        Link holder = new Link(i);
        holder.other = new int[100];
        WeakReference<Object> weak = new WeakReference<>(holder.other);
        if (i % 500 == 499) System.gc();
        boolean alive = weak.get() != null;
        Reference.reachabilityFence(holder);
        return alive ? 1 : 0;
    }

    static final Link SHARED = new Link(0);

    static long nestedLocks(int i) {
        Link link = SHARED;
        long held = 0;
        try {
            synchronized (link) {
                synchronized (link) {
                    link.bump();
                    if (i == ROUNDS - 10) held += Thread.holdsLock(link) ? 1 : 0;
                    held += Integer.parseInt(i == ROUNDS - 1 ? "x" : "1");
                }
                held += Thread.holdsLock(link) ? 2 : 0;
            }
        } catch (NumberFormatException e) {
            held += 100;
        }
        return held + (Thread.holdsLock(link) ? 1000 : 0);
    }

    static long joinedLocks(int i) {
        Link link = SHARED;
        link.bump();
        if (late(i) && Thread.holdsLock(link)) return -1;
        link.bump();
        return link.count + (Thread.holdsLock(link) ? 1 << 20 : 0);
    }

    static void run(String name, IntToLongFunction test) {
        long hash = 0;
        sink = null;
        for (int i = 0; i < ROUNDS; i++) hash = hash * 31 + test.applyAsLong(i);
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        run("cycle", VirtualObjects::cycle);
        run("aliases", VirtualObjects::aliases);
        run("swaps", VirtualObjects::swaps);
        run("carried", VirtualObjects::carried);
        run("peeled", VirtualObjects::peeled);
        run("chain", VirtualObjects::chain);
        run("partial", VirtualObjects::partial);
        run("boxes", VirtualObjects::boxes);
        run("cached boxes", VirtualObjects::cachedBoxes);
        run("compared boxes", VirtualObjects::comparedBoxes);
        run("store check", VirtualObjects::storeCheck);
        run("varargs", VirtualObjects::varargs);
        run("narrow elements", VirtualObjects::narrowElements);
        run("thrown past", VirtualObjects::thrownPast);
        run("iterators", VirtualObjects::iterators);
        run("atomics", VirtualObjects::atomics);
        run("fenced", VirtualObjects::fenced);
        run("nested locks", VirtualObjects::nestedLocks);
        run("joined locks", VirtualObjects::joinedLocks);
    }
}
