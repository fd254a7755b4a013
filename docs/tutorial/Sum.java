public class Sum {
    static int sum(int[] values) {
        int total = 0;
        for (int i = 0; i < values.length; i++) {
            total += values[i];
        }
        return total;
    }

    static int evens(int n) {
        int total = 0;
        while (n > 0) {
            if ((n & 1) == 0) {
                total += n;
            }
            n--;
        }
        return total;
    }

    public static void main(String[] args) {
        int[] values = {100, 98};
        int rounds = args.length == 0 ? 1 : Integer.parseInt(args[0]);
        long result = evens(4);
        for (int round = 0; round < rounds; round++) {
            result += sum(values);
        }
        System.out.println(result);
    }
}
