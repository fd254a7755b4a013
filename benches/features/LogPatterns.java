// Matches, splits and rewrites lines with regular expressions. Args: lines
import java.util.regex.*;

public class LogPatterns {
    public static void main(String[] args) {
        Pattern entry = Pattern.compile("(\\d+)-(\\w+) \\[(INFO|WARN|ERROR)] (.*?)(?: id=(\\p{XDigit}+))?$");
        Pattern spaces = Pattern.compile("\\s+"), vowels = Pattern.compile("(?i)[aeiou]+");
        String[] levels = {"INFO", "WARN", "ERROR", "DEBUG"};
        long hash = 0;
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            Matcher found = entry.matcher(i + "-node" + i % 17 + " [" + levels[i % 4] + "] Queue  is almost full id=" + Integer.toHexString(i));
            if (found.matches()) hash = hash * 31 + spaces.split(found.group(4)).length + vowels.matcher(found.group(2)).replaceAll("_").hashCode();
        }
        System.out.println(hash);
    }
}
