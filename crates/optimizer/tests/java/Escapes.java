class Escapes {
    static final class Point {
        final int x, y;

        Point(int x, int y) {
            this.x = x;
            this.y = y;
        }

        Point plus(Point other) { return new Point(x + other.x, y + other.y); }
    }

    static final class Link {
        Link next;
        int count;
        volatile int flag;

        synchronized void bump() { count++; }
    }

    static final class Whole {
        final int value;

        Whole(int value) { this.value = value; }

        static Whole valueOf(int value) { return null; }
    }

    static Object sink;

    static void opaque() {}

    static int partial(int x, boolean escapes) {
        Point point = new Point(x, 0);
        if (escapes) sink = point;
        return x;
    }

    static int merged(int x, boolean first) {
        Point point = first ? new Point(x, 1) : new Point(2, x);
        return point.x - point.y;
    }

    static boolean aliased(boolean first) {
        Link a = new Link(), chosen = first ? a : new Link();
        chosen.count = 1;
        return a.count == 1;
    }

    static Point carried(int n) {
        Point sum = new Point(0, 0);
        for (int i = 0; i < n; i++) sum = sum.plus(new Point(i, 1));
        return sum;
    }

    static int peeled(Point sum, int n) {
        do {
            sum = sum.plus(new Point(n, 1));
        } while (--n > 0);
        return sum.x;
    }

    static int cycle(int[] values, boolean escapes) {
        Link a = new Link(), b = new Link();
        a.next = b;
        b.next = a;
        synchronized (a) {
            b.count = values.length;
        }
        if (escapes) sink = a;
        return 0;
    }

    static int total(int... values) {
        int sum = 0;
        for (int value : values) sum += value;
        return sum;
    }

    static int varargs(int a, int b) { return total(a, b, 7); }

    static int storeCheck(Object value) {
        Object[] points = new Point[2];
        points[1] = value;
        return points.length;
    }

    static boolean boxes(int a, int b) {
        Whole sum = Whole.valueOf(Whole.valueOf(a).value + b);
        return sum == Whole.valueOf(3);
    }

    static void handled(int x, boolean escapes) {
        try {
            Point point = new Point(x, 0);
            if (escapes) sink = point;
        } catch (Error error) {
            sink = null;
        }
    }

    static int reloads(Link a, Link b, int[] values, boolean writes) {
        int sum = a.count + values[0];
        values[1] = sum;
        if (writes) a.count = 5;
        sum += a.count + values[0];
        b.count = 1;
        return sum + a.count;
    }

    static int acquires(Link a, Link b) {
        int before = a.count;
        return before + b.flag + a.count;
    }

    static void fresh(Link old, Link other) {
        Link link = new Link();
        link.count = 0;
        link.next = old;
        other.count = 1;
        other.count = 2;
        other.next = link;
        opaque();
        link.next = other;
    }

    static void nested(Link link, int[] values) {
        synchronized (link) {
            synchronized (link) {
                link.count = values.length;
            }
        }
    }

    static void adjacent(Link link, int[] values) {
        link.bump();
        values[0] = 1;
        link.bump();
    }
}
