// Writes a text file, makes it standard input, and sums the numbers on its lines. Args: megabytes
import java.io.*;
import java.nio.file.*;
import java.util.StringTokenizer;

public class ReadLines {
    public static void main(String[] args) throws IOException {
        Path file = Files.createTempFile("lines", ".txt");
        StringBuilder block = new StringBuilder();
        for (int i = 0; block.length() < 1 << 20; i++) block.append(i * 7919 % 100_003).append(i % 8 == 7 ? '\n' : ' ');
        byte[] megabyte = block.append('\n').toString().getBytes();
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int i = Integer.parseInt(args[0]); i > 0; i--) out.write(megabyte);
        }
        System.setIn(new BufferedInputStream(new FileInputStream(file.toFile())));
        Files.delete(file);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        long sum = 0;
        for (String line; (line = in.readLine()) != null; ) {
            for (StringTokenizer words = new StringTokenizer(line); words.hasMoreTokens(); ) sum += Integer.parseInt(words.nextToken());
        }
        System.out.println(sum);
    }
}
