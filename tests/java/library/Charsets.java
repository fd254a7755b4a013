// Standard and extended charsets encode, decode and replace, and Unicode data is available.
import java.io.*;
import java.nio.charset.*;
import java.text.Normalizer;
import java.util.*;

public class Charsets {
    public static void main(String[] args) throws Exception {
        String text = "plain ASCII first, \0\u00e9\u20ac\u65e5\ud83d\ude00\ud800.";
        for (String name : new String[] {"UTF-8", "UTF-16", "UTF-32LE", "ISO-8859-1", "US-ASCII", "windows-1252", "Shift_JIS", "IBM037"}) {
            Charset charset = Charset.forName(name);
            var bytes = new ByteArrayOutputStream();
            try (var writer = new OutputStreamWriter(bytes, charset)) { writer.write(text.toCharArray()); }
            String decoded = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(bytes.toByteArray()), charset)).readLine();
            System.out.println(charset + " " + HexFormat.of().formatHex(bytes.toByteArray()) + " " + Arrays.equals(bytes.toByteArray(), text.getBytes(charset))
                + " " + decoded.hashCode());
        }
        System.out.println(new String(new byte[] {'a', (byte) 0xe2, (byte) 0x82, 'b', (byte) 0xff}, "UTF-8").hashCode());
        System.out.println(Normalizer.normalize("\u00e9\ufb01", Normalizer.Form.NFKD).length() + " " + "stra\u00dfe".toUpperCase(Locale.ROOT) + " "
            + Character.isLetter(0x1d400) + " " + Base64.getEncoder().encodeToString(text.getBytes("UTF-8")));
    }
}
