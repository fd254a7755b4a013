extern int defined_nowhere;

int read_it(void) {
    return defined_nowhere;
}
