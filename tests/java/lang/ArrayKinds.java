// Arrays of each element type: defaults, extension on load, cloning, dimensions and subtyping.
import java.io.Serializable;
import java.util.Arrays;

public class ArrayKinds {
    public static void main(String[] args) {
        int n = args.length + 3;
        boolean[] z = new boolean[n]; byte[] b = new byte[n]; char[] c = new char[n]; short[] s = new short[n];
        int[] i = new int[n]; long[] j = new long[n]; float[] f = new float[n]; double[] d = new double[n];
        z[1] = true; b[1]--; c[1]--; s[1]--; i[1]--; j[1] = Long.MIN_VALUE + n; f[1] = -f[0]; d[1] = 1 / d[0];
        System.out.println(b[1] + c[1] + s[1] + " " + (b[1] & 255) + " " + z[0] + z[1] + z[2]);
        Object[] copies = {z.clone(), b.clone(), s.clone(), i.clone(), j.clone(), f.clone(), d.clone(), new String[n].clone()};
        i[0] = 5;
        System.out.println(Arrays.deepToString(copies) + (int) c.clone()[1]);
        System.out.println(Arrays.deepToString(new long[2][1][n]) + Arrays.deepToString(new int[2][0][n])
            + Arrays.deepToString(new String[n][2][]) + Arrays.deepToString(new byte[n][]));
        int[][] grid = new int[2][2];
        grid.clone()[0][1] = 7;
        System.out.println(Arrays.deepToString(grid));

        for (Object o : new Object[] {z, b, grid, new String[0], new Integer[0][0], new Runnable[0], new Object[0][0][0], "", null}) {
            System.out.println((o == null ? null : o.getClass().getName()) + " " + Arrays.toString(new boolean[] {
                o instanceof byte[], o instanceof Object[], o instanceof Object[][], o instanceof Cloneable, o instanceof Serializable,
                o instanceof Cloneable[], o instanceof Comparable[], o instanceof Number[][], o instanceof int[][], o instanceof long[][]}));
        }
        for (int from = 0; from < 3; from++) {
            long[] longs = {1, 2, 3, 4, 5, 6};
            String[] strings = {"a", "b", "c", "d", "e", "f"};
            System.arraycopy(longs, from, longs, 1, 4);
            System.arraycopy(strings, from, strings, 1, 4);
            System.arraycopy(longs, 6, longs, 6, 0);
            System.out.println(Arrays.toString(longs) + Arrays.toString(strings));
        }
        System.out.println(i.equals(i.clone()) + " " + (i.hashCode() == System.identityHashCode(i)) + " " + i.getClass().getSuperclass());
    }
}
