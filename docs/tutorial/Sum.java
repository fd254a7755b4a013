public class Sum {
    static int sum(int[] values) {
        int total = 0;
        for (int i = 0; i < values.length; i++) {
            total += values[i];
        }
        return total;
    }

    public static void main(String[] args) {
        int[] values = {100, 98};
        int rounds = args.length == 0 ? 1 : Integer.parseInt(args[0]);
        long result = 0;
        for (int round = 0; round < rounds; round++) {
            result += sum(values);
        }
        System.out.println(result);
    }
}
