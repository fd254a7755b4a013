public class Roman {
    private static final int[] VALUES = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
    private static final String[] SIGNS = "M CM D CD C XC L XL X IX V IV I".split(" ");

    public static String of(int number) {
        if (number < 1) throw new IllegalArgumentException("no numeral for " + number);
        StringBuilder numeral = new StringBuilder();
        for (int i = 0; i < VALUES.length; i++) {
            for (; number >= VALUES[i]; number -= VALUES[i]) numeral.append(SIGNS[i]);
        }
        return numeral.toString();
    }
}
