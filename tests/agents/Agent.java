// An agent for the tests in ../agents.rs. Its options name classes, in which it replaces some text.
import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.*;

public class Agent implements ClassFileTransformer {
    public static Instrumentation instrumentation;

    final String className, before, after;

    Agent(String className, String before, String after) {
        this.className = className;
        this.before = before;
        this.after = after;
    }

    // Each rule is class:text:replacement, with :late if its transformer can retransform.
    public static void premain(String options, Instrumentation given) {
        System.out.println("premain " + options);
        instrumentation = given;
        if ("fail".equals(options)) throw new IllegalStateException("the agent gives up");
        for (String rule : options == null ? new String[0] : options.split(",")) {
            String[] parts = rule.split(":");
            given.addTransformer(new Agent(parts[0], parts[1], parts[2]), parts.length > 3);
        }
    }

    public static void agentmain(String options, Instrumentation given) {
        premain("Subject$Word:plain:inner", given);
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old,
            ProtectionDomain domain, byte[] bytes) {
        if (!className.equals(name)) return null;
        System.out.println(String.join(" ", "transforming", name, module.getName(),
                loader == null ? "boot" : loader.getName(), String.valueOf(domain != null)));
        if (after.equals("throw")) throw new IllegalStateException();
        if (after.equals("garbage")) return new byte[20];
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        return text.replace(before, after).getBytes(StandardCharsets.ISO_8859_1);
    }
}
