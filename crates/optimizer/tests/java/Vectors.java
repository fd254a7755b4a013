class Vectors {
    static void storeIfLarge(double[] to, double[] from) {
        for (int i = 0; i < to.length; i++) if (from[i] > 1) to[i] = from[i];
    }

    static void upperCase(byte[] text) {
        for (int i = 0; i < text.length; i++) if (text[i] >= 'a') text[i] -= 32;
    }

    static void descend(int[] a, int by) {
        for (int i = a.length - 1; i >= by; i--) a[i] += a[i - by];
    }

    static void interleave(float[] both, float[] left, float[] right) {
        for (int i = 0; i < left.length; i++) {
            both[2 * i] = left[i];
            both[2 * i + 1] = right[i];
        }
    }

    static void translate(byte[] text, byte[] table) {
        for (int i = 0; i < text.length; i++) text[i] = table[text[i] & 255];
    }

    static void remainder(int[] a) {
        for (int i = 0; i < a.length; i++) a[i] %= 10007;
    }

    static int indexOfLeast(float[] a) {
        int at = 0;
        for (int i = 1; i < a.length; i++) if (a[i] < a[at]) at = i;
        return at;
    }

    static int hash(char[] text) {
        int hash = 0;
        for (int i = 0; i < text.length; i++) hash = 31 * hash + text[i];
        return hash;
    }

    static void runningTotal(int[] a) {
        for (int i = 1; i < a.length; i++) a[i] += a[i - 1];
    }

    static int filter(int[] to, int[] from) {
        int count = 0;
        for (int i = 0; i < from.length; i++) if (from[i] > 0) to[count++] = from[i];
        return count;
    }

    static double floatingSum(double[] a) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) sum += a[i];
        return sum;
    }

    static int square(int[] a) {
        int x = 1;
        for (int i = 0; i < a.length; i++) x = x * x + a[i];
        return x;
    }

    static void nearby(int[] a) {
        for (int i = 0; i < a.length - 2; i++) a[i + 2] = a[i] + 1;
    }

    static void histogram(int[] counts, int[] a) {
        for (int i = 0; i < a.length; i++) counts[a[i]]++;
    }

    static void column(int[] to, int[][] rows) {
        for (int i = 0; i < to.length; i++) to[i] = rows[i][0];
    }

    static void calling(int[] a) {
        for (int i = 0; i < a.length; i++) a[i] = opaque(i);
    }

    static int opaque(int x) {
        return x;
    }

    static void copyUntilZero(long[] to, long[] from) {
        for (int i = 0; i < to.length; i++) {
            if (from[i] == 0) return;
            to[i] = from[i];
        }
    }

    static void convolve(float[] to, float[] from, float[] weights) {
        for (int i = 0; i < to.length; i++) {
            float sum = 0;
            for (int k = 0; k < weights.length; k++) sum += from[i + k] * weights[k];
            to[i] = sum;
        }
    }
}
