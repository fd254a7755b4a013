// Methods of the JDK whose profile is that of all their callers, inlined where it misleads.
// flags: -Xbatch -XX:CompileThreshold=200
// compiled: words longLength same java.lang.StringUTF16::charAt
import java.util.Optional;

public class SharedProfiles {
    static Optional<String> kept;

    static int words(String text, int end) {
        int count = 0;
        boolean isInWord = false;
        for (int i = 0; i < end; i++) {
            boolean isLetter = text.charAt(i) > ' ';
            if (isLetter && !isInWord) count++;
            isInWord = isLetter;
        }
        return count;
    }

    static int longLength(String word) {
        return Optional.ofNullable(word).map(String::length).filter(length -> length > 3).orElse(-1);
    }

    static int same(String word, int round) {
        Optional<String> found = Optional.ofNullable(word);
        if (round > 5000) kept = found;
        int length = found.isPresent() ? found.get().length() : 0;
        return length + (found == kept ? 10 : 0) + (found == Optional.<String>empty() ? 100 : 0);
    }

    public static void main(String[] args) {
        String narrow = "one two  three ".repeat(20), wide = "\u4e00 \u4e8c three";
        long sum = wide.charAt(0) + wide.charAt(1);
        for (int i = 0; i < 500; i++) sum += words(narrow, narrow.length() - i % 9);
        System.out.println(sum + " " + words(wide, wide.length()));
        try {
            words(wide, 20);
        } catch (StringIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
        String[] names = {"a", null, "three", "seventeen", null, "two", "four"};
        for (int i = 0; i < 6000; i++) sum = sum * 31 + longLength(names[i % 7]) + same(names[i % 7], i);
        System.out.println(sum);
    }
}
