// Locale data and time zone rules load from the JDK.
import java.text.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;

public class LocalesAndZones {
    public static void main(String[] args) {
        System.out.println(String.format(Locale.GERMANY, "%,d %,.2f", 1234567, -9876.545) + String.format(Locale.US, " %,d %e %08x", 1234567, 0.5, 255));
        ZonedDateTime time = ZonedDateTime.of(2021, 3, 28, 1, 30, 0, 0, ZoneId.of("Europe/Paris")).plusHours(1);
        System.out.println(time + " " + time.withZoneSameInstant(ZoneId.of("Asia/Kolkata")) + " " + DateTimeFormatter.ofPattern("EEEE d MMMM", Locale.FRANCE).format(time));
        SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd HH:mm Z", Locale.ROOT);
        format.setTimeZone(TimeZone.getTimeZone("America/New_York"));
        System.out.println(format.format(Date.from(time.toInstant())) + " " + TimeZone.getDefault().getRawOffset() + " " + Locale.getDefault());
        System.out.println(Duration.between(Instant.ofEpochMilli(System.currentTimeMillis()), Instant.now()).abs().toHours());
    }
}
