// StackWalker reports classes, offsets and lines in batches, and skips reflection and hidden frames.
import java.util.List;
import java.util.function.Supplier;

public class StackWalking {
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static class Callee { static Class<?> caller() { return WALKER.getCallerClass(); } }

    static List<String> frames(int unused) {
        return WALKER.walk(frames -> frames.map(frame -> frame.getDeclaringClass().getName() + " " + frame.getMethodName() + frame.getDescriptor()
            + " " + frame.getByteCodeIndex() + " " + frame.getFileName() + ":" + frame.getLineNumber()).toList());
    }

    static long depth(int n) { return n > 0 ? depth(n - 1) : WALKER.walk(frames -> frames.peek(frame -> frame.getMethodName()).count()); }

    public static void main(String[] args) throws Exception {
        Supplier<List<String>> lambda = () -> frames(0);
        lambda.get().forEach(System.out::println);
        System.out.println(StackWalking.class.getDeclaredMethod("frames", int.class).invoke(null, 0));
        System.out.println(Callee.caller() + " " + Callee.class.getDeclaredMethod("caller").invoke(null) + " " + depth(500));
        System.out.println(WALKER.walk(frames -> frames.findFirst()).get().toStackTraceElement());
    }
}
