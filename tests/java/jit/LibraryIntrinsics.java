// flags: -Xbatch
// The library methods that the VM replaces, on arguments that they handle and arguments that they decline.
// compiled: main strings arrays numbers identities
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.atomic.*;

public class LibraryIntrinsics {
    static final String[] TEXTS = {"", "a", "abcdefgh", "abcdefgi", "abcdefghijklmnopqrstuvwxyz0123456789", "caf\u00e9 au lait",
        "\u03b1\u03b2\u03b3 abcdefgh", "xyzabcabcdefgh"};
    static final MethodHandle CONCAT;
    static final VarHandle COUNT;
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    volatile long count;

    static {
        try {
            CONCAT = MethodHandles.lookup().findVirtual(String.class, "concat", MethodType.methodType(String.class, String.class));
            COUNT = MethodHandles.lookup().findVarHandle(LibraryIntrinsics.class, "count", long.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int strings(String a, String b, int at) {
        String copy = new String(a.toCharArray());
        String mixed = new StringBuilder(a).append(b).append('\u20ac').reverse().toString();
        byte[] bytes = b.getBytes(StandardCharsets.UTF_8);
        return Objects.hash(copy, copy.equals(b), a.compareTo(b), a.indexOf(b), a.indexOf(b, at), a.indexOf('e', at), a.indexOf('\u00e9'),
            mixed, new String(bytes, StandardCharsets.UTF_8), Arrays.hashCode(bytes), Arrays.hashCode(mixed.toCharArray()),
            Arrays.mismatch(a.toCharArray(), b.toCharArray()), Arrays.equals(bytes, a.getBytes(StandardCharsets.ISO_8859_1)));
    }

    static int arrays(int i) {
        int[] numbers = {1, 2, 3, 4, 5, 6, 7, 8};
        Object[] source = {"a", i % 700 == 699 ? 1 : "b"};
        String[] target = new String[2];
        try {
            System.arraycopy(numbers, i % 3, numbers, 1, i % 900 == 899 ? 9 : 5);
            System.arraycopy(source, 0, target, 0, 2);
            Objects.checkIndex(i % 1100, 1099);
        } catch (IndexOutOfBoundsException | ArrayStoreException e) {
            numbers[0] = e.getClass().getName().length();
        }
        Object[] either = i % 1300 == 1299 ? target : source;
        return Objects.hash(Arrays.hashCode(numbers.clone()), Arrays.hashCode(Arrays.copyOf(target, 3)), either.clone().getClass().getName());
    }

    static int numbers(Random random) {
        BigInteger a = new BigInteger(1 + random.nextInt(1500), random), b = new BigInteger(1 + random.nextInt(700), random).setBit(0);
        int shift = random.nextInt(100);
        return Objects.hash(a.multiply(b), a.multiply(a), a.shiftLeft(shift), a.shiftRight(shift), a.modPow(BigInteger.valueOf(shift), b));
    }

    static boolean identities(Object object, Class<?> type) {
        int hash = System.identityHashCode(object);
        synchronized (object) {
            if (hash != System.identityHashCode(object)) throw new AssertionError("the hash changed");
        }
        return type.isInstance(object) ^ CharSequence.class.isAssignableFrom(type) ^ type.isInterface() ^ new WeakReference<>(object).refersTo(object);
    }

    public static void main(String[] args) throws Throwable {
        LibraryIntrinsics holder = new LibraryIntrinsics();
        AtomicReferenceArray<String> slots = new AtomicReferenceArray<>(4);
        MethodHandle[] handles = {CONCAT, MethodHandles.dropArguments(MethodHandles.identity(String.class), 0, String.class)};
        Class<?>[] types = {String.class, Comparable.class, int.class, Object[].class};
        Random random = new Random(1);
        int[] sums = new int[5];
        for (int i = 0; i < 3000; i++) {
            String a = TEXTS[i % 8], b = TEXTS[i / 8 % 8];
            sums[0] = sums[0] * 31 + strings(a, b, i % 11 - 1);
            sums[1] = sums[1] * 31 + arrays(i);
            sums[2] = sums[2] * 31 + numbers(random);
            sums[3] = sums[3] * 31 + (identities(i % 3 == 0 ? new String(a) : new Object(), types[i % 4]) ? 1 : 0);
            if (i == 2500) SITE.setTarget(MethodHandles.constant(int.class, 2));
            sums[4] += ((String) CONCAT.invokeExact(a, b)).length() + ((String) handles[i & 1].invokeExact(a, b)).length() + (int) INVOKER.invokeExact();
            COUNT.getAndAdd(holder, 3L);
            COUNT.compareAndSet(holder, 3000L, 0L);
            slots.compareAndSet(i % 4, slots.get(i % 4), a + i);
        }
        System.out.println(Arrays.toString(sums) + " " + holder.count + " " + slots.toString().length());
    }
}
