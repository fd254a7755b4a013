// Calls method handles, constant and not, and updates a field through a variable handle. Args: rounds
import java.lang.invoke.*;

public class HandleCalls {
    static final MethodHandle SCALED;
    static final VarHandle TOTAL;
    volatile long total;

    static {
        try {
            MethodHandle multiply = MethodHandles.lookup().findStatic(HandleCalls.class, "multiply", MethodType.methodType(int.class, int.class, int.class));
            SCALED = MethodHandles.insertArguments(multiply, 1, 3);
            TOTAL = MethodHandles.lookup().findVarHandle(HandleCalls.class, "total", long.class);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static int multiply(int a, int b) { return a * b; }

    public static void main(String[] args) throws Throwable {
        MethodHandle[] chosen = {SCALED, MethodHandles.filterReturnValue(SCALED, SCALED), MethodHandles.identity(int.class)};
        HandleCalls counter = new HandleCalls();
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            int value = (int) chosen[i % 3].invokeExact((int) SCALED.invokeExact(i));
            TOTAL.setRelease(counter, (long) TOTAL.getAcquire(counter) + value);
        }
        System.out.println(counter.total);
    }
}
