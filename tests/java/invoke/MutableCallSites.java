// Hot code sees a call site's new target and an invalidated switch point at once.
// flags: -Xbatch
import java.lang.invoke.*;

public class MutableCallSites {
    static final MutableCallSite MUTABLE = new MutableCallSite(constant(1));
    static final VolatileCallSite VOLATILE = new VolatileCallSite(constant(10));
    static final SwitchPoint POINT = new SwitchPoint();
    static final MethodHandle FIRST = MUTABLE.dynamicInvoker(), SECOND = VOLATILE.dynamicInvoker();
    static final MethodHandle THIRD = POINT.guardWithTest(constant(100), new ConstantCallSite(constant(700)).dynamicInvoker());

    static MethodHandle constant(int value) { return MethodHandles.constant(int.class, value); }

    public static void main(String[] args) throws Throwable {
        long sum = 0;
        for (int i = 1; i <= 40_000; i++) {
            sum += (int) FIRST.invokeExact() + (int) SECOND.invokeExact() + (int) THIRD.invokeExact();
            if (i % 10_000 == 0) {
                MUTABLE.setTarget(constant(i));
                if (i == 20_000) VOLATILE.setTarget(constant(20));
                if (i == 30_000) SwitchPoint.invalidateAll(new SwitchPoint[] {POINT});
                System.out.println(sum + " " + (int) FIRST.invokeExact() + " " + POINT.hasBeenInvalidated());
            }
        }
    }
}
