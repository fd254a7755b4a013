import java.util.stream.*
record Word(String text) { int size() { return text.length(); } }
int twice(int x) { return 2 * x; }
System.out.println(Stream.of("a", "bcd", "ef").map(Word::new).mapToInt(word -> twice(word.size())).sum())
int twice(int x) { return x + x + 1; }
System.out.println(twice(20))
int wrong = "text"
System.out.println(1 / 0)
/exit
