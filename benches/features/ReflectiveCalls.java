// Calls methods, constructors, fields and a proxy through reflection. Args: rounds
import java.lang.reflect.*;
import java.util.function.IntUnaryOperator;

public class ReflectiveCalls {
    public static class Cell {
        public int value;

        public Cell(int value) { this.value = value; }

        public int plus(int other) { return value + other; }
    }

    public static void main(String[] args) throws Exception {
        Constructor<Cell> make = Cell.class.getConstructor(int.class);
        Method plus = Cell.class.getMethod("plus", int.class);
        Field value = Cell.class.getField("value");
        IntUnaryOperator twice = (IntUnaryOperator) Proxy.newProxyInstance(Cell.class.getClassLoader(),
                new Class<?>[] {IntUnaryOperator.class}, (proxy, method, arguments) -> (int) arguments[0] * 2);
        long sum = 0;
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            Cell cell = make.newInstance(i);
            value.setInt(cell, twice.applyAsInt(value.getInt(cell)));
            sum += (int) plus.invoke(cell, 3);
        }
        System.out.println(sum);
    }
}
