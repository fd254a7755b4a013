// Running out of stack or memory while something is loaded, linked or resolved does not spoil it for later.
import java.util.concurrent.CancellationException;

public class FirstUseWhenExhausted {
    static class Plain {}
    static class Derived extends Plain implements Cloneable {}
    static class Secretive { private static int secret() { return 5; } }
    static class Labelled { static final String LABEL = "a label that has to be allocated"; static int uses; }

    static class Endless {
        static int depth = descend();
        static int descend() { return descend() + 1; }
    }

    static int use(int what) {
        switch (what) {
            case 0: return new Derived() == null ? 0 : 1;
            case 1: return new CancellationException() == null ? 0 : 2;
            case 2: return Secretive.secret();
            default: return ++Labelled.uses > 0 ? 7 : 0;
        }
    }

    /** Tries in the deepest frame, and then in each above it. */
    static int atStackEnd(int what) {
        try {
            return atStackEnd(what);
        } catch (StackOverflowError error) {
            return use(what);
        }
    }

    static Object[] filler;

    static void withFullHeap() {
        for (int size = 1 << 16; size > 0; size /= 4) {
            try {
                while (true) {
                    Object[] link = new Object[size];
                    link[0] = filler;
                    filler = link;
                }
            } catch (OutOfMemoryError full) {}
        }
        try {
            use(3);
        } catch (OutOfMemoryError full) {}
        filler = null;
    }

    public static void main(String[] args) throws Exception {
        // Loading is Java code, whose own classes must not be new to the deepest frame.
        Labelled.class.getName();
        for (int what = 0; what < 3; what++) System.out.println(atStackEnd(what) + " " + use(what));
        withFullHeap();
        System.out.println(use(3) + " " + Labelled.class.getDeclaredField("LABEL").get(null));
        System.out.println(Secretive.class.getNestHost().getName());

        // An initialiser that overflows by itself does fail for good.
        for (int round = 0; round < 2; round++) {
            try {
                System.out.println(Endless.depth);
            } catch (StackOverflowError | NoClassDefFoundError error) {
                System.out.println(error.getClass().getName());
            }
        }
    }
}
