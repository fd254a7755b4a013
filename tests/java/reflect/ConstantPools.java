// flags: --add-exports java.base/jdk.internal.access=ALL-UNNAMED --add-exports java.base/jdk.internal.reflect=ALL-UNNAMED
// Asks every question of every entry of a constant pool.
import java.util.*;
import java.util.function.IntFunction;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

public class ConstantPools {
    interface Named { String name(); }
    static class Base { int inherited; void act() {} }
    static class Later extends Base { static long count; }

    static class Subject {
        static Object use(Named named, Later later) {
            later.act();
            Later.count = later.inherited + 1_000_000 + 5_000_000_000L;
            return new Object[] {new Later[0][], new int[0][0], 1.5f, 2.5, "text", named.name() + later};
        }
    }

    static void ask(ConstantPool pool, String what, IntFunction<Object> question) {
        Map<String, Integer> failures = new TreeMap<>();
        for (int index = -1; index <= pool.getSize(); index++) {
            try {
                Object answer = question.apply(index);
                if (answer instanceof Object[] all) answer = List.of(all);
                System.out.println(what + " " + index + ": " + answer);
            } catch (RuntimeException error) {
                failures.merge(error.toString(), 1, Integer::sum);
            }
        }
        System.out.println(failures);
    }

    /** Which of the JDK's classes a loader has met differs between VMs. */
    static Object ifOurs(String name, Object answer) {
        return name.contains("ConstantPools") ? answer : "skipped";
    }

    public static void main(String[] args) {
        ConstantPool pool = SharedSecrets.getJavaLangAccess().getConstantPool(Subject.class);
        ask(pool, "tag", pool::getTagAt);
        ask(pool, "member", pool::getMemberRefInfoAt);
        ask(pool, "class of member", pool::getClassRefIndexAt);
        ask(pool, "name and type of member", pool::getNameAndTypeRefIndexAt);
        ask(pool, "name and type", pool::getNameAndTypeRefInfoAt);
        for (int round = 0; round < 2; round++) {
            ask(pool, "loaded field", pool::getFieldAtIfLoaded);
            ask(pool, "loaded method", index -> {
                Object method = pool.getMethodAtIfLoaded(index);
                return ifOurs(pool.getMemberRefInfoAt(index)[0], method);
            });
            ask(pool, "loaded class", index -> ifOurs(String.valueOf(pool.getClassAtIfLoaded(index)), "loaded"));
            ask(pool, "field", pool::getFieldAt);
            ask(pool, "method", pool::getMethodAt);
            ask(pool, "class", pool::getClassAt);
        }
    }
}
