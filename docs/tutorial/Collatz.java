import java.util.HashMap;
import java.util.Map;

/** Finds the number below a limit that takes the most Collatz steps to reach 1. */
public class Collatz {
    static final Map<Long, Integer> known = new HashMap<>();

    static long next(long n) {
        return n % 2 == 0 ? n / 2 : 3 * n + 1;
    }

    static int steps(long start) {
        int count = 0;
        for (long n = start; n != 1; n = next(n), count++) {
            Integer rest = known.get(n);
            if (rest != null) return count + rest;
        }
        return count;
    }

    public static void main(String[] args) {
        long limit = args.length > 0 ? Long.parseLong(args[0]) : 5_000_000, best = 1;
        int most = 0;
        for (long start = 1; start < limit; start++) {
            int count = steps(start);
            known.put(start, count);
            if (count > most) {
                most = count;
                best = start;
            }
        }
        System.out.println(best + " takes " + most + " steps");
    }
}
