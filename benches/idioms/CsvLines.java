// Writes records as lines with commas, and reads them back.
import java.util.List;

public class CsvLines {
    static final List<Samples.Sale> SALES = Samples.sales(4_000);

    public static void main(String[] args) {
        StringBuilder text = new StringBuilder();
        for (Samples.Sale sale : SALES) text.append(sale.item() + "," + sale.count() + "," + sale.cents()).append('\n');
        long total = 0;
        for (String line : text.toString().split("\n")) {
            String[] cells = line.split(",");
            total += cells[0].length() + Integer.parseInt(cells[1]) * Long.parseLong(cells[2]);
        }
        System.out.println(total);
    }
}
