// Overloads follow the argument's static type, and overrides the receiver's actual type.
public class OverloadsAndOverrides {
    static class Animal {
        String meet(Animal other) { return "animal meets animal"; }
        String meet(Dog other) { return "animal meets dog"; }
    }

    static class Dog extends Animal {
        @Override String meet(Animal other) { return "dog meets animal"; }
        @Override String meet(Dog other) { return "dog meets dog"; }
    }

    public static void main(String[] args) {
        Animal animal = new Animal();
        Dog dog = new Dog();
        Animal disguised = dog;
        System.out.println(animal.meet(disguised));
        System.out.println(animal.meet(dog));
        System.out.println(disguised.meet(disguised));
        System.out.println(disguised.meet(dog));
    }
}
