package stacklift.bench;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/**
 * Calls one method again and again, on either VM, and records how long each batch of calls took.
 *
 * <pre>
 * list FILE CLASS                                     writes the name and descriptor of each static method
 * time FILE CLASS STOP SECONDS NAME DESCRIPTOR ARGS   writes samples until the file STOP exists, or for SECONDS
 * </pre>
 *
 * An empty CLASS is the module's main class, and an empty NAME is the main method.
 */
public final class Repeat {
    private static final long SHORTEST_BATCH_NANOS = 500_000;
    /** Batches grow with the run, which keeps their number small. */
    private static final int BATCHES_IN_RUN = 200;

    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final Sink SINK = new Sink();

    private static MethodHandle prepared;
    /** Not final, so that no compiler takes the arguments for constants or a result for unused. */
    private static Object[] arguments;
    private static Object lastResult;
    private static long resultDigest;
    private static ByteArrayInputStream input;

    private static final class Constant {
        static final MethodHandle TARGET = prepared;
    }

    /** Digests all that is printed, and passes on what the first call prints. */
    private static final class Sink extends OutputStream {
        final CRC32 digest = new CRC32();
        PrintStream shown = System.out;
        boolean isClosed;

        @Override public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override public void write(byte[] bytes, int offset, int length) {
            digest.update(bytes, offset, length);
            if (shown != null) shown.write(bytes, offset, length);
        }

        @Override public void close() {
            isClosed = true;
        }

        void open() {
            isClosed = false;
            System.setOut(new PrintStream(this));
        }
    }

    public static void main(String[] words) throws Throwable {
        try (FileOutputStream file = new FileOutputStream(words[1])) {
            Class<?> holder = find(words[2]);
            if (words[0].equals("list")) {
                for (Method method : holder.getDeclaredMethods()) {
                    if (!Modifier.isStatic(method.getModifiers()) || method.isSynthetic()) continue;
                    file.write((method.getName() + "\t" + descriptor(method) + "\n").getBytes("UTF-8"));
                }
            } else {
                String[] given = Arrays.copyOfRange(words, 7, words.length);
                Method method = words[5].isEmpty() ? mainOf(holder) : named(holder, words[5], words[6]);
                prepare(holder, method, given);
                time(method.getReturnType(), file, new File(words[3]), (long) (Double.parseDouble(words[4]) * 1e9));
            }
        }
        // The program may have left threads behind.
        System.exit(0);
    }

    /** A sample is four longs: the calls so far, the batch's start and end, and a digest of all results and output. */
    private static void time(Class<?> result, OutputStream file, File stop, long limit) throws Throwable {
        ByteBuffer sample = ByteBuffer.allocate(32);
        long began = System.nanoTime();
        for (long calls = 0, batch = 1, end = began; end - began < limit && !stop.exists(); ) {
            long start = System.nanoTime();
            callOften(batch);
            end = System.nanoTime();
            calls += batch;
            // The VMs make different numbers of calls, and are compared at each power of two.
            if (Long.bitCount(calls) == 1 && result != void.class) System.out.println("returned " + shown(result));
            if (calls == 1) {
                SINK.shown.flush();
                SINK.shown = null;
            }
            sample.clear().putLong(calls).putLong(start).putLong(end).putLong(SINK.digest.getValue() ^ resultDigest);
            file.write(sample.array());
            boolean isShort = end - start < Math.max(SHORTEST_BATCH_NANOS, (end - began) / BATCHES_IN_RUN);
            if (isShort && calls % (2 * batch) == 0) batch *= 2;
        }
    }

    private static void callOften(long count) throws Throwable {
        for (long i = 0; i < count; i++) {
            if (input != null) input.reset();
            resultDigest = resultDigest * 31 + call();
            if (SINK.isClosed) SINK.open();
        }
    }

    /** The VM is told not to inline this, so no work can move out of the loop of calls. */
    private static long call() throws Throwable {
        return (long) Constant.TARGET.invokeExact(arguments);
    }

