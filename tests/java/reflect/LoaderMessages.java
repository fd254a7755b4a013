// Errors name a class's module with its version, and a loader with its parent.
import java.io.*;
import java.lang.module.*;
import java.util.*;

public class LoaderMessages {
    public static class Plain {}

    static class Definer extends ClassLoader {
        Definer(ClassLoader parent) {
            super("definer", parent);
        }

        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static void show(Throwable error) {
        System.out.println(error.getMessage().replaceAll(" @[0-9a-f]+", ""));
    }

    static ModuleFinder finderOf(ModuleDescriptor descriptor) {
        ModuleReference reference = new ModuleReference(descriptor, null) {
            @Override public ModuleReader open() throws IOException {
                throw new IOException("the module has no files");
            }
        };
        return new ModuleFinder() {
            @Override public Optional<ModuleReference> find(String name) {
                return Optional.of(reference).filter(it -> name.equals(descriptor.name()));
            }

            @Override public Set<ModuleReference> findAll() {
                return Set.of(reference);
            }
        };
    }

    public static void main(String[] args) throws Exception {
        String file = new String(Plain.class.getResourceAsStream("LoaderMessages$Plain.class").readAllBytes(), "ISO-8859-1");
        byte[] bytes = file.replace("LoaderMessages$Plain", "loader/messagesPlain").getBytes("ISO-8859-1");
        for (ClassLoader parent : new ClassLoader[] {null, ClassLoader.getSystemClassLoader(), new Definer(null)}) {
            Definer definer = new Definer(parent);
            definer.define(bytes);
            try {
                definer.define(bytes);
            } catch (LinkageError e) {
                show(e);
            }
        }
        ModuleFinder finder = finderOf(ModuleDescriptor.newModule("m").version("1.2").exports("loader").build());
        Definer definer = new Definer(null);
        ModuleLayer.boot().defineModules(ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("m")), name -> definer);
        Object plain = definer.define(bytes).getConstructor().newInstance();
        try {
            System.out.println((java.sql.Date) plain);
        } catch (ClassCastException e) {
            show(e);
        }
    }
}
