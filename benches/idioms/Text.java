// Strings, and numbers and dates as text.
import java.math.*;
import java.nio.charset.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.regex.*;

public class Text {
    static class builder implements Idiom.Body {
        String[] w = Idiom.words(2000, 100);

        public long run() {
            StringBuilder b = new StringBuilder();
            for (int i = 0; i < w.length; i++) b.append(w[i]).append('=').append(i).append(", ");
            return b.toString().length();
        }
    }

    static class builderChars implements Idiom.Body {
        String t = String.join(" ", Idiom.words(2000, 100));

        public long run() {
            StringBuilder b = new StringBuilder();
            for (int i = 0; i < t.length(); i++) {
                char c = t.charAt(i);
                b.append(Character.isLetter(c) ? Character.toUpperCase(c) : '_');
            }
            return b.reverse().charAt(99);
        }
    }

    static class concat implements Idiom.Body {
        String[] w = Idiom.words(2000, 100);
        String k;

        public long run() {
            long s = 0;
            for (int i = 0; i < w.length; i++) s += (k = "key:" + w[i] + '#' + i).length();
            return s;
        }
    }

    static class split implements Idiom.Body {
        String[] l = new String[300];
        {
            String[] w = Idiom.words(3000, 200);
            for (int i = 0; i < 300; i++) l[i] = String.join(", ", Arrays.copyOfRange(w, i * 10, i * 10 + 10));
        }

        public long run() {
            long s = 0;
            for (String x : l)
                for (String f : x.split(",")) s += f.trim().length();
            return s;
        }
    }

    static class utf16 implements Idiom.Body {
        String[] w = new String[300];
        {
            String[] x = Idiom.words(3000, 300);
            for (int i = 0; i < 300; i++) w[i] = String.join("\u2014", Arrays.copyOfRange(x, i * 10, i * 10 + 10));
        }

        public long run() {
            long s = 0;
            for (int i = 1; i < w.length; i++) {
                String x = w[i];
                s += x.indexOf('!') + x.indexOf("zzz") + x.compareTo(x.substring(0, x.length() - 1))
                        + x.toCharArray().length;
            }
            return s;
        }
    }

    static class utf8 implements Idiom.Body {
        String t = String.join(" \u00e9\u20ac ", Idiom.words(1500, 100));

        public long run() {
            return new String(t.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).length();
        }
    }

    static class doubleText implements Idiom.Body {
        double[] d = Idiom.doubles(1000, 1e4);

        public long run() {
            long s = 0;
            for (double x : d) s += Double.toString(x).length();
            return s;
        }
    }

    static class parseDouble implements Idiom.Body {
        String[] w = new String[1000];
        {
            double[] d = Idiom.doubles(1000, 1e4);
            for (int i = 0; i < 1000; i++) w[i] = "" + (i % 2 == 0 ? d[i] : Math.round(d[i] * 100) / 100.0);
        }

        public long run() {
            double s = 0;
            for (String x : w) s += Double.parseDouble(x);
            return (long) s;
        }
    }

    static class bigDecimal implements Idiom.Body {
        public long run() {
            BigDecimal s = BigDecimal.ZERO, r = new BigDecimal("1.0725");
            for (int i = 1; i < 1000; i++)
                s = s.add(BigDecimal.valueOf(i * 137L, 2).multiply(r).setScale(2, RoundingMode.HALF_EVEN))
                            .add(r.divide(BigDecimal.valueOf(i), MathContext.DECIMAL64));
            return s.hashCode();
        }
    }

    static class time implements Idiom.Body {
        ZoneId z = ZoneId.of("Europe/Paris");

        public long run() {
            long s = 0;
            for (int i = 0; i < 1000; i++) {
                ZonedDateTime t = Instant.ofEpochSecond(1_600_000_000L + i * 86000L).atZone(z).plusDays(3);
                s += t.getDayOfWeek().getValue() + t.toLocalDate().plusMonths(2).toEpochDay();
            }
            return s;
        }
    }

    static class regex implements Idiom.Body {
        String t = String.join(" ", Idiom.words(600, 100)).replace("e ", "e@ex.com ").replace("a ", "a 12-345 ");
        Pattern p = Pattern.compile("(\\w+)@(\\w+)\\.com|\\d{2}-\\d+");

        public long run() {
            long s = 0;
            for (Matcher m = p.matcher(t); m.find();) s += m.group().length();
            return s;
        }
    }

    static class scanner implements Idiom.Body {
        String t;
        {
            StringBuilder b = new StringBuilder();
            for (int x : Idiom.ints(500, 100000)) b.append(x).append(' ');
            t = b.toString();
        }

        public long run() {
            long s = 0;
            for (Scanner c = new Scanner(t); c.hasNextInt();) s += c.nextInt();
            return s;
        }
    }

    static class editDistance implements Idiom.Body {
        String a = String.join("", Idiom.words(30, 30)), b = String.join("", Idiom.words(30, 20));

        public long run() {
            int[][] d = new int[a.length() + 1][b.length() + 1];
            for (int i = 0; i <= a.length(); i++)
                for (int j = 0; j <= b.length(); j++)
                    d[i][j] = i == 0 ? j
                            : j == 0 ? i
                                     : Math.min(Math.min(d[i - 1][j], d[i][j - 1]) + 1,
                                               d[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1));
            return d[a.length()][b.length()];
        }
    }
}
