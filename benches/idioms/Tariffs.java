// Calls an interface on receivers of four classes, in no order.
import java.util.Arrays;
import java.util.List;

public class Tariffs {
    interface Tariff { long price(int minutes); }

    record Flat(long cents) implements Tariff { public long price(int minutes) { return cents; } }
    record Metered(int rate) implements Tariff { public long price(int minutes) { return (long) rate * minutes; } }
    record Capped(int most) implements Tariff { public long price(int minutes) { return Math.min(most, 9 * minutes); } }
    record Hourly(int rate) implements Tariff { public long price(int minutes) { return (minutes + 59) / 60 * rate; } }

    static final List<Tariff> TARIFFS = Arrays.stream(Samples.numbers(50_000, 400)).<Tariff>mapToObj(n ->
            switch (n % 4) {
                case 0 -> new Flat(n);
                case 1 -> new Metered(n);
                case 2 -> new Capped(n);
                default -> new Hourly(n);
            }).toList();

    public static void main(String[] args) {
        long total = 0;
        for (Tariff tariff : TARIFFS) total += tariff.price((int) total & 255);
        System.out.println(total);
    }
}
