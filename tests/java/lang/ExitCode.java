// Arguments and properties reach the program, and System.exit sets the code without running finally blocks.
// args: 42 -second
// flags: -Dgreeting=a=b -Dempty
public class ExitCode {
    public static void main(String[] args) {
        System.out.println(String.join("|", args) + " " + System.getProperty("greeting") + " [" + System.getProperty("empty") + "]");
        try {
            System.out.print("no newline");
            System.exit(Integer.parseInt(args[0]));
        } finally {
            System.out.println("not reached");
        }
    }
}
