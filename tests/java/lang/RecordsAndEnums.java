// The generated methods of records, enums with bodies, and sealed hierarchies.
import java.util.*;

public class RecordsAndEnums {
    sealed interface Shape permits Empty, All, Pair {}
    record Empty() implements Shape {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) implements Shape {}
    record Pair<T>(T left, T right) implements Shape {
        Pair { Objects.requireNonNull(left, "left"); }
        @Override public T right() { return left; }
    }
    record Holder(int[] array) {}

    enum Operation {
        ADD { int apply(int a, int b) { return a + b; } },
        NEGATE { int apply(int a, int b) { return -a; } };

        abstract int apply(int a, int b);
    }

    static All all(float f, double d, String text) { return new All(true, (byte) -1, 'c', (short) -2, 3, -1L << 35, f, d, text); }

    public static void main(String[] args) {
        Shape[] shapes = {new Empty(), all(0f, Double.NaN, null), all(0f, Double.NaN, null), all(-0f, Double.NaN, null), all(Float.NaN, 0, "a"),
            all(Float.NaN, 0, new String("a")), all(Float.NaN, -0.0, "a"), new Pair<>(new Empty(), null), new Pair<>(1, 2), new Pair<>(1, 3)};
        for (Shape shape : shapes) {
            for (Shape other : shapes) System.out.print(shape.equals(other) ? '=' : '.');
            System.out.println(" " + shape + " " + shape.hashCode() + " " + shape.equals(null));
        }
        System.out.println(new Holder(new int[0]).equals(new Holder(new int[0])));
        System.out.println(Arrays.toString(All.class.getRecordComponents()) + All.class.isRecord() + Shape.class.isRecord());
        System.out.println(Pair.class.getRecordComponents()[0].getGenericType() + " " + Pair.class.getRecordComponents()[1].getAccessor());
        System.out.println(Shape.class.isSealed() + Arrays.toString(Shape.class.getPermittedSubclasses()) + Empty.class.getPermittedSubclasses());
        for (Operation operation : EnumSet.allOf(Operation.class)) {
            System.out.println(operation + " " + operation.ordinal() + " " + operation.apply(2, 3) + " " + operation.getClass().isEnum() + " "
                + operation.getDeclaringClass() + " " + (Operation.valueOf(operation.name()) == operation));
        }
        System.out.println(new EnumMap<>(Map.of(Operation.NEGATE, 1, Operation.ADD, 2)));
    }
}
