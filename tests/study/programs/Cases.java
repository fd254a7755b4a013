public class Cases {
    record Point(int x, int y) {}

    static int calls = start();

    static int start() {
        return 7;
    }

    static int add(int a, int b) {
        int c = a + b;
        return c;
    }

    static long add(long a, long b) {
        return a + b;
    }

    static synchronized int divide(int a, int b) {
        return a / b;
    }

    static int recover() {
        try {
            return divide(1, 0);
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static int distance(int x, int y) {
        Point point = new Point(x, y);
        return point.x() + point.y();
    }

    static int sign(int value) {
        if (value < 0) {
            System.out.flush();
            return -1;
        }
        return 1;
    }

    // The block's array stays in its slot until a later variable takes that.
    static void leftOver() {
        {
            byte[] block = new byte[64 << 20];
            block[0] = 1;
        }
        System.gc();
        int later = 0;
        System.gc();
    }

    static String awkward() {
        return new String("</script><b>\u001b[2J\u202e");
    }

    public static void main(String[] args) {
        System.out.println(add(100, 98) + " " + recover() + " " + awkward().length());
        leftOver();
        long total = 0;
        for (int round = 0; round < 20_000; round++) {
            total += distance(round, 1) + sign(19_990 - round);
        }
        System.exit(total == 0 ? 1 : args.length);
    }
}
