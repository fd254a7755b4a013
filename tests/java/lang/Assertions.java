// Assertions are enabled for the program but not for the JDK, and can be disabled by class.
// flags: -ea -da:Assertions$Exempt
public class Assertions {
    static class Exempt {}

    public static void main(String[] args) {
        System.out.println(Assertions.class.desiredAssertionStatus() + " " + Exempt.class.desiredAssertionStatus() + " "
            + String.class.desiredAssertionStatus());
        try {
            assert args.length == 0;
            assert args.length > 0 : 2.5;
        } catch (AssertionError e) {
            System.out.println(e);
        }
    }
}
