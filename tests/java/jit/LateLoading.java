// Classes that load or initialise after compilation, even beneath a running compiled frame.
// flags: -Xbatch
// compiled: main step LateLoading$Busy::limit
public class LateLoading {
    interface Source { default int next() { return 1; } }
    static class Only implements Source { int value() { return 1; } }
    static class Overrider extends Only { @Override int value() { return 100; } }
    static class Implementor implements Source { @Override public int next() { return 1000; } }
    static class Lazy { static int value = 5; static { System.out.println("Lazy at " + position); } }
    static class Broken { static int value = 1 / (position - position); }
    static class Busy {
        static final int LIMIT;
        static long sum;
        static {
            for (int i = 0; i < 20_000; i++) sum += limit() + 1;
            LIMIT = 7;
        }
        static int limit() { return LIMIT; }
    }

    static int position;
    static Only only = new Only();
    static Source source = only;

    // Reflection hides the new classes from the verifier, which would load them early.
    static void change(int i) throws Exception {
        if (i == 30_000) only = (Only) Class.forName("LateLoading$Overrider").getDeclaredConstructor().newInstance();
        if (i == 45_000) source = (Source) Class.forName("LateLoading$Implementor").getDeclaredConstructor().newInstance();
    }

    static int step(int i) throws Exception {
        int before = only.value() + source.next();
        change(i);
        return before + only.value() * source.next() + (only.getClass() == Only.class ? 0 : 3);
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (position = 0; position < 80_000; position++) {
            sum += step(position);
            if (position > 60_000) sum += Lazy.value++;
            try {
                if (position >= 79_997) sum += Broken.value;
            } catch (LinkageError e) {
                System.out.println(e.getClass());
            }
        }
        System.out.println(sum + " " + Busy.sum + " " + Busy.limit());
    }
}
