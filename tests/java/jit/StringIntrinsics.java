// String, StringBuilder and coding primitives at every short length and position, in both internal encodings.
// flags: -Xbatch
// compiled: compare convert
import static java.nio.charset.StandardCharsets.*;

public class StringIntrinsics {
    static long hash;

    static void mix(int... values) { for (int value : values) hash = hash * 31 + value; }

    static void compare(String a, String b, char odd, int at) {
        mix(a.equals(b) ? 1 : 0, a.compareTo(b), b.compareTo(a), b.compareTo(b.substring(0, at)), b.indexOf(odd), b.indexOf(odd, at + 1),
            a.indexOf(odd), b.indexOf('b', at), b.indexOf(b.substring(at)), a.indexOf(b.substring(at)), b.indexOf("ab", at), b.indexOf("", at),
            b.lastIndexOf(odd), b.hashCode(), b.charAt(at), b.startsWith(a.substring(at), at) ? 1 : 0, new String(b).equals(b) ? 1 : 0);
    }

    static void convert(String text, int at) {
        byte[] utf8 = text.getBytes(UTF_8), latin1 = text.getBytes(ISO_8859_1), ascii = text.getBytes(US_ASCII);
        mix(utf8.length, utf8[at], latin1[at], ascii[at], new String(utf8, UTF_8).compareTo(text), new String(latin1, US_ASCII).charAt(at),
            new String(text.toCharArray()).compareTo(text), new StringBuilder().append(at).append(text).append('\u0100').substring(1).length());
    }

    public static void main(String[] args) {
        for (char odd : new char[] {'z', '\u00e9', '\u6162', '\u0100'}) {
            for (int length = 1; length <= 36; length++) {
                String plain = "abc".repeat(12).substring(0, length);
                for (int at = 0; at < length; at++) {
                    char[] chars = plain.toCharArray();
                    chars[at] = odd;
                    String changed = new String(chars);
                    compare(at % 3 == 0 ? changed.replace('c', '\u0201') : plain, changed, odd, at);
                    if (at % 2 == 0) convert(changed, at);
                }
                if (length % 6 == 0) System.out.println((int) odd + " " + length + " " + hash);
            }
        }
        for (int index : new int[] {-1, 3}) {
            try {
                "abc".charAt(index);
            } catch (StringIndexOutOfBoundsException e) {
                System.out.println(e.getClass());
            }
        }
    }
}
