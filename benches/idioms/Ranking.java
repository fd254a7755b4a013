// Sorts records with a chain of comparators.
import java.util.*;

public class Ranking {
    static final List<Samples.Sale> SALES = Samples.sales(4_000);

    public static void main(String[] args) {
        List<Samples.Sale> ranked = new ArrayList<>(SALES);
        ranked.sort(Comparator.comparing(Samples.Sale::shop).thenComparingLong(Samples.Sale::cents));
        System.out.println(ranked.get(ranked.size() / 2).cents());
    }
}
