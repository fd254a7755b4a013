// Loops over arrays of any length, with each type of element. Args: kernel length elements-in-all
import java.util.Random;
import java.util.function.IntToLongFunction;

public class MoreLoops {
    static long energy(short[] samples) {
        long sum = 0;
        for (short sample : samples) sum += sample * sample;
        return sum;
    }

    static void mix(short[] to, short[] left, short[] right) {
        for (int i = 0; i < to.length; i++) to[i] = (short) Math.max(-32768, Math.min(32767, left[i] + right[i]));
    }

    static void upperCase(char[] to, char[] from) {
        for (int i = 0; i < from.length; i++) {
            char c = from[i];
            to[i] = c >= 'a' && c <= 'z' ? (char) (c - 32) : c;
        }
    }

    static int commonPrefix(char[] a, char[] b) {
        int i = 0;
        while (i < a.length && a[i] == b[i]) i++;
        return i;
    }

    static void blend(byte[] to, byte[] front, byte[] back, int alpha) {
        for (int i = 0; i < to.length; i++)
            to[i] = (byte) (((front[i] & 255) * alpha + (back[i] & 255) * (255 - alpha)) / 255);
    }

    static void normalize(float[] to, byte[] pixels, float mean, float deviation) {
        for (int i = 0; i < to.length; i++) to[i] = ((pixels[i] & 255) - mean) / deviation;
    }

    static float peak(float[] signal) {
        float peak = 0;
        for (float value : signal) peak = Math.max(peak, Math.abs(value));
        return peak;
    }

    static void filter(float[] to, float[] from) {
        for (int i = 2; i < from.length - 2; i++)
            to[i] = 0.1f * (from[i - 2] + from[i + 2]) + 0.2f * (from[i - 1] + from[i + 1]) + 0.4f * from[i];
    }

    static int inside(double[] x, double[] y, double radius) {
        int count = 0;
        for (int i = 0; i < x.length; i++) if (x[i] * x[i] + y[i] * y[i] <= radius * radius) count++;
        return count;
    }

    static void bounce(double[] place, double[] speed, double time) {
        for (int i = 0; i < place.length; i++) {
            place[i] += speed[i] * time;
            if (place[i] < 0 || place[i] > 1) speed[i] = -speed[i];
        }
    }

    static void quantize(int[] to, double[] from, double scale) {
        for (int i = 0; i < to.length; i++) to[i] = (int) (from[i] * scale + 0.5);
    }

    static long revenue(long[] cents, int[] days, int first, int last) {
        long sum = 0;
        for (int i = 0; i < cents.length; i++) if (days[i] >= first && days[i] <= last) sum += cents[i];
        return sum;
    }

    static void scramble(long[] states) {
        for (int i = 0; i < states.length; i++) {
            long x = states[i];
            x ^= x << 13;
            x ^= x >>> 7;
            states[i] = x ^ x << 17;
        }
    }

    static boolean isSorted(long[] times) {
        for (int i = 1; i < times.length; i++) if (times[i - 1] > times[i]) return false;
        return true;
    }

    static void reverse(int[] values) {
        for (int i = 0, j = values.length - 1; i < j; i++, j--) {
            int value = values[i];
            values[i] = values[j];
            values[j] = value;
        }
    }

    static final Random RANDOM = new Random(1);

