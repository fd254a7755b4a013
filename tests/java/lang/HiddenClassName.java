// In the bytes of a hidden class, a descriptor that spells the class's own name means the ordinary class of that name.
import java.lang.invoke.MethodHandles;

public class HiddenClassName {
    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"KeepsToItself", "PassesItself"}) {
            byte[] bytes = HiddenClassName.class.getResourceAsStream(name + ".class").readAllBytes();
            try {
                MethodHandles.lookup().defineHiddenClass(bytes, true);
            } catch (VerifyError error) {
                System.out.println(name + ": " + error.getMessage().lines().findFirst().get());
            }
        }
    }
}

class KeepsToItself {
    int value = 7;

    static {
        System.out.println(new KeepsToItself().value);
    }
}

class PassesItself {
    static PassesItself instance = new PassesItself();
}
