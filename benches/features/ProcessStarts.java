// Starts a small program again and again, reads what it prints and waits for its end. Args: processes
public class ProcessStarts {
    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            Process process = new ProcessBuilder("echo", "child", Integer.toString(i)).start();
            sum += new String(process.getInputStream().readAllBytes()).hashCode() + process.waitFor();
        }
        System.out.println(sum);
    }
}
