/** Every form of Call<Type>Method and NewObject, with more arguments than fit in registers. */
public class CallsFromC {
    interface Greeter {
        default String greet() { return "default"; }
    }

    abstract static class Base implements Greeter {
        static String seen;

        static long see(String who, boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
                float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, long last) {
            seen = who + " " + z + " " + b + " " + (int) c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + o
                    + " " + f2 + " " + d2 + " " + f3 + " " + d3 + " " + f4 + " " + d4 + " " + f5 + " " + d5 + " "
                            + last;
            return last;
        }

        Object mObject(int n) { return "base " + n; }
        boolean mBoolean(int n) { return n % 2 == 0; }
        byte mByte(int n) { return (byte) -n; }
        char mChar(int n) { return (char) -n; }
        short mShort(int n) { return (short) (-300 * n); }
        int mInt(int n) { return -70000 * n; }
        long mLong(int n) { return -(1L << 40) * n; }
        float mFloat(int n) { return n + 0.25f; }
        double mDouble(int n) { return n + 0.125; }
        void mVoid(int n) { System.out.println("base void " + n); }
        abstract void missing();
    }

    static class Derived extends Base {
        Derived() {}

        Derived(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
                float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, long last) {
            System.out.println(see("new", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, last) + " "
                    + seen);
        }

        Object mObject(int n) { return n == 2 ? null : "derived " + n; }
        boolean mBoolean(int n) { return n % 2 == 1; }
        byte mByte(int n) { return (byte) n; }
        char mChar(int n) { return (char) n; }
        short mShort(int n) { return (short) n; }
        int mInt(int n) { return n; }
        long mLong(int n) { return n; }
        float mFloat(int n) { return -n; }
        double mDouble(int n) { return -n; }
        void mVoid(int n) { System.out.println("derived void " + n); }
        void missing() {}

        static Object sObject(int n) { return "static " + n; }
        static boolean sBoolean(int n) { return n > 1; }
        static byte sByte(int n) { return (byte) (126 + n); }
        static char sChar(int n) { return (char) (0xfff0 + n); }
        static short sShort(int n) { return (short) (32766 + n); }
        static int sInt(int n) { return Integer.MAX_VALUE + n; }
        static long sLong(int n) { return Long.MAX_VALUE + n; }
        static float sFloat(int n) { return n / 3f; }
        static double sDouble(int n) { return n / 3d; }
        static void sVoid(int n) { System.out.println("static void " + n); }
    }

    static native void callAll(Base receiver, Class<?> base, Class<?> derived);
    static native void construct(Class<?> derived, Object argument);
    static native String throughInterface(Greeter greeter, Class<?> type);
    static native void callAbstract(Base receiver, Class<?> base);
    static native int bounce(int depth);

    static int back(int depth) {
        if (depth == 0) {
            System.gc();
            throw new IllegalStateException("at the bottom");
        }
        return bounce(depth - 1) + 1;
    }

    public static void main(String[] args) {
        System.loadLibrary("CallsFromC");
        callAll(new Derived(), Base.class, Derived.class);
        construct(Derived.class, "text");
        System.out.println(throughInterface(new Derived(), Greeter.class));
        System.out.println(throughInterface(new Greeter() { public String greet() { return "own"; } }, Greeter.class));
        try {
            callAbstract(new Derived(), Base.class);
        } catch (AbstractMethodError e) {
            System.out.println(e.getClass());
        }
        try {
            bounce(2);
        } catch (IllegalStateException e) {
            e.printStackTrace(System.out);
        }
        try {
            bounce(Integer.MAX_VALUE);
        } catch (StackOverflowError e) {
            System.out.println("the stack has overflowed");
        }
    }
}
