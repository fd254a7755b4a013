// Failed checks whose handlers ignore the exception, beside ones that only seem to.
// flags: -Xbatch -XX:CompileThreshold=200
// compiled: quotient element nested locked rethrown
public class UnseenExceptions {
    static int steps;

    static int quotient(int a, int b) {
        try {
            a++;
            return a / b;
        } catch (ArithmeticException e) {
            return -a;
        }
    }

    static int at(Object array, int index) {
        try {
            return ((int[]) array)[index];
        } catch (IllegalStateException | NegativeArraySizeException e) {
            return -1;
        }
    }

    static int element(Object array, int index) {
        try {
            return at(array, index);
        } catch (StringIndexOutOfBoundsException e) {
            return -2;
        } catch (IndexOutOfBoundsException e) {
            return -3;
        } catch (ClassCastException e) {
            return e.getMessage().length();
        } catch (Exception e) {
            return -4;
        }
    }

    static int nested(Object[] array, int length) {
        try {
            try {
                array[0] = new int[length];
                return 1;
            } finally {
                steps++;
            }
        } catch (RuntimeException e) {
            return 2;
        }
    }

    static int locked(Object lock, int divisor) {
        try {
            synchronized (lock) {
                return 100 % divisor;
            }
        } catch (Throwable e) {
            return Thread.holdsLock(UnseenExceptions.class) ? -1 : -2;
        }
    }

    static int rethrown(int[] array, int index) {
        try {
            return array[index];
        } catch (ArrayIndexOutOfBoundsException e) {
            if (index > 9000) throw e;
            return 0;
        }
    }

    public static void main(String[] args) {
        Object[] arrays = {new int[] {1, 2, 3}, null, "text", new int[0]};
        long sum = 0;
        for (int i = 0; i < 4000; i++) {
            sum = sum * 31 + quotient(i, i % 3) + element(arrays[i % 4], i % 5) + rethrown(new int[2], i % 3);
            sum += nested(i % 5 == 0 ? new String[1] : new Object[1], i % 3 - 1);
            sum += locked(i % 7 == 0 ? null : UnseenExceptions.class, i % 4);
        }
        System.out.println(sum + " " + steps);
        try {
            rethrown(new int[2], 9001);
        } catch (RuntimeException e) {
            System.out.println(e.getMessage() + " " + e.getStackTrace()[0]);
        }
    }
}
