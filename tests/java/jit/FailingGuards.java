// flags: -Xbatch
// Each assumption of compiled code fails in turn, inside inlined frames that hold live values, locks and handlers.
// compiled: outer inner wide valueOf lambda$main$*
public class FailingGuards {
    static final int WARM = 5000;
    static int effects;

    static class Base { int value() { return 1; } }
    static class Sibling extends Base {}
    static class Late extends Base { int value() { return 2; } }
    static class Lazy { static final int SEED = ++effects; }
    static class Broken { static int field = 1 / (effects - effects); }

    interface Step { long run(boolean odd); }

    static synchronized long inner(int[] array, int index, int divisor, Object cast, Object[] store, int length) {
        effects++;
        store[0] = "text";
        long sum = array[index] + 100 / divisor + ((Number) cast).intValue() + new int[length].length;
        effects++;
        return sum;
    }

    static long outer(int[] array, int index, int divisor, Object cast, Object[] store, int length) {
        double before = index * 0.5;
        StringBuilder kept = new StringBuilder("kept");
        try {
            return (long) before + inner(array, index, divisor, cast, store, length) + kept.length();
        } catch (RuntimeException e) {
            StackTraceElement[] trace = e.getStackTrace();
            System.out.println(e.getClass().getName() + " at " + trace[0] + " " + trace[1] + " " + before + kept);
            return Thread.holdsLock(FailingGuards.class) ? -2 : -1;
        }
    }

    static long wide(int a, long b, double c, Object d, float e, int f, long g, String h, int i, double j, Object k, int l) {
        return l < 0 ? d.hashCode() + k.hashCode() + (long) (c * e * j) : a + b + f + g + h.length() + i + (long) (c + e + j);
    }

    static void warmThenChange(String name, Step step) {
        long total = 0;
        for (int i = 0; i < WARM; i++) total += step.run(false);
        System.out.println(name + " " + total + " " + step.run(true) + " " + step.run(false) + " " + effects);
    }

    static Base late() throws ReflectiveOperationException {
        return (Base) Class.forName("FailingGuards$Late").getDeclaredConstructor().newInstance();
    }

    static int valueOf(Base base) { return base.value(); }

    public static void main(String[] args) throws Exception {
        int[] array = {1, 2, 3};
        Object[] objects = new Object[1];
        warmThenChange("null", odd -> outer(odd ? null : array, 1, 1, 1, objects, 1));
        warmThenChange("bounds", odd -> outer(array, odd ? -1 : 1, 1, 1, objects, 1));
        warmThenChange("zero", odd -> outer(array, 1, odd ? 0 : 1, 1, objects, 1));
        warmThenChange("class", odd -> outer(array, 1, 1, odd ? (Object) 2L : (Object) 1, objects, 1));
        warmThenChange("cast", odd -> outer(array, 1, 1, odd ? "" : 1, objects, 1));
        warmThenChange("store", odd -> outer(array, 1, 1, 1, odd ? new Integer[1] : objects, 1));
        warmThenChange("size", odd -> outer(array, 1, 1, 1, objects, odd ? -1 : 1));
        warmThenChange("arguments", odd -> wide(1, 2, 3, "d", 5, 6, 7, "h", 9, 10, "k", odd ? -1 : 1));
        warmThenChange("initializer", odd -> odd ? effects + Lazy.SEED + effects : 0);
        warmThenChange("switch", odd -> switch (odd ? 9 : effects & 1) { case 0 -> 5; case 1 -> 6; case 9 -> 7; default -> 8; });
        warmThenChange("broken initializer", odd -> {
            try {
                return odd ? Broken.field : 0;
            } catch (ExceptionInInitializerError e) {
                return -1;
            }
        });

        Base[] bases = {new Base(), new Sibling()};
        long total = 0;
        for (int i = 0; i < 20 * WARM; i++) {
            if (i == 15 * WARM) bases[1] = late();
            total += valueOf(bases[i & 1]);
        }
        System.out.println("override " + total);
    }
}
