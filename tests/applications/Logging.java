// Logs through log4j2 to the console and, from another thread, to a file.
import org.apache.logging.log4j.*;

public class Logging {
    public static void main(String[] args) {
        Logger log = LogManager.getLogger();
        ThreadContext.put("order", "A-17");
        log.debug("hidden");
        log.info("{} items for {}", 3, "Zoë");
        log.error("failed", new IllegalStateException("out of stock"));
        LogManager.shutdown();
    }
}
