/** For a test that prints what each of its steps returns or throws. */
class Steps {
    interface Step {
        Object run() throws Exception;
    }

    static void show(String what, Step step) {
        try {
            System.out.println(what + ": " + step.run());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }
}
