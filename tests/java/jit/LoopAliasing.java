// Loads that have left a loop or are carried round it, when the objects turn out to be the same.
// compiled: scale prefix bytes gather scatter sometimes cells walk swapRows multiply
import java.util.Arrays;
import java.util.function.IntConsumer;

public class LoopAliasing {
    static class Cell {
        int value;
        Cell next;
    }

    static int total;

    static void scale(int[] to, int[] from, int at) {
        for (int i = 0; i < to.length; i++) to[i] += from[at];
    }

    static void prefix(int[] a, int[] b) {
        for (int i = 1; i < a.length; i++) {
            a[i] += a[i - 1];
            b[i] ^= i;
        }
    }

    static void bytes(byte[] a) {
        for (int i = 1; i < a.length; i++) a[i] = (byte) (a[i - 1] / 3 + 100 + i);
    }

    static void gather(int[] sums, int at, int[] values) {
        for (int value : values) sums[at] += value;
    }

    static void scatter(int[] a, int[] places) {
        for (int i = 1; i < a.length; i++) {
            a[i] += a[i - 1];
            a[places[i]] -= 3;
        }
    }

    static void sometimes(int[] a) {
        for (int i = 1; i < a.length; i++) {
            if (a[i - 1] % 3 != 0) a[i] = a[i - 1] + i;
        }
    }

    static void cells(Cell a, Cell b, int count) {
        for (int i = 0; i < count; i++) {
            a.value += i;
            b.value ^= 5;
            total += a.value;
        }
    }

    static void walk(Cell holder, int count) {
        for (int i = 0; i < count; i++) {
            holder.next.value += i;
            holder.next = holder.next.next;
        }
    }

    static void swapRows(int[][] rows, int count) {
        for (int i = 0; i < count; i++) {
            rows[0][i] += i;
            int[] first = rows[0];
            rows[0] = rows[1];
            rows[1] = first;
        }
    }

    static void multiply(double[][] c, double[][] a, double[][] b) {
        for (int i = 0; i < c.length; i++) {
            for (int k = 0; k < c.length; k++) {
                for (int j = 0; j < c.length; j++) c[i][j] += a[i][k] * b[k][j];
            }
        }
    }

    static int[] a = new int[100], b = new int[100];

    /** Runs the test often with 0, which keeps the objects apart, and then with 0 and 1 on fresh arrays. */
    static void test(String name, IntConsumer test) {
        for (int i = 0; i < 3000; i++) test.accept(0);
        for (int mode = 0; mode < 2; mode++) {
            Arrays.setAll(a, i -> i * 7 % 100);
            Arrays.setAll(b, i -> i * 11 % 100);
            test.accept(mode);
            System.out.println(name + " " + Arrays.hashCode(a) + " " + Arrays.hashCode(b) + " " + total);
        }
    }

    static double[][] matrix() {
        double[][] m = new double[24][24];
        for (double[] row : m) Arrays.setAll(row, j -> 0.01 * j);
        return m;
    }

    public static void main(String[] args) {
        int[] places = new int[100];
        Arrays.setAll(places, i -> i % 5 == 0 ? i : 0);
        byte[] small = new byte[100];
        Cell x = new Cell(), y = new Cell(), holder = new Cell();
        x.next = y;
        y.next = holder.next = x;
        test("scale", mode -> scale(a, mode == 0 ? b : a, 40));
        test("prefix", mode -> prefix(a, mode == 0 ? b : a));
        test("gather", mode -> gather(a, 50, mode == 0 ? b : a));
        test("scatter", mode -> scatter(a, places));
        test("sometimes", mode -> sometimes(a));
        test("cells", mode -> cells(x, mode == 0 ? y : x, 99));
        test("walk", mode -> walk(mode == 0 ? holder : x, 99));
        test("swapRows", mode -> swapRows(new int[][] {a, mode == 0 ? b : a}, 99));
        test("bytes", mode -> bytes(small));
        System.out.println(Arrays.hashCode(small) + " " + x.value + " " + y.value);
        double[][] c = matrix(), d = matrix(), e = matrix();
        for (int i = 0; i < 100; i++) multiply(c, d, e);
        multiply(e, d, e);
        multiply(d, d, c);
        System.out.println(Arrays.deepHashCode(c) + " " + Arrays.deepHashCode(d) + " " + Arrays.deepHashCode(e));
    }
}
