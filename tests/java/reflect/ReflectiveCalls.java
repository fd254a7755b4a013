// Method, Constructor, Field, Array and Proxy convert values, dispatch, and report failures.
import java.lang.reflect.*;
import java.util.*;

public class ReflectiveCalls {
    interface Action { Object run() throws Exception; }
    interface Service { long add(byte a, double b); void fail(); default String greet() { return "hello " + add((byte) 1, 2); } }
    abstract static class Base { Object name() { return "base"; } }
    static class Target extends Base {
        static final Integer CONSTANT = 1;
        private final long fixed;
        char letter = 'a';
        Target(long fixed) { this.fixed = 10 / fixed; }
        @Override Object name() { return "target"; }
        static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d) { return "" + z + b + c + s + i + j + f + d; }
        private byte narrow(int value) { return (byte) value; }
        void nothing() {}
    }

    static void show(Action action) {
        try {
            Object result = action.run();
            System.out.println(result == null ? null : result.getClass().getSimpleName() + " " + result);
        } catch (InvocationTargetException | UndeclaredThrowableException e) {
            System.out.println(e.getClass() + " " + e.getCause());
        } catch (Exception e) {
            System.out.println(e.getClass());
        }
    }

    public static void main(String[] args) throws Exception {
        Constructor<Target> constructor = Target.class.getDeclaredConstructor(long.class);
        Target target = constructor.newInstance(2);
        Method narrow = Target.class.getDeclaredMethod("narrow", int.class);
        Field fixed = Target.class.getDeclaredField("fixed"), letter = Target.class.getDeclaredField("letter");
        show(() -> constructor.newInstance(0));
        show(() -> Base.class.getDeclaredConstructor().newInstance());
        show(() -> Base.class.getDeclaredMethod("name").invoke(target));
        show(() -> Target.class.getDeclaredMethod("nothing").invoke(target, (Object[]) null));
        show(() -> Target.class.getDeclaredMethod("all", boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class)
            .invoke("ignored", true, (byte) -1, 'c', (byte) -2, 'a', -3, 4L, 1.5f));
        for (Object[] arguments : new Object[][] {{200}, {(short) -1}, {1L}, {null}, {"text"}, {}, {1, 2}}) show(() -> narrow.invoke(target, arguments));
        show(() -> narrow.invoke(null, 1));
        show(() -> narrow.invoke("wrong", 1));
        int sum = 0;
        for (int i = 0; i < 300; i++) sum += (Byte) narrow.invoke(target, i);
        System.out.println(sum);

        show(() -> letter.getDouble(target));
        show(() -> letter.getShort(target));
        show(() -> { fixed.set(target, 1); return null; });
        show(() -> { fixed.setAccessible(true); fixed.setInt(target, -7); return fixed.get(target); });
        show(() -> { Field field = Target.class.getDeclaredField("CONSTANT"); field.setAccessible(true); field.set(null, 2); return null; });
        show(() -> { String.class.getDeclaredField("value").setAccessible(true); return null; });
        show(() -> Arrays.deepToString((Object[]) Array.newInstance(float[].class, 2, 1)));
        show(() -> { Object array = Array.newInstance(long.class, 2); Array.set(array, 0, 'a'); Array.setByte(array, 1, (byte) -1); return Array.getFloat(array, 0) + " " + Array.get(array, 1); });
        show(() -> Array.getInt(new long[1], 0));
        show(() -> Array.get(new int[1], 1));
        show(() -> { Array.set(new String[1], 0, 1); return null; });
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(int.class, -1));
        show(() -> Array.getLength("text"));

        Service service = (Service) Proxy.newProxyInstance(Service.class.getClassLoader(), new Class<?>[] {Service.class, Runnable.class},
            (proxy, method, arguments) -> switch (method.getName()) {
                case "add" -> (long) ((Byte) arguments[0] + (Double) arguments[1]);
                case "greet" -> InvocationHandler.invokeDefault(proxy, method);
                case "fail" -> throw new Exception("checked");
                default -> null;
            });
        show(service::greet);
        show(service::hashCode);
        show(() -> { service.fail(); return null; });
        show(() -> Proxy.isProxyClass(service.getClass()) && service instanceof Runnable);
    }
}
