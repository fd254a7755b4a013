// What a loader's modules, packages and constraints allow.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.module.*;
import java.lang.reflect.Proxy;
import java.util.*;

public class LoadersAndModules {
    public static class Token {
        public static Token shared;
        public static Token echo(Token token) { return token; }
    }

    static class Loader extends ClassLoader {
        Class<?> copyOfToken() throws Exception {
            byte[] bytes = getSystemResourceAsStream("LoadersAndModules$Token.class").readAllBytes();
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static void defineLayer(ClassLoader loader, String name, String... packages) {
        var reference = new ModuleReference(ModuleDescriptor.newModule(name).packages(Set.of(packages)).build(), null) {
            @Override public ModuleReader open() { return null; }
        };
        ModuleFinder finder = new ModuleFinder() {
            @Override public Set<ModuleReference> findAll() { return Set.of(reference); }
            @Override public Optional<ModuleReference> find(String wanted) {
                return findAll().stream().filter(found -> wanted.equals(name)).findAny();
            }
        };
        try {
            ModuleLayer boot = ModuleLayer.boot();
            boot.defineModules(boot.configuration().resolve(finder, ModuleFinder.of(), Set.of(name)), module -> loader);
            System.out.println(name + " is defined");
        } catch (LayerInstantiationException error) {
            System.out.println(error.getMessage().replaceAll("@\\w+", "@"));
        }
    }

    static void layers() {
        Loader loader = new Loader();
        defineLayer(loader, "garden", "garden.beds");
        defineLayer(loader, "garden", "garden.paths");
        defineLayer(loader, "park", "park.lawns", "garden.beds");
        defineLayer(loader, "park", "park.lawns", "garden.paths");
        defineLayer(loader, "empty");
        defineLayer(loader, "empty");
        defineLayer(loader, "island", "java");
        defineLayer(loader, "islands", "javanese");
        defineLayer(new Loader(), "java.base");
        defineLayer(new Loader(), "garden", "garden.beds");
    }

    static void lookups() throws Throwable {
        // The application's loader has a Token of its own.
        Token.echo(null);
        for (var lookup : List.of(MethodHandles.publicLookup(), MethodHandles.publicLookup(), MethodHandles.lookup())) {
            Class<?> token = new Loader().copyOfToken();
            try {
                System.out.println(lookup.findStatic(token, "echo", MethodType.methodType(token, token)) != null);
            } catch (IllegalAccessException error) {
                System.out.println(error.getCause().getClass());
            }
            try {
                System.out.println(lookup.findStaticGetter(token, "shared", token) != null);
            } catch (IllegalAccessException error) {
                System.out.println(error.getCause().getClass());
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        layers();
        lookups();
        try {
            System.out.println(new Loader().copyOfToken().getDeclaringClass());
        } catch (IncompatibleClassChangeError error) {
            System.out.println(error);
        }
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Comparable.class}, (self, method, values) -> 0);
        System.out.println(proxy.getClass().getPackage());
        List<Package> packages = Arrays.asList(Package.getPackages());
        System.out.println(packages.contains(null) + " " + packages.contains(String.class.getPackage()));
    }
}
