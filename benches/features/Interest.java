// Compounds, divides and rounds money with BigDecimal. Args: steps
import java.math.*;

public class Interest {
    public static void main(String[] args) {
        BigDecimal balance = new BigDecimal("1234.56"), share = BigDecimal.ZERO, rate = new BigDecimal("1.0000137");
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            balance = balance.multiply(rate, MathContext.DECIMAL128).subtract(BigDecimal.valueOf(i % 3, 2));
            share = share.add(balance.divide(BigDecimal.valueOf(i + 2), 6, RoundingMode.HALF_EVEN));
        }
        System.out.println(balance + " " + share.toPlainString());
    }
}
