// The inputs of the programs beside it, which are the same on every run.
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

final class Samples {
    record Sale(String shop, String item, int count, long cents) {}

    static List<Sale> sales(int count) {
        SplittableRandom random = new SplittableRandom(5);
        return IntStream.range(0, count).mapToObj(i -> new Sale("shop-" + random.nextInt(40),
                "item-" + random.nextInt(900), 1 + random.nextInt(9), 50 + random.nextInt(20_000))).toList();
    }

    static int[] numbers(int count, int bound) {
        return new SplittableRandom(count).ints(count, 0, bound).toArray();
    }
}
