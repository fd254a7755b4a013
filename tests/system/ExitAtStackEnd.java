// Shutdown hooks run although System.exit is called with next to no stack left.
public class ExitAtStackEnd {
    static void descend() {
        try {
            descend();
        } catch (StackOverflowError error) {
            System.exit(3);
        }
    }

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook ran")));
        descend();
    }
}
