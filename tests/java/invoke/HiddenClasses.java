// Hidden classes have their own statics and class data, may join a nest, and cannot be found by name.
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.function.Supplier;

public class HiddenClasses {
    private static String secret() { return "secret"; }

    public static class Template implements Supplier<String> {
        static int instances;

        public Template() { instances++; }

        @Override public String get() {
            try {
                Object self = this;
                return instances + " " + (self instanceof Template) + " " + MethodHandles.classData(MethodHandles.lookup(), "_", String.class)
                    + " " + new Throwable().getStackTrace()[0].getMethodName() + " " + secret();
            } catch (IllegalAccessException | IllegalAccessError e) {
                return e.getClass().getName();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = HiddenClasses.class.getResourceAsStream("HiddenClasses$Template.class").readAllBytes();
        Lookup lookup = MethodHandles.lookup();
        for (Lookup hidden : new Lookup[] {lookup.defineHiddenClassWithClassData(bytes, "data", true, Lookup.ClassOption.NESTMATE),
                lookup.defineHiddenClass(bytes, false, Lookup.ClassOption.NESTMATE), lookup.defineHiddenClass(bytes, true)}) {
            Class<?> type = hidden.lookupClass();
            System.out.println(type.isHidden() + " " + type.getName().startsWith("HiddenClasses$Template/0x") + " " + type.getCanonicalName() + " "
                + type.isNestmateOf(HiddenClasses.class) + " " + ((Supplier<?>) type.getConstructor().newInstance()).get());
            try {
                Class.forName(type.getName());
            } catch (ClassNotFoundException e) {
                System.out.println("not found");
            }
        }
        System.out.println(lookup.defineClass(bytes) == Class.forName("HiddenClasses$Template"));
    }
}
