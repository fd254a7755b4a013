// A compact source file with an instance main, a module import and statements before super().
// jdk: 25
class Base {
    Base() { IO.println("early " + describe()); }
    String describe() { return "base"; }
}

class Derived extends Base {
    final int value;

    Derived(int value) {
        this.value = value * 2;
        super();
    }

    String describe() { return "value " + value; }
}

final List<String> words = new ArrayList<>(List.of("instance", "main"));

void main() {
    new Derived(21);
    words.forEach(_ -> IO.print("."));
    IO.println(words + " " + getClass().getName());
}
