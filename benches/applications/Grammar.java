import java.util.Random;
import org.antlr.v4.runtime.*;
import org.antlr.v4.runtime.tree.Trees;

/** Parses generated statements with ANTLR's grammar interpreter. */
public class Grammar {
    static final String RULES = """
            grammar G;
            file : stat* EOF ;
            stat : ID '=' e ';' | 'if' '(' e ')' stat ('else' stat)? | '{' stat* '}' | e ';' ;
            e : e '[' e ']' | ID '(' (e (',' e)*)? ')' | '-' e | e ('*'|'/') e | e ('+'|'-') e | e '<' e | '(' e ')' | ID | INT ;
            ID : [a-z]+ ; INT : [0-9]+ ; WS : [ \\n]+ -> skip ;
            """;
    static final Random RANDOM = new Random(11);

    static String expression(int depth) {
        return switch (depth == 0 ? RANDOM.nextInt(2) : RANDOM.nextInt(7)) {
            case 0 -> "v" + (char) ('a' + RANDOM.nextInt(26));
            case 1 -> "" + RANDOM.nextInt(1000);
            case 2 -> "call(" + expression(depth - 1) + ", " + expression(depth - 1) + ")";
            case 3 -> "(" + expression(depth - 1) + ")";
            case 4 -> "row[" + expression(depth - 1) + "]";
            default -> expression(depth - 1) + " " + "+-*/<".charAt(RANDOM.nextInt(5)) + " " + expression(depth - 1);
        };
    }

    public static void main(String[] args) throws Exception {
        var grammar = new org.antlr.v4.tool.Grammar(RULES);
        long nodes = 0;
        for (int file = Integer.parseInt(args[0]); file > 0; file--) {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < 100; i++)
                text.append("if (" + expression(2) + ") { x = " + expression(4) + "; } else " + expression(3) + ";\n");
            var tokens = new CommonTokenStream(grammar.createLexerInterpreter(CharStreams.fromString(text.toString())));
            nodes += Trees.getDescendants(grammar.createParserInterpreter(tokens).parse(0)).size();
        }
        System.out.println(nodes);
    }
}
