// Method handle combinators compose correctly, cold and when a constant chain is hot.
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;

public class Combinators {
    static long subtract(long a, long b) { return a - b; }
    static long divide(long a, long b) { return a / b; }
    static boolean odd(long a) { return (a & 1) != 0; }
    static long cleanup(Throwable thrown, long result) { return thrown == null ? result * 2 : 0; }
    static long step(long sum, int i) { return sum * 3 + i; }

    static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        try {
            return lookup().findStatic(Combinators.class, name, methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final MethodHandle SUBTRACT = find("subtract", long.class, long.class, long.class);
    static final MethodHandle CHAIN = guardWithTest(find("odd", boolean.class, long.class),
        permuteArguments(SUBTRACT, SUBTRACT.type(), 1, 0),
        catchException(find("divide", long.class, long.class, long.class), ArithmeticException.class,
            dropArguments(constant(long.class, -1L), 0, ArithmeticException.class)));

    public static void main(String[] args) throws Throwable {
        MethodHandle decrement = insertArguments(SUBTRACT, 1, 1L);
        System.out.println(filterArguments(SUBTRACT, 1, decrement).invoke(10, 4) + " " + foldArguments(SUBTRACT, decrement).invoke(8));
        System.out.println(SUBTRACT.asSpreader(long[].class, 2).asCollector(long[].class, 2).invoke(1, 5));
        System.out.println(tryFinally(decrement, find("cleanup", long.class, Throwable.class, long.class)).invoke(4));
        System.out.println(countedLoop(constant(int.class, 5), null, find("step", long.class, long.class, int.class)).invoke());
        System.out.println(explicitCastArguments(SUBTRACT, methodType(byte.class, double.class, boolean.class)).invoke(200.9, true));
        System.out.println((long) exactInvoker(SUBTRACT.type()).invokeExact(CHAIN, 8L, 0L) + " " + arrayElementGetter(char[].class).bindTo(new char[] {'x'}).invoke(0));
        long sum = 0;
        for (long i = 0; i < 20_000; i++) sum += (long) CHAIN.invokeExact(i, i < 19_990 ? 7L : 0L);
        System.out.println(sum);
    }
}
