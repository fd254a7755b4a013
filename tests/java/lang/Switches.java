// Table, lookup, string and enum switches at the edges of their ranges.
public class Switches {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    static int table(int key) {
        int result = 0;
        switch (key) {
            case -2: result += 1;
            case -1: result += 2; break;
            default: result += 4;
            case 1: result += 8;
            case 2: case 4: result += 16;
        }
        return result;
    }

    static int top(int key) {
        return switch (key) { case 0x7ffffffd -> 1; case 0x7ffffffe -> 2; case 0x7fffffff -> 3; default -> 0; };
    }

    static int bottom(int key) {
        return switch (key) { case 0x80000000 -> 1; case 0x80000001 -> 2; case 0x80000002 -> 3; default -> 0; };
    }

    static int sparse(int key) {
        return switch (key) { case 0x80000000 -> 1; case -1000 -> 2; case 0 -> 3; case 5, 65536 -> 4; case 0x7fffffff -> 5; default -> 0; };
    }

    static int text(String key) {
        return switch (key) { case "Aa" -> 1; case "BB" -> 2; case "" -> 3; case "\u20ac" -> 4; default -> 0; };
    }

    public static void main(String[] args) {
        for (int base : new int[] {0, 3, -1000, 65536, Integer.MAX_VALUE}) {
            for (int step = -3; step <= 4; step++) {
                int key = base + step;
                switch (key) { default: System.out.print(key); }
                System.out.println(" " + table(key) + " " + top(key) + bottom(key) + sparse(key));
            }
        }
        for (String key : new String[] {"Aa", "BB", "C#", "", "\u20ac"}) System.out.print(text(key));
        suits:
        for (Suit suit : Suit.values()) {
            switch (suit) {
                case CLUBS: continue;
                case SPADES: break suits;
                case HEARTS: System.out.print(" red");
            }
            System.out.println(" " + suit);
        }
    }
}
