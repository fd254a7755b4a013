class Loops {
    int count;

    static int sum(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += a[i];
        return sum;
    }

    static int sumAll(int[] a) {
        int sum = 0;
        for (int i = a.length - 1; i >= 0; i--) sum += a[i] * (i % 2);
        return sum;
    }

    static void smooth(int[] to, int[] from, int n) {
        for (int i = 1; i <= n; i++) to[i] = from[i - 1] + from[i] + from[i + 1];
    }

    static void cross(boolean[] crossed, int first, int step, int n) {
        for (int i = first; i < n; i += step) crossed[i] = true;
    }

    static double column(double[] matrix, int width, int column, int rows) {
        double sum = 0;
        for (int row = 0; row < rows; row++) sum += matrix[row * width + column];
        return sum;
    }

    static void scaleRow(double[][] a, double[][] b, int i, int k, int n) {
        for (int j = 0; j < n; j++) a[i][j] *= b[i][k];
    }

    static int previous(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            if (i > 0) sum += a[i - 1];
        }
        return sum;
    }

    static int find(int[] a, int wanted) {
        int i = 0;
        for (; i < a.length; i++) {
            if (a[i] == wanted) break;
        }
        return i;
    }

    static void prefix(int[] a, int[] b) {
        for (int i = 1; i < a.length; i++) {
            a[i] += a[i - 1];
            b[i] = i;
        }
    }

    void tally(int n) {
        for (int i = 0; i < n; i++) count += i;
    }

    static long spin(long x, int n) {
        for (int i = 0; i < n; i++) x = x * x + 1;
        return x;
    }

    static int collatz(int x) {
        while (x != 1) x = (x & 1) == 0 ? x >> 1 : 3 * x + 1;
        return x;
    }

    static void addAt(int[] to, int offset, int[] from, int n) {
        for (int i = 0; i < n; i++) to[offset + i] += from[i];
    }

    static long sumBytes(byte[] a) {
        int sum = 0;
        for (byte b : a) sum += b & 0xff;
        return sum;
    }

    static double sumDoubles(double[] a) {
        double sum = 0;
        for (double x : a) sum += x;
        return sum;
    }

    static int countAbove(int[] a, int limit) {
        int count = 0;
        for (int x : a) {
            if (x > limit) count++;
        }
        return count;
    }

    static int three(int[] a) {
        int product = 1;
        for (int i = 0; i < 3; i++) product *= a[i];
        return product;
    }

    static void copy(long[] to, long[] from, int at, int n) {
        for (int i = 0; i < n; i++) to[at + i] = from[i];
    }

    static void clear(long[] a) {
        for (int i = 0; i < a.length; i++) a[i] = -1;
    }

    static int hash(char[] text) {
        int hash = 0;
        for (char c : text) hash = hash * 31 + c;
        return hash;
    }

    static int lookUp(int[] table, int x) {
        while (x > 0) x = table[x & 0xff];
        return x;
    }

    static int either(byte[] bytes, char[] chars, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += bytes != null ? bytes[i] : chars[i];
        return sum;
    }

    private int next(char[] text) {
        return count < text.length ? text[count++] : -1;
    }

    int drain(char[] text) {
        int sum = 0;
        for (int c; (c = next(text)) >= 0; ) sum += c;
        return sum;
    }
}
