// Method handles of each reference kind, their conversions, and the errors of lookup and invocation.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.List;

public class DirectHandles {
    interface Action { Object run() throws Throwable; }
    interface Named { default String name() { return "interface"; } }
    static class Base implements Named { public String name() { return "base"; } }
    static class Lazy { static long value = 5; static { System.out.println("Lazy initialised"); } }
    static class Derived extends Base {
        static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
        short field;
        final int fixed = 1;
        Derived(short field) { this.field = field; }
        public String name() { return "derived"; }
        private double secret(long a, float b) { return field + a * b; }
    }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable e) {
            System.out.println(e.getClass());
        }
    }

    static String caller() { return new Throwable().getStackTrace()[1].getMethodName(); }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class);
        Derived derived = (Derived) lookup.findConstructor(Derived.class, methodType(void.class, short.class)).invokeExact((short) -3);
        MethodHandle virtual = lookup.findVirtual(Base.class, "name", text);
        MethodHandle secret = lookup.findVirtual(Derived.class, "secret", methodType(double.class, long.class, float.class));
        System.out.println((String) virtual.invokeExact((Base) derived) + " " + lookup.findVirtual(Named.class, "name", text).invoke(derived) + " "
            + Derived.LOOKUP.findSpecial(Base.class, "name", text, Derived.class).invoke(derived) + " " + secret.invoke(derived, 4, (Object) 'a')
            + " " + lookup.findStatic(DirectHandles.class, "caller", text).invoke());
        lookup.findSetter(Derived.class, "field", short.class).invoke(derived, (byte) -9);
        MethodHandle lazy = lookup.findStaticGetter(Lazy.class, "value", long.class);
        System.out.println(lookup.findGetter(Derived.class, "field", short.class).invoke(derived) + " " + secret + " " + lookup.revealDirect(secret));
        System.out.println((long) lazy.invokeExact());
        show(() -> lookup.unreflect(List.class.getMethod("of", Object[].class)).invokeWithArguments(1, "two", 3.0));
        show(() -> virtual.invokeExact(derived));
        show(() -> virtual.invoke("wrong"));
        show(() -> virtual.invoke((Base) null));
        show(() -> lookup.findVirtual(Base.class, "missing", text));
        show(() -> lookup.findStatic(Base.class, "name", text));
        show(() -> lookup.findGetter(Derived.class, "field", int.class));
        show(() -> lookup.findSetter(Derived.class, "fixed", int.class));
        show(() -> lookup.findGetter(String.class, "hash", int.class));
        show(() -> MethodHandles.publicLookup().findVirtual(Derived.class, "secret", secret.type().dropParameterTypes(0, 1)));
        show(() -> ((java.util.function.Supplier<?>) LambdaMetafactory.metafactory(lookup, "get", methodType(java.util.function.Supplier.class, Base.class),
            methodType(Object.class), virtual, text).getTarget().invoke(derived)).get());
    }
}
