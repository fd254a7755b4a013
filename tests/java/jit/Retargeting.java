// Call sites get other targets while code that has inlined the old ones runs.
// flags: -XX:CompileCommand=quiet -XX:CompileCommand=exclude,Retargeting::main
// compiled: call sum spin guarded restless
import java.lang.invoke.*;

public class Retargeting {
    static final int CALLS = 30_000;

    static int plus(int addend, int value) {
        return value + addend;
    }

    static MethodHandle adding(int addend) {
        try {
            MethodType type = MethodType.methodType(int.class, int.class, int.class);
            MethodHandle plus = MethodHandles.lookup().findStatic(Retargeting.class, "plus", type);
            return MethodHandles.insertArguments(plus, 0, addend);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final MutableCallSite BETWEEN = new MutableCallSite(adding(1));
    static final MethodHandle BETWEEN_INVOKER = BETWEEN.dynamicInvoker();

    static int call(int value) throws Throwable {
        return (int) BETWEEN_INVOKER.invokeExact(value);
    }

    static final MutableCallSite WITHIN = new MutableCallSite(adding(1));

    /** The loop itself sets the target, and mostly to what it is. */
    static int sum(MethodHandle[] targets) throws Throwable {
        int sum = 0;
        for (MethodHandle target : targets) {
            sum = (int) WITHIN.getTarget().invokeExact(sum);
            WITHIN.setTarget(target);
        }
        return sum;
    }

    static final VolatileCallSite SHARED = new VolatileCallSite(adding(0));
    static final MethodHandle SHARED_INVOKER = SHARED.dynamicInvoker();

    static int spin(long rounds) throws Throwable {
        int value = 0;
        while (value == 0 && --rounds > 0) value = (int) SHARED_INVOKER.invokeExact(value);
        return value;
    }

    static final SwitchPoint POINT = new SwitchPoint();
    static final MethodHandle GUARDED = POINT.guardWithTest(adding(1), adding(1000));

    static int guarded(int value) throws Throwable {
        return (int) GUARDED.invokeExact(value);
    }

    static final MutableCallSite RESTLESS = new MutableCallSite(adding(0));

    static int restless(int value) throws Throwable {
        return (int) RESTLESS.getTarget().invokeExact(value);
    }

    public static void main(String[] args) throws Throwable {
        long sum = 0;
        for (int i = 0; i < CALLS; i++) sum += call(i);
        BETWEEN.setTarget(adding(1000));
        System.out.println(sum + " " + call(0));

        MethodHandle usual = WITHIN.getTarget();
        MethodHandle[] targets = {usual, usual, usual, usual};
        for (int i = 0; i < CALLS; i++) sum += sum(targets);
        targets[1] = adding(1000);
        System.out.println(sum + " " + sum(targets));

        for (int i = 0; i < CALLS; i++) sum += spin(4);
        Thread spinner = new Thread(() -> {
            try {
                System.out.println(spin(Long.MAX_VALUE));
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
        spinner.start();
        Thread.sleep(50);
        SHARED.setTarget(adding(1000));
        spinner.join();

        for (int i = 0; i < CALLS; i++) sum += guarded(i);
        SwitchPoint.invalidateAll(new SwitchPoint[] {POINT});
        System.out.println(sum + " " + guarded(0));

        MethodHandle[] both = {adding(3), adding(5)};
        for (int round = 0; round < 30; round++) {
            RESTLESS.setTarget(both[round % 2]);
            for (int i = 0; i < 10_000; i++) sum += restless(i);
        }
        System.out.println(sum);
    }
}
