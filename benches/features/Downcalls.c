unsigned step(unsigned value) {
    return value * 31 + 7;
}
