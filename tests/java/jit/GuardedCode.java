// Code that is right only behind a test stays there, though it is the same in every round of its loop.
// flags: -Xbatch -XX:+VerifyIR
// compiled: letter builderLetter halfLength quotient fromTable copied copiedLocal boxedIndex field sibling twoCasts
import java.util.function.IntUnaryOperator;

public class GuardedCode {
    static class Base { int weight = 3; }
    static final class Left extends Base implements Runnable { public void run() {} }
    static final class Right extends Base {}

    static final int[] TABLE = {3, 1, 4, 1, 5, 9, 2, 6};
    static final int[] TARGET = new int[4];
    static final Object[] THINGS = {new Left(), new Right(), "text", null, (Runnable) () -> {}};
    static final int[][] SOURCES = {new int[0], TABLE, new int[2], null};

    static int letter(String text, int at) {
        int sum = 0;
        for (int i = 0; i < 30; i++) if (at >= 0 && at < text.length()) sum += text.charAt(at);
        return sum;
    }

    static int builderLetter(StringBuilder text, int at) {
        int sum = 0;
        for (int i = 0; i < 30; i++) if (at >= 0 && at < text.length()) sum += text.charAt(at);
        return sum;
    }

    static int halfLength(int size) {
        int sum = size >> 2;
        for (int i = 0; i < 30; i++) if (size >= 0 && size < 100) sum += (new byte[size].length >> 2) + 1;
        return (size >> 2) + 1 > 0 ? sum : -sum;
    }

    static int quotient(int size) {
        int sum = size >> 1;
        for (int i = 0; i < 30; i++) if (size >= 0 && size < 100) sum += 1000 / ((new int[size].length >> 1) + 1);
        return sum;
    }

    static int fromTable(int size) {
        int sum = size >> 28;
        for (int i = 0; i < 30; i++) if (size >= 0 && size < 100) sum += TABLE[new int[size].length >> 28];
        return sum;
    }

    static int copied(int[] source) {
        for (int i = 0; i < 30; i++) if (source != null && source.length > 6) System.arraycopy(source, 4, TARGET, 1, 3);
        return TARGET[3];
    }

    static int copiedLocal(int[] source) {
        int sum = 0;
        for (int i = 0; i < 30; i++) {
            if (source != null && source.length > 50_000_001) {
                int[] few = new int[2];
                System.arraycopy(source, 50_000_000, few, 0, 2);
                sum += few[0];
            } else if (source != null && source.length > 5) {
                int[] few = new int[2];
                System.arraycopy(source, 4, few, 0, 2);
                sum += few[0] + few[1];
            }
        }
        return sum;
    }

    static int boxedIndex(int at) {
        int sum = 0;
        for (int i = 0; i < 30; i++) {
            int[] index = {3};
            Object[] table = {at >= 0 && at < 8 ? TABLE : TARGET};
            if (at >= 0 && at < 8) sum += ((int[]) table[0])[at] + TABLE[index[0]];
        }
        return sum;
    }

    static int field(Object thing) {
        int sum = 0;
        for (int i = 0; i < 30; i++) if (thing instanceof Base base) sum += base.weight;
        return sum;
    }

    static int sibling(Object thing, boolean isLeft, boolean isBase) {
        int sum = 0;
        for (int i = 0; i < 30; i++) if (isBase) sum += (isLeft ? (Left) thing : (Right) thing).weight;
        return sum;
    }

    static int twoCasts(Object thing) {
        int sum = 0;
        for (int i = 0; i < 30; i++) {
            if (thing instanceof Runnable && thing instanceof Base) sum += ((Base) (Runnable) thing).weight;
        }
        return sum;
    }

    static Object thing(int number) {
        return THINGS[Math.floorMod(number, THINGS.length)];
    }

    static void run(String name, IntUnaryOperator subject) {
        long sum = 0;
        for (int round = 0; round < 4000; round++) sum = sum * 31 + subject.applyAsInt(round % 7 - 2);
        System.out.print(name + " " + sum);
        for (int extreme : new int[] {Integer.MAX_VALUE, Integer.MIN_VALUE, 1 << 30, -2, -4, -50}) {
            System.out.print(" " + subject.applyAsInt(extreme));
        }
        System.out.println();
    }

    public static void main(String[] args) {
        StringBuilder builder = new StringBuilder("\u0101\u0113\u012b");
        run("letter", at -> letter("\u0101\u0113\u012b", at));
        run("builderLetter", at -> builderLetter(builder, at));
        run("halfLength", GuardedCode::halfLength);
        run("quotient", GuardedCode::quotient);
        run("fromTable", GuardedCode::fromTable);
        run("copied", number -> copied(SOURCES[number & 3]));
        run("copiedLocal", number -> copiedLocal(SOURCES[number & 3]));
        run("boxedIndex", GuardedCode::boxedIndex);
        run("field", number -> field(thing(number)));
        run("sibling", number -> sibling(thing(number), thing(number) instanceof Left, thing(number) instanceof Base));
        run("twoCasts", number -> twoCasts(thing(number)));
    }
}
