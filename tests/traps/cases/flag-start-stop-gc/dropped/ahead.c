/* On some machines GNU ld keeps the first section of a set in any case, so this one is in use. */
__attribute__((section("set"))) const int ahead = 1;
