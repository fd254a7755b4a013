// A class for the boot class path, for the tests in ../agents.rs.
package extra;

import java.lang.reflect.Field;
import java.util.function.IntSupplier;

public class Extra implements Runnable {
    static final Extra SHARED = new Extra();

    final int value = Integer.parseInt("1");

    static int sum() {
        IntSupplier read = () -> SHARED.value;
        int sum = 0;
        for (int i = 0; i < 20_000; i++) sum += read.getAsInt();
        return sum;
    }

    // Unlike the JDK's, the final fields of this boot class are open to reflection.
    @Override
    public void run() {
        try {
            Field field = Extra.class.getDeclaredField("value");
            field.setAccessible(true);
            for (int round = 1; round <= 5; round++) {
                field.setInt(SHARED, round);
                System.out.println("first " + sum());
            }
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