    private static void prepare(Class<?> holder, Method method, String[] given) throws Exception {
        byte[] typed = System.in.readAllBytes();
        if (typed.length > 0) System.setIn(input = new ByteArrayInputStream(typed));
        SINK.open();
        if (!method.trySetAccessible()) fail(method + " is not open to other modules");
        MethodHandle handle = LOOKUP.unreflect(method).asFixedArity();
        if (!Modifier.isStatic(method.getModifiers())) {
            var constructor = holder.getDeclaredConstructor();
            constructor.setAccessible(true);
            MethodHandle make = LOOKUP.unreflectConstructor(constructor);
            make = make.asType(MethodType.methodType(method.getDeclaringClass()));
            handle = MethodHandles.collectArguments(handle, 0, make);
        }
        Class<?>[] types = method.getParameterTypes();
        arguments = new Object[types.length];
        if (types.length == 1 && types[0] == String[].class) {
            arguments[0] = given;
            handle = MethodHandles.filterArguments(handle, 0, own("copy", String[].class, String[].class));
        } else if (types.length != given.length && !(types.length == 0 && method.getName().equals("main"))) {
            fail(method.getName() + " takes " + types.length + " argument(s), and was given " + given.length);
        } else {
            for (int i = 0; i < types.length; i++) arguments[i] = parse(types[i], given[i]);
        }
        Class<?> result = method.getReturnType();
        if (!result.isPrimitive() || result == double.class || result == float.class) {
            Class<?> wide = result.isPrimitive() ? double.class : Object.class;
            handle = handle.asType(handle.type().changeReturnType(wide));
            handle = MethodHandles.filterReturnValue(handle, own("consume", long.class, wide));
        }
        handle = MethodHandles.explicitCastArguments(handle, handle.type().changeReturnType(long.class));
        prepared = handle.asSpreader(Object[].class, types.length);
    }

    private static MethodHandle own(String name, Class<?> result, Class<?> parameter) throws Exception {
        return LOOKUP.findStatic(Repeat.class, name, MethodType.methodType(result, parameter));
    }

    private static String[] copy(String[] words) {
        return words.clone();
    }

    private static long consume(double result) {
        return Double.doubleToLongBits(result);
    }

    private static long consume(Object result) {
        lastResult = result;
        return 0;
    }

    /** After the first call, the digest of primitive results is the result itself. */
    private static String shown(Class<?> result) {
        if (result == double.class || result == float.class) return "" + Double.longBitsToDouble(resultDigest);
        return result.isPrimitive() ? String.valueOf(resultDigest) : shownObject(lastResult, 3);
    }

    /** Only what cannot hold an identity hash, which differs from VM to VM. */
    private static String shownObject(Object value, int depth) {
        if (value == null || value instanceof CharSequence || value instanceof Number || value instanceof Boolean
                || value instanceof Character || value instanceof Enum) {
            return String.valueOf(value);
        }
        if (value.getClass().isArray() && value.getClass().getComponentType().isPrimitive()) {
            return "an array with the hash " + Arrays.deepHashCode(new Object[] {value});
        }
        if (value instanceof List<?> list) value = list.toArray();
        if (depth == 0 || !(value instanceof Object[] parts)) return "an object";
        int hash = 0;
        for (Object part : parts) hash = hash * 31 + shownObject(part, depth - 1).hashCode();
        return "a sequence with the hash " + hash;
    }

    private static Object parse(Class<?> type, String word) {
        try {
            if (type == String.class) return word;
            if (type == int.class) return Integer.valueOf(word);
            if (type == long.class) return Long.valueOf(word);
            if (type == short.class) return Short.valueOf(word);
            if (type == byte.class) return Byte.valueOf(word);
            if (type == double.class) return Double.valueOf(word);
            if (type == float.class) return Float.valueOf(word);
            if (type == char.class && word.length() == 1) return word.charAt(0);
            if (type == boolean.class && (word.equals("true") || word.equals("false"))) return Boolean.valueOf(word);
        } catch (NumberFormatException e) {
            // The message below names the type too.
        }
        return fail("the argument " + word + " is no " + type.getSimpleName());
    }

    /** A dot may stand for the $ of a nested class. */
    private static Class<?> find(String typed) {
        String name = typed.isEmpty() ? Repeat.class.getModule().getDescriptor().mainClass().orElse("") : typed;
        while (true) {
            try {
                return Class.forName(name, false, Repeat.class.getClassLoader());
            } catch (ClassNotFoundException e) {
                int dot = name.lastIndexOf('.');
                if (dot < 0) return fail(typed.isEmpty() ? "there is no main class" : "there is no class " + typed);
                name = name.substring(0, dot) + '$' + name.substring(dot + 1);
            }
        }
    }

    private static Method mainOf(Class<?> main) {
        for (Class<?>[] parameters : new Class<?>[][] {{String[].class}, {}}) {
            for (Class<?> holder = main; holder != null; holder = holder.getSuperclass()) {
                for (Method method : holder.getDeclaredMethods()) {
                    if (!method.getName().equals("main") || Modifier.isPrivate(method.getModifiers())) continue;
                    if (Arrays.equals(method.getParameterTypes(), parameters)) return method;
                }
            }
        }
        return fail(main.getName() + " has no main method");
    }

    private static Method named(Class<?> holder, String name, String descriptor) {
        for (Method method : holder.getDeclaredMethods()) {
            if (method.getName().equals(name) && descriptor(method).equals(descriptor)) return method;
        }
        return fail(holder.getName() + " has no method " + name);
    }

    private static String descriptor(Method method) {
        return MethodType.methodType(method.getReturnType(), method.getParameterTypes()).toMethodDescriptorString();
    }

    private static <T> T fail(String why) {
        System.err.println(why);
        System.exit(2);
        return null;
    }
}
