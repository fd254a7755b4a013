// The program that the tests in ../agents.rs run. Its first argument says what to show.
import java.lang.instrument.*;
import java.util.*;
import java.util.jar.JarFile;

public class Subject {
    static class Word {
        static String get() {
            return "plain";
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "words" -> words();
            case "queries" -> queries(Agent.instrumentation);
            case "change" -> change(Agent.instrumentation);
            case "append" -> {
                Agent.instrumentation.appendToBootstrapClassLoaderSearch(new JarFile(args[1]));
                System.out.println(Class.forName("extra.Extra").getClassLoader());
            }
            default -> extra();
        }
    }

    // Hot, so that compiled code holds the word.
    static void words() {
        int sum = 0;
        try {
            for (int i = 0; i < 20_000; i++) sum += Word.get().hashCode();
            System.out.println(Word.get() + " " + sum);
        } catch (ClassFormatError e) {
            System.out.println("malformed");
        }
        try {
            new java.util.concurrent.Phaser(-1);
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
    }

    static void queries(Instrumentation agent) {
        List<Class<?>> loaded = List.<Class<?>>of(agent.getAllLoadedClasses());
        System.out.println(loaded.containsAll(List.of(Subject.class, String.class)));
        System.out.println(Set.copyOf(loaded).size() == loaded.size());
        System.out.println(List.of(agent.getInitiatedClasses(Subject.class.getClassLoader())).contains(Agent.class));
        System.out.println(agent.getObjectSize(new Object()) >= 8 && agent.getObjectSize(new long[100]) >= 800);
        System.out.println(agent.isModifiableClass(Subject.class) + " " + agent.isModifiableClass(int[].class));
        System.out.println(agent.isRetransformClassesSupported() + " " + agent.isRedefineClassesSupported());
        Module base = Object.class.getModule(), own = Subject.class.getModule();
        agent.redefineModule(base, Set.of(), Map.of(), Map.of("java.lang", Set.of(own)), Set.of(), Map.of());
        System.out.println(base.isOpen("java.lang", own));
    }

    static void change(Instrumentation agent) throws Exception {
        try {
            agent.retransformClasses(Subject.class);
        } catch (UnsupportedOperationException e) {
            System.out.println(e.getMessage());
        }
        agent.redefineClasses(new ClassDefinition(Subject.class, new byte[0]));
    }

    static void extra() throws Exception {
        Class<?> extra = Class.forName("extra.Extra");
        System.out.println(extra.getClassLoader() + " " + extra.getModule().isNamed() + " " + extra.getPackage());
        System.out.println(ClassLoader.getPlatformClassLoader().getResource("extra/Extra.class") != null);
        ((Runnable) extra.getConstructor().newInstance()).run();
    }
}
