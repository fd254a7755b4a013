// Sums the numbers on standard input.
import java.io.*;
import java.util.StringTokenizer;

public class SumInput {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        long sum = 0;
        for (String line; (line = in.readLine()) != null; ) {
            for (StringTokenizer words = new StringTokenizer(line); words.hasMoreTokens(); ) sum += Long.parseLong(words.nextToken());
        }
        System.out.println(sum);
    }
}
