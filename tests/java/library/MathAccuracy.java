// Math's functions stay next to StrictMath's where that is hardest, and give the same bits for a constant argument.
public class MathAccuracy {
    static boolean near(double a, double b) {
        return Math.abs(Double.doubleToLongBits(a) - Double.doubleToLongBits(b)) <= 1;
    }

    static double[] hidden = {214112296674652.0, 0.7, 0.5};

    static boolean foldsAlike() {
        double x = hidden[0], y = hidden[1];
        return Math.tan(214112296674652.0) == Math.tan(x) && Math.cos(214112296674652.0) == Math.cos(x)
                && Math.exp(0.7) == Math.exp(y) && Math.log(0.7) == Math.log(y) && Math.log10(0.7) == Math.log10(y)
                && Math.pow(0.7, 0.7) == Math.pow(y, y) && Math.pow(y, 0.5) == Math.pow(y, hidden[2]);
    }

    public static void main(String[] args) {
        int far = 0, roots = 0, folded = 0;
        // Whole numbers that are very near a multiple of a quarter turn.
        for (double near : new double[] {344, 52174, 122925461, 214112296674652.0, 0x1.6ac5b262ca1ffp849}) {
            for (int times = -64; times <= 64; times++) {
                double x = near * times;
                if (!near(Math.sin(x), StrictMath.sin(x)) || !near(Math.cos(x), StrictMath.cos(x))) far++;
                if (!near(Math.tan(x), StrictMath.tan(x))) far++;
            }
        }
        for (double x = 1e-3; x < 1e3; x *= 1.0005) {
            if (!near(Math.log(x), StrictMath.log(x)) || !near(Math.pow(x, -7.3), StrictMath.pow(x, -7.3))) far++;
            if (!near(Math.exp(-x), StrictMath.exp(-x))) far++;
            if (Math.pow(x, 0.5) != Math.sqrt(x) || Math.pow(x, 2) != x * x) roots++;
            if (!foldsAlike()) folded++;
        }
        System.out.println(far + " " + roots + " " + folded);
        System.out.println(Math.pow(-0.0, 0.5) + " " + Math.pow(Double.NEGATIVE_INFINITY, 0.5)
                + " " + Math.pow(-4, 0.5));
    }
}