    static byte[] bytes(int n) {
        byte[] bytes = new byte[n];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static short[] shorts(int n) {
        short[] shorts = new short[n];
        for (int i = 0; i < n; i++) shorts[i] = (short) RANDOM.nextInt();
        return shorts;
    }

    static char[] chars(int n) {
        return new String(RANDOM.ints(n, 32, 127).toArray(), 0, n).toCharArray();
    }

    static float[] floats(int n) {
        float[] floats = new float[n];
        for (int i = 0; i < n; i++) floats[i] = RANDOM.nextFloat() * 200 - 100;
        return floats;
    }

    /** Makes a kernel's inputs. Each round stores to them or varies an argument, so that none can be left out. */
    static IntToLongFunction prepare(String kernel, int n) {
        // An index by a mask, as a division would cost as much as a short loop.
        int mask = Integer.highestOneBit(n) - 1;
        switch (kernel) {
            case "energy": {
                short[] samples = shorts(n);
                return r -> { samples[r & mask]++; return energy(samples); };
            }
            case "mix": {
                short[] to = new short[n], left = shorts(n), right = shorts(n);
                return r -> { left[r & mask]++; mix(to, left, right); return to[r & mask]; };
            }
            case "upperCase": {
                char[] to = new char[n], from = chars(n);
                return r -> { from[r & mask] ^= 1; upperCase(to, from); return to[r & mask]; };
            }
            case "commonPrefix": {
                char[] a = chars(n), b = a.clone();
                return r -> {
                    b[n - 1 - (r & 3)]++;
                    int length = commonPrefix(a, b);
                    b[n - 1 - (r & 3)]--;
                    return length;
                };
            }
            case "blend": {
                byte[] to = new byte[n], front = bytes(n), back = bytes(n);
                return r -> { blend(to, front, back, r + 99 & 255); return to[r & mask]; };
            }
            case "normalize": {
                float[] to = new float[n];
                byte[] pixels = bytes(n);
                return r -> { normalize(to, pixels, 120 + (r & 7), 58.4f); return (long) (to[r & mask] * 1000); };
            }
            case "peak": {
                float[] signal = floats(n);
                return r -> { signal[r & mask] *= -1; return (long) (peak(signal) * 1000); };
            }
            case "filter": {
                float[] to = new float[n], from = floats(n);
                return r -> { from[r & mask] *= -1; filter(to, from); return (long) (to[r + 2 & mask] * 1000); };
            }
            case "inside": {
                double[] x = RANDOM.doubles(n).toArray(), y = RANDOM.doubles(n).toArray();
                return r -> inside(x, y, 0.8 + (r & 15) * 0.01);
            }
            case "bounce": {
                double[] place = RANDOM.doubles(n).toArray(), speed = RANDOM.doubles(n, -1, 1).toArray();
                return r -> { bounce(place, speed, 0.05); return (long) (place[r & mask] * 1000); };
            }
            case "quantize": {
                int[] to = new int[n];
                double[] from = RANDOM.doubles(n).toArray();
                return r -> { quantize(to, from, 1000 + (r & 255)); return to[r & mask]; };
            }
            case "revenue": {
                long[] cents = RANDOM.longs(n, 0, 100_000).toArray();
                int[] days = RANDOM.ints(n, 0, 365).toArray();
                return r -> revenue(cents, days, r & 127, 90 + (r & 127));
            }
            case "scramble": {
                long[] states = RANDOM.longs(n).toArray();
                return r -> { scramble(states); return states[r & mask]; };
            }
            case "isSorted": {
                long[] times = new long[n];
                for (int i = 1; i < n; i++) times[i] = times[i - 1] + RANDOM.nextInt(1000);
                return r -> { times[n - 1] = times[n - 2] + (r & 3) - 1; return isSorted(times) ? 1 : 0; };
            }
            case "reverse": {
                int[] values = RANDOM.ints(n).toArray();
                return r -> { reverse(values); return values[r & mask]; };
            }
            default:
                throw new IllegalArgumentException(kernel);
        }
    }

    /** Kept from call to call, since making long arrays takes longer than the loops do. */
    static IntToLongFunction round;

    public static void main(String[] args) {
        int length = Integer.parseInt(args[1]), rounds = (int) (Long.parseLong(args[2]) / length);
        if (round == null) round = prepare(args[0], length);
        long sum = 0;
        for (int r = 0; r < rounds; r++) sum += round.applyAsLong(r);
        System.out.println(sum);
    }
}
