// Lambdas and method references of every kind, with the adaptations that the metafactory inserts.
import java.io.*;
import java.util.*;
import java.util.function.*;

public class Lambdas {
    interface Marker {}
    interface General<T> { Object apply(T value); }
    interface Specific { String apply(String value); }
    interface Bridged extends General<String>, Specific {}
    static class Base { String name() { return "base"; } }
    static class Derived extends Base {
        String name() { return "derived"; }
        private String secret() { return "secret"; }
        List<Supplier<String>> all() { return List.of(super::name, this::name, this::secret, () -> secret() + name()); }
    }

    static double widen(double value) { return value / 2; }
    static int count(Object... values) { return values.length; }
    static Runnable constant() { return () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) throws Exception {
        byte b = -1; char c = 'c'; long j = 1L << 40; float f = 1.5f; double d = 2.5; boolean z = true; int[] cell = {0};
        BiFunction<Long, Short, String> capturing = (x, y) -> "" + b + c + j + f + d + z + cell[0]++ + x + y;
        System.out.println(capturing.apply(1L, (short) 2) + capturing.andThen(String::length).apply(3L, null));
        for (Supplier<String> supplier : new Derived().all()) System.out.println(supplier.get());

        Function<Integer, Object> unboxWidenBox = Lambdas::widen;
        ToLongFunction<String> widenResult = String::length;
        ToDoubleFunction<Character> fromChar = Lambdas::widen;
        IntFunction<String> boxArgument = Objects::toString;
        LongSupplier unboxResult = List.of(5).iterator()::next;
        Consumer<String> dropWide = Long::parseLong;
        ToIntBiFunction<String, Long> varargs = Lambdas::count;
        dropWide.accept("1");
        System.out.println(unboxWidenBox.apply(3) + " " + widenResult.applyAsLong("four") + " " + fromChar.applyAsDouble('a') + " "
            + boxArgument.apply(6) + " " + unboxResult.getAsLong() + " " + varargs.applyAsInt("", 1L));
        Function<String, StringBuilder> constructor = StringBuilder::new;
        IntFunction<long[][]> arrays = long[][]::new;
        Function<int[], int[]> cloner = int[]::clone;
        Function<List<?>, Integer> viaInterface = List::size;
        System.out.println(constructor.apply("ab").reverse() + " " + arrays.apply(2).length + cloner.apply(cell)[0] + viaInterface.apply(List.of()));

        Bridged bridged = value -> value + "!";
        System.out.println(((General<String>) bridged).apply("general") + ((Specific) bridged).apply("specific"));
        Object marked = (Runnable & Marker) () -> {};
        Class<?> type = marked.getClass();
        System.out.println((marked instanceof Marker) + " " + (marked instanceof Serializable) + " " + type.isHidden() + " " + type.isSynthetic()
            + " " + type.getNestHost() + " " + type.getName().startsWith("Lambdas$$Lambda") + " " + (constant() == constant()));
        for (Object bad : new Object[] {"text", null}) {
            try {
                ((Function) unboxWidenBox).apply(bad);
            } catch (RuntimeException e) {
                System.out.println(e.getClass());
            }
        }

        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject((LongUnaryOperator & Serializable) x -> x + j + c);
        }
        System.out.println(((LongUnaryOperator) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).applyAsLong(1));
    }
}
