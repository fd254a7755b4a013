/** Calls of small C functions through JNI: with numbers, with an array, and with a call back. */
public class JniCalls {
    int calledBack;

    static native int mix(int one, int other);
    static native int ends(int[] numbers);
    native void callBack(int amount);

    void add(int amount) {
        calledBack += amount;
    }

    public static void main(String[] args) {
        System.loadLibrary("JniCalls");
        JniCalls object = new JniCalls();
        int[] numbers = new int[100];
        int sum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            for (int i = 0; i < numbers.length; i++) numbers[i] = sum = mix(sum, i);
            for (int i = 0; i < 10; i++) sum += ends(numbers);
            for (int i = 0; i < 4; i++) object.callBack(sum);
        }
        System.out.println(sum + " " + object.calledBack);
    }
}
