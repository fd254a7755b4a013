// What a lookup finds and refuses, and handles on the methods that the VM treats specially.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

public class LookupCorners {
    interface Greeter { default String greet() { return secret(); } private String secret() { return "hello"; } String name(); }
    abstract static class Base implements Greeter { static int count = 4; abstract int size(); final int fixed() { return 1; } }
    static class Leaf extends Base {
        public String name() { return "leaf"; }
        int size() { return 2; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }
    interface Action { Object run() throws Throwable; }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable thrown) {
            String text = thrown + (thrown.getCause() == null ? "" : " from " + thrown.getCause().getClass());
            System.out.println(text.replaceAll("@\\w+", ""));
        }
    }

    public static void main(String[] args) {
        var lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class), number = methodType(int.class);
        for (Class<?> type : List.of(Greeter.class, Base.class, Leaf.class)) {
            for (String name : List.of("greet", "name", "secret")) {
                show(() -> lookup.findVirtual(type, name, text).invoke(new Leaf()));
                show(() -> lookup.revealDirect(lookup.findVirtual(type, name, text)));
            }
            show(() -> lookup.revealDirect(lookup.findVirtual(type, "hashCode", number)));
            show(() -> lookup.revealDirect(lookup.findVirtual(type, "fixed", number)));
        }
        show(() -> Leaf.lookup().findSpecial(Base.class, "size", number, Leaf.class).invoke(new Leaf()));
        show(() -> Leaf.lookup().findSpecial(Base.class, "greet", text, Leaf.class).invoke(new Leaf()));
        show(() -> lookup.findStatic(Base.class, "size", number));
        show(() -> lookup.findVirtual(Leaf.class, "lookup", methodType(MethodHandles.Lookup.class)));
        show(() -> lookup.findGetter(Leaf.class, "count", int.class));
        show(() -> lookup.findStaticGetter(Leaf.class, "missing", int.class));
        show(() -> lookup.findStaticVarHandle(Leaf.class, "count", int.class).getAndAdd(1));
        show(() -> lookup.findConstructor(Base.class, methodType(void.class)).invoke());
        show(() -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        show(() -> lookup.findVirtual(int.class, "hashCode", number));
        show(() -> ((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[3])).length);
        show(() -> lookup.findVirtual(Object.class, "getClass", methodType(Class.class)).invoke("text"));
        show(() -> lookup.findStatic(Float.class, "floatToRawIntBits", methodType(int.class, float.class)).invoke(1f));
        show(() -> lookup.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("LookupCorners"));
        show(() -> lookup.findVirtual(MethodHandle.class, "invokeExact", number).invoke(MethodHandles.constant(int.class, 7)));
        show(() -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
        show(() -> lookup.findVirtual(Base.class, "fixed", number).invoke((Base) null));
        show(() -> lookup.findVirtual(Greeter.class, "name", text).invoke((Greeter) null));
        show(() -> MethodHandleProxies.asInterfaceInstance(Greeter.class, MethodHandles.constant(String.class, "proxy")).name());
    }
}
