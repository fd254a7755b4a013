// Filters and groups records with a stream.
import java.util.*;
import java.util.stream.Collectors;

public class Grouping {
    static final List<Samples.Sale> SALES = Samples.sales(20_000);

    public static void main(String[] args) {
        Map<String, Long> byShop = SALES.stream().filter(sale -> sale.count() > 2)
                .collect(Collectors.groupingBy(Samples.Sale::shop, Collectors.summingLong(Samples.Sale::cents)));
        System.out.println(byShop.values().stream().mapToLong(cents -> cents / 100).sum());
    }
}
