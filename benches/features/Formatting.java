// Formats and parses numbers and dates. Args: rounds
import java.time.LocalDate;

public class Formatting {
    public static void main(String[] args) {
        long hash = 0;
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            String row = String.format("%6d %-5s %.3f", i, "n" + i % 100, i / 7.0);
            double back = Double.parseDouble(Double.toString(i * 0.37));
            hash = hash * 31 + row.hashCode() + (long) back + LocalDate.parse(LocalDate.ofEpochDay(i % 40_000).toString()).getDayOfYear();
        }
        System.out.println(hash);
    }
}
