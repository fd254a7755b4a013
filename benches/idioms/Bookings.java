// Keeps intervals that do not overlap in a TreeMap of boxed numbers.
import java.util.*;

public class Bookings {
    static final int[] STARTS = Samples.numbers(10_000, 200_000);

    public static void main(String[] args) {
        TreeMap<Integer, Integer> ends = new TreeMap<>();
        for (int start : STARTS) {
            int end = start + 5 + start % 40;
            boolean isTaken = Optional.ofNullable(ends.lowerEntry(end)).filter(it -> it.getValue() > start).isPresent();
            if (!isTaken) ends.put(start, end);
        }
        System.out.println(ends.size());
    }
}
