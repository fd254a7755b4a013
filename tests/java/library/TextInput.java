// Scanner reads standard input, and regular expressions, BigDecimal and formatting process it.
// stdin: 3 -40 5000000000\n2.5e3 word\nprice=19.99, tax=0.075\nlast line
import java.math.*;
import java.util.*;
import java.util.regex.*;

public class TextInput {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        System.out.printf("%d %5d %,d %.1f %-6s|%n", in.nextInt(), in.nextInt(), in.nextLong(), in.nextDouble(), in.next());
        in.nextLine();
        Matcher matcher = Pattern.compile("(?<key>\\p{Alpha}+)=(\\d+\\.\\d+)(?=,|$)").matcher(in.nextLine());
        BigDecimal product = BigDecimal.ONE;
        while (matcher.find()) {
            product = product.multiply(new BigDecimal(matcher.group(2)));
            System.out.println(matcher.group("key") + " " + matcher.start() + " " + product);
        }
        System.out.println(product.setScale(2, RoundingMode.HALF_EVEN) + " " + product.sqrt(MathContext.DECIMAL128) + " " + new BigDecimal(0.1));
        System.out.println(in.nextLine().replaceAll("(\\w)(\\w*)", "$2$1") + " " + in.hasNext() + " " + System.in.read());
    }
}
