// Dates, large numbers, identifiers and encodings.
import java.math.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.*;

public class Values {
    static class timestamps implements Idiom.Body {
        static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

        public long run() {
            LocalDateTime start = LocalDateTime.of(2024, 1, 1, 8, 30);
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                String stamp = start.plusMinutes(i * 977L).format(FORMAT);
                sum += Duration.between(start, LocalDateTime.parse(stamp, FORMAT)).toHours();
            }
            return sum;
        }
    }

    static class workingDays implements Idiom.Body {
        Set<MonthDay> holidays = Set.of(MonthDay.of(1, 1), MonthDay.of(5, 1), MonthDay.of(12, 25));
        LocalDate start = LocalDate.of(2010, 1, 1), end = LocalDate.of(2025, 1, 1);

        public long run() {
            long sum = 0;
            for (LocalDate day = start; day.isBefore(end); day = day.plusDays(1)) {
                boolean isWeekend = day.getDayOfWeek() == DayOfWeek.SATURDAY || day.getDayOfWeek() == DayOfWeek.SUNDAY;
                if (!isWeekend && !holidays.contains(MonthDay.from(day))) sum += ChronoUnit.DAYS.between(day, end);
            }
            return sum;
        }
    }

    static class priceList implements Idiom.Body {
        static final BigDecimal LIMIT = new BigDecimal("250.00"), DISCOUNT = new BigDecimal("9.95");
        String[] prices =
                Arrays.stream(Idiom.ints(2000, 50_000)).mapToObj(n -> n / 100 + "." + n % 100).toArray(String[]::new);

        public long run() {
            long sum = 0;
            for (String text : prices) {
                BigDecimal price = new BigDecimal(text);
                if (price.compareTo(LIMIT) > 0) price = price.subtract(DISCOUNT);
                sum += price.stripTrailingZeros().toPlainString().length() + price.movePointRight(2).longValueExact();
            }
            return sum;
        }
    }

    static class fractions implements Idiom.Body {
        record Fraction(BigInteger top, BigInteger bottom) {
            Fraction plus(Fraction other) {
                BigInteger sum = top.multiply(other.bottom).add(other.top.multiply(bottom));
                BigInteger product = bottom.multiply(other.bottom), common = sum.gcd(product);
                return new Fraction(sum.divide(common), product.divide(common));
            }
        }

        public long run() {
            Fraction sum = new Fraction(BigInteger.ZERO, BigInteger.ONE);
            for (int n = 1; n <= 100; n++) sum = sum.plus(new Fraction(BigInteger.ONE, BigInteger.valueOf(n)));
            return sum.top().toString().hashCode();
        }
    }

    static class identifiers implements Idiom.Body {
        long[] bits = Idiom.longs(1501);

        public long run() {
            long sum = 0;
            for (int i = 0; i < 1500; i++) {
                UUID id = UUID.fromString(new UUID(bits[i], bits[i + 1]).toString());
                byte[] bytes = ByteBuffer.allocate(16)
                                       .putLong(id.getMostSignificantBits())
                                       .putLong(id.getLeastSignificantBits())
                                       .array();
                sum += HexFormat.of().formatHex(bytes).charAt(i % 32)
                        + Base64.getUrlEncoder().encodeToString(bytes).charAt(i % 22);
            }
            return sum;
        }
    }

    static class queryStrings implements Idiom.Body {
        String[] words = Idiom.words(401, 200);

        public long run() {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                String query = URLEncoder.encode(words[i] + " & " + words[i + 1], StandardCharsets.UTF_8);
                URI link = URI.create("https://shop.example/items/" + i + "?q=" + query);
                sum += link.getPath().length()
                        + URLDecoder.decode(link.getRawQuery(), StandardCharsets.UTF_8).hashCode();
            }
            return sum;
        }
    }

    static class varints implements Idiom.Body {
        long[] values = Idiom.longs(5000);
        ByteBuffer buffer = ByteBuffer.allocate(50_000);

        static void write(ByteBuffer to, long value) {
            for (; (value & ~127L) != 0; value >>>= 7) to.put((byte) (value | 128));
            to.put((byte) value);
        }

        static long read(ByteBuffer from) {
            long value = 0;
            for (int shift = 0;; shift += 7) {
                byte next = from.get();
                value |= (next & 127L) << shift;
                if (next >= 0) return value;
            }
        }

        public long run() {
            buffer.clear();
            for (long value : values) write(buffer, value >>> 32 + (value & 31));
            long sum = 0;
            for (buffer.flip(); buffer.hasRemaining();) sum += read(buffer);
            return sum;
        }
    }

    static class boxedColumns implements Idiom.Body {
        List<Object[]> rows = Arrays.stream(Idiom.ints(6000, 2000))
                .mapToObj(n -> new Object[] {n, n * 1000L, n % 9 == 0 ? null : n / 8.0, n % 2 == 0}).toList();

        public long run() {
            Double total = 0.0;
            Long missing = 0L;
            for (Object[] row : rows) {
                for (Object cell : row) {
                    if (cell == null) missing++;
                    else if (cell instanceof Number number) total += number.doubleValue();
                    else if (Boolean.TRUE.equals(cell)) total += 1;
                }
            }
            return total.longValue() + missing;
        }
    }
}
