// Prints many short lines, one `println` each. Args: lines
public class PrintLines {
    public static void main(String[] args) {
        for (int i = 0, lines = Integer.parseInt(args[0]); i < lines; i++) System.out.println("line " + i);
    }
}
