// Sums up records by a string key in a HashMap.
import java.util.*;

public class Tally {
    static final List<Samples.Sale> SALES = Samples.sales(20_000);

    public static void main(String[] args) {
        Map<String, Long> byItem = new HashMap<>();
        for (Samples.Sale sale : SALES) byItem.merge(sale.item(), sale.count() * sale.cents(), Long::sum);
        System.out.println(byItem.size() + " " + Collections.max(byItem.values()));
    }
}
