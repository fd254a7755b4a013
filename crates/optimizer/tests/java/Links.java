class Links {
    int count;

    static int element(int[] values, int at) { return values[at]; }

    static int field(Object object) { return ((Links) object).count; }

    static int quotient(int left, int right) { return left / right; }

    static int halfLength(int size) { return new int[size].length >> 1; }

    static void opaqueWork() {}

    static int handled() {
        try {
            opaqueWork();
            return 0;
        } catch (Throwable e) {
            return 1;
        }
    }
}
