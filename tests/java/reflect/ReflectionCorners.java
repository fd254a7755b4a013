// Reflection on arrays, primitive types and bad arguments, with the messages of its exceptions.
// javac: -parameters
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

public class ReflectionCorners {
    sealed interface Shape permits Dot {}
    record Dot(int x, List<String> tags) implements Shape {}
    abstract static class Abstract { public Abstract() {} }
    static class Broken { static int value = Integer.parseInt("x"); static void touch() {} }
    static long twice(final long value) { return 2 * value; }

    static void show(Callable<?> action) {
        try {
            Object result = action.call();
            System.out.println(result instanceof Object[] array ? Arrays.deepToString(array) : result);
        } catch (Throwable thrown) {
            System.out.println(thrown + (thrown.getCause() == null ? "" : " from " + thrown.getCause().getClass()));
        }
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : List.of(int.class, void.class, int[][].class, Dot[].class, Shape.class, Dot.class, new Object() {}.getClass())) {
            show(() -> new Object[] {type.getName(), type.getModifiers(), type.getSuperclass(), type.getInterfaces(), type.getNestHost(),
                type.getNestMembers().length, type.getDeclaringClass(), type.getEnclosingMethod(), type.getPermittedSubclasses(),
                type.getRecordComponents(), type.getDeclaredFields().length, type.getDeclaredConstructors().length, type.getSigners(),
                type.getAnnotations(), type.getModule().getName(), type.desiredAssertionStatus(), type.getProtectionDomain().getCodeSource() == null});
        }
        for (String name : List.of("", "int", "[V", "[I", "[[Ljava.lang.String;", "[Lno.Such;", "[Ljava.lang.Missing;", "Ljava.lang.String;",
                "java/lang/String", "java.lang.Missing", "no.Such", ";Z", "a..b", "[", "[".repeat(256) + "I")) {
            show(() -> Class.forName(name));
            show(() -> Class.forName(name, false, null));
        }

        for (Runnable lambda : List.<Runnable>of(() -> {}, () -> args.clone())) {
            show(() -> Arrays.stream(lambda.getClass().getDeclaredMethods()).map(Method::getName).toList());
            show(() -> Arrays.stream(lambda.getClass().getDeclaredFields()).map(Field::getName).toList());
            show(() -> lambda.getClass().isSynthetic() + " " + lambda.getClass().getModifiers() + " " + lambda.getClass().getNestHost() + " "
                + (lambda.getClass().getProtectionDomain() == ReflectionCorners.class.getProtectionDomain()));
        }

        show(() -> Array.get("text", 0));
        show(() -> Array.get(new int[1], 1));
        show(() -> Array.getInt(new Integer[1], 0));
        show(() -> Array.getInt(new long[1], 0));
        show(() -> Array.getDouble(new char[] {'a'}, 0));
        show(() -> { Array.set(new int[1], 0, null); return null; });
        show(() -> { Array.set(new int[1], 0, "text"); return null; });
        show(() -> { Array.set(new String[1], 0, 1); return null; });
        show(() -> { Array.setInt(new Object[1], 0, 1); return null; });
        show(() -> { Array.setByte(new char[1], 0, (byte) 1); return null; });
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(int.class));
        show(() -> Array.newInstance(int.class, 1, -2));
        show(() -> Array.newInstance(int[].class, new int[255]));
        show(() -> Array.newInstance(String[].class, 1, 2));

        Method twice = ReflectionCorners.class.getDeclaredMethod("twice", long.class);
        show(twice::getParameters);
        show(() -> twice.invoke(null, 'a'));
        show(() -> twice.invoke(null, 1.0));
        show(() -> twice.invoke(null));
        show(() -> Object.class.getMethod("hashCode").invoke(null, 1) == null);
        show(() -> Thread.class.getMethod("holdsLock", Object.class).invoke(null, (Object) null));
        show(() -> Class.class.getMethod("isInstance", Object.class).invoke("text", "text"));
        show(() -> Class.class.getMethod("isInstance", Object.class).invoke(String.class, "text"));
        show(() -> Class.class.getMethod("forName", String.class).invoke(null, "ReflectionCorners"));
        show(() -> Double.class.getMethod("doubleToRawLongBits", double.class).invoke(null, 1));
        show(() -> Abstract.class.getConstructor().newInstance());
        show(() -> { Broken.touch(); return null; });
        try {
            Broken.touch();
        } catch (NoClassDefFoundError error) {
            System.out.println(error.getCause() + " " + error.getCause().getStackTrace()[0].getMethodName());
        }
    }
}
