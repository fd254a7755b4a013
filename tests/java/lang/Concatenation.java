// String concatenation of every type, with tag characters and wide text in the recipe, and string interning.
public class Concatenation {
    static void show(String text) {
        StringBuilder escaped = new StringBuilder();
        for (char c : text.toCharArray()) escaped.append(c >= ' ' && c < 127 ? String.valueOf(c) : "<" + (int) c + ">");
        System.out.println(escaped.append(' ').append(text.hashCode()));
    }

    public static void main(String[] args) {
        boolean z = true; byte b = -128; char c = 'c', euro = '\u20ac'; short s = -32768; int i = Integer.MIN_VALUE;
        long j = Long.MIN_VALUE; float f = 1.1f; double d = -1e-7;
        String none = null, empty = "";
        Object silent = new Object() { @Override public String toString() { return null; } };
        Integer boxed = 7;
        show("" + z + b + c + s + i + j + f + d + none + silent + boxed + null);
        show(b + c + "|" + b + c + "|" + (char) (c + 1));
        show("\1" + i + "\2" + c + "\0\1\2");
        show("\u00e9" + c + euro + "\ud83d\ude00" + j + '\ud800');
        show(none + none);
        none += 1.0f;
        show(none);
        show(f + "");
        String joined = none + empty;
        System.out.println((joined == none) + " " + (joined.intern() == "null1.0") + " " + ("a" + "b" == "ab") + " " + (empty + empty == empty));
        String fresh = "fresh" + i;
        System.out.println((fresh.intern() == fresh) + " " + (new String(fresh).intern() == fresh) + " " + (Boolean.toString(z) == "true"));
        try {
            show("before" + new Object() { @Override public String toString() { throw new IllegalStateException("in toString"); } });
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
    }
}
