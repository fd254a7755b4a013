// Loads and stores are not merged or hoisted when two names turn out to mean one object.
// flags: -Xbatch
// compiled: fields arrays rows
import java.util.Arrays;

public class Aliasing {
    static class Box { int value; byte small; char letter; }
    static class SubBox extends Box {}

    static int global;

    static void bump() { global++; }

    static long fields(Box a, SubBox b, int seed) {
        a.value = seed;
        b.value = 2;
        long sum = a.value;
        for (int i = 0; i < 5; i++) { sum += a.value + global; b.value += i; bump(); }
        a.small = (byte) seed;
        a.letter = (char) -seed;
        b.small++;
        int old = a.value;
        if ((seed & 1) == 0) b.value = -1;
        return sum * 31 + a.small + a.letter + old * a.value;
    }

    static long arrays(int[] a, int[] b, int j) {
        long sum = 0;
        for (int i = 1; i < a.length; i++) { b[i] = a[i - 1] + a[j]; sum += a[i]; }
        for (int i = 1; i < a.length - 1; i++) { int left = a[i - 1]; b[j] ^= i; a[i] = left + a[i - 1] + a[i + 1]; }
        int first = a[0];
        System.arraycopy(b, 1, b, 0, 2);
        int second = a[0];
        Arrays.fill(b, 0, 1, 9);
        return sum + first * 3 + second * 5 + a[0];
    }

    static int rows(int[][] grid, Object[] view, int[] replacement) {
        int sum = 0;
        for (int i = 0; i < 4; i++) { grid[0][i] += grid[1][0]; sum += grid[1][i]; view[1] = replacement; }
        return sum;
    }

    public static void main(String[] args) {
        for (int phase = 0; phase < 3; phase++) {
            long sum = 0;
            for (int i = 0; i < 6000; i++) {
                SubBox box = new SubBox();
                int[] array = {1, 2, 3, 4, i, 6, 7}, other = phase == 1 ? array : new int[7];
                int[][] grid = {array, other};
                sum += fields(phase == 1 ? box : new Box(), box, i) + arrays(array, other, i % 7);
                sum += rows(grid, phase == 2 ? grid : new Object[2], array);
            }
            System.out.println(sum);
        }
    }
}
