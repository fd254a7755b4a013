// StrictMath is exact to the bit over the whole range of arguments.
import java.util.Random;

public class StrictFunctions {
    public static void main(String[] args) {
        Random random = new Random(5);
        double[] special = {0.0, -0.0, 1, -1, Math.PI, Double.MIN_VALUE, Double.MAX_VALUE, 1 / 0.0, -1 / 0.0, Double.NaN};
        long[] hashes = new long[21];
        for (int i = 0; i < 600; i++) {
            double x = i < 100 ? special[i / 10] : Math.scalb(random.nextDouble() - 0.5, i % 10 == 0 ? i : i % 17 - 5);
            double y = i < 100 ? special[i % 10] : random.nextGaussian();
            double[] results = {StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.asin(x), StrictMath.acos(x), StrictMath.atan(x),
                StrictMath.atan2(x, y), StrictMath.exp(x), StrictMath.expm1(x), StrictMath.log(x), StrictMath.log10(x), StrictMath.log1p(x),
                StrictMath.sinh(x), StrictMath.cosh(x), StrictMath.tanh(x), StrictMath.IEEEremainder(x, y), StrictMath.sqrt(x), StrictMath.cbrt(x),
                StrictMath.hypot(x, y), StrictMath.pow(x, y), StrictMath.rint(x)};
            for (int k = 0; k < results.length; k++) hashes[k] = hashes[k] * 31 + Double.doubleToLongBits(results[k]);
        }
        for (long hash : hashes) System.out.println(hash);
    }
}
