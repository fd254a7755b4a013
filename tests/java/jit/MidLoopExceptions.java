// An exception in mid-loop comes at the right iteration, with all earlier stores visible and no later ones.
// flags: -Xbatch
// compiled: copy backwards divide strided store caughtInside
import java.util.Arrays;

public class MidLoopExceptions {
    static int progress;

    static void run(int kind, int[] out, int[] in, Object[] objects, Object[] values, int from, int to, int offset) {
        switch (kind) {
            case 0 -> copy(out, in, from, to, offset);
            case 1 -> backwards(out, in, from, to, offset);
            case 2 -> divide(out, in, from, to);
            case 3 -> strided(out, in, from, to, offset);
            default -> store(objects, values, from, to);
        }
    }

    static void copy(int[] out, int[] in, int from, int to, int offset) { for (int i = from; i < to; i++) out[i] = in[i + offset] + 1; }
    static void backwards(int[] out, int[] in, int from, int to, int offset) { for (int i = to - 1; i >= from; i--) { out[i] = 7; out[i] += in[i - offset]; } }
    static void divide(int[] out, int[] in, int from, int to) { for (int i = from; i < to; i++) { progress++; out[i] = 1000 / in[i]; progress += 100; } }
    static void strided(int[] out, int[] in, int from, int to, int offset) { for (int i = from; i < to; i += 2) out[i] = in[2 * i + offset]; }
    static void store(Object[] out, Object[] in, int from, int to) { for (int i = from; i < to; i++) { out[i] = in[i]; progress = i + ((Comparable<?>) in[i] == null ? 100 : 0); } }

    static long caughtInside(int[] in, int to) {
        long sum = 0;
        for (int i = -1; i < to; i++) {
            try {
                sum += 3;
                sum *= in[i] + 60 % in[i];
            } catch (ArithmeticException e) {
                sum -= i;
            } catch (IndexOutOfBoundsException e) {
                sum ^= i;
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] in = new int[40];
        Arrays.setAll(in, i -> i + 1);
        Object[] values = new Object[19];
        Arrays.fill(values, "s");
        for (int i = 0; i < 30_000; i++) run(i % 5, new int[19], in, new String[19], values, 0, 9, 0);
        in[13] = 0;
        values[11] = 11;
        int[][] cases = {{0, 19, 0}, {0, 20, 0}, {-1, 19, 0}, {0, 19, 30}, {0, 19, 5}, {2, 19, -3}, {1, 19, Integer.MAX_VALUE}, {0, Integer.MAX_VALUE, 0}, {0, 5, 1}};
        for (int kind = 0; kind < 5; kind++) {
            for (int[] c : cases) {
                int[] out = new int[19];
                Object[] objects = new String[19];
                progress = 0;
                try {
                    run(kind, out, c[2] == 1 ? null : in, objects, values, c[0], c[1], c[2]);
                } catch (RuntimeException e) {
                    System.out.print(e.getClass().getSimpleName());
                }
                System.out.println(" " + progress + (kind == 4 ? Arrays.toString(objects) : Arrays.toString(out)));
            }
        }
        long sum = 0;
        for (int i = 0; i < 3000; i++) sum += caughtInside(in, 15) + i;
        System.out.println(sum + " " + caughtInside(in, 50));
    }
}
