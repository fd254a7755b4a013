// jdk: 25
// compare: stderr
// No handler hears of an exception in the constructor that an instance main method needs.
public class FailingMainConstructor {
    FailingMainConstructor() {
        System.out.println("constructing");
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> System.out.println("handler"));
        throw new UnsupportedOperationException("not today");
    }

    void main() {}
}
