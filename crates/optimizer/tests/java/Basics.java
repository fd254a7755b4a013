class Basics {
    interface Shape { int area(); }
    static class Square implements Shape { int side; public int area() { return side * side; } }
    static class Line implements Shape { public int area() { return 0; } }
    static class Twice implements Shape {
        final Shape inner;
        Twice(Shape inner) { this.inner = inner; }
        public int area() { return 2 * inner.area(); }
    }

    static int sum(int[] values, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += values[i];
        return sum;
    }

    static int algebra(int a, int b) {
        int four = 4;
        return (a + b) * four + (b + a) / 1 + (a & 0xff) % 256 + (b - b) + 1 + 2;
    }

    static int repeated(Square square, int a, int b) {
        if (a < b && square != null) {
            opaque();
            if (b > a) return square.side;
            return -1;
        }
        return 0;
    }

    static boolean inside(int x, int low, int high) { return x >= low && x < high; }
    static int clamp(int x) { return inside(x, 0, 10) ? x : -1; }

    static int notLess(double a, double b) { return !(a < b) ? 1 : 2; }

    static int area(Shape shape) { return shape.area(); }
    static int wrapped() { return new Twice(new Line()).area(); }

    static void opaque() {}

    static int guarded(int[] values, int i) {
        try {
            opaque();
            return values[i];
        } catch (RuntimeException e) {
            return i;
        }
    }

    static void locked(Object lock) { synchronized (lock) { opaque(); } }

    static int nested(int n) {
        int total = 0;
        for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) total += j;
        return total;
    }

    static int choose(int key) {
        switch (key) {
            case 1: case 2: return 10;
            case 7: return 20;
            default: return 0;
        }
    }
}
