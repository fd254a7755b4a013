// Lists, describes, awaits and ends a small tree of processes.
import java.util.*;
import java.util.concurrent.*;

public class ProcessHandles {
    public static void main(String[] args) throws Exception {
        ProcessHandle self = ProcessHandle.current();
        System.out.println("children at first: " + self.children().count());

        Process shell = new ProcessBuilder("sh", "-c", "sleep 600 & echo $!; wait").start();
        ProcessHandle sleeper = ProcessHandle.of(Long.parseLong(shell.inputReader().readLine())).orElseThrow();
        System.out.println("children: " + self.children().toList().equals(List.of(shell.toHandle())));
        System.out.println("descendants: " + Set.copyOf(self.descendants().toList()).equals(Set.of(shell.toHandle(), sleeper)));
        System.out.println("parents: " + sleeper.parent().flatMap(ProcessHandle::parent).equals(Optional.of(self)));
        System.out.println("all: " + ProcessHandle.allProcesses().toList().containsAll(List.of(self, sleeper)));
        ProcessHandle.Info info = shell.info();
        System.out.println("arguments: " + List.of(info.arguments().orElseThrow()));
        System.out.println("user: " + info.user().equals(self.info().user()));
        System.out.println("started later: " + !info.startInstant().orElseThrow().isBefore(self.info().startInstant().orElseThrow()));

        System.out.println("ended early: " + shell.waitFor(10, TimeUnit.MILLISECONDS) + ", alive: " + shell.isAlive());
        // Not a child of this process, so the library has to keep looking.
        CompletableFuture<ProcessHandle> sleeperEnded = sleeper.onExit();
        System.out.println("destroy: " + sleeper.destroy() + " " + sleeperEnded.get().equals(sleeper));
        System.out.println("shell: " + shell.onExit().get().exitValue() + ", alive: " + shell.isAlive());
        System.out.println("afterwards: " + sleeper.isAlive() + " " + sleeper.destroyForcibly() + " " + sleeper.parent()
                + " " + sleeper.info().command() + " " + ProcessHandle.of(sleeper.pid()));

        Process polite = new ProcessBuilder("sleep", "600").start();
        polite.destroy();
        System.out.println("terminated: " + polite.waitFor());

        Process stubborn = new ProcessBuilder("sh", "-c", "trap '' TERM; echo ready; read line").start();
        stubborn.inputReader().readLine();
        stubborn.toHandle().destroy();
        System.out.println("ignored: " + !stubborn.waitFor(50, TimeUnit.MILLISECONDS));
        Thread.currentThread().interrupt();
        try {
            stubborn.waitFor();
        } catch (InterruptedException e) {
            System.out.println("interrupted");
        }
        System.out.println("killed: " + stubborn.toHandle().destroyForcibly() + " " + stubborn.waitFor());
        System.out.println("children at last: " + self.children().count());
        System.out.println("no such process: " + ProcessHandle.of(-1) + " " + ProcessHandle.of(Integer.MAX_VALUE));
    }
}
