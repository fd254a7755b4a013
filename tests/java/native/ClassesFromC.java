import java.io.InputStream;
import java.lang.reflect.Member;
import java.util.List;
import java.util.concurrent.Callable;

/** Classes, members, fields, objects and exceptions, as native code sees them. */
public class ClassesFromC {
    interface Constants {
        String INHERITED = String.valueOf("inherited");
    }

    static class Values implements Constants {
        boolean iBoolean; byte iByte = -2; char iChar = 65534; short iShort = -3; int iInt = -4;
        volatile long iLong = 1L << 40; float iFloat = 1.5f; double iDouble = -2.5; private Object iObject = "first";
        static boolean sBoolean; static byte sByte = 127; static char sChar = 9; static short sShort = 32767;
        static int sInt = 7; static long sLong = -8; static float sFloat = .25f; static volatile double sDouble = 1e100;
        static Object sObject = "second";

        public String toString() {
            return List.of(iBoolean, iByte, (int) iChar, iShort, iInt, iLong, iFloat, iDouble, iObject, sBoolean, sByte,
                    (int) sChar, sShort, sInt, sLong, sFloat, sDouble, sObject).toString();
        }
    }

    static class Lazy {
        static { System.out.println("Lazy is initialised"); }
    }

    static class Failing {
        static { if (true) throw new ArithmeticException("in the initialiser"); }
    }

    static native int version();
    static native void advanceFields(Values values);
    static native Class<?> find(String name);
    static native Class<?> define(String name, ClassLoader loader, byte[] bytes);
    static native String relate(Class<?> one, Class<?> other, Object object);
    static native Class<?> superclass(Class<?> type);
    static native Module module(Class<?> type);
    static native Object allocate(Class<?> type);
    static native Member member(Class<?> type, String name, String descriptor, boolean isStatic);
    static native Member roundTrip(Member member, Class<?> holder, boolean isField, boolean isStatic);
    static native Object raise(Throwable exception);
    static native Object raiseNew(Class<?> type, String message);
    static native Throwable intercept(Runnable action, boolean describes);
    static native String monitors(Object lock);

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Throwable e) {
            System.out.println(e + (e.getCause() == null ? "" : " because of " + e.getCause().getClass()));
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("ClassesFromC");
        System.out.println(Integer.toHexString(version()));
        Values values = new Values();
        advanceFields(values);
        System.out.println(values);

        for (String name : List.of("java/util/Map$Entry", "[[I", "[Ljava/lang/String;", "Ljava/lang/Long;", "no/Such",
                "java.lang.String", "ClassesFromC$Lazy", "ClassesFromC$Failing")) {
            show(() -> find(name));
        }
        try (InputStream file = ClassesFromC.class.getResourceAsStream("ClassesFromC$Lazy.class")) {
            byte[] bytes = file.readAllBytes();
            ClassLoader loader = new ClassLoader(null) {};
            show(() -> define("ClassesFromC$Lazy", loader, bytes).getClassLoader() == loader);
            show(() -> define(null, new ClassLoader(null) {}, bytes));
            show(() -> define("Short", loader, new byte[3]));
        }
        List<Class<?>> types =
                List.of(Object.class, Values.class, Constants.class, int.class, int[].class, Object[].class);
        for (Class<?> type : types) {
            System.out.print(superclass(type) + " " + module(type).getName());
            for (Class<?> other : types)
                    System.out.print(" " + relate(type, other, other.isPrimitive() ? null : values));
            System.out.println();
        }
        for (Class<?> type : List.of(Values.class, Constants.class, Number.class,
                Class.class)) show(() -> allocate(type));

        show(() -> member(Values.class, "iObject", "Ljava/lang/Object;", false));
        show(() -> member(Values.class, "INHERITED", "Ljava/lang/String;", true));
        show(() -> member(Values.class, "iInt", "J", false));
        show(() -> member(Values.class, "iInt", "I", true));
        show(() -> member(Values.class, "hashCode", "()I", false));
        show(() -> member(Values.class, "<init>", "()V", false));
        show(() -> member(List.class, "stream", "()Ljava/util/stream/Stream;", false));
        show(() -> member(Math.class, "abs", "(J)J", true));
        for (boolean isStatic : new boolean[] {false, true}) {
            try {
                member(Math.class, isStatic ? "hashCode" : "random", isStatic ? "()I" : "()D", isStatic);
            } catch (NoSuchMethodError e) {
                System.out.println(e.getMessage().contains(isStatic ? "hashCode" : "random"));
            }
        }
        show(() -> roundTrip(Values.class.getDeclaredField("sLong"), Values.class, true, true));
        show(() -> roundTrip(String.class.getMethod("length"), String.class, false, false));
        show(() -> roundTrip(String.class.getConstructor(char[].class), String.class, false, false));

        show(() -> raise(new java.io.IOException("checked")));
        show(() -> raiseNew(IllegalArgumentException.class, "naïve \0 🙂"));
        show(() -> raiseNew(Error.class, null));
        for (boolean describes : new boolean[] {false, true}) {
            show(() -> intercept(() -> {}, describes));
            show(() -> intercept(() -> {
                throw new RuntimeException("from Java") {
                    public void printStackTrace() { System.out.println("described"); }
                };
            }, describes));
        }
        show(() -> monitors(new Object()));
    }
}
