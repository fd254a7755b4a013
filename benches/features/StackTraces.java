// Throws exceptions with stack traces through a few frames, and looks at some of the traces. Args: exceptions
public class StackTraces {
    static int descend(int depth, String text) {
        return depth == 0 ? Integer.parseInt(text) : descend(depth - 1, text) + 1;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            try {
                sum += descend(i % 16, "not a number");
            } catch (NumberFormatException e) {
                sum += i % 64 == 0 ? e.getStackTrace().length : e.getMessage().length();
            }
        }
        System.out.println(sum);
    }
}
