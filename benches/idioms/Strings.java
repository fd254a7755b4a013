// Strings that are built, taken apart and compared.
import java.io.*;
import java.util.*;
import java.util.regex.Pattern;

public class Strings {
    static class escapeHtml implements Idiom.Body {
        String page = String.join(" ", Idiom.words(4000, 300)).replace("q", "<b>").replace("z", "&").replace('x', '"');

        public long run() {
            StringBuilder escaped = new StringBuilder(page.length());
            for (char c : page.toCharArray()) {
                switch (c) {
                    case '<' -> escaped.append("&lt;");
                    case '>' -> escaped.append("&gt;");
                    case '&' -> escaped.append("&amp;");
                    case '"' -> escaped.append("&quot;");
                    default -> escaped.append(c);
                }
            }
            return escaped.toString().hashCode();
        }
    }

    static class formatRows implements Idiom.Body {
        String[] names = Idiom.words(500, 200);

        public long run() {
            long sum = 0;
            for (int i = 0; i < names.length; i++)
                sum += String.format(Locale.ROOT, "%-12s %5d %04x", names[i], i * 17, i).hashCode();
            return sum;
        }
    }

    static class fillTemplate implements Idiom.Body {
        String template = "Dear {name}, your order {id} leaves {city} today. Thank you, {name}!";
        String[] words = Idiom.words(1501, 300);

        public long run() {
            long sum = 0;
            for (int i = 0; i < 1500; i++) {
                String letter = template.replace("{name}", words[i]).replace("{id}", String.valueOf(i));
                sum += letter.replace("{city}", words[i + 1]).length();
            }
            return sum;
        }
    }

    static class headers implements Idiom.Body {
        String[] known = {"Content-Type: Text/HTML", "content-length: 348", "ACCEPT:  */* ", "X-Request-Id: F00D"};
        String[] lines = Arrays.stream(Idiom.ints(3000, 4)).mapToObj(i -> known[i]).toArray(String[]::new);

        public long run() {
            long sum = 0;
            for (String line : lines) {
                int colon = line.indexOf(':');
                String name = line.substring(0, colon), value = line.substring(colon + 1).strip();
                if (name.equalsIgnoreCase("Content-Length")) sum += Long.parseLong(value);
                else if (!name.startsWith("X-") && value.toLowerCase(Locale.ROOT).contains("html")) sum++;
            }
            return sum;
        }
    }

    static class fileNames implements Idiom.Body {
        String[] endings = {".java", ".class", ".tar.gz", "Test.java", ""};
        String[] paths = Idiom.words(8000, 500);

        fileNames() {
            for (int i = 0; i < paths.length; i++)
                paths[i] = (i % 3 == 0 ? "test/" : "src/main/") + paths[i] + endings[i % 5];
        }

        public long run() {
            long sum = 0;
            for (String path : paths) {
                if (path.isBlank() || path.endsWith(".class")) continue;
                sum += path.lastIndexOf('.') - path.lastIndexOf('/');
                if (path.startsWith("src/") && !path.endsWith("Test.java")) sum += 100;
            }
            return sum;
        }
    }

    static class slugs implements Idiom.Body {
        static final Pattern GAPS = Pattern.compile("[^a-z0-9]+"), VALID = Pattern.compile("[a-z]+(-[a-z0-9]+)*");
        String[] titles = Idiom.words(400, 300);

        slugs() {
            for (int i = 0; i < titles.length; i++)
                titles[i] = "The " + titles[i] + ": Part " + i + " (Revised) Edition";
        }

        public long run() {
            long sum = 0;
            for (String title : titles) {
                String slug = GAPS.matcher(title.toLowerCase(Locale.ROOT)).replaceAll("-");
                if (VALID.matcher(slug).matches()) sum += slug.length();
            }
            return sum;
        }
    }

    static class wrapLines implements Idiom.Body {
        String text = String.join(" ", Idiom.words(4000, 400));

        public long run() throws IOException {
            StringWriter page = new StringWriter();
            try (PrintWriter out = new PrintWriter(page)) {
                StringJoiner line = new StringJoiner(" ");
                for (StringTokenizer words = new StringTokenizer(text); words.hasMoreTokens();) {
                    String word = words.nextToken();
                    if (line.length() + word.length() >= 72) {
                        out.println(line);
                        line = new StringJoiner(" ");
                    }
                    line.add(word);
                }
            }
            long sum = 0;
            BufferedReader in = new BufferedReader(new StringReader(page.toString()));
            for (String line; (line = in.readLine()) != null;) sum = sum * 3 + line.length();
            return sum;
        }
    }

    static class sortNames implements Idiom.Body {
        String[] names = Idiom.words(1500, 1200);

        sortNames() {
            for (int i = 0; i < names.length; i += 3) names[i] = names[i].toUpperCase(Locale.ROOT);
        }

        public long run() {
            String[] sorted = names.clone();
            Arrays.sort(sorted, String.CASE_INSENSITIVE_ORDER);
            return Arrays.hashCode(sorted);
        }
    }
}
